#include "slice/swept_area.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/sort.h"

namespace sunder::detail::slice {

std::array<Triangle, 2> swept_triangles(const Blade& from, const Blade& to) {
    const Vec3d a = from.hilt.as<double>();
    const Vec3d b = from.tip.as<double>();
    const Vec3d c = to.tip.as<double>();
    const Vec3d d = to.hilt.as<double>();
    const auto is_unfolded = [](const Triangle& s, const Triangle& t) {
        return dot(normal_of(s), normal_of(t)) >= 0;
    };
    if (is_unfolded({a, b, c}, {a, c, d})) return {Triangle{a, b, c}, Triangle{a, c, d}};
    if (is_unfolded({a, b, d}, {b, c, d})) return {Triangle{a, b, d}, Triangle{b, c, d}};

    // The quad is a bow tie: either the two places of the blade cross, or the paths of its ends do.
    const auto crossing = [](Vec3d p, Vec3d q, Vec3d r, Vec3d s) {
        const Vec3d before = cross(s - r, p - r);
        const Vec3d change = before - cross(s - r, q - r);
        return length_squared(change) > 0 ? dot(before, change) / length_squared(change) : -1;
    };
    if (const double along = crossing(a, b, d, c); along >= 0 && along <= 1) {
        const Vec3d pivot = lerp(a, b, along);
        return {Triangle{pivot, b, c}, Triangle{pivot, d, a}};
    }
    const Vec3d pivot = lerp(a, d, std::clamp(crossing(a, d, b, c), 0.0, 1.0));
    return {Triangle{pivot, a, b}, Triangle{pivot, c, d}};
}

void SweptArea::build(std::span<const Blade> sweep, const UnitPlane& plane) {
    origin_ = plane.point;
    x_axis_ = perpendicular(plane.normal);
    y_axis_ = cross(plane.normal, x_axis_);
    triangles_.clear();
    for (std::size_t i = 1; i < sweep.size(); ++i) {
        for (const Triangle& t : swept_triangles(sweep[i - 1], sweep[i])) {
            const Vec2d a = flatten(t[0]);
            const Vec2d b = flatten(t[1]);
            const Vec2d c = flatten(t[2]);
            if (turn(a, b, c) > 0) triangles_.push_back({a, b, c});
            if (turn(a, b, c) < 0) triangles_.push_back({a, c, b});
        }
    }
}

bool SweptArea::covers(Vec3 from, Vec3 to) {
    const Vec2d start = flatten(from.as<double>());
    const Vec2d end = flatten(to.as<double>());
    spans_.clear();
    for (const auto& triangle : triangles_) {
        Span inside{0, 1};
        for (std::size_t i = 0; i < 3 && inside.from <= inside.to; ++i) {
            const Vec2d a = triangle[i];
            const Vec2d b = triangle[(i + 1) % 3];
            // Neighbours overlap by a trifle, so that rounding opens no gap between them.
            const double slack = 1e-9 * length_squared(b - a);
            const double first = turn(a, b, start) + slack;
            const double last = turn(a, b, end) + slack;
            if (first < 0) inside.from = std::max(inside.from, last < 0 ? 2 : first / (first - last));
            if (first >= 0 && last < 0) inside.to = std::min(inside.to, first / (first - last));
        }
        if (inside.from <= inside.to) spans_.push_back(inside);
    }
    sort(spans_, [](const Span& a, const Span& b) { return a.from < b.from; });
    double reached = 0;
    for (const Span& span : spans_) {
        if (span.from <= reached) reached = std::max(reached, span.to);
    }
    return reached >= 1;
}

}  // namespace sunder::detail::slice
