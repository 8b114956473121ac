// The kernels behind `voxel_mesh/net.h`.
#include "base/simd/store_vectors.inl"

namespace sunder::detail::voxel::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;

/// Writes a mask of the crossed cells for each row of one z layer. Returns a mask of the rows that have any.
template <int Side>
SUNDER_INLINE unsigned find_crossed_cells(const std::uint32_t* air, unsigned wanted, std::uint32_t* crossed) {
    constexpr int width = Net<Side>::width;
    unsigned rows = 0;
    for (int y = 0; y <= Side; y += 8) {
        const I32x8 a = load(air + y), b = load(air + y + 1);
        const I32x8 c = load(air + y + width), d = load(air + y + width + 1);
        const I32x8 any = a | b | c | d, all = a & b & c & d;
        const I32x8 cells = ((any | any >> 1) ^ (all & all >> 1)) & splat(static_cast<std::int32_t>(wanted));
        store(crossed + y, cells);
        rows |= bits(cells > splat(0)) << y;
    }
    return rows;
}

template <int Side>
void list_crossings(Net<Side>& net, Vec3i extent) {
    constexpr int width = Net<Side>::width;
    const unsigned wanted = (2U << extent.x) - 1;
    net.crossed_rows = 0;
    std::uint16_t* cells = net.cells;
    std::uint16_t* edges[3] = {net.edges[0], net.edges[1], net.edges[2]};
    // The crossed rows are listed first, so that one loop takes them all, and only its end is mispredicted.
    std::uint32_t crossed[width * width + 24];
    std::uint16_t rows[width * width + 8];
    std::uint16_t* rows_end = rows;
    for (int z = 0; z <= extent.z; ++z) {
        const unsigned layer = find_crossed_cells<Side>(net.air + z * width, wanted, crossed + z * width) &
                               ((2U << extent.y) - 1);
        net.crossed_rows |= layer;
        rows_end = append_row<0, Side + 1>(rows_end, layer, row_starts<Side>[z].samples);
    }
    for (const std::size_t index : std::span(rows, rows_end)) {
        const std::uint32_t* const air = net.air + index;
        const RowStart& start = row_starts<Side>[index];
        const unsigned owned = start.owned & wanted;
        cells = append_row<0, Side + 1>(cells, crossed[index], start.samples);
        edges[0] = append_row<1, Side>(edges[0], (air[0] ^ air[0] >> 1) & owned, start.samples);
        edges[1] = append_row<1, Side>(edges[1], (air[0] ^ air[1]) & owned, start.samples);
        edges[2] = append_row<1, Side>(edges[2], (air[0] ^ air[width]) & owned, start.samples);
    }
    net.cell_count = static_cast<std::uint32_t>(cells - net.cells);
    for (int axis = 0; axis < 3; ++axis) {
        net.edge_counts[axis] = static_cast<std::uint32_t>(edges[axis] - net.edges[axis]);
    }
}

/// Copies `Count` rows of a window, each from two chunks, and notes where they are air.
template <int Count>
SUNDER_INLINE void read_rows(const Rows<std::int8_t>* two, int first, int row, ChunkNet& net) {
    const std::int8_t *left = two[0].at(first), *right = two[1].at(first);
    const std::ptrdiff_t left_step = two[0].mask & chunk_side, right_step = two[1].mask & chunk_side;
    SUNDER_UNROLL
    for (int i = row; i < row + Count; ++i, left += left_step, right += right_step) {
        // Only two of the right samples belong to the row. The next row overwrites the others.
        const Bytes16 own = load_bytes(left), next = load_bytes(right);
        store(net.density + i * ChunkNet::width, own);
        store(net.density + i * ChunkNet::width + chunk_side, next);
        net.air[i] = sign_bits(own) | sign_bits(next) << chunk_side;
    }
}

inline void find_in_chunk(const Octet& octet, ChunkNet& net) {
    constexpr int width = ChunkNet::width;
    Rows<std::int8_t> rows[8];
    for (int i = 0; i < 8; ++i) rows[i] = octet.chunks[i]->density.rows();
    for (int z = 0; z < width; ++z) {
        const Rows<std::int8_t>* const four = rows + (z >> 4) * 4;
        read_rows<chunk_side>(four, index_in_chunk({0, 0, z}), z * width, net);
        read_rows<2>(four + 2, index_in_chunk({0, 0, z}), z * width + chunk_side, net);
    }
    std::memset(net.air + width * width, 0, 16 * sizeof(*net.air));
    list_crossings(net, each_axis(chunk_side));
}

