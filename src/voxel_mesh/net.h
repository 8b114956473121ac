// Surface nets (Gibson, 1998) over a small window of samples.
//
// A cell is the cube between eight samples. Each cell that the surface crosses gets a vertex, at the mean
// of the crossings on its edges, and each crossed edge gets a quad between its four cells.
//
// A window of side N has N + 2 samples along each axis. It owns the edges that start at samples 1 to N,
// which need cells 0 to N. Drawing uses a window a chunk, and queries use smaller ones. A vertex depends
// only on its own cell, so all windows agree on it bit for bit. `sharp.h` may then move it.
#pragma once

#include <cstdint>

#include "voxel/world.h"

namespace sunder::detail::voxel {

/// Vertices lie on a lattice of this many steps a voxel, strictly inside their cells.
inline constexpr int lattice_steps = 64;

/// Converts points of a window's lattice, on which sample `s` is at `s * lattice_steps`, to terrain space.
struct LatticeFrame {
    LatticeFrame(const Settings& settings, Vec3i first_sample)
        : first(first_sample * lattice_steps + each_axis(lattice_steps / 2)),
          step(settings.voxel_size / lattice_steps),
          origin(settings.origin) {}

    [[nodiscard]] Vec3 position(Vec3i lattice) const { return (first + lattice).as<float>() * step + origin; }

    Vec3i first;
    float step;
    Vec3 origin;
};

/// A cell's vertex in 32 bits: six for each coordinate within the cell, then its index, and on top
/// whether the cell's first corner is air.
struct Slot {
    static constexpr int index_shift = 18;
    static constexpr int index_mask = (1 << 13) - 1;
    std::uint32_t bits;

    [[nodiscard]] Vec3i offset() const {
        return Vector3<std::uint32_t>{bits & 63, bits >> 6 & 63, bits >> 12 & 63}.as<int>();
    }
    void set_offset(Vec3i to) {
        bits = bits >> index_shift << index_shift | static_cast<std::uint32_t>(to.x | to.y << 6 | to.z << 12);
    }
    [[nodiscard]] std::uint32_t index() const { return bits >> index_shift & index_mask; }
};

/// The working memory for one window. Samples, cells and edges are all named by the index of their first
/// sample. Arrays have room for whole batches of eight.
template <int Side>
struct Net {
    static constexpr int width = Side + 2;
    static constexpr int strides[3] = {1, width, width* width};
    static constexpr int samples = width * width * width;
    static constexpr int most_cells = (Side + 1) * (Side + 1) * (Side + 1) + 16;
    static constexpr int most_edges = Side * Side * Side + 16;

    static constexpr Vec3i point_of(int sample) {
        return {sample % width, sample / width % width, sample / (width * width)};
    }

    [[nodiscard]] std::uint32_t edge_count() const {
        return edge_counts[0] + edge_counts[1] + edge_counts[2];
    }

    std::int8_t density[samples + 16];
    /// Bit x of row `z * width + y` is set in air. The bits past the row mean nothing.
    std::uint32_t air[width * width + 16];

    unsigned crossed_rows;  ///< Bit y is set if any cell at that height is crossed.
    std::uint32_t cell_count;
    std::uint16_t cells[most_cells];
    std::uint32_t edge_counts[3];
    std::uint16_t edges[3][most_edges];

    /// For each of `cells`, a bit for each solid corner.
    std::uint32_t solid_corners[most_cells];
    /// The `Slot` of each cell that has a vertex, at the index of the cell's first sample.
    std::uint32_t slots[samples];

    std::uint32_t quad_count;
    std::uint16_t quads[3 * most_edges][4];    ///< Corners a to d make triangles (a, b, c) and (a, c, d).
    std::uint32_t quad_solid[3 * most_edges];  ///< The solid end of each quad's edge.
};

using ChunkNet = Net<chunk_side>;
inline constexpr int query_side = 6;
using QueryNet = Net<query_side>;

/// Step 1: reads the samples, and lists the crossed cells and edges. A query's window may start anywhere in
/// the first chunk of the octet, and own only `extent` edges along each axis.
void find_surface(const Octet& octet, ChunkNet& net);
void find_surface(const Octet& octet, Vec3i first_sample, Vec3i extent, QueryNet& net);

/// Step 2: places a vertex in each crossed cell. The outputs need room for a whole number of batches of
/// eight.
void place_vertices(ChunkNet& net, const LatticeFrame& frame, Vec3* positions, Vec3* normals);
void place_vertices(QueryNet& net, const LatticeFrame& frame, Vec3* positions);

/// Step 3: makes a quad for each listed edge. `indices` is where the caller will write them, and is only
/// prefetched. It is null, or has room for six an edge and a batch more.
void join_quads(ChunkNet& net, const std::uint32_t* indices);
void join_quads(QueryNet& net);

/// Asks for what `read_entries` will read, which can then arrive during steps 2 and 3.
void prefetch_entries(const Octet& octet, const ChunkNet& net);

/// Reads the palette entries of a chunk's window, at the heights where the net has cells.
void read_entries(const Octet& octet, const ChunkNet& net, std::uint8_t* entries);
/// The same for its densities, as bytes.
void read_densities(const Octet& octet, const ChunkNet& net, std::uint8_t* densities);

}  // namespace sunder::detail::voxel
