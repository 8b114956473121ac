// A static, skinned or dented mesh as a body.
#pragma once

#include <atomic>
#include <memory>

#include "base/mutex.h"
#include "hit/surface.h"
#include "prepared/posed_mesh.h"

namespace sunder::detail::hit {

class MeshSurface final : public Surface {
public:
    /// The mesh has its tree. A `lazy` surface needs its summary too; any other makes that when it would pay.
    MeshSurface(std::shared_ptr<PreparedMesh> prepared, bool lazy);

    void search(Probe& probe) const override;
    void describe(Hit& hit) const override;
    [[nodiscard]] std::shared_ptr<Surface> instance() const override;
    MeshSurface* as_mesh() override { return this; }

    /// Jumps to a pose, or travels there during the frame.
    Result<void> set_pose(const Pose& pose, bool travel);
    [[nodiscard]] Pose pose() const { return end_ ? end_->pose() : Pose{}; }
    void prepare() const;

    [[nodiscard]] const PreparedMesh& prepared() const { return *prepared_; }
    [[nodiscard]] const std::shared_ptr<PreparedMesh>& shared() const { return prepared_; }

    // For dents and carves.

    /// Stops sharing the mesh, completes its index, and renews a tree that has grown too deep.
    /// The answers to queries stay the same.
    PreparedMesh& own_mesh();
    /// Takes another mesh with the same bones and morphs, which has its tree.
    void replace_mesh(std::shared_ptr<PreparedMesh> prepared);
    /// Makes room for this many nodes of the tree, and this many vertices.
    void reserve_poses(std::size_t node_count, std::size_t vertex_count);
    /// Null for a mesh with no skin and no morphs.
    PosedMesh* posed() { return end_.get(); }
    /// Call once the mesh has changed and its index is refreshed. Allocates nothing after `reserve_poses`.
    void mesh_changed();
    /// `detail::find_leaves` in the current pose, for a box in the surface's own space.
    void find_leaves(const Bounds& box, float radius, Array<std::uint32_t>& leaves) {
        detail::find_leaves(prepared_->index().tree, end_.get(), box, radius, leaves);
    }
    /// The triangles of a leaf in the current pose, in the surface's own space. It may use `spare` for them.
    const Triangles8& leaf_triangles(std::uint32_t leaf, Triangles8& spare) {
        if (!end_) return prepared_->index().packed[leaf];
        end_->gather(leaf, spare);
        return spare;
    }
    /// Whether the next dent's grafts could make the tree too deep.
    [[nodiscard]] bool is_overgrown() const {
        return prepared_->index().tree.depth + max_quick_depth >= max_tree_depth;
    }

private:
    void search_poses(Probe& probe) const;
    void complete() const;
    void pose_changed();
    void become_lazy();
    [[nodiscard]] std::unique_ptr<PosedMesh> new_pose() const;
    /// From this many queries in a pose, skinning everything is the cheaper way.
    [[nodiscard]] std::uint32_t busy_query_count() const;

    std::shared_ptr<PreparedMesh> prepared_;
    std::unique_ptr<PosedMesh> end_;    ///< Null for a mesh with no skin and no morphs.
    std::unique_ptr<PosedMesh> start_;  ///< Null until the first swing.

    mutable Mutex lazy_mutex_;  ///< Held by a query until the poses are complete.
    mutable std::atomic<bool> complete_ = false;
    mutable std::atomic<std::uint32_t> query_count_ = 0;
    bool was_busy_ = false;  ///< Whether the last pose had `busy_query_count` queries.
    bool lazy_;
    std::uint32_t eager_poses_ = 0;  ///< How many poses were set before it became lazy.
};

}  // namespace sunder::detail::hit
