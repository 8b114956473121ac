#include "prepared/posed_mesh.h"

#include <algorithm>
#include <bit>

#define SUNDER_KERNELS "prepared/pose_kernels.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail {
namespace {

/// The most that a pose's morphs add to any coordinate.
float morph_growth(const PreparedMesh& prepared, const Pose& pose) {
    float growth = 0;
    for (std::size_t morph = 0; morph < pose.morph_weights.size(); ++morph)
        growth += std::abs(pose.morph_weights[morph]) * prepared.index().morph_reach[morph];
    return growth;
}

std::span<const Transform> acting_bones(const PreparedMesh& prepared, const Pose& pose) {
    return pose.bones.first(std::min<std::size_t>(pose.bones.size(), prepared.bone_count));
}

}  // namespace

void PosedMesh::reserve(std::size_t node_count, std::size_t vertex_count) {
    vertices_.reserve(vertex_count);
    boxes_.reserve(node_count);
    turned_.reserve(std::min(node_count, most_turned));
    node_stamps_.reserve(node_count);
}

void PosedMesh::set_mesh(const PreparedMesh& prepared, bool lazy) {
    const Tree& tree = prepared.index().tree;
    prepared_ = &prepared;
    lazy_ = lazy;
    vertices_.resize_for_overwrite(prepared.mesh.vertex_count());
    boxes_.resize_for_overwrite(tree.nodes.size());
    turned_.resize(std::min(tree.nodes.size(), most_turned));
    node_stamps_.resize(tree.nodes.size());
    forget();
}

void PosedMesh::set_pose(const Pose& pose, float magnitude) {
    if (pose.bones.empty()) identities_.resize(prepared_->bone_count);
    // Bones that move no vertex are kept too, since an anchor may be on one.
    skinner_.set_pose({pose.bones.empty() ? identities_ : pose.bones, pose.morph_weights});
    forget();
    magnitude_ = pose.bones.empty() ? -1 : magnitude;
}

float PosedMesh::magnitude_in(const PreparedMesh& prepared, const Pose& pose) {
    const float unposed = magnitude(prepared.bounds()) + morph_growth(prepared, pose);
    float most = unposed;
    for (const Transform& bone : acting_bones(prepared, pose))
        most = std::max(most, greatest(spread(bone, all_axes(unposed)) + absolute(bone.position)));
    return most;
}

void PosedMesh::forget() {
    if (++stamp_ == 0) {
        std::fill(node_stamps_.begin(), node_stamps_.end(), 0U);
        stamp_ = 1;
    }
    complete_ = false;
    magnitude_ = -1;
}

float PosedMesh::rounding() {
    if (magnitude_ < 0) magnitude_ = magnitude_in(*prepared_, pose());
    const auto terms = static_cast<float>(prepared_->bone_count + prepared_->mesh.morphs.size() + 32);
    return magnitude_ * (2 * prepared_->index().weight_error + terms * 0x1p-23F);
}

PosedMesh::View PosedMesh::view() {
    return {prepared_->mesh,  prepared_->index(), skinner_, rounding(),
            vertices_.data(), boxes_.data(),      lazy_};
}

Bounds PosedMesh::bounds() {
    if (lazy_) return boxes(0).joined();
    // A vertex is a mean of where its bones would put it, and each bone puts it within its image of the box.
    const Bounds unposed = grown(prepared_->bounds(), all_axes(morph_growth(*prepared_, pose())));
    Bounds box = prepared_->bone_count == 0 ? unposed : Bounds{};
    for (const Transform& bone : acting_bones(*prepared_, pose())) {
        const Vec3 center = bone.point(unposed.center());
        box.include(grown({center, center}, spread(bone, unposed.size() * 0.5F)));
    }
    return grown(box, all_axes(rounding()));
}

void PosedMesh::bound_node(std::uint32_t node) {
    if (!lazy_) return complete();
    // Bounding takes long enough for these to arrive.
    const MeshIndex& index = prepared_->index();
    for (const std::uint32_t child : index.tree.nodes[node].children) {
        // Any other child asks for the last leaf, which is cheaper than a branch.
        const std::uint32_t leaf = std::min(child - leaf_flag, count_of(index.leaf_vertices) - 1);
        prefetch<sizeof(LeafVertices)>(index.leaf_vertices.data() + leaf);
    }
    SUNDER_DISPATCH(detail, bound_children)(view(), node, turned_[node % most_turned]);
    node_stamps_[node] = stamp_;
}

void PosedMesh::fetch_vertices(const LeafVertices& leaf) const {
    const Mesh& mesh = prepared_->mesh;
    // Most leaves have about ten, and neighbours in the list mostly share cache lines.
    for (std::size_t i = 0; i < 10; i += 2) {
        const std::size_t vertex = leaf.vertices[i];
        prefetch(mesh.positions.data() + vertex);
        prefetch(mesh.bones.data() + vertex * mesh.bones_per_vertex);
        prefetch(mesh.weights.data() + vertex * mesh.bones_per_vertex);
    }
}

void PosedMesh::gather(std::uint32_t leaf, Triangles8& triangles) {
    const Mesh& mesh = prepared_->mesh;
    const MeshIndex& index = prepared_->index();
    if (!lazy_) {
        SUNDER_DISPATCH(detail, gather_unlisted_leaf)(vertices_.data(), mesh, index.tree.leaves[leaf],
                                                      triangles);
    } else if (complete_) {
        SUNDER_DISPATCH(detail, gather_leaf)(vertices_.data(), index.leaf_vertices[leaf], triangles);
    } else {
        SUNDER_DISPATCH(detail, skin_leaf)(mesh, skinner_, index.leaf_vertices[leaf], triangles);
    }
    std::memcpy(triangles.ids, index.tree.leaves[leaf].items, sizeof(triangles.ids));
    triangles.mark_patches(lazy_ ? index.leaf_vertices[leaf].patch_lanes
                                 : index.find_patch_lanes(mesh, leaf));
}

void PosedMesh::complete() {
    if (!complete_) SUNDER_DISPATCH(detail, skin_and_refit)(view());
    complete_ = true;
}

void find_leaves(const Tree& tree, PosedMesh* posed, const Bounds& box, float radius,
                 Array<std::uint32_t>& leaves, std::uint32_t node) {
    const TreeNode& stored = tree.nodes[node];
    const Boxes8& boxes = posed != nullptr ? posed->boxes(node) : stored.boxes;
    unsigned lanes = SUNDER_DISPATCH(detail, lanes_within)(boxes, box, radius) & ((1U << stored.count) - 1);
    for (unsigned ahead = lanes; ahead != 0; ahead &= ahead - 1) {
        const std::uint32_t child = stored.children[std::countr_zero(ahead)];
        if (child < leaf_flag) prefetch<sizeof(TreeNode)>(&tree.nodes[child]);
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        const std::uint32_t child = stored.children[std::countr_zero(lanes)];
        if (child >= leaf_flag) {
            prefetch<sizeof(TreeLeaf)>(&tree.leaves[child - leaf_flag]);
            leaves.push_back(child - leaf_flag);
        } else {
            find_leaves(tree, posed, box, radius, leaves, child);
        }
    }
}

}  // namespace sunder::detail