inline void find_in_window(QueryNet& net, Vec3i extent) {
    static_assert(QueryNet::width == 8);
    for (int row = 0; row < 64; row += 2) {
        const unsigned two_rows = sign_bits(load_bytes(net.density + 8 * row));
        net.air[row] = two_rows & 255;
        net.air[row + 1] = two_rows >> 8;
    }
    std::memset(net.air + 64, 0, 16 * sizeof(*net.air));
    list_crossings(net, extent);
}

/// The densities at the corners of eight cells, and where they are air.
struct Corners {
    F32x8 density[8];
    I32x8 air[8];  ///< All ones or all zeros.
};

/// Each of `pairs` has the densities of two corners that are neighbours along x, in its lowest two bytes.
SUNDER_INLINE Corners unpack_corners(const I32x8 (&pairs)[4]) {
    Corners corners;
    for (int i = 0; i < 8; ++i) {
        const I32x8 value = (pairs[i / 2] << (24 - 8 * (i % 2))) >> 24;
        corners.density[i] = to_float(value);
        corners.air[i] = value >> 31;
    }
    return corners;
}

/// A bit for each corner that is solid. The product carries the sign of each byte to a place in the highest.
SUNDER_INLINE I32x8 solid_bits(const I32x8 (&pairs)[4]) {
    const I32x8 low = pairs[0] | pairs[1] << 16, high = pairs[2] | pairs[3] << 16;
    const I32x8 air = (low >> 7 & splat(0x01010101)) | (high >> 3 & splat(0x10101010));
    return shift_right_unsigned(air * splat(0x01020408), 24) ^ splat(255);
}

/// Sums over the four edges of a cell along one axis. `count_u` and `count_v` count the crossed edges
/// that lie at 1 on the other two axes. Counts are negated, as they are sums of masks.
struct AxisSums {
    F32x8 along, slope;
    I32x8 count, count_u, count_v;
};

template <int Axis>
SUNDER_INLINE AxisSums sum_edges(const Corners& corners) {
    constexpr int step = 1 << Axis, u = 1 << (Axis + 1) % 3, v = 1 << (Axis + 2) % 3;
    constexpr int starts[4] = {0, u, v, u + v};
    F32x8 along[4], slope[4];
    I32x8 crossed[4];
    for (int i = 0; i < 4; ++i) {
        const F32x8 start = corners.density[starts[i]];
        crossed[i] = corners.air[starts[i]] ^ corners.air[starts[i] + step];
        slope[i] = start - corners.density[starts[i] + step];
        // An edge that is not crossed may divide by zero; the mask clears the result.
        along[i] = from_bits(as_bits(start / slope[i]) & crossed[i]);
    }
    const I32x8 count_v = crossed[2] + crossed[3];
    return {(along[0] + along[1]) + (along[2] + along[3]), (slope[0] + slope[1]) + (slope[2] + slope[3]),
            crossed[0] + crossed[1] + count_v, crossed[1] + crossed[3], count_v};
}

SUNDER_INLINE I32x8 inside_cell(F32x8 steps) {
    return nearest(min(max(steps, splat(1.0F)), splat(lattice_steps - 1.0F)));
}

/// Normals from the density's slopes. Where those cancel, as between two voxels that touch at a corner, the
/// normal points up.
SUNDER_INLINE Vec3x8 unit_normals(Vec3x8 slope) {
    const F32x8 squared = dot(slope, slope);
    slope.y = select(squared == splat(0.0F), splat(1.0F), slope.y);
    return slope * (splat(1.0F) / sqrt(max(squared, splat(1.0F))));
}

template <int Side>
SUNDER_INLINE Vec3x8 positions_of(I32x8 cells, const I32x8 (&offset)[3], const LatticeFrame& frame) {
    constexpr float width = Net<Side>::width;
    const F32x8 sample = to_float(cells), half = splat(0.5F);
    const F32x8 row = to_float(truncate((sample + half) * splat(1 / width)));
    const F32x8 z = to_float(truncate((row + half) * splat(1 / width)));
    const Vec3x8 cell = {sample - row * splat(width), row - z * splat(width), z};
    // These are whole numbers below 2^24, so the sum is exact.
    const Vec3x8 lattice = cell * splat(float{lattice_steps}) + splat(frame.first.as<float>()) +
                           Vec3x8{to_float(offset[0]), to_float(offset[1]), to_float(offset[2])};
    return lattice * splat(frame.step) + splat(frame.origin);
}

