#include "slice/ranked_outlines.h"

#include <algorithm>
#include <tuple>

#include "base/numbers.h"
#include "base/sort.h"

namespace sunder::detail::slice {

void RankedOutlines::build(std::span<const LoopShape> shapes, bool by_shell) {
    shapes_ = shapes;
    shell_mask_ = by_shell ? no_index : 0;
    order_.clear();
    Bounds all;
    for (std::uint32_t loop = 0; loop < shapes.size(); ++loop) {
        all.include(shapes[loop].box);
        if (shapes[loop].area > 0) order_.push_back(loop);
    }
    const auto rank = [&](std::uint32_t loop) {
        return std::tuple(shapes[loop].shell & shell_mask_, shapes[loop].area, loop);
    };
    sort(order_, [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });

    // The tree is about as high as it is wide, so that it divides by place and by rank alike.
    step_ = static_cast<float>(diagonal_of(all) / (4.0 * count_of(order_) + 4));
    tree_.build(order_.size(), [&](std::uint32_t place) {
        Bounds box = shapes[order_[place]].box;
        box.min.z = box.max.z = height_of(place);
        return box;
    });
}

std::uint32_t RankedOutlines::place_of(std::uint32_t shell, double area) const {
    const auto* const place = std::partition_point(order_.begin(), order_.end(), [&](std::uint32_t loop) {
        return std::pair(shapes_[loop].shell & shell_mask_, shapes_[loop].area) <
               std::pair(shell & shell_mask_, area);
    });
    return static_cast<std::uint32_t>(place - order_.begin());
}

}  // namespace sunder::detail::slice
