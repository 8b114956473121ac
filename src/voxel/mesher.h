// Keeps the host's meshes in step with a terrain.
//
// Work goes in rounds. A round holds one snapshot until all its chunks are meshed, however many edits
// come meanwhile, so it always ends. Its chunks form batches that are shown all at once.
//   - An edit round brings the picture from the snapshot that is shown to a newer one. Edits that share
//     no chunk are separate batches, nearest first.
//   - A background round loads chunks that were never shown, or changes their level of detail.
// The two kinds take turns when both have work.
#pragma once

#include <cstdint>

#include "base/disjoint_sets.h"
#include "voxel/chunk_mesh.h"

namespace sunder::detail::voxel {

class Mesher : public Allocated {
public:
    explicit Mesher(const TerrainMesherDef& def) : def_(def) {}

    /// If memory runs out, the mesher is left ready to carry on.
    Result<bool> update(const TerrainSnapshot& terrain, const RemeshDef& def, List<TerrainGroup>& changes);

private:
    /// A window that has, or once had, some surface.
    struct Record {
        Vec3i key;
        std::uint32_t group = 0;
        std::uint32_t next_in_group = no_index;
        std::uint64_t round = 0;  ///< The last round that planned to mesh it.
        std::uint8_t level = 0;
        bool unloaded = false;  ///< It waits for its first meshing.
        bool visible = false;
    };

    struct Group {
        Vec3i key;
        std::uint32_t first_record = no_index;
        bool at_host = false;
        bool changed = false;
    };

    struct Task {
        std::uint32_t record = 0;
        std::uint32_t batch = 0;
        float distance = 0;  ///< Squared, in voxels.

        [[nodiscard]] bool goes_before(const Task& other) const {
            if (distance != other.distance) return distance < other.distance;
            return batch != other.batch ? batch < other.batch : record < other.record;
        }
    };

    std::uint32_t add_record(Vec3i key);
    static float distance_squared(Vec3i key, Vec3 from);
    [[nodiscard]] std::uint8_t wanted_level(Vec3i key) const;
    [[nodiscard]] PartLevels part_levels(Vec3i key) const;

    void start(const TerrainSnapshot& terrain);
    void follow_viewpoint();
    bool plan_round(const TerrainSnapshot& terrain, std::uint32_t left, std::uint32_t budget);
    void plan_edits(const TerrainSnapshot& terrain, std::uint32_t left);
    void split_into_batches(const World& before, const World& after);
    void plan_background(std::uint32_t size);
    void add_task(std::uint32_t record, Array<Task>& tasks);

    std::uint32_t mesh_tasks(std::uint32_t most, Executor* executor, List<TerrainGroup>& changes);
    void publish_batches();
    void take_back(const List<TerrainGroup>& changes);
    void recycle(List<TerrainGroup>& changes);
    [[nodiscard]] Result<void> check_group_sizes() const;
    void hand_out(List<TerrainGroup>& changes, Executor* executor);
    void merge_groups(List<TerrainGroup>& changes, Executor* executor);

    TerrainMesherDef def_;
    bool started_ = false;
    /// What the picture shows once the current round is over.
    TerrainSnapshot target_;

    Array<Record> records_;
    /// By record. Without groups, a mesh stays here only until it is handed out.
    Array<Mesh> meshes_;
    Array<Group> groups_;
    IndexTable record_at_, group_at_;
    Array<std::uint32_t> changed_groups_;

    std::uint64_t round_ = 0;
    Array<Task> tasks_;
    Array<Mesh> staged_;  ///< By task.
    std::uint32_t meshed_ = 0, published_ = 0;
    bool edits_went_last_ = false;

    Vec3 viewpoint_;          ///< In voxels.
    Vec3 settled_viewpoint_;  ///< The one that levels are chosen for. It follows in steps.
    bool backlog_is_current_ = false;
    Array<Task> backlog_;  ///< Nearest last.

    Array<Task> planned_;
    DisjointSets batches_;
    Array<Mesh> spare_meshes_;
    IndexTable returned_at_;  ///< By key, the places in the list that the host has handed back.
    ChunkMeshers meshers_;
    Array<Array<const Mesh*>> members_;  ///< By worker.
};

}  // namespace sunder::detail::voxel
