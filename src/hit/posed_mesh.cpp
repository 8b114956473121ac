#include "hit/posed_mesh.h"

#include <algorithm>

#include "hit/surface.h"
#include "mesh/skinning.h"

#define SUNDER_KERNELS "hit/pose_kernels.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail::hit {

PosedMesh::PosedMesh(const PreparedMesh& prepared)
    : prepared_(&prepared),
      bones_(prepared.bone_count),
      matrices_(prepared.bone_count, BoneMatrix::of({})),
      morph_weights_(prepared.mesh.morphs.size()) {
    reserve(prepared.index, prepared.mesh.vertex_count());
    set_mesh(prepared);
}

void PosedMesh::reserve(const MeshIndex& index, std::size_t vertex_count) {
    vertices_.reserve(vertex_count);
    boxes_.reserve(index.tree.nodes.size());
    node_stamps_.reserve(index.tree.nodes.size());
    leaf_stamps_.reserve(index.tree.leaves.size());
}

void PosedMesh::set_mesh(const PreparedMesh& prepared) {
    prepared_ = &prepared;
    vertices_.resize_for_overwrite(prepared.mesh.vertex_count());
    boxes_.resize_for_overwrite(prepared.index.tree.nodes.size());
    node_stamps_.resize(prepared.index.tree.nodes.size());
    leaf_stamps_.resize(prepared.index.tree.leaves.size());
    forget();
}

void PosedMesh::set_pose(const Pose& pose) {
    // Bones that move no vertex are kept too, since an anchor may be on one.
    bones_.resize(pose.bones.size());
    std::copy(pose.bones.begin(), pose.bones.end(), bones_.begin());
    std::transform(bones_.begin(), bones_.begin() + matrices_.size(), matrices_.begin(), BoneMatrix::of);
    std::fill(morph_weights_.begin(), morph_weights_.end(), 0.0F);
    std::copy(pose.morph_weights.begin(), pose.morph_weights.end(), morph_weights_.begin());
    morphed_ =
        std::any_of(morph_weights_.begin(), morph_weights_.end(), [](float weight) { return weight != 0; });
    forget();
}

float PosedMesh::magnitude_in(const PreparedMesh& prepared, const Pose& pose) {
    float unposed = magnitude(prepared.index.tree.nodes[0].boxes.joined());
    for (std::size_t morph = 0; morph < pose.morph_weights.size(); ++morph) {
        const float* const reach = prepared.index.skin.morphs[morph].lanes;
        unposed += std::abs(pose.morph_weights[morph]) * *std::max_element(reach, reach + 8);
    }
    float most = unposed;
    for (const Transform& bone : pose.bones.first(prepared.bone_count)) {
        most = std::max(most, greatest(spread(bone, all_axes(unposed)) + absolute(bone.position)));
    }
    return most;
}

void PosedMesh::forget() {
    if (++stamp_ == 0) {
        std::fill(node_stamps_.begin(), node_stamps_.end(), 0U);
        std::fill(leaf_stamps_.begin(), leaf_stamps_.end(), 0U);
        stamp_ = 1;
    }
    complete_ = false;
    const auto terms = static_cast<float>(prepared_->bone_count + morph_weights_.size() + 32);
    rounding_ =
        magnitude_in(*prepared_, pose()) * (2 * prepared_->index.skin.weight_error + terms * 0x1p-23F);
}

PosedMesh::View PosedMesh::view() {
    return {prepared_->mesh,
            prepared_->index,
            bones_.data(),
            matrices_.data(),
            morphed_ ? morph_weights_ : std::span<const float>(),
            rounding_,
            vertices_.data(),
            boxes_.data()};
}

void PosedMesh::bound_node(std::uint32_t node) {
    // Bounding takes long enough for these to arrive.
    const MeshIndex& index = prepared_->index;
    for (const std::uint32_t child : index.tree.nodes[node].children) {
        // Any other child asks for the last leaf, which is cheaper than a branch.
        const std::uint32_t leaf = std::min(child - leaf_flag, count_of(index.skin.leaves) - 1);
        prefetch<sizeof(LeafVertices)>(index.skin.leaves.data() + leaf);
    }
    SUNDER_DISPATCH(hit, bound_children)(view(), node);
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
        prefetch(vertices_.data() + vertex);
    }
}

void PosedMesh::gather(std::uint32_t leaf, Triangles8& triangles) {
    const LeafVertices& named = prepared_->index.skin.leaves[leaf];
    if (!complete_ && leaf_stamps_[leaf] != stamp_) {
        SUNDER_DISPATCH(hit, skin_leaf)(view(), named);
        leaf_stamps_[leaf] = stamp_;
    }
    SUNDER_DISPATCH(hit, gather_corners)(vertices_.data(), named, triangles);
    std::memcpy(triangles.ids, prepared_->index.tree.leaves[leaf].triangles, sizeof(triangles.ids));
}

void PosedMesh::complete() {
    if (!complete_) SUNDER_DISPATCH(hit, skin_and_refit)(view());
    complete_ = true;
}

}  // namespace sunder::detail::hit
