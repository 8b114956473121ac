#include "slice/regions.h"

#include <algorithm>

#include "base/numbers.h"
#include "slice/geometry.h"

namespace sunder::detail::slice {

SizedBox Regions::measure(std::uint32_t loop, std::uint32_t shell) const {
    const auto points = (*loops_)[loop];
    SizedBox shape{{}, 0, shell};
    const Vec2d origin = places_[points.back()].as<double>();
    Vec2d previous = origin;
    for (const std::uint32_t point : points) {
        const Vec2 place = places_[point];
        shape.box.include(Vec3{place.x, place.y, 0});
        shape.size += turn(origin, previous, place.as<double>());
        previous = place.as<double>();
    }
    return shape;
}

// A hole may touch its outline, so the middles of three of its edges vote.
bool Regions::surrounds(std::uint32_t outline, std::uint32_t hole) const {
    const auto outer = (*loops_)[outline];
    const auto inner = (*loops_)[hole];
    int votes = 0;
    for (std::size_t third = 0; third < 3; ++third) {
        const std::size_t i = third * inner.size() / 3;
        const Vec2d probe =
            lerp(places_[inner[i]].as<double>(), places_[inner[(i + 1) % inner.size()]].as<double>(), 0.5);
        int winding = 0;
        Vec2d from = places_[outer.back()].as<double>();
        for (const std::uint32_t point : outer) {
            const Vec2d to = places_[point].as<double>();
            if (from.y <= probe.y && to.y > probe.y && turn(from, to, probe) > 0) ++winding;
            if (from.y > probe.y && to.y <= probe.y && turn(from, to, probe) < 0) --winding;
            from = to;
        }
        votes += winding > 0 ? 1 : 0;
    }
    return votes >= 2;
}

std::uint32_t Regions::find_outline(std::uint32_t hole) const {
    // Testing each of a sieve's holes against its long outline would take quadratic time.
    constexpr std::size_t many_loops = 64;
    if (shapes_.size() > many_loops) {
        const std::uint32_t least = by_area_.find_least(shapes_[hole], [](std::uint32_t) { return true; });
        const auto is_another = [&](std::uint32_t loop) { return loop != least; };
        if (least != no_index && by_area_.find_least(shapes_[hole], is_another) == no_index) return least;
    }
    for (const RankedBoxes* outlines : {&by_shell_, &by_area_}) {
        const auto holds = [&](std::uint32_t loop) { return surrounds(loop, hole); };
        if (const std::uint32_t outline = outlines->find_least(shapes_[hole], holds); outline != no_index)
            return outline;
    }
    return hole;
}

void Regions::build(const Loops& loops, std::span<const Vec2> places, std::span<const std::uint32_t> shells) {
    loops_ = &loops;
    places_ = places;
    shapes_.clear();
    for (std::uint32_t loop = 0; loop < loops.size(); ++loop) {
        shapes_.push_back(measure(loop, shells[loops[loop][0]]));
    }
    if (std::any_of(shapes_.begin(), shapes_.end(), [](const SizedBox& shape) { return shape.size < 0; })) {
        by_shell_.build(shapes_, true);
        by_area_.build(shapes_, false);
    }
    outlines_.clear();
    for (std::uint32_t loop = 0; loop < loops.size(); ++loop)
        outlines_.push_back(shapes_[loop].size < 0 ? find_outline(loop) : loop);
    members_.build(shapes_.size(), shapes_.size(), [&](std::uint32_t loop) { return outline_of(loop); });
}

void Regions::add_ring(std::uint32_t loop) {
    const auto points = (*loops_)[loop];
    const std::uint32_t first = count_of(corners_);
    for (const std::uint32_t point : points) {
        const std::uint32_t at = count_of(corners_);
        corners_.push_back({places_[point].as<double>(), point, at - 1, at + 1});
    }
    corners_[first].previous = count_of(corners_) - 1;
    corners_.back().next = first;
    starts_.push_back(count_of(corners_));
}

// A clockwise loop with nothing around it bounds a part that is inside out. Its cap is so too.
void Regions::fill_backward(std::size_t ring, Array<std::uint32_t>& triangles, Workspace& workspace) {
    for (std::uint32_t i = starts_[ring]; i < starts_[ring + 1]; ++i) corners_[i].place.x *= -1;
    clip_ears(corners_, starts_[ring], triangles, workspace);
}

void Regions::fill(std::uint32_t outline, Array<std::uint32_t>& triangles, Workspace& workspace) {
    corners_.clear();
    strays_.clear();
    starts_.assign(1, 0);
    add_ring(outline);
    if (shapes_[outline].size < 0) {
        fill_backward(0, triangles, workspace);
        return;
    }
    for (const std::uint32_t loop : members_[outline]) {
        if (loop != outline) add_ring(loop);
    }
    if (starts_.size() > 2) bridge_holes(corners_, starts_, strays_, workspace);
    clip_ears(corners_, 0, triangles, workspace);
    for (const std::uint32_t ring : strays_) fill_backward(ring, triangles, workspace);
}

}  // namespace sunder::detail::slice
