// Ear clipping that lowers its standards only when it must, after Held, "FIST: Fast industrial-strength
// triangulation of polygons", 2001. Any corner can be clipped in the end, so it always finishes.
#include <algorithm>

#include "base/numbers.h"
#include "base/scratch.h"
#include "slice/blockers.h"
#include "slice/geometry.h"
#include "slice/least_area.h"
#include "slice/ring.h"

namespace sunder::detail::slice {
namespace {

/// The test for which a corner is waiting. One that fails a test waits for the next.
enum class Stage : std::uint8_t {
    sturdy,  ///< An ear that is no sliver, and leaves none behind.
    valid,   ///< Any ear.
    forced,  ///< No ear: the least harmful goes first.
    clipped,
};

/// A corner is in line with two others if it is nearer their line than this part of their distance.
constexpr double sliver = 1e-4;

/// A triangle that names a point twice has edges that cancel, so nothing needs it.
void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c, Array<std::uint32_t>& triangles) {
    if (a == b || b == c || c == a) return;
    for (const std::uint32_t point : {a, b, c}) triangles.push_back(point);
}

class Queue {
public:
    void clear() {
        items_.clear();
        head_ = 0;
    }
    [[nodiscard]] bool empty() const { return head_ == items_.size(); }
    void push(std::uint32_t item) { items_.push_back(item); }
    std::uint32_t pop() { return items_[head_++]; }

private:
    Array<std::uint32_t> items_;
    std::size_t head_ = 0;
};

class EarClipper {
public:
    void run(std::span<Corner> corners, std::uint32_t start, Array<std::uint32_t>& triangles,
             Workspace& workspace) {
        corners_ = corners;
        const std::size_t size_before = triangles.size();
        begin(start);
        for (std::size_t left = ring_.size(); left >= 3; --left) {
            const std::uint32_t corner = left > 3 ? choose() : start;
            // A ring that runs out of ears crosses itself. A short one can afford the cap that folds least.
            const bool is_stuck = left > 3 ? stages_[corner] == Stage::forced : turn_at(corner) < 0;
            if (is_stuck && left <= longest_least_area_loop && !is_flat(corner)) {
                if (ring_.size() <= longest_least_area_loop) {
                    triangles.truncate(size_before);
                } else {
                    list_ring(corner);
                }
                span_ring(triangles, workspace);
                return;
            }
            start = clip(corner, triangles);
        }
    }

private:
    struct Forced {
        double harm = 0;
        std::uint32_t corner = 0;

        bool operator<(const Forced& other) const {
            return harm != other.harm ? harm > other.harm : corner > other.corner;
        }
    };

    [[nodiscard]] double turn_at(std::uint32_t corner) const {
        const Corner& at = corners_[corner];
        return turn(corners_[at.previous].place, at.place, corners_[at.next].place);
    }

    [[nodiscard]] bool is_flat(std::uint32_t corner) const {
        const Corner& at = corners_[corner];
        const double sides = length_squared(corners_[at.previous].place - at.place) +
                             length_squared(corners_[at.next].place - at.place);
        return harm_of(corner) <= 1e-6 * sides;
    }

    void list_ring(std::uint32_t start) {
        ring_.clear();
        for (std::uint32_t at = start; ring_.empty() || at != start; at = corners_[at].next)
            ring_.push_back(at);
    }

    void span_ring(Array<std::uint32_t>& triangles, Workspace& workspace) {
        loop_.clear();
        for (const std::uint32_t at : ring_) loop_.push_back({corners_[at].place.x, corners_[at].place.y, 0});
        const auto places = span_with_least_area(loop_, workspace);
        const auto point = [&](std::size_t i) { return corners_[ring_[places[i]]].point; };
        for (std::size_t i = 0; i < places.size(); i += 3)
            add_triangle(point(i), point(i + 1), point(i + 2), triangles);
    }

    void begin(std::uint32_t start) {
        stages_.resize_for_overwrite(corners_.size());
        sturdy_.clear();
        valid_.clear();
        forced_.clear();
        blockers_.clear();
        list_ring(start);
        for (const std::uint32_t at : ring_) {
            stages_[at] = Stage::sturdy;
            if (!is_convex(at, sliver)) blockers_.add(at, corners_[at].place.as<float>());
        }
        // Clipping every other corner first makes compact triangles, and not a fan.
        for (std::size_t first = 0; first < 2; ++first) {
            for (std::size_t i = first; i < ring_.size(); i += 2) sturdy_.push(ring_[i]);
        }
        blockers_.build();
    }

