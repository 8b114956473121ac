#include "slice/ranked_boxes.h"

#include <algorithm>
#include <tuple>

#include "base/numbers.h"
#include "base/sort.h"

namespace sunder::detail::slice {

void RankedBoxes::build(std::span<const SizedBox> items, bool by_shell) {
    items_ = items;
    shell_mask_ = by_shell ? no_index : 0;
    order_.clear();
    Bounds all;
    for (std::uint32_t item = 0; item < items.size(); ++item) {
        all.include(items[item].box);
        if (items[item].size > 0) order_.push_back(item);
    }
    const auto rank = [&](std::uint32_t item) {
        return std::tuple(items[item].shell & shell_mask_, items[item].size, item);
    };
    sort(order_, [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });

    // The tree is about as high as it is wide, so that it divides by place and by rank alike.
    step_ = static_cast<float>(diagonal_of(all) / (4.0 * count_of(order_) + 4));
    tree_.build(order_.size(), [&](std::uint32_t place) {
        Bounds box = items[order_[place]].box;
        box.min.z = box.max.z = height_of(place);
        return box;
    });
}

std::uint32_t RankedBoxes::place_of(std::uint32_t shell, double size) const {
    const auto* const place = std::partition_point(order_.begin(), order_.end(), [&](std::uint32_t item) {
        return std::pair(items_[item].shell & shell_mask_, items_[item].size) <
               std::pair(shell & shell_mask_, size);
    });
    return static_cast<std::uint32_t>(place - order_.begin());
}

}  // namespace sunder::detail::slice
