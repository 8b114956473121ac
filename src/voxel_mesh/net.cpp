#include "voxel_mesh/net.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/bit_lists.h"
#include "base/prefetch.h"
#include "base/simd.h"

namespace sunder::detail::voxel {
namespace {

template <class T>
SUNDER_INLINE T read_as(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
}

/// What listing the crossings of one row of a window needs. Looking it up is quicker than working it out.
struct RowStart {
    EightPlaces samples;  ///< The row's first sample, eight times.
    unsigned owned = 0;   ///< All ones, unless the row's edges belong to another window.
};

template <int Side>
constexpr auto row_starts = [] {
    constexpr int width = Net<Side>::width;
    std::array<RowStart, width * width> starts{};
    for (int row = 0; row < width * width; ++row)
        starts[row] = {EightPlaces::all(row * width), row > width && row % width != 0 ? ~0U : 0};
    return starts;
}();

/// Copies an even number of rows, each from two chunks.
SUNDER_INLINE void copy_rows(const Rows<std::uint8_t>* two, int first, int count, std::uint8_t* out) {
    const std::uint8_t *left = two[0].at(first), *right = two[1].at(first);
    const std::ptrdiff_t left_step = two[0].mask & chunk_side, right_step = two[1].mask & chunk_side;
    for (const std::uint8_t* const end = out + count * ChunkNet::width; out != end;) {
        for (int i = 0; i < 2; ++i, out += ChunkNet::width) {
            std::memcpy(out, left + i * left_step, chunk_side);
            std::memcpy(out + chunk_side, right + i * right_step, 2);
        }
        left += 2 * left_step;
        right += 2 * right_step;
    }
}

/// The first height that has a corner of a crossed cell, and one past the last.
std::pair<int, int> crossed_heights(const ChunkNet& net) {
    return {std::countr_zero(net.crossed_rows), 33 - std::countl_zero(net.crossed_rows)};
}

/// Copies one layer of the eight chunks of a window, at the heights where the net has cells.
void read_crossed_heights(const Rows<std::uint8_t> (&rows)[8], const ChunkNet& net, std::uint8_t* out) {
    const auto [low, high] = crossed_heights(net);
    const int first = low & ~1, end = std::min((high + 1) & ~1, chunk_side);
    for (int z = 0; z < ChunkNet::width; ++z, out += ChunkNet::strides[2]) {
        const Rows<std::uint8_t>* const four = rows + (z >> 4) * 4;
        copy_rows(four, index_in_chunk({0, first, z}), end - first, out + first * ChunkNet::width);
        if (high > chunk_side)
            copy_rows(four + 2, index_in_chunk({0, 0, z}), 2, out + chunk_side * ChunkNet::width);
    }
}

void read_query_window(const Octet& octet, Vec3i first, Vec3i extent, QueryNet& net) {
    Rows<std::int8_t> rows[8];
    for (int i = 0; i < 8; ++i) rows[i] = octet.chunks[i]->density.rows();
    std::memset(net.density, 0, sizeof(net.density));
    for_each_point({{}, {0, extent.y + 1, extent.z + 1}}, [&](Vec3i row) {
        const Vec3i start = first + row;
        const Rows<std::int8_t>* const two = rows + (start.z >> 4) * 4 + (start.y >> 4) * 2;
        const int index = index_in_chunk({0, start.y, start.z});
        auto eight = read_as<std::uint64_t>(two[0].at(index + std::min(first.x, 8)));
        if (first.x > 8) {
            eight = eight >> 8 * (first.x - 8) | read_as<std::uint64_t>(two[1].at(index))
                                                     << 8 * (16 - first.x);
        }
        std::memcpy(net.density + row.z * QueryNet::strides[2] + row.y * QueryNet::strides[1], &eight, 8);
    });
}

}  // namespace
}  // namespace sunder::detail::voxel

#define SUNDER_KERNELS "voxel_mesh/net.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail::voxel {

void find_surface(const Octet& octet, ChunkNet& net) { SUNDER_DISPATCH(voxel, find_in_chunk)(octet, net); }

void find_surface(const Octet& octet, Vec3i first_sample, Vec3i extent, QueryNet& net) {
    read_query_window(octet, voxel_in_chunk(index_in_chunk(first_sample)), extent, net);
    SUNDER_DISPATCH(voxel, find_in_window)(net, extent);
}

void place_vertices(ChunkNet& net, const LatticeFrame& frame, Vec3* positions, Vec3* normals) {
    SUNDER_DISPATCH(voxel, place<chunk_side>)(net, frame, positions, normals);
}

void place_vertices(QueryNet& net, const LatticeFrame& frame, Vec3* positions) {
    SUNDER_DISPATCH(voxel, place<query_side>)(net, frame, positions, nullptr);
}

void join_quads(ChunkNet& net, const std::uint32_t* indices) {
    SUNDER_DISPATCH(voxel, join<chunk_side>)(net, indices);
}
void join_quads(QueryNet& net) { SUNDER_DISPATCH(voxel, join<query_side>)(net, nullptr); }

void prefetch_entries(const Octet& octet, const ChunkNet& net) {
    const auto [low, high] = crossed_heights(net);
    for (int i = 0; i < 8; ++i) {
        const Ref<Block>& block = octet.chunks[i]->entries.block;
        const Vec3i corner = cube_corner(i);
        if (!block || (corner.y == 1 && high <= chunk_side)) continue;
        const int first = corner.y == 1 ? 0 : low & ~1, end = corner.y == 1 ? 2 : std::min(high, chunk_side);
        // A cache line holds four rows, but may start at any row.
        for (int y = first; y < end + 3; y += 4) {
            const std::uint8_t* const row = block->bytes + std::min(y, end - 1) * chunk_side;
            for (int z = 0; z < 2; ++z) prefetch(row + index_in_chunk({0, 0, z}));
            if (corner.z == 1) continue;
            for (int z = 2; z < chunk_side; ++z) prefetch(row + index_in_chunk({0, 0, z}));
        }
    }
}

void read_entries(const Octet& octet, const ChunkNet& net, std::uint8_t* entries) {
    Rows<std::uint8_t> rows[8];
    for (int i = 0; i < 8; ++i) rows[i] = octet.chunks[i]->entries.rows();
    read_crossed_heights(rows, net, entries);
}

void read_densities(const Octet& octet, const ChunkNet& net, std::uint8_t* densities) {
    Rows<std::uint8_t> rows[8];
    for (int i = 0; i < 8; ++i) {
        const Rows own = octet.chunks[i]->density.rows();
        rows[i] = {reinterpret_cast<const std::uint8_t*>(own.bytes), own.mask};
    }
    read_crossed_heights(rows, net, densities);
}

}  // namespace sunder::detail::voxel
