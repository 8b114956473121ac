// What every 3D break ends in. A slice or a shatter makes `Remains`: one mesh whose shells no longer join
// across the break. From there the steps are the same:
//
// 1. `label_shells` finds the new shells, and `join_islands` (`solid/islands.h`) which stay together.
// 2. `make_pieces` copies each island into a piece, with its mass and its hull.
// 3. `share_out_bones` gives each bone to one piece.
//
// Everything is measured on `places`: the vertices in the pose, which are skinned once.
#pragma once

#include <cstdint>
#include <span>

#include "base/guard.h"
#include "geometry/nearest.h"
#include "geometry/plane.h"
#include "mesh/attributes.h"
#include "prepared/prepared_mesh.h"
#include "sunder/shatter.h"

namespace sunder::detail {

/// A solid that is about to be broken, with its vertices in the pose.
class PosedSolid {
public:
    /// Fails if the solid, the pose or the piece settings are invalid.
    static Result<void> check(const Solid& solid, const Pose& pose, const SolidPieceDef& def);
    /// After `check`. Fails if the pose takes a vertex out of range. The solid must last.
    Result<void> set(const Solid& solid, const Pose& pose);

    [[nodiscard]] const PreparedMesh& operator*() const { return *solid_; }
    [[nodiscard]] const PreparedMesh* operator->() const { return solid_; }
    /// Empty where the mesh is broken as it is stored.
    [[nodiscard]] Pose pose() const { return skinner_.pose(); }
    [[nodiscard]] std::span<const Vec3> places() const {
        return is_empty(pose()) ? solid_->mesh.positions : places_;
    }
    /// The `reach_of` the places.
    [[nodiscard]] Vec3 reach() const { return reach_; }

private:
    const PreparedMesh* solid_ = nullptr;
    Skinner skinner_;
    Array<Vec3> places_;
    Vec3 reach_;
};

/// Both sides of a slice, or one cell of a shatter, as one mesh. Every triangle is in a submesh.
struct Remains : ShellMesh {
    /// Two points that stay in one shell even with no cap between them, as the walls of a hollow do.
    struct Tie {
        std::uint32_t first = 0, second = 0;
    };

    Array<Vec3> places;  ///< By vertex, as are `sides`.
    Array<Sides> sides;  ///< A vertex that the break made has only a `rim_of` bit.
    Array<Tie> ties;
    Array<bool> is_cut;  ///< By shell of the solid: false if it surely stays as it is. May be empty.
    bool is_capped = true;
    bool is_sliced = false;       ///< A slice leaves most of the solid as it was, so it lays fewer lids bare.
    std::uint32_t first_cap = 0;  ///< After a slice, the triangles from here on lie in the cut.
    /// If set, the first vertices are this solid's, and of their attributes only the positions are here.
    const ShellMesh* source = nullptr;

    // By shell, after `label_shells`:
    Array<std::uint32_t> origins;  ///< The shell of the solid that it came from.
    Array<Sides> shell_sides;

