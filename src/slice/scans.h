// Passes over long lists of points, eight at a time.
#pragma once

#include <cstdint>
#include <span>

#include "slice/section.h"

namespace sunder::detail::slice {

/// The greatest size of any coordinate, on each axis.
Vec3 reach_of(std::span<const Vec3> places);

/// Gives each place its side, or `on_plane` within `thickness` of the plane, and returns the sides that any
/// has. `reach` is from `reach_of`.
Sides take_sides(std::span<const Vec3> places, Vec3 reach, const UnitPlane& plane, double thickness,
                 Sides* sides);

/// A bit for each point that lies in the box. There are at most 64, and a multiple of 8.
std::uint64_t points_in_box(const float* xs, const float* ys, std::size_t count, Vec2 low, Vec2 high);

}  // namespace sunder::detail::slice
