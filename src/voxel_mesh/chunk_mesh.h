// How a terrain gets its surface.
//
// The unit of work is a chunk's window: its voxels, and two more on each upper side. `ChunkMesher` meshes
// one:
//
// 1. Surface nets find the vertices and the quads (`net.h`). Sharp materials move their vertices (`sharp.h`).
// 2. In manifold mode, fans of triangles replace the quads where two sheets meet (`manifold.h`).
// 3. Vertices get colours and blend weights from the voxels around them.
// 4. At a distance, vertices are merged in clusters (`coarsen.cpp`).
// 5. The triangles are written out by material, and each face at a sharp edge gets its own normal.
//
// `mesher.cpp` remeshes the windows that edits change, and `mesh_terrain.cpp` welds all windows into one
// mesh. `collision.cpp` runs steps 1 and 2 on the few cells that a query reaches. `debris.cpp` finds loose
// parts, and gives each a terrain and a mesh of its own.
#pragma once

#include <cstdint>
#include <span>

#include "base/index_table.h"
#include "sunder/terrain_mesh.h"
#include "voxel_mesh/manifold.h"
#include "voxel_mesh/sharp.h"

namespace sunder::detail::voxel {

inline constexpr std::uint8_t coarsest_level = 4;
/// The most triangles in a window at full detail. A manifold mesh may have more.
inline constexpr std::uint64_t most_window_triangles = 6 * chunk_voxels;
inline constexpr std::uint32_t most_blend_materials = 16;

/// The level of detail of a window's 27 parts: along each axis, its first layer of cells, the inside, and
/// its last layer. Windows that share a part must give it the same level.
struct PartLevels {
    static constexpr int index_of(Vec3i offset) { return 13 + offset.x + 3 * offset.y + 9 * offset.z; }
    friend bool operator==(const PartLevels&, const PartLevels&) = default;

    std::uint8_t levels[27] = {};
};

/// A triangle of a window that is not just half a quad, in a manifold or a coarse mesh.
struct Triangle {
    std::uint32_t corners[3];
    std::uint32_t solid;  ///< The sample whose material it has.
};

/// Merges the vertices of a window's mesh in clusters. Whatever the clusters, a closed surface stays closed.
class Coarsener {
public:
    /// `lattice` has each vertex's place in the window. Only the first `cell_count` vertices, which all
    /// windows have alike, decide where a cluster lies. Leaves `coarse` without indices.
    void coarsen(const Mesh& fine, std::span<const Vec3i> lattice, std::uint32_t cell_count,
                 const PartLevels& parts, const LatticeFrame& frame, Array<Triangle>& triangles,
                 Mesh& coarse);

private:
    struct Cluster {
        Vec3i sum;
        int count = 0;
        std::uint32_t vertex = no_index;  ///< In the coarse mesh, once a triangle uses it.
        bool whole = false;               ///< It is one vertex at full detail.
    };

    void find_clusters(std::span<const Vec3i> lattice, std::uint32_t cell_count, const PartLevels& parts);
    void merge_triangles(Array<Triangle>& triangles);

    Array<Cluster> clusters_;
    Array<std::uint32_t> cluster_of_, cluster_at_cell_;
    IndexTable faces_;
    std::uint32_t vertex_count_ = 0;
};

/// Meshes one window at a time. It holds scratch memory, so each thread needs its own.
class ChunkMesher : public Allocated {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the net would then be zeroed for nothing.
    ChunkMesher() {}

    /// Whether the window has any triangles. If so, `mesh` may follow.
    bool find(const World& world, Vec3i key);
    /// The size of the window that was found, at full detail. Manifold mode may add to it.
    [[nodiscard]] std::uint32_t least_triangles() const { return 2 * net_.edge_count(); }
    [[nodiscard]] std::uint32_t least_vertices() const { return net_.cell_count; }
    /// Leaves out the first layers of cells, whose vertices the neighbouring windows count.
    [[nodiscard]] std::uint32_t own_vertices() const;
    /// Whether the corners of all its crossed cells had the same densities in another world.
    bool had_same_surface_in(const World& other);
    void mesh(const TerrainLook& look, const PartLevels& parts, Mesh& out);

private:
    void sharpen_vertices(Mesh& mesh);
    void untangle_into(const LatticeFrame& frame, Mesh& mesh);
    void read_looks();
    void paint(const Settings& settings, const TerrainLook& look, Mesh& mesh);
    template <class Faces>
    void write_indices(Faces faces, const Settings& settings, const TerrainLook& look, Mesh& mesh);
    void list_quads_as_triangles();
    void coarsen_into(const PartLevels& parts, const LatticeFrame& frame, Mesh& out);

    const World* world_ = nullptr;
    Vec3i key_;
    Octet octet_ = {};
    ChunkNet net_;
    /// The window's palette entries, with room to read a whole cell at the last sample.
    std::uint8_t entries_[ChunkNet::samples + ChunkNet::strides[2] + ChunkNet::width + 2] = {};
    bool one_entry_ = false;  ///< All solid voxels have the same entry, and only `entries_[0]` is set.

    // Only for manifold or coarse meshes.
    Array<Triangle> triangles_;
    Array<FanPoint> added_;
    IndexTable added_at_;
    Array<Vec3i> lattice_;
    Mesh fine_;
    Coarsener coarsener_;

    // Only for sharp materials.
    Array<Crease> creases_;
    Array<std::uint32_t> crease_of_;

    Array<std::uint8_t> materials_;  ///< By face.
    Array<std::uint16_t> faces_;     ///< Those of one material.
};

using ChunkMeshers = Array<std::unique_ptr<ChunkMesher>>;
void provide_meshers(ChunkMeshers& meshers, std::uint32_t count);

Result<void> check_look(const TerrainLook& look);
Result<void> check_triangle_count(const char* what, std::uint64_t triangles);

/// Empties a mesh, keeping its storage, and gives it the sets of attributes that `look` asks for.
void clear_mesh(const TerrainLook& look, Mesh& mesh);

/// The memory that a terrain mesh's vertices and indices take, without spare capacity.
std::uint64_t bytes_of(const Mesh& mesh);

/// Lists a submesh for each material that has triangles, and turns the counts into first triangles.
void lay_out_submeshes(std::uint32_t (&counts)[256], std::uint32_t first_material,
                       std::uint32_t last_material, Array<Submesh>& submeshes);

/// Meshes a whole world, and welds the windows together.
Result<Mesh> mesh_world(const World& world, const TerrainLook& look, Executor* executor);

/// Bit `i` stands for the window of `change.key - cube_corner(i)`.
struct ChangedWindows {
    unsigned all = 0;  ///< It reads a voxel that differs.
    /// One of those may have turned from solid to air or back, or have another entry. In any other window
    /// only densities differ, and its mesh stays the same if none of them lies at its surface.
    unsigned reshaped = 0;
};
ChangedWindows windows_changed_by(const ChunkChange& change);

/// Calls `visit(key, is_reshaped)` for each window that reads a voxel that differs. A key may come more than
/// once.
template <class Visit>
void for_each_changed_window(const Grid& before, const Grid& after, Visit visit) {
    after.for_each_change(before, [&](const ChunkChange& change) {
        const ChangedWindows windows = windows_changed_by(change);
        for (int i = 0; i < 8; ++i) {
            if ((windows.all >> i & 1) != 0)
                visit(change.key - cube_corner(i), (windows.reshaped >> i & 1) != 0);
        }
    });
}

/// The key of every window that may have triangles, each once.
Array<Vec3i> windows_with_surface(const Grid& grid);

}  // namespace sunder::detail::voxel
