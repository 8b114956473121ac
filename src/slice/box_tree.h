// A binary tree of boxes that is quick to build, for searches that last as long as one cut.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "slice/geometry.h"
#include "sunder/mesh.h"

namespace sunder::detail::slice {

inline Bounds box_of(Vec3 a, Vec3 b, Vec3 c) { return {lowest(lowest(a, b), c), highest(highest(a, b), c)}; }

/// It takes four points at a time, so that each comparison need not wait for the last.
inline Bounds box_of(std::span<const Vec3> points) {
    Bounds box;
    for (; points.size() >= 4; points = points.subspan(4)) {
        box.include({lowest(lowest(points[0], points[1]), lowest(points[2], points[3])),
                     highest(highest(points[0], points[1]), highest(points[2], points[3]))});
    }
    for (const Vec3 point : points) box.include(point);
    return box;
}

inline double diagonal_of(const Bounds& box) { return distance(box.min.as<double>(), box.max.as<double>()); }

/// Whether the gap between two boxes is at most `margin` on every axis.
inline bool are_near(const Bounds& a, const Bounds& b, float margin) {
    const Vec3 gap = highest(a.min - b.max, b.min - a.max);
    return gap.x <= margin && gap.y <= margin && gap.z <= margin;
}

inline bool encloses(const Bounds& outer, const Bounds& inner) {
    return lowest(outer.min, inner.min) == outer.min && highest(outer.max, inner.max) == outer.max;
}

/// The boxes around some entries of a tree, and around their centres.
struct Spread {
    Bounds box, centers;
};

template <class Entry>
Spread spread_of(std::span<Entry> entries) {
    Bounds box, centers;
    for (const Entry& entry : entries) {
        box.include(entry.box);
        centers.include(entry.center());
    }
    return {box, centers};
}

/// Parts the entries of a node in two, and returns the size of the first part, which is neither none nor all.
template <class Entry>
std::uint32_t halve(std::span<Entry> entries, const Bounds& centers, int depth) {
    constexpr int spatial_depth = 40;  // Below it, lists are just halved, which bounds the recursion.
    const std::size_t axis = dominant_axis(centers.size().as<double>());
    const float middle = centers.center()[axis];
    std::size_t low = 0;
    for (Entry& entry : entries) {
        if (entry.center()[axis] < middle) std::swap(entry, entries[low++]);
    }
    if (low == 0 || low == entries.size() || depth > spatial_depth) low = entries.size() / 2;
    return static_cast<std::uint32_t>(low);
}

class BoxTree {
public:
    /// Builds over the items below `count`, none of whose boxes may be empty.
    template <class BoxOf>
    void build(std::size_t count, BoxOf box_of_item) {
        entries_.resize_for_overwrite(count);
        for (std::uint32_t item = 0; item < count; ++item) entries_[item] = {box_of_item(item), item};
        build_nodes();
    }

    /// The item at a place in an order that keeps neighbours together.
    [[nodiscard]] std::uint32_t item_at(std::size_t place) const { return entries_[place].item; }

    /// Whether `found(item)` is true for any item that lies in boxes for which `enter(box)` is true.
    template <class Enter, class Found>
    bool any(const Enter& enter, const Found& found, std::uint32_t at = 0) const {
        if (nodes_.empty() || !enter(nodes_[at].box)) return false;
        const Node& node = nodes_[at];
        if (node.count == 0) return any(enter, found, node.first) || any(enter, found, node.first + 1);
        for (const Entry& entry : entries_of(node)) {
            if (enter(entry.box) && found(entry.item)) return true;
        }
        return false;
    }

    template <class Enter, class Visit>
    void each(const Enter& enter, const Visit& visit) const {
        any(enter, [&](std::uint32_t item) {
            visit(item);
            return false;
        });
    }

    struct Nearest {
        std::uint32_t item = no_index;
        double squared = std::numeric_limits<double>::infinity();
    };

    /// The item with the least `squared_distance(item)` from `point`, if it is nearer than `best`.
    template <class SquaredDistance>
    Nearest nearest(Vec3d point, const SquaredDistance& squared_distance,
                    Nearest best = {no_index, std::numeric_limits<double>::infinity()},
                    std::uint32_t at = 0) const {
        if (nodes_.empty() || squared_gap(nodes_[at].box, point) >= best.squared) return best;
        const Node& node = nodes_[at];
        if (node.count == 0) {
            const bool swap =
                squared_gap(nodes_[node.first + 1].box, point) < squared_gap(nodes_[node.first].box, point);
            best = nearest(point, squared_distance, best, node.first + (swap ? 1 : 0));
            return nearest(point, squared_distance, best, node.first + (swap ? 0 : 1));
        }
        for (const Entry& entry : entries_of(node)) {
            const double squared = squared_distance(entry.item);
            if (squared < best.squared) best = {entry.item, squared};
        }
        return best;
    }

private:
    struct Entry {
        Bounds box;
        std::uint32_t item = 0;

        [[nodiscard]] Vec3 center() const { return box.center(); }
    };
    /// A leaf has `count` entries from `first`. Any other node has two children from `first`.
    struct Node {
        Bounds box;
        std::uint32_t first = 0, count = 0;
    };

    static double squared_gap(const Bounds& box, Vec3d point) {
        return length_squared(
            highest(highest(box.min.as<double>() - point, point - box.max.as<double>()), Vec3d{}));
    }
    [[nodiscard]] std::span<const Entry> entries_of(const Node& leaf) const {
        return {entries_.data() + leaf.first, leaf.count};
    }

    void build_nodes();
    void divide(std::uint32_t node, int depth);

    Array<Entry> entries_;
    Array<Node> nodes_;
};

}  // namespace sunder::detail::slice
