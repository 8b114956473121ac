// Finds the smallest outline around a hole, or shell around a cavity, however many others are around that
// one.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "slice/box_tree.h"

namespace sunder::detail::slice {

struct SizedBox {
    Bounds box;       ///< Flat, at z = 0.
    double size = 0;  ///< An area or a volume. Only items with a size above zero can be found.
    std::uint32_t shell = 0;
};

/// Items in order of size, in a tree whose third axis is the place in that order.
class RankedBoxes {
public:
    /// With `by_shell`, a search finds only items of the same shell. `items` must last, and not be empty.
    void build(std::span<const SizedBox> items, bool by_shell);

    /// The smallest item for which `passes` is true, of those that have room for `inner`, or `no_index`.
    /// `passes` is called in no particular order.
    template <class Passes>
    [[nodiscard]] std::uint32_t find_least(const SizedBox& inner, const Passes& passes) const {
        const std::uint32_t first = place_of(inner.shell, std::abs(inner.size));
        std::uint32_t end = place_of(inner.shell, std::numeric_limits<double>::infinity());
        std::uint32_t found = no_index;
        const auto may_hold = [&](Bounds box) {
            if (box.max.z < height_of(first) || box.min.z > height_of(end)) return false;
            box.min.z = box.max.z = 0;
            return encloses(box, inner.box);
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
    /// Where an item of this shell and size would stand.
    [[nodiscard]] std::uint32_t place_of(std::uint32_t shell, double size) const;

    std::span<const SizedBox> items_;
    std::uint32_t shell_mask_ = 0;
    float step_ = 0;
    Array<std::uint32_t> order_;
    BoxTree tree_;
};

}  // namespace sunder::detail::slice
