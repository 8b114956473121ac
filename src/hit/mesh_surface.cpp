#include "hit/mesh_surface.h"

#include "base/guard.h"
#include "base/numbers.h"
#include "base/sharing.h"
#include "hit/probe.h"
#include "mesh/skinning.h"

namespace sunder::detail::hit {
namespace {

constexpr std::uint32_t poses_before_summary = 8;

std::uint32_t heaviest_bone(const Mesh& mesh, const std::uint32_t* corners, Vec3 barycentrics) {
    Influences influences;
    for (std::size_t i = 0; i < 3; ++i) influences.add_vertex(mesh, corners[i], barycentrics[i]);
    return influences.heaviest_bone();
}

}  // namespace

MeshSurface::MeshSurface(std::shared_ptr<PreparedMesh> prepared, bool lazy)
    : prepared_(std::move(prepared)), lazy_(lazy) {
    if (is_posable(prepared_->mesh)) end_ = new_pose();
    pose_changed();
}

std::unique_ptr<PosedMesh> MeshSurface::new_pose() const {
    auto posed = std::make_unique<PosedMesh>();
    posed->set_mesh(*prepared_, lazy_);
    const Array<float> no_morphs(prepared_->mesh.morphs.size());
    posed->set_pose({{}, no_morphs});
    return posed;
}

void MeshSurface::become_lazy() {
    if (lazy_) return;
    Workspace unused;
    prepared_->need_index(IndexStage::summary, unused);
    lazy_ = true;
    mesh_changed();
}

void MeshSurface::search(Probe& probe) const {
    if (!end_) {
        probe.test_mesh(prepared_->index());
        return;
    }
    // The count only decides when to skin everything, which changes no answer. So it does not matter if
    // threads overwrite each other's additions.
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
        probe.test_mesh(*start_, *end_);
    } else {
        probe.test_mesh(*end_);
    }
}

std::uint32_t MeshSurface::busy_query_count() const {
    return count_of(prepared_->index().tree.leaves) / 40 + 2;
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

    // Work the motion out from both poses, since a query at the end of the frame has searched only the last.
    hit.motion = {};
    for (std::size_t i = 0; i < 3; ++i) {
        hit.motion += (placement().end.point(posed_position(mesh, end_->pose(), corners[i])) -
                       placement().start.point(posed_position(mesh, start_->pose(), corners[i]))) *
                      weights[i];
    }
}

std::shared_ptr<Surface> MeshSurface::instance() const {
    const auto copy = new_shared<MeshSurface>(prepared_, lazy_);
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
    // The summary costs about as much as skinning everything ten times, which a piece may never repay.
    if (!lazy_ && ++eager_poses_ > poses_before_summary) become_lazy();
    if (travel) {
        if (!start_) start_ = new_pose();
        start_->set_pose(pose, size);
        start_.swap(end_);
    } else {
        end_->set_pose(pose, size);
    }
    set_swinging(travel);
    was_busy_ = query_count_.exchange(0, std::memory_order_relaxed) >= busy_query_count();
    pose_changed();
    return {};
}

void MeshSurface::pose_changed() {
    complete_.store(false, std::memory_order_relaxed);
    Bounds box = end_ ? end_->bounds() : prepared_->bounds();
    if (swinging()) box.include(start_->bounds());
    shape_changed(box);
}

PreparedMesh& MeshSurface::own_mesh() {
    become_lazy();
    if (is_sole_holder(prepared_) && !is_overgrown()) return *prepared_;
    auto own = new_shared<PreparedMesh>(*prepared_);
    if (is_overgrown()) own->build_tight_index();
    replace_mesh(std::move(own));
    return *prepared_;
}

void MeshSurface::replace_mesh(std::shared_ptr<PreparedMesh> prepared) {
    reserve_poses(prepared->index().tree.nodes.size(), prepared->mesh.vertex_count());
    prepared_ = std::move(prepared);
    mesh_changed();
}

void MeshSurface::reserve_poses(std::size_t node_count, std::size_t vertex_count) {
    if (start_) start_->reserve(node_count, vertex_count);
    if (end_) end_->reserve(node_count, vertex_count);
}

void MeshSurface::mesh_changed() {
    lazy_ = lazy_ && prepared_->has_summary();
    if (start_) start_->set_mesh(*prepared_, lazy_);
    if (end_) end_->set_mesh(*prepared_, lazy_);
    pose_changed();
}

}  // namespace sunder::detail::hit
