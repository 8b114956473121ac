#include "polygon/snap_round.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/sort.h"
#include "sunder/limits.h"

namespace sunder::detail::polygon {

void add_segments(std::span<const Vec2i> points, Role role, Array<Segment>& segments) {
    if (points.size() < 2) return;
    for (std::size_t i = 1; i < points.size(); ++i) segments.push_back({points[i - 1], points[i], role});
    if (role != Role::wall) segments.push_back({points.back(), points.front(), role});
}

void SnapRounder::bend_if_passing(std::uint32_t segment, Vec2i pixel) {
    const Vec2i from = segments_[segment].from;
    const Vec2i to = segments_[segment].to;
    if (pixel == from || pixel == to || !passes_pixel(from, to, pixel)) return;
    bends_.push_back({segment, pixel, wide_dot(pixel - from, to - from)});
}

void SnapRounder::note_crossing(const Segment& a, const Segment& b) {
    const auto opposite = [](std::int64_t x, std::int64_t y) { return (x < 0 && y > 0) || (x > 0 && y < 0); };
    const std::int64_t from_side = orient(b.from, b.to, a.from);
    const std::int64_t to_side = orient(b.from, b.to, a.to);
    if (!opposite(from_side, to_side)) return;
    if (!opposite(orient(a.from, a.to, b.from), orient(a.from, a.to, b.to))) return;
    const Vec2i crossing = rounded_crossing(a.from, a.to, from_side, to_side);
    const std::uint32_t count = count_of(crossings_);
    if (known_crossings_.find_or_insert(key_of(crossing), count) == count) crossings_.push_back(crossing);
}

/// Bends other segments through this one's ends, and finds where it crosses later ones.
void SnapRounder::meet_others(std::uint32_t index) {
    const Segment& segment = segments_[index];
    const bool passed_bundle =
        tree_.search_past_bundles(segment.from, segment.to, 1, [&](std::uint32_t other) {
            if (other == index) return;
            bend_if_passing(other, segment.from);
            bend_if_passing(other, segment.to);
            if (other > index) note_crossing(segment, segments_[other]);
        });
    // A segment that shares one end cannot cross this one, but may pass its other end.
    if (!passed_bundle) return;
    bend_all_through(segment.from);
    bend_all_through(segment.to);
}

void SnapRounder::bend_all_through(Vec2i pixel) {
    tree_.search_past_bundles(pixel, pixel, 1,
                              [&](std::uint32_t segment) { bend_if_passing(segment, pixel); });
}

bool SnapRounder::is_over_limit() const {
    return crossings_.size() > limits::shape_points || bends_.size() > 4 * std::size_t{limits::shape_points};
}

Result<void> SnapRounder::round(std::span<const Segment> segments) {
    segments_ = segments;
    bends_.clear();
    crossings_.clear();
    known_crossings_.reset(16);
    tree_.clear();
    const bool many = segments.size() > 256;
    for (const Segment& segment : segments) {
        if (many) {
            tree_.add(box_of(segment.from, segment.to), Strip::of_segment(segment.from, segment.to));
        } else {
            tree_.add(box_of(segment.from, segment.to));
        }
    }
    tree_.build(many ? BoxTree::Order::sorted : BoxTree::Order::as_given);

    for (std::uint32_t i = 0; i < segments.size() && !is_over_limit(); ++i) meet_others(i);
    for (std::size_t i = 0; i < crossings_.size() && !is_over_limit(); ++i) bend_all_through(crossings_[i]);
    if (is_over_limit()) {
        return Error(ErrorCode::limit_exceeded, "the edges meet at more than the limit of %u points",
                     limits::shape_points);
    }

    // A segment's pixels climb a staircase, so only repeats of one pixel tie.
    sort(bends_, [](const Bend& a, const Bend& b) {
        return a.segment != b.segment ? a.segment < b.segment : a.along < b.along;
    });
    const Bend* const end = std::unique(bends_.begin(), bends_.end(), [](const Bend& a, const Bend& b) {
        return a.segment == b.segment && a.along == b.along;
    });
    bends_.truncate(static_cast<std::size_t>(end - bends_.begin()));
    return {};
}

}  // namespace sunder::detail::polygon
