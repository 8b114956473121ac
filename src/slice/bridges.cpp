// Each hole's rightmost corner is joined to the first corner that it sees between the edges above and
// below it. These are the diagonals of a monotone decomposition (de Berg et al., "Computational
// Geometry", chapter 3), so they never cross, and each can be found without regard to the others.
#include <algorithm>
#include <limits>

#include "base/numbers.h"
#include "base/scratch.h"
#include "base/sort.h"
#include "slice/box_tree.h"
#include "slice/geometry.h"
#include "slice/ring.h"

namespace sunder::detail::slice {
namespace {

/// The order from left to right, as if the plane were sheared so that no edge is upright.
bool is_before(Vec2d a, Vec2d b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }

struct Segment {
    Vec2d from, to;
};

/// The nearest edge above or below a place, from left to right.
struct Wall {
    Vec2d left, right;
    double gap = std::numeric_limits<double>::infinity();

    [[nodiscard]] bool found() const { return is_finite(gap); }
};

struct Hole {
    std::uint32_t loop = 0, rightmost = 0;
};

class Bridger {
public:
    void run(Array<Corner>& corners, std::span<const std::uint32_t> starts, Array<std::uint32_t>& strays) {
        index_edges(corners);
        list_holes(corners, starts);
        copies_.assign(corners.size(), no_index);
        joined_.assign(corners.size(), false);
        std::fill_n(joined_.begin(), starts[1], true);
        for (const Hole& hole : holes_) {
            const std::uint32_t target = find_target(corners, corners[hole.rightmost].place);
            if (target == no_index) {
                strays.push_back(hole.loop);
                continue;
            }
            splice(corners, target, hole.rightmost);
            std::fill(joined_.begin() + starts[hole.loop], joined_.begin() + starts[hole.loop + 1], true);
        }
    }

private:
    void index_edges(std::span<const Corner> corners) {
        edges_.clear();
        for (const Corner& corner : corners) edges_.push_back({corner.place, corners[corner.next].place});
        tree_.build(edges_.size(), [&](std::uint32_t i) {
            const Vec2 low = lowest(edges_[i].from, edges_[i].to).as<float>();
            const Vec2 high = highest(edges_[i].from, edges_[i].to).as<float>();
            return Bounds{{low.x, low.y, 0}, {high.x, high.y, 0}};
        });
    }

    /// From right to left, so that a bridge always leads to a loop that is joined already.
    void list_holes(std::span<const Corner> corners, std::span<const std::uint32_t> starts) {
        holes_.clear();
        for (std::uint32_t loop = 1; loop + 1 < starts.size(); ++loop) {
            std::uint32_t rightmost = starts[loop];
            for (std::uint32_t i = starts[loop]; i < starts[loop + 1]; ++i) {
                if (is_before(corners[rightmost].place, corners[i].place)) rightmost = i;
            }
            holes_.push_back({loop, rightmost});
        }
        sort(holes_, [&](const Hole& a, const Hole& b) {
            const Vec2d p = corners[a.rightmost].place;
            const Vec2d q = corners[b.rightmost].place;
            return p != q ? is_before(q, p) : a.loop < b.loop;
        });
    }

    /// `up` is 1 for the wall above and -1 for the one below. Only edges that face the place count.
    [[nodiscard]] Wall find_wall(Vec2d place, double up) const {
        Wall wall;
        const auto may_be_nearer = [&](const Bounds& box) {
            const Vec3d low = box.min.as<double>();
            const Vec3d high = box.max.as<double>();
            const double near = up > 0 ? low.y - place.y : place.y - high.y;
            return low.x <= place.x && high.x >= place.x && near <= wall.gap && near + (high.y - low.y) >= 0;
        };
        tree_.each(may_be_nearer, [&](std::uint32_t i) {
            const Vec2d left = up > 0 ? edges_[i].to : edges_[i].from;
            const Vec2d right = up > 0 ? edges_[i].from : edges_[i].to;
            if (is_before(place, left) || !is_before(place, right)) return;
            const double gap = right.x > left.x ? -up * turn(left, right, place) / (right.x - left.x) : 0;
            // Of two edges from one corner, the nearer is the one that leans towards the place.
            const bool tied = wall.found() && left == wall.left;
            if (gap >= 0 && (tied ? up * turn(left, wall.right, right) < 0 : gap < wall.gap)) {
                wall = {left, right, gap};
            }
        });
        return wall;
    }

    [[nodiscard]] std::uint32_t find_target(std::span<const Corner> corners, Vec2d place) const {
        const Wall above = find_wall(place, 1);
        const Wall below = find_wall(place, -1);
        if (!above.found() || !below.found()) return no_index;

        Vec2d best = is_before(above.right, below.right) ? above.right : below.right;
        const double top = std::max(above.left.y, above.right.y);
        const double bottom = std::min(below.left.y, below.right.y);
        std::uint32_t target = no_index;
        const auto may_be_nearer = [&](const Bounds& box) {
            const Vec3d low = box.min.as<double>();
            const Vec3d high = box.max.as<double>();
            return high.x >= place.x && low.x <= best.x && low.y <= top && high.y >= bottom;
        };
        tree_.each(may_be_nearer, [&](std::uint32_t i) {
            const Vec2d at = edges_[i].from;
            if (!joined_[i] || is_before(at, place) || is_before(best, at)) return;
            if (turn(above.left, above.right, at) > 0 || turn(below.left, below.right, at) < 0) return;
            for (std::uint32_t copy = i; copy != no_index; copy = copies_[copy]) {
                if (target == no_index || at != best || opens_towards(corners, copy, place)) target = copy;
                best = at;
            }
        });
        return target;
    }

    static bool opens_towards(std::span<const Corner> corners, std::uint32_t corner, Vec2d place) {
        const Vec2d before = corners[corners[corner].previous].place;
        const Vec2d at = corners[corner].place;
        const Vec2d after = corners[corners[corner].next].place;
        const bool left_of_first = turn(before, at, place) >= 0;
        const bool left_of_second = turn(at, after, place) >= 0;
        return turn(before, at, after) > 0 ? left_of_first && left_of_second
                                           : left_of_first || left_of_second;
    }

    std::uint32_t copy_corner(Array<Corner>& corners, std::uint32_t corner) {
        corners.push_back(corners[corner]);
        copies_.push_back(copies_[corner]);
        return copies_[corner] = count_of(corners) - 1;
    }

    void splice(Array<Corner>& corners, std::uint32_t outer, std::uint32_t inner) {
        const auto link = [&](std::uint32_t from, std::uint32_t to) {
            corners[from].next = to;
            corners[to].previous = from;
        };
        const std::uint32_t outer_copy = copy_corner(corners, outer);
        const std::uint32_t inner_copy = copy_corner(corners, inner);
        link(outer_copy, corners[outer].next);
        link(corners[inner].previous, inner_copy);
        link(inner_copy, outer_copy);
        link(outer, inner);
    }

    Array<Segment> edges_;  ///< The one that left each corner before any bridge was made.
    BoxTree tree_;
    Array<Hole> holes_;
    Array<std::uint32_t> copies_;  ///< Chains each corner to the copies that bridges have made of it.
    Array<bool> joined_;
};

}  // namespace

void bridge_holes(Array<Corner>& corners, std::span<const std::uint32_t> starts, Array<std::uint32_t>& strays,
                  Workspace& workspace) {
    scratch_of<Bridger>(workspace).run(corners, starts, strays);
}

}  // namespace sunder::detail::slice
