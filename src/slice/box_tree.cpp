#include "slice/box_tree.h"

#include "base/numbers.h"

namespace sunder::detail::slice {

void BoxTree::build_nodes() {
    nodes_.clear();
    if (entries_.empty()) return;
    nodes_.push_back({{}, 0, count_of(entries_)});
    divide(0, 0);
}

void BoxTree::divide(std::uint32_t node, int depth) {
    constexpr std::uint32_t leaf_size = 6;
    const std::uint32_t first = nodes_[node].first;
    const std::uint32_t count = nodes_[node].count;
    const std::span<Entry> entries(entries_.data() + first, count);
    const Spread spread = spread_of(entries);
    nodes_[node].box = spread.box;
    if (count <= leaf_size) return;

    const std::uint32_t low = halve(entries, spread.centers, depth);
    const std::uint32_t children = count_of(nodes_);
    nodes_[node] = {spread.box, children, 0};
    nodes_.push_back({{}, first, low});
    nodes_.push_back({{}, first + low, count - low});
    divide(children, depth + 1);
    divide(children + 1, depth + 1);
}

}  // namespace sunder::detail::slice
