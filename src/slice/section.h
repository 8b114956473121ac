// Where a plane meets a solid: the rim, and the triangles that would replace those that it touches.
#pragma once

#include <cstdint>
#include <span>

#include "base/disjoint_sets.h"
#include "base/index_table.h"
#include "slice/solid_data.h"

namespace sunder::detail::slice {

struct UnitPlane {
    Vec3d point, normal;
};

/// Bits, so that those of a triangle or a shell are the union of its vertices'.
using Sides = std::uint8_t;
inline constexpr Sides in_front = 1, behind = 2, both_sides = in_front | behind, on_plane = 4;

/// A vertex of the rim. It lies on the edge between two vertices, or is one that lies on the plane.
struct RimVertex {
    std::uint32_t front = 0, back = 0;
    float fraction = 0;       ///< From `front` to `back`.
    std::uint32_t point = 0;  ///< Of the rim.
};

/// A point of the rim, which several of its vertices share at a seam.
struct RimPoint {
    Vec3 place;
    std::uint32_t vertex = 0;  ///< Of the rim.
};

/// A stretch of the rim, between two of its points.
struct RimEdge {
    std::uint32_t from = 0, to = 0;
    /// Whether it bounds the back side's surface; it then runs as that side's cap needs it.
    bool bounds_back = false;
};

struct Replacement {
    std::uint32_t triangle = 0;
    std::uint32_t rim_vertex = 0;  ///< One on the same stretch of the rim.
    /// The range of `Section::corners` that has the new triangles. It may be empty.
    std::uint32_t first = 0, count = 0;
};

struct Section {
    Array<Sides> sides;           ///< For each vertex.
    Array<Sides> triangle_sides;  ///< For each triangle, the union of its corners'.
    Array<RimVertex> vertices;
    Array<RimPoint> points;
    Array<RimEdge> edges;
    Array<Replacement> replacements;  ///< In the order of their triangles.
    /// A vertex of the solid, or past those, the result of `copy_of`.
    Array<std::uint32_t> corners;

    /// Each vertex of the rim has a copy for each side, after the vertices of the solid.
    [[nodiscard]] std::uint32_t copy_of(std::uint32_t rim_vertex, Sides side) const {
        return static_cast<std::uint32_t>(sides.size()) + 2 * rim_vertex + (side == behind ? 1 : 0);
    }
};

/// Returns the sides on which the solid has any surface. Unless that is both, `section` is left unfinished.
/// Replacements may lack the triangles of a side that is not `kept`.
Sides find_section(const SolidData& solid, std::span<const Vec3> places, const UnitPlane& plane, Sides kept,
                   Section& section, Workspace& workspace);

}  // namespace sunder::detail::slice
