// What a mesher does next.
#include <algorithm>

#include "base/numbers.h"
#include "base/sort.h"
#include "voxel/mesher.h"
#include "voxel/windows.h"

namespace sunder::detail::voxel {
namespace {

int divide_down(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }

/// Calls `visit` with the offset of each window that shares a face or an edge with this one, and with zero.
template <class Visit>
void for_each_neighbor(Visit visit) {
    for_each_point({each_axis(-1), each_axis(1)}, [&](Vec3i offset) {
        if (offset.x * offset.y * offset.z == 0) visit(offset);
    });
}

bool look_alike(const Settings& a, const Settings& b) {
    return &a == &b || (a.voxel_size == b.voxel_size && a.origin == b.origin && a.manifold == b.manifold &&
                        std::equal(a.palette, a.palette + 256, b.palette));
}

}  // namespace

std::uint32_t Mesher::add_record(Vec3i key) {
    const auto side = static_cast<int>(def_.group_size);
    // Groups are centred on multiples of their side. A world that starts at 0 has its first faces in
    // window -1, and they would otherwise cost groups of their own.
    const Vec3i moved = key + each_axis(side / 2);
    const Vec3i group_key = {divide_down(moved.x, side), divide_down(moved.y, side),
                             divide_down(moved.z, side)};
    groups_.reserve(groups_.size() + 1);
    const std::uint32_t group = group_at_.find_or_insert(packed(group_key), count_of(groups_));
    if (group == groups_.size()) groups_.push_back({group_key});

    const std::uint32_t record = count_of(records_);
    records_.reserve(record + 1);
    meshes_.resize(record + 1);
    record_at_.find_or_insert(packed(key), record);
    records_.push_back({key, group, std::exchange(groups_[group].first_record, record)});
    return record;
}

float Mesher::distance_squared(Vec3i key, Vec3 from) {
    return length_squared((key * chunk_side + each_axis(chunk_side / 2 + 1)).as<float>() - from);
}

std::uint8_t Mesher::wanted_level(Vec3i key) const {
    if (def_.detail_distance == 0) return 0;
    const float squared = distance_squared(key, settled_viewpoint_);
    float reach = def_.detail_distance / target_.voxel_size();
    std::uint8_t level = 0;
    for (; level < coarsest_level && squared > reach * reach; reach *= 2) ++level;
    return level;
}

/// A part that windows share takes the coarsest of their levels. A corner is one cell at any level, and
/// is left whole.
PartLevels Mesher::part_levels(Vec3i key) const {
    PartLevels own, parts;
    if (def_.detail_distance == 0) return parts;
    for_each_neighbor([&](Vec3i offset) {
        const std::uint32_t record = record_at_.find(packed(key + offset));
        if (record != no_index) own.levels[PartLevels::index_of(offset)] = records_[record].level;
    });
    for_each_neighbor([&](Vec3i part) {
        std::uint8_t& level = parts.levels[PartLevels::index_of(part)];
        for_each_point({lowest(part, {}), highest(part, {})}, [&](Vec3i sharer) {
            level = std::max(level, own.levels[PartLevels::index_of(sharer)]);
        });
    });
    return parts;
}

void Mesher::start(const TerrainSnapshot& terrain) {
    // Nothing has been shown, so whatever a failed start left behind can go.
    records_.clear();
    groups_.clear();
    target_ = terrain;
    const Array<Vec3i> keys = windows_with_surface(world_of(terrain).grid);
    record_at_.reset(keys.size());
    group_at_.reset(keys.size());
    meshes_.reserve(keys.size());
    records_.reserve(keys.size());
    groups_.reserve(keys.size());
    for (const Vec3i key : keys) {
        Record& record = records_[add_record(key)];
        record.unloaded = true;
        record.level = wanted_level(key);
    }
    started_ = true;
}

void Mesher::follow_viewpoint() {
    const bool has_levels = def_.detail_distance > 0;
    const float step = has_levels ? def_.detail_distance / target_.voxel_size() / 8 : float{chunk_side};
    if (distance(viewpoint_, settled_viewpoint_) > step && (has_levels || !backlog_.empty())) {
        settled_viewpoint_ = viewpoint_;
        backlog_is_current_ = false;
    }
    if (backlog_is_current_) return;
    backlog_.clear();
    for (std::uint32_t i = 0; i < records_.size(); ++i) {
        const Record& record = records_[i];
        if (record.unloaded || record.level != wanted_level(record.key)) {
            backlog_.push_back({i, 0, distance_squared(record.key, viewpoint_)});
        }
    }
    sort(backlog_, [](const Task& a, const Task& b) { return b.goes_before(a); });
    backlog_is_current_ = true;
}

bool Mesher::plan_round(const TerrainSnapshot& terrain, std::uint32_t left, std::uint32_t budget) {
    const bool has_edits = &world_of(terrain) != &world_of(target_);
    if (!has_edits && backlog_.empty()) return false;
    tasks_.clear();
    meshed_ = published_ = 0;
    ++round_;
    const bool edits_go_now = has_edits && (backlog_.empty() || !edits_went_last_);
    if (edits_go_now) {
        plan_edits(terrain, left);
    } else {
        plan_background(has_edits ? std::min(left, budget / 2 + 1) : left);
    }
    edits_went_last_ = edits_go_now;
    return true;
}

void Mesher::add_task(std::uint32_t record, Array<Task>& tasks) {
    if (records_[record].round == round_) return;
    tasks.push_back({record});
    records_[record].round = round_;
}

void Mesher::plan_edits(const TerrainSnapshot& terrain, std::uint32_t left) {
    const World& before = world_of(target_);
    const World& after = world_of(terrain);
    planned_.clear();
    for_each_changed_window(before.grid, after.grid, [&](Vec3i key) {
        std::uint32_t record = record_at_.find(packed(key));
        if (record == no_index) {
            if (after.grid.octet(key).is_blank()) return;
            // At level 0 it changes no part that it shares. A later round gives it its own level.
            backlog_.reserve(backlog_.size() + 1);
            record = add_record(key);
            if (wanted_level(key) != 0) backlog_.push_back({record});
        }
        add_task(record, planned_);
    });
    if (!look_alike(*before.settings, *after.settings)) {
        for (std::uint32_t record = 0; record < records_.size(); ++record) add_task(record, planned_);
    }
    if (planned_.size() > left) split_into_batches(before, after);
    tasks_.assign(planned_);
    target_ = terrain;
}

void Mesher::split_into_batches(const World& before, const World& after) {
    // Without a trail from one to the other, any two chunks may belong to the same edit.
    if (before.pool != after.pool || after.serial - before.serial > World::trail_length) return;
    batches_.reset(planned_.size());
    for (std::uint64_t serial = before.serial + 1; serial <= after.serial; ++serial) {
        const Bounds3i& touched = after.trail[serial % World::trail_length];
        const Bounds3i windows = chunks_of({touched.min - each_axis(2), touched.max});
        std::uint32_t first = no_index;
        for (std::uint32_t i = 0; i < planned_.size(); ++i) {
            if (windows.contains(records_[planned_[i].record].key))
                first = batches_.join(std::min(first, i), i);
        }
    }
    // A batch is as near as its nearest chunk. Its root comes before its other members.
    for (std::uint32_t i = 0; i < planned_.size(); ++i) {
        Task& task = planned_[i];
        task.batch = batches_.root(i);
        task.distance = distance_squared(records_[task.record].key, viewpoint_);
        planned_[task.batch].distance = std::min(planned_[task.batch].distance, task.distance);
    }
    for (Task& task : planned_) task.distance = planned_[task.batch].distance;
    sort(planned_, [](const Task& a, const Task& b) { return a.goes_before(b); });
}

void Mesher::plan_background(std::uint32_t size) {
    for (; !backlog_.empty() && tasks_.size() < size; backlog_.pop_back()) {
        tasks_.reserve(tasks_.size() + 27);
        const std::uint32_t index = backlog_.back().record;
        Record& record = records_[index];
        const std::uint8_t level = wanted_level(record.key);
        if (record.unloaded || record.level != level) add_task(index, tasks_);
        if (record.level == level) continue;

        const std::uint8_t coarser = std::max(std::exchange(record.level, level), level);
        for_each_neighbor([&](Vec3i offset) {
            const std::uint32_t other = record_at_.find(packed(record.key + offset));
            if (other != no_index && !records_[other].unloaded && records_[other].level < coarser)
                add_task(other, tasks_);
        });
    }
}

}  // namespace sunder::detail::voxel
