#include "voxel/pool.h"

#include "base/prefetch.h"
#include "voxel/chunk.h"

namespace sunder::detail::voxel {
namespace {

constexpr std::size_t alignment = 16;
constexpr std::uint32_t most_spares = 512;

/// A spare block has mostly lain in the history for a long time. Asking for the one that is next in line lets
/// it reach the cache before an edit copies a chunk into it.
void fetch_spare(PoolKind kind, const void* spare) {
    if (kind == PoolKind::block && spare != nullptr) prefetch<sizeof(Block)>(spare);
}

}  // namespace

Pool::~Pool() {
    for (Spare* spare : spares_) {
        while (spare != nullptr) {
            Spare* const next = spare->next;
            release(spare, spare->size, alignment);
            spare = next;
        }
    }
}

void* Pool::take(PoolKind kind, std::size_t size) {
    const auto list = static_cast<std::size_t>(kind);
    std::unique_lock lock(mutex_);
    void* memory = spares_[list];
    if (memory != nullptr) {
        spares_[list] = spares_[list]->next;
        --counts_[list];
        fetch_spare(kind, spares_[list]);
    } else {
        lock.unlock();
        memory = allocate(size, alignment);
        lock.lock();
    }
    const std::size_t before = bytes_.load(std::memory_order_relaxed);
    bytes_.store(before + size, std::memory_order_relaxed);
    if (before == 0) self_ = shared_from_this();
    return memory;
}

void Pool::give(PoolKind kind, void* memory, std::size_t size) noexcept {
    const auto list = static_cast<std::size_t>(kind);
    SharedPool last_hold;  // It may destroy the pool, so it has to outlast the lock.
    {
        const std::lock_guard lock(mutex_);
        const std::size_t left = bytes_.load(std::memory_order_relaxed) - size;
        bytes_.store(left, std::memory_order_relaxed);
        if (left == 0) last_hold = std::move(self_);
        if (counts_[list] < most_spares) {
            ++counts_[list];
            spares_[list] = ::new (memory) Spare{spares_[list], size};
            fetch_spare(kind, memory);
            return;
        }
    }
    release(memory, size, alignment);
}

}  // namespace sunder::detail::voxel
