// Cuts, stamps and shatters flat shapes.
//
// Each operation leaves its input alone and gives connected pieces, in the input's own space and with
// its texture. A tool that misses gives the shape's islands. The input may be one of the output list's
// own elements; a failure leaves that list empty.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sunder/shape.h"

namespace sunder {

enum class Knife : std::uint8_t {
    line,         ///< Endless, through two points.
    segment,      ///< Between two points.
    path,         ///< Through two or more points. It may cross itself, and close into a loop.
    bezier,       ///< Cubic curves end to end: 4, 7, 10 or more points.
    catmull_rom,  ///< A centripetal spline through two or more points.
};

struct CutDef {
    Knife knife = Knife::line;
    std::span<const Vec2d> points;
    /// With none, a stretch of the knife that separates nothing leaves no mark. With one, the stroke is
    /// removed: it has flat ends and round bends.
    double width = 0;
    /// How far a flattened curve or bend may stray. 0 means a thousandth of the curve's size, or for a
    /// bend a hundredth of the width.
    double tolerance = 0;
    Transform2d transform;  ///< Where the shape stands in the knife's space.
};

[[nodiscard]] Result<List<Shape>> cut_shape(const Shape& shape, const CutDef& def) noexcept;
[[nodiscard]] Result<void> cut_shape(const Shape& shape, const CutDef& def, List<Shape>& pieces,
                                     Workspace& workspace) noexcept;

struct Crossing {
    Vec2d point;  ///< In the shape's space.
    std::uint32_t ring = 0, edge = 0;
    bool entering = false;
};

/// Where the middle of the knife enters and leaves the shape, in order along it. The two alternate:
/// a knife that only touches gives both or neither.
[[nodiscard]] Result<Array<Crossing>> find_crossings(const Shape& shape, const CutDef& def) noexcept;
[[nodiscard]] Result<void> find_crossings(const Shape& shape, const CutDef& def, Array<Crossing>& crossings,
                                          Workspace& workspace) noexcept;

enum class StampMode : std::uint8_t {
    subtract,
    intersect,
    /// A tool that is a shape with the same kinds of attributes brings its own texture. Whatever else is
    /// added continues that of the nearest triangle.
    unite,
};

/// Give one tool: a `radius`, a `polygon` or a shape.
struct StampDef {
    StampMode mode = StampMode::subtract;
    Vec2d center;
    double radius = 0;
    std::uint32_t segments = 32;     ///< The sides of the circle.
    std::span<const Vec2d> polygon;  ///< One ring, under the non-zero rule.
    const Shape* tool = nullptr;     ///< Another shape. Read only during the call.
    Transform2d transform;           ///< Where the stamped shape stands.
    Transform2d tool_transform;      ///< Where the tool stands, in the same space.
};

[[nodiscard]] Result<List<Shape>> stamp_shape(const Shape& shape, const StampDef& def) noexcept;
[[nodiscard]] Result<void> stamp_shape(const Shape& shape, const StampDef& def, List<Shape>& pieces,
                                       Workspace& workspace) noexcept;

struct SnipDef {
    Transform2d first_transform, second_transform;  ///< Where each shape stands.
};

struct SnippedShapes {
    List<Shape> first, second;
};

/// Takes the overlap of two shapes out of both.
[[nodiscard]] Result<SnippedShapes> snip_shapes(const Shape& first, const Shape& second,
                                                const SnipDef& def = {}) noexcept;
[[nodiscard]] Result<void> snip_shapes(const Shape& first, const Shape& second, const SnipDef& def,
                                       SnippedShapes& pieces, Workspace& workspace) noexcept;

enum class ShatterPattern : std::uint8_t {
    voronoi,  ///< Cells around `count` sites inside the shape. A cell that falls apart gives several.
    radial,   ///< Rays and rings, as in glass. `count` is approximate.
};

struct ShatterShapeDef {
    ShatterPattern pattern = ShatterPattern::voronoi;
    std::uint32_t count = 16;
    std::uint64_t seed = 0;
    /// In the shape's space. Pieces are smaller near it. With none, Voronoi cells are spread evenly and
    /// rays start at the centroid.
    std::optional<Vec2d> impact;
};

[[nodiscard]] Result<List<Shape>> shatter_shape(const Shape& shape, const ShatterShapeDef& def) noexcept;
[[nodiscard]] Result<void> shatter_shape(const Shape& shape, const ShatterShapeDef& def, List<Shape>& pieces,
                                         Workspace& workspace) noexcept;

/// As seen along a line from its first point to its second.
enum class LineSide : std::uint8_t { left, right };

struct SplitMeshDef {
    Vec2d from, to;  ///< Two points of an endless line, in the mesh's x and y.
    SplitMode split = SplitMode::islands;
};

struct MeshSide {
    Mesh mesh;
    LineSide side = LineSide::left;
};

/// Splits the triangles that a line crosses and keeps the others as they are, layers included. This is
/// the quick way to halve a sprite's mesh. Triangles with no area in x and y are left out, and so is a
/// side with no triangles.
[[nodiscard]] Result<List<MeshSide>> split_mesh(const Mesh& mesh, const SplitMeshDef& def) noexcept;
/// `mesh` must not lie in `pieces`.
[[nodiscard]] Result<void> split_mesh(const Mesh& mesh, const SplitMeshDef& def, List<MeshSide>& pieces,
                                      Workspace& workspace) noexcept;

}  // namespace sunder