    /// As `start_with_vertices_of`, but makes the solid the `source`, so that attributes are copied only
    /// once: from there into the pieces.
    void borrow_vertices_of(const ShellMesh& solid);
    [[nodiscard]] std::uint32_t borrowed_count() const {
        return source != nullptr ? source->mesh.vertex_count() : 0;
    }
    /// The mesh that has a vertex's attributes.
    [[nodiscard]] const Mesh& mesh_with(std::uint32_t vertex) const {
        return vertex < borrowed_count() ? source->mesh : mesh;
    }
};

Result<void> check_bone_parents(std::span<const std::uint32_t> parents, std::uint32_t bone_count);

/// Appends the vertices that a break makes on a surface. They blend vertices of `from`, which may be `to`,
/// and in the pose they lie at `places`. Points and shells are the caller's job.
void append_cut_vertices(const ShellMesh& from, std::span<const VertexBlend> blends,
                         std::span<const Vec3> places, const Pose& pose, ShellMesh& to);

/// Moves a vertex that the pose takes to `from`, so that it takes it to the vertex's place.
void move_in_pose(Remains& remains, std::uint32_t vertex, Vec3 from, const Pose& pose);

/// Gives the vertices from `first` on the attributes of a cap that faces along `normal` in the pose.
void map_cap(Remains& remains, std::uint32_t first, Vec3d normal, const CapDef& cap, const Pose& pose);

/// Finds the shells anew. `solid_shells` are those that the vertices name until then. A vertex that no
/// triangle uses gets no shell.
void label_shells(Remains& remains, std::span<const Shell> solid_shells, Workspace& workspace);
/// The same, but quicker, for remains that have all of each shell that was not cut. It also lists the runs of
/// each shell, so the shells and the triangles must then stay as they are.
void label_shells_of_slice(Remains& remains, std::span<const Shell> solid_shells, Workspace& workspace);

/// The runs of triangles in the order in which `make_pieces` copies them, each with the material that it
/// gets: the surface as it was, the lids that the break has laid bare, the patches, and the caps by material.
/// The list lasts until the next call.
std::span<const Submesh> order_in_pieces(const Remains& remains, Workspace& workspace);

/// Copies each shell to the piece that `piece_of_shell` names, or nowhere for `no_index`, and finishes the
/// pieces but for their bones.
void make_pieces(const Remains& remains, std::span<const std::uint32_t> piece_of_shell, const Pose& pose,
                 const SolidPieceDef& def, std::span<SolidPiece> pieces, Workspace& workspace);

/// The same for one piece that is the whole solid, with its vertices and triangles as they are.
void make_whole_piece(const PosedSolid& solid, const SolidPieceDef& def, SolidPiece& piece,
                      Workspace& workspace);

/// Fills the `bones` of each piece of `solid`, and lists the severed joints.
void share_out_bones(const PreparedMesh& solid, std::span<const std::uint32_t> parents,
                     std::span<SolidPiece> pieces, Array<std::uint32_t>& severed, Workspace& workspace);

/// Hands the weights of other pieces' bones to a new piece's own, and moves its vertices so that they stay
/// where they are in the pose. A piece that owns no bone follows the one that weighs most in it.
void rebind(SolidPiece& piece, std::span<const std::uint32_t> parents, const Pose& pose,
            Workspace& workspace);

/// The mass of the union of a solid's volumes, and of its sheets. It is always one that a real body could
/// have.
MassProperties weigh_solid(const ShellMesh& solid, std::span<const Vec3> places, Workspace& workspace);

/// Gives a piece that mass, and a hull that holds its centre however thin it is, if `def` asks for them.
void measure_solid(const ShellMesh& solid, std::span<const Vec3> places, const SolidPieceDef& def,
                   SolidPiece& piece, Workspace& workspace);

/// The mass and the hull of one closed surface, such as terrain debris. Either output may be null.
void measure_piece(std::span<const Vec3> places, std::span<const std::uint32_t> indices, const HullDef& hull,
                   MassProperties* mass, Mesh* collider, Workspace& workspace);

/// Tells the pieces that are too small to matter.
class CrumbRule {
public:
    /// For a break into about `count` pieces of a solid with this box and this volume, both in the pose.
    CrumbRule(const CrumbDef& def, const Bounds& box, double volume, std::size_t count)
        : size_(def.size ? static_cast<double>(*def.size) : 0.06 * diagonal_of(box)),
          volume_(def.size ? std::numeric_limits<double>::infinity()
                           : 0.003 * volume / static_cast<double>(count)) {}

    /// Ask this first: few pieces are small, so few need their volume measured.
    [[nodiscard]] bool is_small(const Bounds& box) const { return diagonal_of(box) < size_; }
    /// A piece that is both small and light is a crumb.
    [[nodiscard]] bool is_light(double volume) const { return volume < volume_; }

private:
    double size_, volume_;
};

/// Fails if a piece is over the limits of a mesh, as it can be since cuts add triangles.
Result<void> check_sizes(const List<SolidPiece>& pieces);

/// Refuses a solid that an operation would overwrite while it reads it.
Result<void> check_not_among(const Solid& solid, const List<SolidPiece>& pieces);

inline void clear(Shards& shards) {
    shards.pieces.clear();
    shards.contacts.clear();
    shards.severed_joints.clear();
    shards.crumbs.clear();
    shards.faces.clear();
    shards.remainder_count = 0;
}

inline void clear(Slices& slices) {
    slices.cut = false;
    slices.pieces.clear();
    slices.severed_joints.clear();
    slices.crumbs.clear();
}

/// Runs an operation that cuts `solid` into `out`. A failure leaves that empty, unless the solid
/// is one of its pieces.
template <class Output, class Action>
auto write_pieces(const Solid& solid, Output& out, const Action& action) noexcept -> decltype(action()) {
    SUNDER_TRY(check_not_among(solid, out.pieces));
    clear(out);
    auto result = guarded(action);
    if (!result) clear(out);
    return result;
}

}  // namespace sunder::detail
