// Keeps the host's meshes in step with a terrain.
//
// Work goes in rounds. A round holds one snapshot until all its chunks are meshed, however many edits
// come meanwhile, so it always ends. Its chunks form batches that are shown all at once.
//   - An edit round brings the picture from the snapshot that is shown to a newer one. Edits that share
//     no chunk are separate batches, nearest first.
//   - A background round loads chunks that were never shown, or changes their level of detail.
// The two kinds take turns when both have work.
//
// Storage is kept from round to round, so that steady digging allocates nothing. What a bulk round needed,
// such as the first loading, is given back when it is over.
#include <algorithm>

#include "base/checks.h"
#include "base/disjoint_sets.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "voxel/palette.h"
#include "voxel_mesh/packed_mesh.h"

namespace sunder {
namespace detail::voxel {
namespace {

constexpr std::size_t most_spare_meshes = 256;
constexpr std::uint32_t largest_group = 64;

Result<void> check_defs(const TerrainMesherDef& mesher, const RemeshDef& remesh) {
    SUNDER_TRY(check_look(mesher.look));
    SUNDER_TRY(check_within("the group size", mesher.group_size, 1, largest_group));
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

int divide_down(int a, int b) { return (a < 0 ? a - b + 1 : a) / b; }

/// Calls `visit` with the offset of each window that shares a face or an edge with this one, and with zero.
template <class Visit>
void for_each_neighbor(Visit visit) {
    for_each_point({each_axis(-1), each_axis(1)}, [&](Vec3i offset) {
        if (offset.x * offset.y * offset.z == 0) visit(offset);
    });
}

/// Whether the same voxels give the same meshes under both settings, if their palettes are the same.
bool shape_alike(const Settings& a, const Settings& b) {
    return &a == &b || (a.voxel_size == b.voxel_size && a.origin == b.origin && a.manifold == b.manifold &&
                        std::equal(a.sharp, a.sharp + 256, b.sharp));
}

/// Calls `visit(key)` for each window that may show an entry which differs from that in `before`. So a stamp
/// that brings new colours does not remesh the whole world. A key may come more than once.
template <class Visit>
void for_each_recolored_window(const Settings& before, const World& world, const Visit& visit) {
    const Settings& after = *world.settings;
    if (&before == &after || std::equal(before.palette, before.palette + 256, after.palette)) return;
    EntrySet same;
    for (int entry = 0; entry < 256; ++entry) same.has[entry] = before.palette[entry] == after.palette[entry];
    world.grid.for_each_change({}, [&](const ChunkChange& change) {
        EntrySet found = same;
        add_entries(*change.after, found);
        if (std::equal(found.has, found.has + 256, same.has)) return;
        for (int i = 0; i < 8; ++i) visit(change.key - cube_corner(i));
    });
}

}  // namespace

class Mesher : public Allocated {
public:
    explicit Mesher(const TerrainMesherDef& def) : def_(def) {}

    /// If memory runs out, the mesher is left ready to carry on.
    Result<bool> update(const TerrainSnapshot& terrain, const RemeshDef& def, List<TerrainGroup>& changes);

private:
    /// A round with more windows than this is bulk work.
    static constexpr std::size_t most_steady_windows = 512;

    /// A window that has, or once had, some surface.
    struct Record {
        Vec3i key;
        std::uint32_t group = 0;
        std::uint32_t next_in_group = no_index;
        std::uint64_t round = 0;  ///< The last round that planned to mesh it.
        std::uint8_t level = 0;
        bool unloaded = false;  ///< It has not been meshed yet.
        bool visible = false;
        /// In that round, only densities have changed, and perhaps none at its surface. Once it has had its
        /// turn, this is true only if its mesh is the same as before.
        bool may_stay = false;
    };

    /// The windows that the host gets as one mesh. Without groups, each window is a group of its own.
    struct Group {
        Vec3i key;
        std::uint32_t first_record = no_index;
        std::uint32_t ready = 0;  ///< Without groups, and while `changed`: where its mesh is in `ready_`.
        bool at_host = false;
        bool changed = false;
    };

    /// A window to mesh. Those of one batch are shown together.
    struct Task {
        std::uint32_t record = 0;
        std::uint32_t batch = 0;
        float distance = 0;  ///< From the viewpoint, squared, in voxels.

        [[nodiscard]] bool goes_before(const Task& other) const {
            if (distance != other.distance) return distance < other.distance;
            return batch != other.batch ? batch < other.batch : record < other.record;
        }
    };

