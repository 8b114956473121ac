// A mesh made ready for slicing and shattering, and what may be wrong with one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sunder/mesh.h"

namespace sunder {

/// What to do with a part of a mesh that has holes in its surface.
enum class OpenPolicy : std::uint8_t {
    seal,    ///< Close the holes with patches, in a submesh of their own that the host may hide.
    sheet,   ///< Cut the part as cloth is cut, with no caps. Closed parts still get theirs.
    refuse,  ///< Fail with `invalid_argument`, saying where the largest hole is.
};

struct SolidDef {
    OpenPolicy open = OpenPolicy::seal;
    /// By default two more than the mesh's highest material; one more is the default for caps.
    std::uint32_t patch_material = no_index;
    /// Parts that are this close, unposed, stay in one body. By default a thousandth of the mesh's diagonal.
    std::optional<float> touch_distance;
};

namespace detail::slice {

enum class ShellKind : std::uint8_t { cavity, solid, sheet };

/// A point is a place on the surface, which several vertices share at a seam. A shell is a set of
/// triangles that hang together by their points.
struct SolidData {
    Mesh mesh;
    Array<std::uint32_t> points, shells;  ///< For each vertex.
    Array<std::uint32_t> sources;         ///< For each triangle.
    Array<ShellKind> shell_kinds;
    /// After a cut, the bones that no other piece has, ascending.
    Array<std::uint32_t> own_bones;
    bool owns_all_bones = true;
    std::uint32_t point_count = 0;
    std::uint32_t cap_material = 0;
    float touch_distance = 0;
};

struct Access;

}  // namespace detail::slice

/// A mesh that knows how its triangles hang together. Every piece of a cut holds one, ready for the next
/// cut. No operation changes a solid, so any number of threads may cut the same one.
class Solid {
public:
    [[nodiscard]] const Mesh& mesh() const noexcept { return data_.mesh; }

    /// For each triangle, the one that it is a part of in the solid that `make_solid` made, however many
    /// cuts ago. `no_index` marks the triangles of caps.
    [[nodiscard]] std::span<const std::uint32_t> source_triangles() const noexcept { return data_.sources; }

private:
    friend struct detail::slice::Access;
    detail::slice::SolidData data_;
};

/// Checks and prepares a mesh, which needs at least one triangle. Vertices and triangles keep their
/// indices, and patches come after them. Parts that are inside out are turned the right way.
[[nodiscard]] Result<Solid> make_solid(const Mesh& mesh, const SolidDef& def = {}) noexcept;

enum class FlawKind : std::uint8_t {
    hole,               ///< A loop of edges with a triangle on one side only.
    flipped_edge,       ///< Two triangles that share an edge face opposite ways.
    non_manifold_edge,  ///< More than two triangles share an edge.
    flat_triangle,      ///< It has no area.
    inside_out_part,    ///< It faces inward, and is not a cavity in another part.
    overlapping_part,   ///< It touches or passes through another. The first of each cluster is not listed.
};

struct Flaw {
    FlawKind kind = FlawKind::hole;
    Vec3 position;               ///< Its middle, unposed; for an overlap, a place where the parts meet.
    std::uint32_t triangle = 0;  ///< One that is at it.
    float size = 0;              ///< The diagonal of the box around it.
};

struct MeshDiagnosis {
    std::uint32_t parts = 0;           ///< Sets of triangles that hang together.
    std::uint32_t cavities = 0;        ///< Parts that bound a hollow in another.
    std::uint32_t seam_vertices = 0;   ///< Vertices that repeat another's place. They do no harm.
    std::uint32_t boundary_edges = 0;  ///< Edges of one triangle only.
    bool closed = false;               ///< Every edge is used equally often in each direction.
    Array<Flaw> flaws;                 ///< By kind, and the largest first.
};

/// Says what is wrong with a mesh, and where. None of it prevents a cut.
[[nodiscard]] Result<MeshDiagnosis> diagnose_mesh(const Mesh& mesh) noexcept;

}  // namespace sunder
