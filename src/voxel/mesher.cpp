// How a mesher carries out its rounds, and hands the results to the host.
#include "voxel/mesher.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/parallel.h"

namespace sunder {
namespace detail::voxel {
namespace {

constexpr std::size_t most_spare_meshes = 256;
constexpr std::uint32_t largest_group = 64;

Result<void> check_defs(const TerrainMesherDef& mesher, const RemeshDef& remesh) {
    SUNDER_TRY(check_look(mesher.look));
    if (mesher.group_size < 1 || mesher.group_size > largest_group) {
        return Error(ErrorCode::invalid_argument, "the group size is %u, but must be from 1 to %u",
                     mesher.group_size, largest_group);
    }
    if (!(mesher.detail_distance >= 0) || !is_finite(mesher.detail_distance)) {
        return Error(ErrorCode::invalid_argument,
                     "the detail distance is %g, but must be finite and 0 or more",
                     static_cast<double>(mesher.detail_distance));
    }
    if (remesh.budget == 0) return Error(ErrorCode::invalid_argument, "the budget must be at least 1");
    if (!is_finite(remesh.viewpoint))
        return Error(ErrorCode::invalid_argument, "the viewpoint is not finite");
    return {};
}

}  // namespace

Result<bool> Mesher::update(const TerrainSnapshot& terrain, const RemeshDef& def,
                            List<TerrainGroup>& changes) {
    take_back(changes);
    viewpoint_ = (def.viewpoint - terrain.origin()) / terrain.voxel_size();
    if (!started_) {
        settled_viewpoint_ = viewpoint_;
        start(terrain);
    }
    follow_viewpoint();
    for (std::uint32_t left = def.budget; left > 0;) {
        if (published_ == tasks_.size() && !plan_round(terrain, left, def.budget)) break;
        left -= mesh_tasks(left, def.executor, changes);
        publish_batches();
        follow_viewpoint();
    }
    if (def_.group_size > 1) SUNDER_TRY(check_group_sizes());
    recycle(changes);
    hand_out(changes, def.executor);
    spare_meshes_.truncate(std::min(spare_meshes_.size(), most_spare_meshes));
    return published_ == tasks_.size() && backlog_.empty() && &world_of(terrain) == &world_of(target_);
}

std::uint32_t Mesher::mesh_tasks(std::uint32_t most, Executor* executor, List<TerrainGroup>& changes) {
    const std::uint32_t count = std::min(most, count_of(tasks_) - meshed_);
    provide_meshers(meshers_, worker_count(executor, count));
    if (staged_.size() < meshed_ + count) staged_.resize(meshed_ + count);
    const World& world = world_of(target_);
    std::atomic<std::size_t> spares_taken = 0;
    parallel_for(executor, count, [&](std::size_t i, std::uint32_t worker) {
        const Record& record = records_[tasks_[meshed_ + i].record];
        Mesh& mesh = staged_[meshed_ + i];
        mesh.indices.clear();
        if (!meshers_[worker]->find(world, record.key)) return;
        // A window's last mesh is about the right size for its next, which a spare is only by chance.
        if (const std::uint32_t own = returned_at_.find(packed(record.key));
            own != no_index && mesh.indices.capacity() == 0)
            mesh = std::move(changes[own].mesh);
        if (mesh.indices.capacity() == 0) {
            const std::size_t spare = ++spares_taken;
            if (spare <= spare_meshes_.size()) mesh = std::move(spare_meshes_[spare_meshes_.size() - spare]);
        }
        meshers_[worker]->mesh(def_.look, part_levels(record.key), mesh);
        // Most of a large world is coarse, and must not sit in storage that was sized for full detail.
        if (record.level > 1 && mesh.indices.capacity() > 4 * mesh.indices.size() + 256) mesh = Mesh(mesh);
    });
    spare_meshes_.truncate(spare_meshes_.size() - std::min<std::size_t>(spares_taken, spare_meshes_.size()));
    meshed_ += count;
    return count;
}

void Mesher::publish_batches() {
    std::uint32_t end = meshed_;
    while (end > published_ && end < tasks_.size() && tasks_[end - 1].batch == tasks_[end].batch) --end;
    changed_groups_.reserve(changed_groups_.size() + end - published_);
    spare_meshes_.reserve(spare_meshes_.size() + end - published_);
    for (; published_ < end; ++published_) {
        const std::uint32_t index = tasks_[published_].record;
        Record& record = records_[index];
        Mesh& staged = staged_[published_];
        const bool was_visible = std::exchange(record.visible, !staged.indices.empty());
        record.unloaded = false;
        if (meshes_[index].indices.capacity() > 0) spare_meshes_.push_back(std::move(meshes_[index]));
        if (record.visible) meshes_[index] = std::move(staged);
        if ((was_visible || record.visible) && !std::exchange(groups_[record.group].changed, true)) {
            changed_groups_.push_back(record.group);
        }
    }
}

/// Notes where the meshes are that the host has finished with.
void Mesher::take_back(const List<TerrainGroup>& changes) {
    returned_at_.reset(changes.size());
    for (std::uint32_t i = 0; def_.group_size == 1 && i < changes.size(); ++i)
        returned_at_.find_or_insert(packed(changes[i].key), i);
}

/// Keeps the storage of those that no window has used again.
void Mesher::recycle(List<TerrainGroup>& changes) {
    if (def_.group_size == 1) {
        spare_meshes_.reserve(spare_meshes_.size() + changes.size());
        for (std::size_t i = changes.size(); i-- > 0;) {
            if (changes[i].mesh.indices.capacity() > 0) spare_meshes_.push_back(std::move(changes[i].mesh));
        }
    }
    changes.clear();
}

Result<void> Mesher::check_group_sizes() const {
    for (const std::uint32_t group : changed_groups_) {
        std::uint64_t triangles = 0;
        for (std::uint32_t i = groups_[group].first_record; i != no_index; i = records_[i].next_in_group)
            triangles += meshes_[i].triangle_count();
        SUNDER_TRY(check_triangle_count("a group", triangles));
    }
    return {};
}

void Mesher::hand_out(List<TerrainGroup>& changes, Executor* executor) {
    std::size_t count = 0;
    for (const std::uint32_t index : changed_groups_) {
        // A group that came and went since the last call is no news.
        Group& group = groups_[index];
        group.changed = group.at_host;
        for (std::uint32_t i = group.first_record; i != no_index && !group.changed;
             i = records_[i].next_in_group) {
            group.changed = records_[i].visible;
        }
        if (group.changed) changed_groups_[count++] = index;
    }
    changed_groups_.truncate(count);
    for (const std::uint32_t index : changed_groups_) changes.add().key = groups_[index].key;

    if (def_.group_size == 1) {
        for (std::size_t i = 0; i < count; ++i)
            changes[i].mesh = std::move(meshes_[groups_[changed_groups_[i]].first_record]);
    } else {
        merge_groups(changes, executor);
    }
    for (std::size_t i = 0; i < count; ++i) {
        Group& group = groups_[changed_groups_[i]];
        group.changed = false;
        group.at_host = !changes[i].mesh.indices.empty();
    }
    changed_groups_.clear();
}

void Mesher::merge_groups(List<TerrainGroup>& changes, Executor* executor) {
    members_.resize(std::max<std::size_t>(members_.size(), worker_count(executor, changes.size())));
    parallel_for(executor, changes.size(), [&](std::size_t change, std::uint32_t worker) {
        Array<const Mesh*>& members = members_[worker];
        members.clear();
        for (std::uint32_t i = groups_[changed_groups_[change]].first_record; i != no_index;
             i = records_[i].next_in_group) {
            if (records_[i].visible) members.push_back(&meshes_[i]);
        }
        merge_meshes(members, def_.look, changes[change].mesh);
    });
}

}  // namespace detail::voxel

TerrainMesher::TerrainMesher(const TerrainMesherDef& def) noexcept : def_(def) {}
TerrainMesher::TerrainMesher(TerrainMesher&& other) noexcept = default;
TerrainMesher& TerrainMesher::operator=(TerrainMesher&& other) noexcept = default;
TerrainMesher::~TerrainMesher() = default;

Result<bool> TerrainMesher::update(const TerrainSnapshot& terrain, const RemeshDef& def,
                                   List<TerrainGroup>& changes) noexcept {
    using namespace detail::voxel;
    Result<bool> result = detail::guarded([&]() -> Result<bool> {
        SUNDER_TRY(check_defs(def_, def));
        if (!mesher_) mesher_ = std::make_unique<Mesher>(def_);
        return mesher_->update(terrain, def, changes);
    });
    if (!result) changes.clear();
    return result;
}

}  // namespace sunder