/// Up to this many items are gathered before any is used, so that no wide load waits for narrow stores.
inline constexpr std::uint32_t run_length = 128;

/// Rounds a list up to whole batches by repeating its last item.
SUNDER_INLINE std::uint32_t pad_list(std::uint16_t* list, std::uint32_t count) {
    if (count > 0) std::fill_n(list + count, 8, list[count - 1]);
    return (count + 7) & ~7U;
}

/// The sums from which the vertices and normals of a run of cells follow. They are plain arrays because GCC
/// copies a struct of lanes in small pieces, which stalls the wide loads that follow.
struct CellSums {
    float position[3][run_length];  ///< The sum of the crossings.
    float count[run_length];        ///< Minus the number of crossings.
    float slope[3][run_length];
};

/// Fills eight of the sums, from `i` on.
SUNDER_INLINE void sum_cells(const Corners& corners, CellSums& sums, std::uint32_t i) {
    const AxisSums a = sum_edges<0>(corners), b = sum_edges<1>(corners), c = sum_edges<2>(corners);
    store(sums.position[0] + i, a.along - to_float(b.count_v + c.count_u));
    store(sums.position[1] + i, b.along - to_float(c.count_v + a.count_u));
    store(sums.position[2] + i, c.along - to_float(a.count_v + b.count_u));
    store(sums.count + i, to_float(a.count + b.count + c.count));
    store(sums.slope[0] + i, a.slope);
    store(sums.slope[1] + i, b.slope);
    store(sums.slope[2] + i, c.slope);
}

SUNDER_INLINE Vec3x8 load_sums(const float (&sums)[3][run_length], std::uint32_t i) {
    return {load(sums[0] + i), load(sums[1] + i), load(sums[2] + i)};
}

/// Places the vertices. Each stage is a loop of its own, short enough for the processor to overlap the
/// divisions of several batches.
template <int Side>
void place(Net<Side>& net, const LatticeFrame& shared_frame, Vec3* positions, Vec3* normals) {
    const LatticeFrame frame = shared_frame;  // A copy that stores to `positions` cannot alias.
    constexpr int y = Net<Side>::strides[1], z = Net<Side>::strides[2];
    constexpr std::int32_t lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const std::uint32_t count = net.cell_count, padded = pad_list(net.cells, count);
    for (std::uint32_t start = 0; start < padded; start += run_length) {
        const std::uint32_t length = std::min(run_length, padded - start);
        const std::uint16_t* const cells = net.cells + start;
        std::uint16_t pairs[4][run_length];
        std::uint32_t slots[run_length];
        SUNDER_UNROLL
        for (std::size_t i = 0; i < length; ++i) {
            const std::int8_t* const at = net.density + cells[i];
            for (int row = 0; row < 4; ++row)
                pairs[row][i] = read_as<std::uint16_t>(at + row % 2 * y + row / 2 * z);
        }
        // A mesh's storage is seldom in the cache. Asking early hides the wait behind the arithmetic.
        CellSums sums;
        for (std::uint32_t i = 0; i < length; i += 8) {
            prefetch<8 * sizeof(Vec3)>(positions + start + i);
            if (normals != nullptr) prefetch<8 * sizeof(Vec3)>(normals + start + i);
            const I32x8 eight[4] = {load(pairs[0] + i), load(pairs[1] + i), load(pairs[2] + i),
                                    load(pairs[3] + i)};
            store(net.solid_corners + start + i, solid_bits(eight));
            sum_cells(unpack_corners(eight), sums, i);
        }
        for (std::uint32_t i = 0; i < length; i += 8) {
            const Vec3x8 steps =
                load_sums(sums.position, i) * (splat(float{-lattice_steps}) / load(sums.count + i));
            const I32x8 first_is_air = load(pairs[0] + i) >> 7 << 31;
            const I32x8 offset[3] = {inside_cell(steps.x), inside_cell(steps.y), inside_cell(steps.z)};
            const I32x8 index = load(lanes) + splat(static_cast<std::int32_t>(start + i));
            store(slots + i,
                  offset[0] | offset[1] << 6 | offset[2] << 12 | index << Slot::index_shift | first_is_air);
            store(positions + start + i, positions_of<Side>(load(cells + i), offset, frame));
        }
        for (std::uint32_t i = 0; i < length && normals != nullptr; i += 8)
            store(normals + start + i, unit_normals(load_sums(sums.slope, i)));
        const std::size_t unpadded = std::min(length, count - start);
        SUNDER_UNROLL
        for (std::size_t i = 0; i < unpadded; ++i) net.slots[cells[i]] = slots[i];
    }
}

