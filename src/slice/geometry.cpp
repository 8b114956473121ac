#include "slice/geometry.h"

#include <algorithm>

#include "base/numbers.h"

namespace sunder::detail::slice {
namespace {

SUNDER_INLINE bool separates(Vec3d axis, const Triangle& a, const Triangle& b, double margin) {
    const auto along = [&](const Triangle& t) {
        return Vec3d{dot(axis, t[0] - a[0]), dot(axis, t[1] - a[0]), dot(axis, t[2] - a[0])};
    };
    const Vec3d mine = along(a);
    const Vec3d theirs = along(b);
    const double gap = std::max(least_of(theirs) - greatest_of(mine), least_of(mine) - greatest_of(theirs));
    return gap > 0 && gap * gap > margin * margin * length_squared(axis);
}

/// The side of an edge on which the origin lies, as if it were moved aside by a trifle. Reversing the
/// edge always reverses the answer.
bool is_origin_on_left(Vec2d from, Vec2d to) {
    const double side = cross(from, to);
    if (side != 0) return side > 0;
    return from.y != to.y ? from.y > to.y : from.x < to.x;
}

}  // namespace

double nearest_fraction(Vec3d a, Vec3d b, Vec3d point) {
    const double squared = length_squared(b - a);
    return squared > 0 ? std::clamp(dot(point - a, b - a) / squared, 0.0, 1.0) : 0;
}

Vec2d nearest_uv(const Triangle& triangle, Vec3d point) {
    const auto& [a, b, c] = triangle;
    const Vec3d normal = normal_of(triangle);
    if (const double squared = length_squared(normal); squared > 0) {
        const Vec2d uv{dot(cross(point - a, c - a), normal) / squared,
                       dot(cross(b - a, point - a), normal) / squared};
        if (uv.x >= 0 && uv.y >= 0 && uv.x + uv.y <= 1) return uv;
    }
    const double across = nearest_fraction(b, c, point);
    const std::array<Vec2d, 3> on_edges{Vec2d{nearest_fraction(a, b, point), 0},
                                        Vec2d{0, nearest_fraction(a, c, point)}, Vec2d{1 - across, across}};
    return *std::min_element(on_edges.begin(), on_edges.end(), [&](Vec2d p, Vec2d q) {
        return length_squared(point_of(triangle, p) - point) < length_squared(point_of(triangle, q) - point);
    });
}

bool are_touching(const Triangle& a, const Triangle& b, double margin) {
    const Vec3d a_normal = normal_of(a);
    if (separates(a_normal, a, b, margin)) return false;
    const Vec3d b_normal = normal_of(b);
    if (separates(b_normal, a, b, margin)) return false;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3d edge = a[(i + 1) % 3] - a[i];
        if (separates(cross(edge, a_normal), a, b, margin)) return false;
        if (separates(cross(b[(i + 1) % 3] - b[i], b_normal), a, b, margin)) return false;
        for (std::size_t j = 0; j < 3; ++j) {
            if (separates(cross(edge, b[(j + 1) % 3] - b[j]), a, b, margin)) return false;
        }
    }
    return true;
}

std::optional<Piercing> pierce(const Triangle& triangle, Vec3d origin, std::size_t axis) {
    Vec3d direction;
    direction[axis] = 1;
    const Projection view(direction);
    const Vec2d a = view(triangle[0] - origin);
    const Vec2d b = view(triangle[1] - origin);
    const Vec2d c = view(triangle[2] - origin);
    const bool leaves = is_origin_on_left(a, b);
    if (is_origin_on_left(b, c) != leaves || is_origin_on_left(c, a) != leaves) return std::nullopt;
    const double area = cross(a, b) + cross(b, c) + cross(c, a);
    if (area == 0) return std::nullopt;
    return Piercing{point_of(triangle, {cross(c, a) / area, cross(a, b) / area})[axis] - origin[axis],
                    leaves};
}

}  // namespace sunder::detail::slice
