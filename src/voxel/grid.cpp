#include "voxel/grid.h"

#include "base/hash.h"

namespace sunder::detail::voxel {
namespace {

const Chunk no_chunk;

/// Added to a key, this gives its place in the tree: from 0 to 4,095 on each axis.
constexpr Vec3i bias = each_axis(limits::voxel_coordinate / chunk_side);

constexpr int child_index(Vec3i place, int level) {
    const int shift = 2 * level;
    return (place.z >> shift & 3) << 4 | (place.y >> shift & 3) << 2 | (place.x >> shift & 3);
}

constexpr Vec3i child_key(Vec3i first, int child, int level) {
    return first + Vec3i{child & 3, child >> 2 & 3, child >> 4} * (1 << 2 * level);
}

template <int Level>
const Node<0>* find_leaf(const Node<Level>* node, Vec3i place) {
    if constexpr (Level == 0) {
        return node;
    } else {
        return node != nullptr ? find_leaf(node->children[child_index(place, Level)].get(), place) : nullptr;
    }
}

/// Whether a node has a leaf at any of `places`, which count from the node's own corner and lie within it.
template <int Level>
bool has_leaf(const Node<Level>* node, const Bounds3i& places) {
    if constexpr (Level == 0) {
        return node != nullptr;
    } else {
        constexpr int side = 1 << 2 * Level;
        bool found = false;
        if (node == nullptr) return found;
        for_each_point({places.min / side, places.max / side}, [&](Vec3i child) {
            const Bounds3i within = {places.min - child * side, places.max - child * side};
            found = found || has_leaf(node->children[child_index(child, 0)].get(),
                                      intersection(within, {{}, each_axis(side - 1)}));
        });
        return found;
    }
}

template <int Level>
Chunk& write_below(Ref<Node<Level>>& ref, Vec3i place, const SharedPool& pool) {
    Node<Level>& node = ref.write(pool);
    if constexpr (Level == 0) {
        node.digest.value.store(0, std::memory_order_relaxed);
        return node.chunks[child_index(place, 0)];
    } else {
        return write_below(node.children[child_index(place, Level)], place, pool);
    }
}

template <int Level, class Visit>
void compare_nodes(const Node<Level>* before, const Node<Level>* after, Vec3i first, const Visit& visit) {
    static const Node<Level> empty;
    const Node<Level>& a = before != nullptr ? *before : empty;
    const Node<Level>& b = after != nullptr ? *after : empty;
    for (int i = 0; i < 64; ++i) {
        if constexpr (Level == 0) {
            if (!a.chunks[i].shares(b.chunks[i])) visit({child_key(first, i, 0), &a.chunks[i], &b.chunks[i]});
        } else if (a.children[i].get() != b.children[i].get()) {
            compare_nodes(a.children[i].get(), b.children[i].get(), child_key(first, i, Level), visit);
        }
    }
}

/// The memory under `node` that is not shared with `other`. If a pool is given, only what came from it.
template <int Level>
std::uint64_t unshared_bytes(const Node<Level>* node, const Node<Level>* other, const Pool* pool) {
    if (node == nullptr || node == other) return 0;
    const auto size_of = [&](const auto* object, const auto* shared) -> std::uint64_t {
        if (object == nullptr || object == shared) return 0;
        return pool == nullptr || object->pool == pool ? sizeof(*object) : 0;
    };
    std::uint64_t bytes = size_of(node, other);
    for (int i = 0; i < 64; ++i) {
        if constexpr (Level == 0) {
            const Chunk &chunk = node->chunks[i], &shared = other != nullptr ? other->chunks[i] : no_chunk;
            bytes += size_of(chunk.density.block.get(), shared.density.block.get()) +
                     size_of(chunk.entries.block.get(), shared.entries.block.get());
        } else {
            bytes += unshared_bytes(node->children[i].get(),
                                    other != nullptr ? other->children[i].get() : nullptr, pool);
        }
    }
    return bytes;
}

std::uint64_t digest_of(const Chunk& chunk, Vec3i key) {
    if (chunk.is_open_air()) return 0;
    PlainChunk plain;
    unpack_chunk(chunk, plain);
    Hash hash;
    hash.add(packed(key));
    hash.add_bytes(&plain, sizeof(plain));
    return hash.value();
}

/// `first` is the key of the node's first chunk. A leaf remembers its sum until it is written to.
template <int Level>
std::uint64_t sum_of_digests(const Node<Level>* node, Vec3i first) {
    std::uint64_t sum = 0;
    if (node == nullptr) return sum;
    if constexpr (Level == 0) {
        sum = node->digest.value.load(std::memory_order_relaxed);
        if (sum != 0) return sum;
        for (int i = 0; i < 64; ++i) sum += digest_of(node->chunks[i], child_key(first, i, 0));
        node->digest.value.store(sum, std::memory_order_relaxed);
    } else {
        for (int i = 0; i < 64; ++i)
            sum += sum_of_digests(node->children[i].get(), child_key(first, i, Level));
    }
    return sum;
}

template <class T>
void read_around(const Grid& grid, Vec3i key, Layer<T> Chunk::* layer, T* out) {
    for (int z = -1; z <= 1; ++z) {
        for (int y = -1; y <= 1; ++y) {
            const Rows left = (grid.chunk(key + Vec3i{-1, y, z}).*layer).rows();
            const Rows middle = (grid.chunk(key + Vec3i{0, y, z}).*layer).rows();
            const Rows right = (grid.chunk(key + Vec3i{1, y, z}).*layer).rows();
            const Bounds3i starts = intersection(voxels_of({0, y, z}), {{0, -1, -1}, {0, 16, 16}});
            for_each_point(starts, [&](Vec3i start) {
                const int row = index_in_chunk(start);
                T* const to = out + padded_index(start);
                to[-1] = left[row + 15];
                std::memcpy(to, middle.at(row), chunk_side);
                to[chunk_side] = right[row];
            });
        }
    }
}

}  // namespace

constexpr UniformRows uniform_rows = [] {
    UniformRows rows{};
    for (int value = 0; value < 256; ++value) {
        for (std::uint8_t& byte : rows.bytes[value]) byte = static_cast<std::uint8_t>(value);
    }
    return rows;
}();

void unpack_chunk(const Chunk& chunk, PlainChunk& plain) {
    const Rows density = chunk.density.rows();
    const Rows entries = chunk.entries.rows();
    for (int row = 0; row < chunk_voxels; row += chunk_side) {
        std::memcpy(plain.density + row, density.at(row), chunk_side);
        std::memcpy(plain.entries + row, entries.at(row), chunk_side);
    }
    for (int i = 0; i < chunk_voxels; ++i) plain.entries[i] &= plain.density[i] < 0 ? 0 : 255;
}

Chunk pack_chunk(const PlainChunk& plain, const SharedPool& pool) {
    std::uint8_t in_any = 0;
    std::uint8_t in_all = 255;
    for (int i = 0; i < chunk_voxels; ++i) {
        const std::uint8_t air = plain.density[i] < 0 ? 255 : 0;
        in_any |= plain.entries[i] & static_cast<std::uint8_t>(~air);
        in_all &= plain.entries[i] | air;
    }
    Chunk chunk;
    chunk.density.assign(plain.density, pool);
    chunk.entries.uniform = in_any;
    if ((in_any & ~in_all) != 0) chunk.entries.assign(plain.entries, pool);
    return chunk;
}

bool Octet::is_blank() const {
    const bool air = chunks[0]->density.uniform < 0;
    return std::all_of(chunks, chunks + 8, [&](const Chunk* chunk) {
        return !chunk->density.block && (chunk->density.uniform < 0) == air;
    });
}

const Chunk& Grid::chunk(Vec3i key) const {
    const Vec3i place = key + bias;
    if ((place.x | place.y | place.z) >> 12 != 0) return no_chunk;
    const Node<0>* const leaf = find_leaf(root_.get(), place);
    return leaf != nullptr ? leaf->chunks[child_index(place, 0)] : no_chunk;
}

Octet Grid::octet(Vec3i key) const {
    // Most neighbours are in the same leaf as a chunk that has been found already.
    const int leaving = ((key.x & 3) == 3 ? 1 : 0) | ((key.y & 3) == 3 ? 2 : 0) | ((key.z & 3) == 3 ? 4 : 0);
    Octet octet;
    for (int i = 0; i < 8; ++i) {
        if ((i & leaving) == i) {
            octet.chunks[i] = &chunk(key + cube_corner(i));
        } else {
            const Chunk* const found = octet.chunks[i & leaving];
            octet.chunks[i] = found == &no_chunk ? found : found + child_index(cube_corner(i & ~leaving), 0);
        }
    }
    return octet;
}

bool Grid::is_vacant(const Bounds3i& keys) const {
    const Bounds3i within = intersection(keys, chunks_of(all_voxels));
    return within.empty() || !has_leaf(root_.get(), {within.min + bias, within.max + bias});
}

Chunk& Grid::write(Vec3i key, const SharedPool& pool) {
    assert(chunks_of(all_voxels).contains(key));
    return write_below(root_, key + bias, pool);
}

void Grid::read_padded(Vec3i key, std::int8_t* density) const {
    read_around(*this, key, &Chunk::density, density);
}

void Grid::read_padded(Vec3i key, std::uint8_t* entries) const {
    read_around(*this, key, &Chunk::entries, entries);
}

void Grid::compare(const Grid& before, void* context, void (*visit)(void*, const ChunkChange&)) const {
    if (shares(before)) return;
    compare_nodes(before.root_.get(), root_.get(), -bias,
                  [&](const ChunkChange& change) { visit(context, change); });
}

std::uint64_t Grid::checksum() const { return sum_of_digests(root_.get(), -bias); }

std::uint64_t Grid::bytes_from(const Pool& pool, const Grid& other) const {
    return unshared_bytes(root_.get(), other.root_.get(), &pool);
}

std::size_t Grid::memory_bytes() const {
    return static_cast<std::size_t>(unshared_bytes<5>(root_.get(), nullptr, nullptr));
}

}  // namespace sunder::detail::voxel
