#include "slice/scans.h"

#include <algorithm>
#include <cstring>

namespace sunder::detail::slice {

/// A place is surely in front if its height along `normal`, in floats, is over `above`.
struct RoughPlane {
    Vec3 normal;
    float below = 0, above = 0;
};

}  // namespace sunder::detail::slice

#define SUNDER_KERNELS "slice/scans.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail::slice {
namespace {

RoughPlane roughen(const UnitPlane& plane, Vec3 reach, double thickness) {
    const Vec3d weights = highest(plane.normal, -plane.normal);
    const double scale = dot(reach.as<double>() + highest(plane.point, -plane.point), weights);
    if (scale > 1e37) return {};  // Floats could overflow, so nothing is sure.
    const double middle = dot(plane.point, plane.normal);
    const double margin = thickness + 0x1p-20 * scale + 1e-37;
    return {plane.normal.as<float>(), static_cast<float>(middle - margin),
            static_cast<float>(middle + margin)};
}

}  // namespace

Vec3 reach_of(std::span<const Vec3> places) {
    const std::size_t whole = places.size() / 8 * 8;
    Vec3 reach = SUNDER_DISPATCH(slice, find_reach)(places.first(whole));
    for (const Vec3 place : places.subspan(whole)) reach = highest(reach, highest(place, -place));
    return reach;
}

Sides take_sides(std::span<const Vec3> places, Vec3 reach, const UnitPlane& plane, double thickness,
                 Sides* sides) {
    const std::size_t whole = places.size() / 16 * 16;
    SUNDER_DISPATCH(slice, take_rough_sides)(places.first(whole), roughen(plane, reach, thickness), sides);
    unsigned seen = 0;
    for (std::size_t i = 0; i < whole; ++i) seen |= sides[i];

    Sides* const end = sides + places.size();
    std::fill(sides + whole, end, Sides{0});
    for (Sides* side = sides; side != end; ++side) {
        side = static_cast<Sides*>(std::memchr(side, 0, static_cast<std::size_t>(end - side)));
        if (side == nullptr) break;
        const double height = dot(places[side - sides].as<double>() - plane.point, plane.normal);
        *side = height > thickness ? in_front : height < -thickness ? behind : on_plane;
        seen |= *side;
    }
    return static_cast<Sides>(seen & both_sides);
}

std::uint64_t points_in_box(const float* xs, const float* ys, std::size_t count, Vec2 low, Vec2 high) {
    return SUNDER_DISPATCH(slice, find_in_box)(xs, ys, count, low, high);
}

}  // namespace sunder::detail::slice
