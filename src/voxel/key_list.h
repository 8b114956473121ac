// Keys of chunks, each once, in the order in which they first came.
#pragma once

#include "base/index_table.h"
#include "base/numbers.h"
#include "voxel/chunk.h"

namespace sunder::detail::voxel {

class KeyList {
public:
    void add(Vec3i key) {
        const std::uint64_t block = packed({key.x >> 2, key.y >> 2, key.z >> 2});
        if (listed_.empty() || block != last_block_) {
            listed_.reserve(listed_.size() + 1);
            last_place_ = places_.find_or_insert(block, count_of(listed_));
            last_block_ = block;
            if (last_place_ == listed_.size()) listed_.push_back(0);
        }
        const std::uint64_t bit = std::uint64_t{1}
                                  << dot(Vec3i{key.x & 3, key.y & 3, key.z & 3}, Vec3i{1, 4, 16});
        if ((listed_[last_place_] & bit) == 0) keys.push_back(key);
        listed_[last_place_] |= bit;
    }

    /// Adds a chunk and its 26 neighbours, as far as they lie in `within`.
    void add_around(Vec3i key, const Bounds3i& within) {
        for_each_point(intersection(grown({key, key}, 1), within), [&](Vec3i other) { add(other); });
    }

    Array<Vec3i> keys;

private:
    /// Keys come in clusters, so each block of 4 by 4 by 4 has a word, with a bit for each key.
    Array<std::uint64_t> listed_;
    IndexTable places_;  ///< Of the words.
    std::uint64_t last_block_ = 0;
    std::uint32_t last_place_ = 0;
};

}  // namespace sunder::detail::voxel
