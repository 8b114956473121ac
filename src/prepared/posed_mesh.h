// One pose of a prepared mesh, with as many of its nodes bounded as searches have needed.
#pragma once

#include "base/ownership.h"
#include "base/prefetch.h"
#include "prepared/prepared_mesh.h"

namespace sunder::detail {

/// Eight unposed boxes as the bones have turned them. Each holds the vertices of one child of a node: they
/// are at `center`, plus or minus up to each of `edges`, give or take `error` along each axis.
struct alignas(64) TurnedBoxes8 {
    float center[3][8], edges[3][3][8], error[3][8];
    std::uint32_t node = no_index;
};

/// Not safe from several threads until it is complete.
class PosedMesh : public Allocated {
public:
    /// Makes room for a mesh that has grown, or for a copy of it.
    void reserve(std::size_t node_count, std::size_t vertex_count);
    /// Forgets what was cached, and keeps the pose. Allocates nothing after `reserve`.
    /// A `lazy` one needs the mesh's summary. Any other needs only its layout, and skins the whole mesh
    /// at the first search of a pose.
    void set_mesh(const PreparedMesh& prepared, bool lazy);
    /// The pose has passed `check_pose`. With no bones, a skin has every bone at the identity.
    /// Allocates only if the pose has more bones than any before it.
    /// A caller that has worked out `magnitude_in` passes it on.
    void set_pose(const Pose& pose, float magnitude = -1);

    /// No posed coordinate, and no step towards one, is greater than this.
    static float magnitude_in(const PreparedMesh& prepared, const Pose& pose);

    [[nodiscard]] Pose pose() const { return skinner_.pose(); }
    [[nodiscard]] const PreparedMesh& prepared() const { return *prepared_; }
    /// A box around the whole mesh, found without skinning a vertex.
    Bounds bounds();

    /// Boxes that hold the children of a node.
    const Boxes8& boxes(std::uint32_t node) {
        if (!complete_ && node_stamps_[node] != stamp_) bound_node(node);
        return boxes_[node];
    }
    /// Tighter bounds than `boxes`, which must have been called for the node. Null if there are none: only
    /// those of some recent nodes are kept.
    [[nodiscard]] const TurnedBoxes8* turned_boxes(std::uint32_t node) const {
        if (complete_) return nullptr;
        const TurnedBoxes8& slot = turned_[node % most_turned];
        return slot.node == node ? &slot : nullptr;
    }
    /// Asks for the memory that a visit to a node or a leaf will read.
    SUNDER_INLINE void fetch(std::uint32_t child) const {
        const MeshIndex& index = prepared_->index();
        if (child >= leaf_flag) {
            prefetch<sizeof(LeafVertices)>(&index.leaf_vertices[child - leaf_flag]);
            const std::uint32_t* const triangles = index.tree.leaves[child - leaf_flag].items;
            prefetch(triangles);
            prefetch(triangles + 7);
            if (!complete_) fetch_vertices(index.leaf_vertices[child - leaf_flag]);
            return;
        }
        prefetch<sizeof(Boxes8)>(&boxes_[child]);
        prefetch(index.tree.nodes[child].children);
        if (complete_) return;
        prefetch<sizeof(Boxes8)>(&index.tree.nodes[child]);
        // Asking for a usual number of bones is cheaper than a loop over the node's own.
        const std::size_t first = index.skin.nodes[child].first_share;
        if (first + 5 <= index.skin.blends.size()) prefetch<5 * sizeof(BoneBlend)>(&index.skin.blends[first]);
    }
    /// Asks for what describing a hit will read. It can then arrive while the triangle is tested exactly.
    SUNDER_INLINE void fetch_for_hit(std::uint32_t leaf, std::size_t lane, std::size_t triangle) const {
        const Mesh& mesh = prepared_->mesh;
        prefetch(&mesh.indices[3 * triangle]);
        if (!complete_ || !lazy_) return;  // The leaf has just been skinned, or has no list of its vertices.
        const LeafVertices& listed = prepared_->index().leaf_vertices[leaf];
        for (const auto& places : listed.corners) {
            const std::size_t first = std::size_t{listed.vertices[places[lane]]} * mesh.bones_per_vertex;
            prefetch(mesh.bones.data() + first);
            prefetch(mesh.weights.data() + first);
        }
    }
    /// The triangles of a leaf.
    void gather(std::uint32_t leaf, Triangles8& triangles);

    /// Skins every vertex, and fits every box tightly.
    void complete();

    /// What the kernels work on.
    struct View {
        const Mesh& mesh;
        const MeshIndex& index;
        const Skinner& skinner;
        float rounding;
        Vec4* vertices;
        Boxes8* boxes;
        bool is_lazy;
    };

private:
    static constexpr std::size_t most_turned = 128;

    void forget();
    /// How far rounding may put a vertex outside the boxes that the summary gives.
    float rounding();
    void fetch_vertices(const LeafVertices& leaf) const;
    void bound_node(std::uint32_t node);
    View view();

    const PreparedMesh* prepared_ = nullptr;
    Skinner skinner_;
    Array<Transform> identities_;
    float magnitude_ = -1;  ///< `magnitude_in` this pose. Negative until it is needed.
    bool lazy_ = false;

    Array<Vec4> vertices_;  ///< Posed, once it is complete.
    Array<Boxes8> boxes_;
    Array<TurnedBoxes8> turned_;        ///< By node, modulo `most_turned`.
    Array<std::uint32_t> node_stamps_;  ///< Equal to `stamp_` for the nodes that are bounded in this pose.
    std::uint32_t stamp_ = 0;
    bool complete_ = false;
};

/// Appends each leaf that may reach into a box, and to within `radius` of its centre: in the pose of
/// `posed`, or unposed if that is null. The order depends only on the tree.
void find_leaves(const Tree& tree, PosedMesh* posed, const Bounds& box, float radius,
                 Array<std::uint32_t>& leaves, std::uint32_t node = 0);

}  // namespace sunder::detail