    std::uint32_t add_record(Vec3i key);
    static float distance_squared(Vec3i key, Vec3 from);
    [[nodiscard]] std::uint8_t wanted_level(Vec3i key) const;
    [[nodiscard]] PartLevels part_levels(Vec3i key) const;

    Result<void> start(const TerrainSnapshot& terrain);
    void follow_viewpoint();
    [[nodiscard]] bool has_work(const TerrainSnapshot& terrain) const;
    Result<void> plan_round(const TerrainSnapshot& terrain, std::uint32_t left, std::uint32_t budget);
    Result<void> check_size_of_work(const World& world, std::span<const Task> tasks);
    Result<void> plan_edits(const TerrainSnapshot& terrain, std::uint32_t left);
    void split_into_batches(const World& before, const World& after);
    void plan_background(std::uint32_t size);
    void add_task(std::uint32_t index, Array<Task>& tasks, bool may_stay = false);

    /// With groups, loading and changes of level pack each mesh at once, since they may stage a great many. A
    /// small edit packs only when it publishes, straight into the storage that the window has.
    [[nodiscard]] bool packs_while_meshing() const {
        return def_.group_size > 1 && (!edits_went_last_ || tasks_.size() > most_steady_windows);
    }
    std::uint32_t mesh_tasks(std::uint32_t most, Executor* executor, List<TerrainGroup>& changes);
    void find_storage(Vec3i key, List<TerrainGroup>& changes, std::atomic<std::size_t>& spares_taken,
                      Mesh& mesh);
    void publish_batches();
    void give_back_bulk_storage();
    void take_back(const List<TerrainGroup>& changes);
    void recycle(List<TerrainGroup>& changes);
    [[nodiscard]] Result<void> check_group_sizes() const;
    void hand_out(List<TerrainGroup>& changes, Executor* executor);
    void merge_groups(List<TerrainGroup>& changes, Executor* executor);

    TerrainMesherDef def_;
    bool started_ = false;
    /// What the picture shows once the current round is over.
    TerrainSnapshot target_;
    TerrainSnapshot shown_;  ///< What it showed before an edit round. Empty once that is over.

    Array<Record> records_;
    Array<PackedMesh> copies_;  ///< With groups: by record.
    Array<Mesh> ready_;         ///< Without groups: the meshes that wait to be handed out.
    Array<Group> groups_;
    IndexTable record_at_, group_at_;
    Array<std::uint32_t> changed_groups_;

    std::uint64_t round_ = 0;
    Array<Task> tasks_;
    Array<Mesh> staged_;               ///< By task.
    Array<PackedMesh> staged_copies_;  ///< By task, in a round that packs while meshing.
    std::uint32_t meshed_ = 0, published_ = 0;
    bool edits_went_last_ = false;
    bool did_bulk_work_ = false;  ///< Since storage was last given back.
    bool list_is_bulky_ = false;  ///< The host's list of changes has storage for the results of bulk work.

    Vec3 viewpoint_;          ///< In voxels.
    Vec3 settled_viewpoint_;  ///< The viewpoint that levels are chosen for, which follows in steps.
    bool backlog_is_current_ = false;
    Array<Task> backlog_;  ///< Windows to load or to change in level, nearest last.