    [[nodiscard]] bool is_convex(std::uint32_t corner, double margin) const {
        const Corner& at = corners_[corner];
        return turn_at(corner) >
               margin * length_squared(corners_[at.next].place - corners_[at.previous].place);
    }

    [[nodiscard]] bool is_ear(std::uint32_t corner, double margin) const {
        if (!is_convex(corner, margin)) return false;
        const Vec2d a = corners_[corners_[corner].previous].place;
        const Vec2d b = corners_[corner].place;
        const Vec2d c = corners_[corners_[corner].next].place;
        const double slack = margin * length_squared(c - a);
        const double reach = margin * (std::abs(c.x - a.x) + std::abs(c.y - a.y));
        const Vec2 low = (lowest(lowest(a, b), c) - Vec2d{reach, reach}).as<float>();
        const Vec2 high = (highest(highest(a, b), c) + Vec2d{reach, reach}).as<float>();

        const auto may_block = [&](const Bounds& box) {
            const Vec2d min = Vec2{box.min.x, box.min.y}.as<double>();
            const Vec2d max = Vec2{box.max.x, box.max.y}.as<double>();

            const auto deepest = [&](Vec2d from, Vec2d to) {
                return turn(from, to, {to.y > from.y ? min.x : max.x, to.x > from.x ? max.y : min.y});
            };
            return deepest(c, a) >= -slack && deepest(a, b) >= 0 && deepest(b, c) >= 0;
        };
        // The box of a blocker is the point itself, so whatever gets this far lies in the ear.
        return !blockers_.any(low, high, may_block, [&](std::uint32_t blocker) {
            const Vec2d place = corners_[blocker].place;
            return stages_[blocker] != Stage::clipped && place != a && place != b && place != c;
        });
    }

    [[nodiscard]] double harm_of(std::uint32_t corner) const { return std::abs(turn_at(corner)); }

    std::uint32_t choose() {
        while (!sturdy_.empty()) {
            const std::uint32_t corner = sturdy_.pop();
            if (stages_[corner] != Stage::sturdy) continue;
            if (is_ear(corner, sliver)) return corner;
            stages_[corner] = Stage::valid;
            valid_.push(corner);
        }
        while (!valid_.empty()) {
            const std::uint32_t corner = valid_.pop();
            if (stages_[corner] != Stage::valid) continue;
            if (is_ear(corner, 0)) return corner;
            stages_[corner] = Stage::forced;
            forced_.push_back({harm_of(corner), corner});
            std::push_heap(forced_.begin(), forced_.end());
        }
        while (true) {
            std::pop_heap(forced_.begin(), forced_.end());
            const Forced least = forced_.back();
            forced_.pop_back();
            if (stages_[least.corner] == Stage::forced && harm_of(least.corner) == least.harm) {
                return least.corner;
            }
        }
    }

    /// Returns a corner that is still in the ring.
    std::uint32_t clip(std::uint32_t corner, Array<std::uint32_t>& triangles) {
        const Corner& ear = corners_[corner];
        Corner& before = corners_[ear.previous];
        Corner& after = corners_[ear.next];
        add_triangle(before.point, ear.point, after.point, triangles);
        before.next = ear.next;
        after.previous = ear.previous;
        stages_[corner] = Stage::clipped;
        for (const std::uint32_t neighbor : {ear.previous, ear.next}) {
            if (stages_[neighbor] == Stage::sturdy) continue;
            stages_[neighbor] = Stage::sturdy;
            sturdy_.push(neighbor);
        }
        return ear.next;
    }

    std::span<Corner> corners_;
    Array<std::uint32_t> ring_;
    Array<Vec3d> loop_;
    Array<Stage> stages_;
    Queue sturdy_, valid_;
    Array<Forced> forced_;  ///< A heap.
    Blockers blockers_;     ///< If any corner lies in an ear, one that is not convex does.
};

}  // namespace

void clip_ears(std::span<Corner> corners, std::uint32_t start, Array<std::uint32_t>& triangles,
               Workspace& workspace) {
    scratch_of<EarClipper>(workspace).run(corners, start, triangles, workspace);
}

}  // namespace sunder::detail::slice