/// A vertex as seen along an edge: x and y across it, from the cell's corner moved by `shift`.
template <int Axis>
SUNDER_INLINE Vec3x8 across_edge(I32x8 slots, int shift_x, int shift_y) {
    const I32x8 mask = splat(63);
    return {to_float((slots >> 6 * ((Axis + 1) % 3) & mask) + splat(shift_x)),
            to_float((slots >> 6 * ((Axis + 2) % 3) & mask) + splat(shift_y)),
            to_float(slots >> 6 * Axis & mask)};
}

SUNDER_INLINE Mask8 turns_left(const Vec3x8& a, const Vec3x8& b) { return a.x * b.y > a.y * b.x; }

/// Whether to split quads (a, b, c, d) from a to c. The shorter diagonal wins, unless it would leave a
/// triangle flat or folded as seen along the edge. The quad surrounds the edge, so one always serves.
template <int Axis>
SUNDER_INLINE Mask8 splits_at_first(const I32x8 (&slots)[4]) {
    const Vec3x8 a = across_edge<Axis>(slots[0], -lattice_steps, -lattice_steps);
    const Vec3x8 b = across_edge<Axis>(slots[1], 0, -lattice_steps);
    const Vec3x8 c = across_edge<Axis>(slots[2], 0, 0);
    const Vec3x8 d = across_edge<Axis>(slots[3], -lattice_steps, 0);
    const Vec3x8 ac = c - a, bd = d - b, ab = b - a;
    const Mask8 ac_serves = turns_left(ab, ac) & turns_left(ac, d - a);
    const Mask8 bd_serves = turns_left(ab, bd) & turns_left(c - b, bd);
    return ac_serves & ((dot(ac, ac) <= dot(bd, bd)) | ~bd_serves);
}

template <int Side, int Axis>
void join_along(Net<Side>& net, const std::uint32_t* indices) {
    constexpr int u = Net<Side>::strides[(Axis + 1) % 3], v = Net<Side>::strides[(Axis + 2) % 3];
    const std::uint32_t padded = pad_list(net.edges[Axis], net.edge_counts[Axis]);
    for (std::uint32_t start = 0; start < padded; start += run_length) {
        const std::uint32_t length = std::min(run_length, padded - start);
        const std::uint16_t* const edges = net.edges[Axis] + start;
        std::uint32_t around[4][run_length];
        SUNDER_UNROLL
        for (std::size_t i = 0; i < length; ++i) {
            const std::uint32_t* const at = net.slots + edges[i];
            around[0][i] = at[-u - v];
            around[1][i] = at[-v];
            around[2][i] = at[0];
            around[3][i] = at[-u];
        }
        for (std::uint32_t i = 0; i < length; i += 8) {
            const I32x8 slots[4] = {load(around[0] + i), load(around[1] + i), load(around[2] + i),
                                    load(around[3] + i)};
            const Mask8 at_first = splits_at_first<Axis>(slots);
            const Mask8 reversed = slots[2] < splat(0);
            I32x8 corner[4];
            for (int k = 0; k < 4; ++k) {
                corner[k] = select(at_first, slots[k], slots[(k + 1) % 4]) >> Slot::index_shift &
                            splat(Slot::index_mask);
            }
            const std::uint32_t quad = net.quad_count + start + i;
            if (indices != nullptr) prefetch<48 * sizeof(*indices)>(indices + 6 * quad);
            store_in_turn(net.quads + quad, corner[0] | select(reversed, corner[3], corner[1]) << 16,
                          corner[2] | select(reversed, corner[1], corner[3]) << 16);
            store(net.quad_solid + quad,
                  load(edges + i) + (as_bits(reversed) & splat(Net<Side>::strides[Axis])));
        }
    }
    net.quad_count += net.edge_counts[Axis];
}

template <int Side>
void join(Net<Side>& net, const std::uint32_t* indices) {
    net.quad_count = 0;
    join_along<Side, 0>(net, indices);
    join_along<Side, 1>(net, indices);
    join_along<Side, 2>(net, indices);
}

}  // namespace sunder::detail::voxel::SUNDER_SIMD
