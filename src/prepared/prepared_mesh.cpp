#include "prepared/prepared_mesh.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "base/numbers.h"
#include "base/scratch.h"
#include "mesh/attributes.h"

#define SUNDER_KERNELS "prepared/index_kernels.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail {
namespace {

/// The lanes that are not used repeat the last triangle, so they add nothing to a box.
void pack(const Mesh& mesh, const TreeLeaf& leaf, Triangles8& lanes) {
    std::memcpy(lanes.ids, leaf.items, sizeof(lanes.ids));
    for (std::size_t lane = 0; lane < 8; ++lane) {
        const std::size_t triangle = leaf.items[std::min<std::size_t>(lane, leaf.count - 1)];
        const std::uint32_t* const corners = &mesh.indices[3 * triangle];
        for (std::size_t corner = 0; corner < 3; ++corner)
            lanes.set(corner, lane, mesh.positions[corners[corner]]);
    }
}

float weight_error_of(const Mesh& mesh) {
    float error = 0;
    const std::size_t width = mesh.bones_per_vertex;
    for (const float* weights = mesh.weights.begin(); weights != mesh.weights.end(); weights += width) {
        const float sum = width == 4 ? (weights[0] + weights[1]) + (weights[2] + weights[3])
                                     : std::accumulate(weights, weights + width, 0.0F);
        error = std::max(error, std::abs(sum - 1));
    }
    return error + 0x1p-22F;  // For the rounding of those sums.
}

/// Once the tree has been grown: fills in what a pose needs, and makes room for what `refresh` writes.
void finish_layout(const ShellMesh& solid, MeshIndex& index) {
    const Mesh& mesh = solid.mesh;
    index.patch_material = solid.hides_patches ? solid.patch_material : no_index;
    index.morph_reach.clear();
    for (const Morph& morph : mesh.morphs) index.morph_reach.push_back(magnitude(box_of(morph.positions)));
    index.weight_error = weight_error_of(mesh);
    index.leaf_vertices.resize_for_overwrite(is_posable(mesh) ? index.tree.leaves.size() : 0);
    index.packed.resize_for_overwrite(is_posable(mesh) ? 0 : index.tree.leaves.size());
}

}  // namespace

void ShellMesh::start_like(const ShellMesh& other) {
    copy_layout(other.mesh, mesh);
    copy_layout(other.rest, rest);
    point_of.clear();
    shell_of.clear();
    face_of.clear();
    shells.clear();
    touches.clear();
    bone_loads.clear();
    vertex_runs.clear();
    triangle_runs.clear();
    point_count = 0;
    static_cast<Heritage&>(*this) = other;
}

void ShellMesh::start_with_vertices_of(const ShellMesh& other) {
    start_like(other);
    const auto append = [](const auto& from, auto& to, std::size_t /*width*/) { to.append(from); };
    for_each_attribute(other.mesh, mesh, append);
    for_each_attribute(other.rest, rest, append);
    mesh.bones = other.mesh.bones;
    mesh.weights = other.mesh.weights;
    point_of = other.point_of;
    shell_of = other.shell_of;
}

void ShellMesh::append_vertices(const ShellMesh& other, std::span<const std::uint32_t> vertices) {
    detail::append_vertices(other.mesh, vertices, mesh);
    detail::append_vertices(other.rest, vertices, rest);
}

void MeshIndex::fit_to_tree(const Mesh& mesh) {
    if (is_posable(mesh)) {
        leaf_vertices.resize_for_overwrite(tree.leaves.size());
        skin.extend(mesh, tree);
    } else {
        packed.resize_for_overwrite(tree.leaves.size());
    }
}

std::uint8_t MeshIndex::find_patch_lanes(const Mesh& mesh, std::uint32_t index) const {
    if (patch_material == no_index) return 0;
    const TreeLeaf& leaf = tree.leaves[index];
    unsigned lanes = 0;
    // Patches come after the surface, so most triangles are ruled out without a search.
    const auto is_patch = [&](const Submesh& submesh) { return submesh.material == patch_material; };
    const Submesh* const first = mesh.submeshes.size() > 8
                                     ? mesh.submeshes.begin()
                                     : std::find_if(mesh.submeshes.begin(), mesh.submeshes.end(), is_patch);
    for (std::uint32_t lane = 0; first != mesh.submeshes.end() && lane < leaf.count; ++lane) {
        if (leaf.items[lane] >= first->first_triangle && mesh.material_of(leaf.items[lane]) == patch_material)
            lanes |= 1U << lane;
    }
    return static_cast<std::uint8_t>(lanes);
}

