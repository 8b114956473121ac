// The one mesh underneath every `Solid` and every mesh `Body`, which share it.
//
// It has two sides. Cuts need its topology: which vertices are one point, and which triangles one shell.
// Queries need its index: a tree over the triangles, and for a skin a summary that bounds the tree in any
// pose. `make_solid` gives a mesh the first and `make_body` the second. Cuts and dents keep the topology
// up to date, so it is never found twice. A piece gets its index when something first asks for it.
//
// While it is shared it never changes, except that its index may appear. A dent copies it first.
#pragma once

#include <atomic>
#include <bit>
#include <memory>

#include "base/mutex.h"
#include "base/runs.h"
#include "mesh/skinning.h"
#include "prepared/bone_loads.h"
#include "prepared/history.h"
#include "prepared/skin_summary.h"
#include "sunder/solid.h"
#include "sunder/workspace.h"

namespace sunder::detail {

enum class ShellKind : std::uint8_t {
    cavity,   ///< It bounds a hollow in a volume.
    volume,   ///< It bounds material.
    sheet,    ///< A leaf, a cape or a decal. It has no inside, and weighs its area times a thickness.
    outline,  ///< The inverted hull that draws a toon outline or a flame. It has no inside or weight.
};

/// What a surface looks like at one place.
struct Look {
    std::uint32_t material = 0;
    Vec2 uv;  ///< Of the first set.
};

/// Triangles that hang together by their points.
struct Shell {
    ShellKind kind = ShellKind::volume;
    /// Cuts give it no caps. Any other shell is closed: a sheet or an outline by hidden back faces.
    bool is_open = false;
    /// The island that it was in when the solid was made. A cut can part an island, but never joins two.
    std::uint32_t island = 0;
    bool is_tangled = false;  ///< It passes through itself.
    Look look;                ///< Of most of it.

    void leave_open() {
        if (kind != ShellKind::outline) kind = ShellKind::sheet;
        is_open = true;
    }
    [[nodiscard]] bool has_inside() const { return kind <= ShellKind::volume; }
};

/// The corners of two triangles of different shells that touch. While a cut leaves both whole, it need not
/// search for where those shells meet.
struct Touch {
    std::uint32_t corners[6];
};

/// What every piece inherits from the solid that `make_solid` made.
struct Heritage {
    std::uint32_t cap_material = 0;
    /// Triangles with this material only close the mesh. They are not drawn, hit or exported.
    std::uint32_t patch_material = no_index;
    bool hides_patches = true;   ///< False once a host has given its caps the same material.
    bool has_set_aside = false;  ///< Some triangles have been shrunk to a vertex. Cuts drop them.
    float touch_distance = 0, sheet_thickness = 0;
    double size = 0;  ///< The diagonal of its box.
    /// The faces of the lids that stop being patches when their shell is broken.
    struct {
        std::uint32_t first_after_shatter = 0, first_after_any_break = 0, end = 0;
    } shown_lids;
    Array<std::uint32_t> atlases;  ///< The materials whose textures are atlases, ascending.
};

/// How a mesh hangs together, and how it is to be cut.
struct Topology : Heritage {
    Array<std::uint32_t> point_of, shell_of;  ///< By vertex. One that no triangle uses has no shell.
    Array<std::uint32_t> face_of;             ///< By triangle: its face, or `no_index` in a cap.
    Array<Shell> shells;
    Array<Touch> touches;  ///< A sample of the places where shells touch.
    BoneLoads bone_loads;  ///< Empty where they are not known.
    std::uint32_t point_count = 0;
};

/// A mesh with its topology, which is empty for a body that was made from a plain mesh.
struct ShellMesh : Topology {
    Mesh mesh;
    /// Only the positions, normals and tangents, as they would be with no dents. Empty until the first dent.
    Mesh rest;
    /// The runs of one shell, as keys, which spare the two functions below their search. Only the remains of
    /// a slice have them.
    Array<KeyRun> vertex_runs, triangle_runs;

    [[nodiscard]] bool is_dented() const { return !rest.positions.empty(); }
    [[nodiscard]] bool knows_bone_loads() const { return mesh.bones_per_vertex > 0 && !bone_loads.empty(); }
    [[nodiscard]] const Mesh& undented() const { return is_dented() ? rest : mesh; }
    [[nodiscard]] std::uint32_t shell_of_triangle(std::size_t triangle) const {
        return shell_of[mesh.indices[3 * triangle]];
    }
    [[nodiscard]] bool is_patch(std::uint32_t triangle) const {
        return hides_patches && mesh.material_of(triangle) == patch_material;
    }

    /// Calls `visit(shell, first, end)` for each run of vertices in one shell, or in none.
    template <class Visit>
    void for_each_vertex_run(const Visit& visit) const {
        const auto shell_at = [labels = shell_of.data()](std::size_t vertex) { return labels[vertex]; };
        if (vertex_runs.empty())
            return for_each_run(static_cast<std::uint32_t>(shell_of.size()), shell_at, visit);
        for (const KeyRun& run : vertex_runs) visit(run.key, run.first, run.end);
    }
    /// The same for triangles.
    template <class Visit>
    void for_each_triangle_run(const Visit& visit) const {
        const auto shell_at = [labels = shell_of.data(), corners = mesh.indices.data()](std::size_t t) {
            return labels[corners[3 * t]];
        };
        if (triangle_runs.empty()) return for_each_run(mesh.triangle_count(), shell_at, visit);
        for (const KeyRun& run : triangle_runs) visit(run.key, run.first, run.end);
    }

