// Finds the smallest outline around a hole, however many others are around that one.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "slice/box_tree.h"

namespace sunder::detail::slice {

struct LoopShape {
    Bounds box;       ///< Flat, at z = 0.
    double area = 0;  ///< Negative for a hole.
    std::uint32_t shell = 0;
};

/// The outlines in order of area, in a tree whose third axis is the place in that order.
class RankedOutlines {
public:
    /// With `by_shell`, a hole is offered only the outlines of its own shell. `shapes` must last,
    /// and not be empty.
    void build(std::span<const LoopShape> shapes, bool by_shell);

    /// The smallest loop for which `passes` is true, among those that could hold the hole, or `no_index`.
    template <class Passes>
    std::uint32_t find_least(const LoopShape& hole, const Passes& passes) const {
        const std::uint32_t first = place_of(hole.shell, -hole.area);
        std::uint32_t end = place_of(hole.shell, std::numeric_limits<double>::infinity());
        std::uint32_t found = no_index;
        const auto may_hold = [&](Bounds box) {
            if (box.max.z < height_of(first) || box.min.z > height_of(end)) return false;
            box.min.z = box.max.z = 0;
            return encloses(box, hole.box);
        };
        tree_.each(may_hold, [&](std::uint32_t place) {
            if (place < first || place >= end || !passes(order_[place])) return;
            found = order_[place];
            end = place;
        });
        return found;
    }

private:
    [[nodiscard]] float height_of(std::uint32_t place) const { return step_ * static_cast<float>(place); }
    /// Where an outline of this shell and area would stand.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t shell, double area) const;

    std::span<const LoopShape> shapes_;
    std::uint32_t shell_mask_ = 0;
    float step_ = 0;
    Array<std::uint32_t> order_;
    BoxTree tree_;
};

}  // namespace sunder::detail::slice
