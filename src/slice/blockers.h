// The corners of a ring that could lie in an ear. A few hundred are scanned faster than a tree is searched.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "slice/box_tree.h"
#include "slice/scans.h"

namespace sunder::detail::slice {

class Blockers {
public:
    void clear() {
        corners_.clear();
        xs_.clear();
        ys_.clear();
    }

    void add(std::uint32_t corner, Vec2 place) {
        corners_.push_back(corner);
        xs_.push_back(place.x);
        ys_.push_back(place.y);
    }

    void build() {
        const std::size_t padded = (corners_.size() + 7) / 8 * 8;
        xs_.resize(padded, std::numeric_limits<float>::quiet_NaN());
        ys_.resize(padded);
        if (padded > most_scanned) tree_.build(corners_.size(), [&](std::uint32_t i) { return box_at(i); });
    }

    /// Whether `blocks(corner)` for any from `low` to `high` that lies in boxes for which `enter(box)` is
    /// true.
    template <class Enter, class Blocks>
    [[nodiscard]] bool any(Vec2 low, Vec2 high, const Enter& enter, const Blocks& blocks) const {
        if (xs_.size() > most_scanned) {
            const Bounds range{{low.x, low.y, 0}, {high.x, high.y, 0}};
            return tree_.any([&](const Bounds& box) { return are_near(box, range, 0) && enter(box); },
                             [&](std::uint32_t i) { return blocks(corners_[i]); });
        }
        for (std::size_t first = 0; first < xs_.size(); first += 64) {
            const std::size_t count = std::min<std::size_t>(64, xs_.size() - first);
            std::uint64_t inside = points_in_box(&xs_[first], &ys_[first], count, low, high);
            for (; inside != 0; inside &= inside - 1) {
                const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(inside));
                if (blocks(corners_[i]) && enter(box_at(i))) return true;
            }
        }
        return false;
    }

private:
    static constexpr std::size_t most_scanned = 256;

    [[nodiscard]] Bounds box_at(std::size_t i) const { return {{xs_[i], ys_[i], 0}, {xs_[i], ys_[i], 0}}; }

    Array<std::uint32_t> corners_;
    Array<float> xs_, ys_;
    BoxTree tree_;
};

}  // namespace sunder::detail::slice