    Array<Task> planned_;
    DisjointSets batches_;
    Array<Mesh> spare_meshes_;
    IndexTable returned_at_;  ///< By key, the places in the list that the host has handed back.
    ChunkMeshers meshers_;
    Array<Mesh> unpacked_;                     ///< By worker, in such a round.
    Array<Array<const PackedMesh*>> members_;  ///< By worker.
};

Result<bool> Mesher::update(const TerrainSnapshot& terrain, const RemeshDef& def,
                            List<TerrainGroup>& changes) {
    take_back(changes);
    viewpoint_ = (def.viewpoint - terrain.origin()) / terrain.voxel_size();
    if (!started_) {
        settled_viewpoint_ = viewpoint_;
        SUNDER_TRY(start(terrain));
    }
    follow_viewpoint();
    for (std::uint32_t left = def.budget; left > 0 && has_work(terrain);) {
        if (published_ == tasks_.size()) SUNDER_TRY(plan_round(terrain, left, def.budget));
        left -= mesh_tasks(left, def.executor, changes);
        publish_batches();
        if (published_ == tasks_.size()) shown_ = {};
        follow_viewpoint();
    }
    if (def_.group_size > 1) SUNDER_TRY(check_group_sizes());
    recycle(changes);
    hand_out(changes, def.executor);
    if (did_bulk_work_ && published_ == tasks_.size() && backlog_.empty()) give_back_bulk_storage();
    return !has_work(terrain);
}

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
    if (def_.group_size > 1) copies_.resize(record + 1);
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
    for (; level < coarsest_level && squared > reach * reach; ++level) reach *= 2;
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

Result<void> Mesher::start(const TerrainSnapshot& terrain) {
    // Nothing has been shown, so whatever a failed start left behind can go.
    records_.clear();
    groups_.clear();
    target_ = terrain;
    const Array<Vec3i> keys = windows_with_surface(world_of(terrain).grid);
    record_at_.reset(keys.size());
    group_at_.reset(def_.group_size == 1 ? keys.size() : 0);
    if (def_.group_size > 1) copies_.reserve(keys.size());
    records_.reserve(keys.size());
    if (def_.group_size == 1) groups_.reserve(keys.size());
    planned_.clear();
    for (const Vec3i key : keys) {
        Record& record = records_[planned_.push_back({add_record(key)}).record];
        record.unloaded = true;
        record.level = wanted_level(key);
    }
    SUNDER_TRY(check_size_of_work(world_of(terrain), planned_));
    started_ = true;
    did_bulk_work_ = keys.size() > most_steady_windows;
    return {};
}

/// Refuses, before they take memory, meshes that would exceed the terrain's budget or the limit of a group.
Result<void> Mesher::check_size_of_work(const World& world, std::span<const Task> tasks) {
    if (tasks.size() <= most_steady_windows) return {};
    provide_meshers(meshers_, 1);
    ChunkMesher& mesher = *meshers_[0];
    Estimate bytes, triangles;
    Mesh sample;
    for (const Task& task : tasks) {
        const Vec3i key = records_[task.record].key;
        if (!bytes.picks_next() || !mesher.find(world, key)) continue;
        mesher.mesh(def_.look, part_levels(key), sample);
        bytes.add(bytes_of(sample));
        triangles.add(sample.triangle_count());
        SUNDER_TRY(check_output_size(world, "the meshes", bytes.at_least()));
    }

    const std::uint64_t side = def_.group_size;
    const std::uint64_t most_in_a_group =
        std::min(triangles.at_most(), side * side * side * most_window_triangles);
    if (def_.detail_distance > 0 || most_in_a_group <= limits::mesh_triangles) return {};
    Array<std::uint32_t> counts(groups_.size());
    for (const Task& task : tasks) {
        const Record& record = records_[task.record];
        if (mesher.find(world, record.key)) counts[record.group] += mesher.least_triangles();
        SUNDER_TRY(check_triangle_count("a group", counts[record.group]));
    }
    return {};
}

/// Lists the backlog afresh once the viewpoint has moved far enough.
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

bool Mesher::has_work(const TerrainSnapshot& terrain) const {
    return published_ < tasks_.size() || !backlog_.empty() || &world_of(terrain) != &world_of(target_);
}

Result<void> Mesher::plan_round(const TerrainSnapshot& terrain, std::uint32_t left, std::uint32_t budget) {
    const bool has_edits = &world_of(terrain) != &world_of(target_);
    tasks_.clear();
    meshed_ = published_ = 0;
    ++round_;
    const bool edits_go_now = has_edits && (backlog_.empty() || !edits_went_last_);
    if (edits_go_now) {
        SUNDER_TRY(plan_edits(terrain, left));
    } else {
        plan_background(has_edits ? std::min(left, budget / 2 + 1) : left);
    }
    edits_went_last_ = edits_go_now;
    did_bulk_work_ = did_bulk_work_ || tasks_.size() > most_steady_windows;
    return {};
}

void Mesher::add_task(std::uint32_t index, Array<Task>& tasks, bool may_stay) {
    Record& record = records_[index];
    if (record.round != round_) {
        tasks.push_back({index});
        record.round = round_;
        record.may_stay = !record.unloaded;
    }
    record.may_stay = record.may_stay && may_stay;
}

/// Plans a round of the windows that differ between the snapshot that is shown and `terrain`.
Result<void> Mesher::plan_edits(const TerrainSnapshot& terrain, std::uint32_t left) {
    const World& before = world_of(target_);
    const World& after = world_of(terrain);
    planned_.clear();
    for_each_changed_window(before.grid, after.grid, [&](Vec3i key, bool is_reshaped) {
        std::uint32_t record = record_at_.find(packed(key));
        if (record == no_index) {
            if (after.grid.octet(key).is_blank()) return;
            // A new window starts at level 0, which leaves its neighbours' meshes as they are. A later round
            // gives it its own level.
            backlog_.reserve(backlog_.size() + 1);
            record = add_record(key);
            if (wanted_level(key) != 0) backlog_.push_back({record});
        }
        // A sharp vertex also depends on densities that are further from the surface.
        add_task(record, planned_, !is_reshaped && !after.settings->has_sharp);
    });
    const auto plan_if_known = [&](Vec3i key) {
        if (const std::uint32_t record = record_at_.find(packed(key)); record != no_index)
            add_task(record, planned_);
    };
    if (after.settings->has_sharp) {
        after.grid.for_each_change(before.grid, [&](const ChunkChange& change) {
            for_each_point(windows_near(change), plan_if_known);
        });
    }
    if (shape_alike(*before.settings, *after.settings)) {
        for_each_recolored_window(*before.settings, after, plan_if_known);
    } else {
        for (std::uint32_t record = 0; record < records_.size(); ++record) add_task(record, planned_);
    }
    SUNDER_TRY(check_size_of_work(after, planned_));
    if (planned_.size() > left) split_into_batches(before, after);
    tasks_.assign(planned_);
    shown_ = std::exchange(target_, terrain);
    return {};
}

/// Gives edits that share no window separate batches, nearest first, so that each can be shown when it is
/// ready.
void Mesher::split_into_batches(const World& before, const World& after) {
    // If the trail does not reach back to `before`, any two windows may belong to the same edit, so all stay
    // in one batch.
    if (before.pool != after.pool || after.serial - before.serial > World::trail_length) return;
    batches_.reset(planned_.size());
    for (std::uint64_t serial = before.serial + 1; serial <= after.serial; ++serial) {
        const Bounds3i& touched = after.trail[serial % World::trail_length];
        const Bounds3i windows = chunks_of(
            grown({touched.min - each_axis(2), touched.max}, after.settings->has_sharp ? sharp_margin : 0));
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

/// Plans a round of about `size` windows from the backlog. A change of level also remeshes the neighbours
/// whose shared cells it changes.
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

/// Meshes up to `most` of the round's tasks into staging, and returns how many.
std::uint32_t Mesher::mesh_tasks(std::uint32_t most, Executor* executor, List<TerrainGroup>& changes) {
    const std::uint32_t count = std::min(most, count_of(tasks_) - meshed_);
    const bool has_groups = def_.group_size > 1, packs = packs_while_meshing();
    provide_meshers(meshers_, worker_count(executor, count));
    if (packs) unpacked_.resize(meshers_.size());
    if (packs && staged_copies_.size() < meshed_ + count) staged_copies_.resize(meshed_ + count);
    if (!packs && staged_.size() < meshed_ + count) staged_.resize(meshed_ + count);
    const World& world = world_of(target_);
    std::atomic<std::size_t> spares_taken = 0;
    parallel_for(executor, count, [&](std::size_t i, std::uint32_t worker) {
        Record& record = records_[tasks_[meshed_ + i].record];
        Mesh& mesh = packs ? unpacked_[worker] : staged_[meshed_ + i];
        mesh.indices.clear();
        ChunkMesher& mesher = *meshers_[worker];
        const bool has_surface = mesher.find(world, record.key);
        if (record.may_stay) {
            if (has_surface && mesher.had_same_surface_in(world_of(shown_))) return;
            record.may_stay = false;
        }
        if (has_surface) {
            if (!has_groups) find_storage(record.key, changes, spares_taken, mesh);
            mesher.mesh(def_.look, part_levels(record.key), mesh);
        }
        if (packs) {
            staged_copies_[meshed_ + i].pack(mesh, def_.look);
        } else if (!has_groups && record.level > 1 &&
                   mesh.indices.capacity() > 4 * mesh.indices.size() + 256) {
            // Most of a large world is coarse, and must not sit in storage that was sized for full detail.
            mesh = mesh.indices.empty() ? Mesh() : Mesh(mesh);
        }
    });
    spare_meshes_.truncate(spare_meshes_.size() - std::min<std::size_t>(spares_taken, spare_meshes_.size()));
    meshed_ += count;
    return count;
}

/// Finds storage for a window's new mesh. Its own last mesh, if the host has handed that back, is about the
/// right size. Failing that, any spare will do.
void Mesher::find_storage(Vec3i key, List<TerrainGroup>& changes, std::atomic<std::size_t>& spares_taken,
                          Mesh& mesh) {
    if (mesh.indices.capacity() > 0) return;
    if (const std::uint32_t own = returned_at_.find(packed(key)); own != no_index)
        mesh = std::move(changes[own].mesh);
    if (mesh.indices.capacity() > 0) return;
    const std::size_t spare = ++spares_taken;
    if (spare <= spare_meshes_.size()) mesh = std::move(spare_meshes_[spare_meshes_.size() - spare]);
}

/// Takes the batches that are complete out of staging, and marks their groups as changed.
void Mesher::publish_batches() {
    std::uint32_t end = meshed_;
    while (end > published_ && end < tasks_.size() && tasks_[end - 1].batch == tasks_[end].batch) --end;
    const bool has_groups = def_.group_size > 1;
    changed_groups_.reserve(changed_groups_.size() + end - published_);
    if (!has_groups) ready_.reserve(ready_.size() + end - published_);
    for (; published_ < end; ++published_) {
        const std::uint32_t index = tasks_[published_].record;
        Record& record = records_[index];
        if (record.may_stay) continue;
        Group& group = groups_[record.group];
        if (packs_while_meshing()) {
            copies_[index].take(staged_copies_[published_]);
        } else if (has_groups) {
            copies_[index].pack(staged_[published_], def_.look);
        }
        const bool visible = has_groups ? !copies_[index].empty() : !staged_[published_].indices.empty();
        const bool was_visible = std::exchange(record.visible, visible);
        record.unloaded = false;
        if (!was_visible && !visible) continue;
        if (!std::exchange(group.changed, true)) {
            changed_groups_.push_back(record.group);
            group.ready = count_of(ready_);
            if (!has_groups) ready_.push_back({});
        }
        if (has_groups) continue;
        // The mesh that this replaces, if any, is storage for a later task.
        if (visible) {
            std::swap(ready_[group.ready], staged_[published_]);
        } else {
            ready_[group.ready] = {};
        }
    }
}

/// Frees what a bulk round needed. It must not allocate, since a failure here would lose the host's changes.
void Mesher::give_back_bulk_storage() {
    tasks_ = {};
    meshed_ = published_ = 0;
    planned_ = {};
    staged_ = {};
    staged_copies_ = {};
    ready_ = {};
    changed_groups_ = {};
    batches_ = {};
    backlog_ = {};
    did_bulk_work_ = false;
    list_is_bulky_ = true;
}

/// Indexes by key the meshes that the host has handed back in `changes`, so that their storage can be used
/// again.
void Mesher::take_back(const List<TerrainGroup>& changes) {
    returned_at_.reset(changes.size());
    for (std::uint32_t i = 0; def_.group_size == 1 && i < changes.size(); ++i)
        returned_at_.find_or_insert(packed(changes[i].key), i);
}

/// Empties `changes`, keeping some of its meshes as spare storage. Once bulk work is over and the host has
/// had its results, the list and the spares are freed instead.
void Mesher::recycle(List<TerrainGroup>& changes) {
    for (std::size_t i = changes.size(); def_.group_size == 1 && i-- > 0;) {
        if (changes[i].mesh.indices.capacity() == 0) continue;
        if (spare_meshes_.size() < most_spare_meshes) spare_meshes_.push_back(std::move(changes[i].mesh));
        changes[i].mesh = {};
    }
    changes.clear();
    if (!list_is_bulky_ || did_bulk_work_) return;
    changes = {};
    returned_at_ = {};
    spare_meshes_ = {};
    list_is_bulky_ = false;
}

Result<void> Mesher::check_group_sizes() const {
    for (const std::uint32_t group : changed_groups_) {
        std::uint64_t triangles = 0;
        for (std::uint32_t i = groups_[group].first_record; i != no_index; i = records_[i].next_in_group)
            triangles += copies_[i].triangle_count();
        SUNDER_TRY(check_triangle_count("a group", triangles));
    }
    return {};
}

/// Gives the host a mesh for each changed group.
void Mesher::hand_out(List<TerrainGroup>& changes, Executor* executor) {
    std::size_t count = 0;
    for (const std::uint32_t index : changed_groups_) {
        // Skip a group that the host does not have and that has nothing to show.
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
            changes[i].mesh = std::move(ready_[groups_[changed_groups_[i]].ready]);
        ready_.clear();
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
        Array<const PackedMesh*>& members = members_[worker];
        members.clear();
        for (std::uint32_t i = groups_[changed_groups_[change]].first_record; i != no_index;
             i = records_[i].next_in_group) {
            if (records_[i].visible) members.push_back(&copies_[i]);
        }
        PackedMesh::merge(members, def_.look, changes[change].mesh);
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