    /// Empties this, keeping its storage, and gives it the attributes and settings of `other`.
    void start_like(const ShellMesh& other);
    /// The same, and then copies all of its vertices, with their points and shells. The caller sets
    /// `point_count`.
    void start_with_vertices_of(const ShellMesh& other);
    /// Appends copies of some vertices of `other`, which may be this. Points and shells are the caller's job.
    void append_vertices(const ShellMesh& other, std::span<const std::uint32_t> vertices);
};

/// Eight triangles, one a lane.
struct alignas(64) Triangles8 {
    float corners[3][3][8];  ///< By corner, then axis.
    std::uint32_t ids[8];    ///< `no_index` in the lanes that are not used. A patch has its top bit set too.

    void set(std::size_t corner, std::size_t lane, Vec3 p) {
        corners[corner][0][lane] = p.x;
        corners[corner][1][lane] = p.y;
        corners[corner][2][lane] = p.z;
    }
    void mark_patches(unsigned lanes) {
        for (; lanes != 0; lanes &= lanes - 1) ids[std::countr_zero(lanes)] |= 1U << 31;
    }
    [[nodiscard]] Vec3 get(std::size_t corner, std::size_t lane) const {
        return {corners[corner][0][lane], corners[corner][1][lane], corners[corner][2][lane]};
    }
};

/// What queries search. The tree's boxes are unposed.
struct MeshIndex {
    Tree tree;
    Array<Triangles8> packed;  ///< By leaf, for a mesh that cannot be posed.

    /// The material of the triangles that queries pass through, if the mesh has any. The tree still holds
    /// them.
    std::uint32_t patch_material = no_index;

    // For a mesh that can:
    Array<LeafVertices> leaf_vertices;
    Array<float> morph_reach;  ///< The most that each morph adds to a coordinate.
    float weight_error = 0;    ///< How far from one the weights of a vertex can sum.
    SkinSummary skin;          ///< Only from `IndexStage::summary`.

    /// A bit for each lane of a leaf that has a patch.
    [[nodiscard]] std::uint8_t find_patch_lanes(const Mesh& mesh, std::uint32_t index) const;

    /// Sizes the other arrays to a tree that a dent has changed. If that has shrunk, nothing is allocated.
    void fit_to_tree(const Mesh& mesh);
    /// Brings the stale lanes up to date, with the leaves below them. Allocates nothing.
    void refresh(const Mesh& mesh, bool with_summary) { refresh(mesh, with_summary, 0); }

private:
    Bounds refresh(const Mesh& mesh, bool with_summary, std::uint32_t node);
};

/// How much of an index there is. Each stage adds to the last.
enum class IndexStage : std::uint8_t {
    none,
    /// Which triangles each leaf has. That is enough for a pose that skins every vertex and fits its own
    /// boxes. A mesh that cannot be posed skips this stage.
    layout,
    tree,  ///< The unposed boxes, and all that is stored by leaf.
    summary
};

class PreparedMesh : public ShellMesh {
public:
    std::uint32_t bone_count = 0;
    Refinement refinement;
    /// For a piece, the bones that no other piece has, ascending.
    Array<std::uint32_t> own_bones;
    bool owns_all_bones = true;

    PreparedMesh() = default;
    PreparedMesh(const PreparedMesh& other);
    PreparedMesh& operator=(const PreparedMesh&) = delete;
    ~PreparedMesh() = default;

    /// Builds the index up to a stage, if no one has yet. Safe from many threads at once.
    void need_index(IndexStage stage, Workspace& workspace) const;
    /// Builds the whole index, with a tree that takes longer to grow and less time to search.
    void build_tight_index();
    /// Call when the mesh has been written afresh. The index keeps its storage.
    void mesh_replaced();
    void forget_index() { stage_ = IndexStage::none; }
    void forget_summary() { stage_ = IndexStage::tree; }
    [[nodiscard]] bool has_summary() const { return stage_ == IndexStage::summary; }

    /// Around the unposed triangles. It needs the index, at any stage.
    [[nodiscard]] Bounds bounds() const {
        return stage_ == IndexStage::layout ? layout_bounds_ : index_.tree.nodes[0].boxes.joined();
    }
    [[nodiscard]] const MeshIndex& index() const { return index_; }
    [[nodiscard]] MeshIndex& index() { return index_; }

private:
    void lay_out_index(Workspace& workspace) const;

    mutable MeshIndex index_;
    mutable Bounds layout_bounds_;
    mutable std::atomic<IndexStage> stage_ = IndexStage::none;
    mutable Mutex building_;
};

/// The way between a `Solid` and what it holds, which is null for an empty one.
struct SolidAccess {
    static std::shared_ptr<PreparedMesh>& of(Solid& solid) { return solid.prepared_; }
    static const std::shared_ptr<PreparedMesh>& of(const Solid& solid) { return solid.prepared_; }
};

}  // namespace sunder::detail
