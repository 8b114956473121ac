#include "hit/mesh_surface.h"

#include <bit>

#include "base/guard.h"
#include "base/numbers.h"
#include "base/prefetch.h"
#include "base/sharing.h"
#include "hit/search.h"
#include "mesh/skinning.h"

namespace sunder::detail::hit {
namespace {

std::uint32_t heaviest_bone(const Mesh& mesh, const std::uint32_t* corners, Vec3 barycentrics) {
    Influences influences;
    for (std::size_t i = 0; i < 3; ++i) influences.add_vertex(mesh, corners[i], barycentrics[i]);
    std::uint16_t bone = 0;
    float weight = 0;
    influences.write_heaviest({&bone, 1}, {&weight, 1});
    return bone;
}

}  // namespace

MeshSurface::MeshSurface(std::shared_ptr<PreparedMesh> prepared) : prepared_(std::move(prepared)) {
    if (is_posable(prepared_->mesh)) end_ = std::make_unique<PosedMesh>(*prepared_);
    pose_changed();
}

void MeshSurface::search(Probe& probe) const {
    if (!end_) {
        search_unposed(prepared_->index, probe);
        return;
    }
    // Only the moment of the switch depends on this count, so threads may lose each other's additions.
    const std::uint32_t count = query_count_.load(std::memory_order_relaxed);
    const bool busy = count >= busy_query_count();
    if (!busy) query_count_.store(count + 1, std::memory_order_relaxed);

    if (!complete_.load(std::memory_order_acquire)) {
        const std::lock_guard lock(lazy_mutex_);
        if (!busy && !was_busy_) {
            search_poses(probe);
            return;
        }
        complete();
    }
    search_poses(probe);
}

void MeshSurface::search_poses(Probe& probe) const {
    if (swinging() && probe.query().start_time < 1) {
        search_swinging(*start_, *end_, probe);
    } else {
        search_posed(*end_, probe);
    }
}

std::uint32_t MeshSurface::busy_query_count() const {
    return count_of(prepared_->index.tree.leaves) / 40 + 2;
}

void MeshSurface::prepare() const {
    const std::lock_guard lock(lazy_mutex_);
    complete();
}

void MeshSurface::complete() const {
    if (!end_ || complete_.load(std::memory_order_relaxed)) return;
    end_->complete();
    if (swinging()) start_->complete();
    complete_.store(true, std::memory_order_release);
}

void MeshSurface::describe(Hit& hit) const {
    const Mesh& mesh = prepared_->mesh;
    const std::uint32_t* const corners = &mesh.indices[std::size_t{3} * hit.triangle];
    const Vec3 weights = hit.barycentrics;
    if (!mesh.submeshes.empty()) hit.material = mesh.material_of(hit.triangle);
    if (!mesh.uvs.empty()) {
        const Array<Vec2>& uvs = mesh.uvs[0];
        hit.uv = uvs[corners[0]] * weights.x + uvs[corners[1]] * weights.y + uvs[corners[2]] * weights.z;
    }
    if (mesh.bones_per_vertex > 0) hit.bone = heaviest_bone(mesh, corners, weights);
    if (!swinging()) return;

    // A query at the end of the frame saw the last pose alone.
    hit.motion = {};
    for (std::size_t i = 0; i < 3; ++i) {
        hit.motion += (placement().end.point(posed_position(mesh, end_->pose(), corners[i])) -
                       placement().start.point(posed_position(mesh, start_->pose(), corners[i]))) *
                      weights[i];
    }
}

std::shared_ptr<Surface> MeshSurface::instance() const {
    const auto copy = new_shared<MeshSurface>(prepared_);
    if (end_) {
        copy->end_->set_pose(pose());
        copy->pose_changed();
    }
    return copy;
}

Result<void> MeshSurface::set_pose(const Pose& pose, bool travel) {
    SUNDER_TRY(check_pose(pose, prepared_->bone_count, prepared_->mesh.morphs.size()));
    if (!end_) return {};
    const float size = PosedMesh::magnitude_in(*prepared_, pose);
    if (!is_length(size) || !stays_in_range(placement().end, size)) {
        return Error(ErrorCode::invalid_argument, "the pose moves the mesh beyond 1e15");
    }
    if (travel) {
        if (!start_) start_ = std::make_unique<PosedMesh>(*prepared_);
        start_->set_pose(pose);
        start_.swap(end_);
    } else {
        end_->set_pose(pose);
    }
    set_swinging(travel);
    was_busy_ = query_count_.exchange(0, std::memory_order_relaxed) >= busy_query_count();
    pose_changed();
    return {};
}

void MeshSurface::pose_changed() {
    complete_.store(false, std::memory_order_relaxed);
    Bounds box = (end_ ? end_->boxes(0) : prepared_->index.tree.nodes[0].boxes).joined();
    if (swinging()) box.include(start_->boxes(0).joined());
    shape_changed(box);
}

PreparedMesh& MeshSurface::own_mesh() {
    if (!is_sole_holder(prepared_)) {
        prepared_ = new_shared<PreparedMesh>(*prepared_);
        mesh_changed();
    }
    if (prepared_->index.is_overgrown()) {
        MeshIndex renewed(prepared_->mesh);
        for (PosedMesh* const posed : {start_.get(), end_.get()}) {
            if (posed != nullptr) posed->reserve(renewed, 0);
        }
        prepared_->index = std::move(renewed);
        mesh_changed();
    }
    return *prepared_;
}

void MeshSurface::reserve_poses(std::size_t vertex_count) {
    if (start_) start_->reserve(prepared_->index, vertex_count);
    if (end_) end_->reserve(prepared_->index, vertex_count);
}

void MeshSurface::mesh_changed() {
    if (start_) start_->set_mesh(*prepared_);
    if (end_) end_->set_mesh(*prepared_);
    pose_changed();
}

void MeshSurface::find_leaves(const Bounds& box, float radius, Array<std::uint32_t>& leaves) {
    find_leaves(0, box, radius, leaves);
}

void MeshSurface::find_leaves(std::uint32_t node, const Bounds& box, float radius,
                              Array<std::uint32_t>& leaves) {
    const Node& stored = prepared_->index.tree.nodes[node];
    const Boxes8& boxes = end_ ? end_->boxes(node) : stored.boxes;
    unsigned lanes = lanes_within(boxes, box, radius);
    for (; lanes != 0; lanes &= lanes - 1) {
        const std::uint32_t child = stored.children[std::countr_zero(lanes)];
        if (child >= leaf_flag) {
            prefetch<sizeof(Leaf)>(&prepared_->index.tree.leaves[child - leaf_flag]);
            leaves.push_back(child - leaf_flag);
        } else {
            find_leaves(child, box, radius, leaves);
        }
    }
}

}  // namespace sunder::detail::hit