Bounds MeshIndex::refresh(const Mesh& mesh, bool with_summary, std::uint32_t node) {
    TreeNode& stored = tree.nodes[node];
    const bool posable = is_posable(mesh);
    // All leaves are packed before any is bounded, so that no wide load waits for narrow stores.
    for (unsigned stale = stored.stale; stale != 0; stale &= stale - 1) {
        const std::uint32_t child = stored.children[std::countr_zero(stale)];
        if (child < leaf_flag) continue;
        const std::uint32_t leaf = child - leaf_flag;
        const std::uint8_t patches = find_patch_lanes(mesh, leaf);
        if (posable) {
            SUNDER_DISPATCH(detail, list_vertices)(mesh, tree.leaves[leaf], leaf_vertices[leaf]);
            leaf_vertices[leaf].patch_lanes = patches;
        } else {
            pack(mesh, tree.leaves[leaf], packed[leaf]);
            packed[leaf].mark_patches(patches);
        }
    }
    for (unsigned stale = std::exchange(stored.stale, 0); stale != 0; stale &= stale - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(stale));
        const std::uint32_t child = stored.children[lane];
        Bounds box;
        if (child < leaf_flag) {
            box = refresh(mesh, with_summary, child);
        } else if (posable) {
            box = SUNDER_DISPATCH(detail, bound_vertices)(mesh, leaf_vertices[child - leaf_flag]);
        } else {
            box = SUNDER_DISPATCH(detail, bound_triangles)(packed[child - leaf_flag]);
        }
        stored.boxes.set(lane, box);
        if (posable && with_summary) skin.refresh_lane(mesh, tree, leaf_vertices, {node, lane});
    }
    if (posable && with_summary) skin.finish_node(tree, node);
    return stored.boxes.joined();
}

PreparedMesh::PreparedMesh(const PreparedMesh& other)
    : ShellMesh(other),
      bone_count(other.bone_count),
      refinement(other.refinement),
      own_bones(other.own_bones),
      owns_all_bones(other.owns_all_bones) {
    const std::lock_guard lock(other.building_);
    index_ = other.index_;
    layout_bounds_ = other.layout_bounds_;
    stage_ = other.stage_.load();
}

void PreparedMesh::lay_out_index(Workspace& workspace) const {
    QuickGrower& grower = scratch_of<QuickGrower>(workspace);
    grower.centers.resize_for_overwrite(mesh.triangle_count());
    for (std::uint32_t t = 0; t < grower.centers.size(); ++t)
        grower.centers[t] = rough_center(mesh.corner(t, 0), mesh.corner(t, 1), mesh.corner(t, 2));
    index_.tree.clear();
    grower.grow(index_.tree, {}, {});
    finish_layout(*this, index_);
}

void PreparedMesh::need_index(IndexStage stage, Workspace& workspace) const {
    if (stage_.load(std::memory_order_acquire) >= stage) return;
    const std::lock_guard lock(building_);
    if (stage_ >= stage) return;
    if (stage_ == IndexStage::none) lay_out_index(workspace);
    if (stage == IndexStage::layout && is_posable(mesh)) {
        layout_bounds_ = {};
        for_each_vertex_run([&](std::uint32_t shell, std::uint32_t first, std::uint32_t end) {
            if (shell != no_index)
                layout_bounds_.include(box_of(std::span(mesh.positions).subspan(first, end - first)));
        });
        stage_ = stage;
        return;
    }
    if (stage_ < IndexStage::tree) {
        index_.refresh(mesh, false);
        stage_ = IndexStage::tree;
    }
    if (stage_ < stage) {
        if (is_posable(mesh)) index_.skin.build(mesh, index_.tree, index_.leaf_vertices);
        stage_ = stage;
    }
}

void PreparedMesh::build_tight_index() {
    Array<TreeItem> items(mesh.triangle_count());
    for (std::uint32_t t = 0; t < items.size(); ++t) items[t] = {box_of_triangle(mesh, t), t};
    MeshIndex built;
    grow_tight_tree(built.tree, items);
    finish_layout(*this, built);
    built.refresh(mesh, false);
    if (is_posable(mesh)) built.skin.build(mesh, built.tree, built.leaf_vertices);
    index_ = std::move(built);
    stage_ = IndexStage::summary;
}

void PreparedMesh::mesh_replaced() {
    bone_count = mesh.bone_count();
    refinement.clear();
    forget_index();
}

}  // namespace sunder::detail
