// A mesh made ready for slicing and shattering, and what may be wrong with one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sunder/mesh.h"

namespace sunder {

/// What to do with a shell that has holes in its surface.
enum class OpenPolicy : std::uint8_t {
    seal,    ///< Close it unseen: a volume with lids, and a sheet, such as a leaf or a cape, with back faces.
    sheet,   ///< Cut it as cloth is cut, with no caps. Closed shells still get theirs.
    refuse,  ///< Fail with `invalid_argument`, saying where the largest hole is.
};

struct SolidDef {
    OpenPolicy open = OpenPolicy::seal;
    /// The material of patches, which only close the mesh and must not be drawn. By default two more than the
    /// mesh's highest; one more is the default for caps. One of the mesh's own is taken as `lid_material`.
    std::uint32_t patch_material = no_index;
    /// Shells that are this close, unposed, stay in one piece. By default a thousandth of the mesh's
    /// diagonal.
    std::optional<float> touch_distance;
    /// Makes the lids over holes ordinary faces of this material, which are drawn and hit. By default they
    /// are patches.
    std::uint32_t lid_material = no_index;
    /// A sheet weighs its area times this. By default a thousandth of the mesh's diagonal.
    std::optional<float> sheet_thickness;
    /// Above 0, each volume is hollow, with walls of this thickness, as a vase or a barrel is.
    float wall_thickness = 0;
    /// Set it if you draw back faces too. A shell that is inside out then looks like any other, so it is
    /// taken for a mistake and turned, and never for a flame that is meant to be seen from within.
    bool double_sided = false;
};

namespace detail {
class PreparedMesh;
struct SolidAccess;
}  // namespace detail

/// A mesh that knows how its triangles hang together. Every piece of a cut holds one, ready for the next
/// cut. Only a carve changes a solid, so any number of threads may cut the same one, and a copy
/// costs nothing.
class Solid {
public:
    [[nodiscard]] const Mesh& mesh() const noexcept;

    /// For each triangle, the one that it is a part of in the solid that `make_solid` made, however many
    /// cuts ago. `no_index` marks the triangles of caps.
    [[nodiscard]] std::span<const std::uint32_t> source_triangles() const noexcept;

    /// The material of the patches: draw every submesh but those that have it. Queries pass through them.
    [[nodiscard]] std::uint32_t patch_material() const noexcept;

    /// Whether a point is in the material, unposed: in any volume, and not in a cavity of it. Sheets have no
    /// inside. A point on the surface may count as either.
    [[nodiscard]] Result<bool> contains(Vec3 point) const noexcept;

    /// Lists the indices of the points that the solid contains in a pose.
    [[nodiscard]] Result<void> find_contained(std::span<const Vec3> points, const Pose& pose,
                                              Array<std::uint32_t>& out, Workspace& workspace) const noexcept;

private:
    friend struct detail::SolidAccess;
    std::shared_ptr<detail::PreparedMesh> prepared_;
};

/// Checks and prepares a mesh, which needs at least one triangle. Vertices and triangles keep their
/// indices, and patches come after them. Triangles that face the wrong way are turned, and one
/// that only repeats another is shrunk to a point.
[[nodiscard]] Result<Solid> make_solid(const Mesh& mesh, const SolidDef& def = {}) noexcept;

/// A copy of a solid's mesh without the patches, for a host that cannot leave out a submesh. It may be open.
[[nodiscard]] Result<Mesh> visible_mesh(const Solid& solid) noexcept;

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
