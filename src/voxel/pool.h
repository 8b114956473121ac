// Counted objects that snapshots share, on memory that is recycled so that a steady frame allocates none.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include "base/mutex.h"
#include "sunder/allocator.h"
#include "sunder/config.h"

namespace sunder::detail::voxel {

enum class PoolKind : std::uint8_t { block, leaf, branch, world };

/// Hands out memory for one terrain, counts it, and keeps some freed objects to use again. It has a lock
/// because a snapshot may be dropped on any thread. It lasts for as long as any of its objects is in use.
class Pool : public std::enable_shared_from_this<Pool> {
public:
    explicit Pool(std::uint32_t budget_mib) : budget_mib_(budget_mib) {}
    Pool(const Pool&) = delete;
    Pool& operator=(const Pool&) = delete;
    ~Pool();

    /// All objects of a kind have the same size.
    void* take(PoolKind kind, std::size_t size);
    void give(PoolKind kind, void* memory, std::size_t size) noexcept;

    /// The size of the objects that are in use. The pool only counts: `Budget` does the refusing.
    [[nodiscard]] std::uint64_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t budget() const { return std::uint64_t{budget_mib_} << 20; }
    [[nodiscard]] std::uint32_t budget_mib() const { return budget_mib_; }

private:
    struct Spare {
        Spare* next;
        std::size_t size;
    };
    Mutex mutex_;
    Spare* spares_[4] = {};
    std::uint32_t counts_[4] = {};
    std::atomic<std::size_t> bytes_ = 0;  ///< Written only under the lock.
    /// Set while any object is in use. One hold for them all saves each an atomic count of its own.
    std::shared_ptr<Pool> self_;
    std::uint32_t budget_mib_;
};

using SharedPool = std::shared_ptr<Pool>;

/// The base of what a `Ref` points to: a reference count, and the pool to go back to. A copy starts with a
/// count of its own.
struct Counted {
    Counted() = default;
    Counted(const Counted& /*other*/) noexcept {}
    Counted& operator=(const Counted&) = delete;
    ~Counted() = default;

    mutable std::atomic<std::uint32_t> holders = 1;
    Pool* pool = nullptr;
};

/// Shares a `Counted` object, which is copied when one of several holders writes to it.
template <class T>
class Ref {
public:
    Ref() = default;
    Ref(const Ref& other) noexcept : object_(other.object_) { hold(object_); }
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() { drop(object_); }

    /// Makes an object, leaving its plain arrays uninitialised.
    static Ref make(const SharedPool& pool) { return {::new (pool->take(T::kind, sizeof(T))) T, pool}; }
    static Ref copy(const T& original, const SharedPool& pool) {
        return {::new (pool->take(T::kind, sizeof(T))) T(original), pool};
    }

    explicit operator bool() const { return object_ != nullptr; }
    const T* get() const { return object_; }
    const T* operator->() const { return object_; }

    /// The object, made or copied if need be so that no one else holds it.
    T& write(const SharedPool& pool) {
        if (object_ == nullptr) {
            *this = make(pool);
        } else if (object_->holders.load(std::memory_order_acquire) != 1) {
            *this = copy(*object_, pool);
        }
        return *object_;
    }

    static void hold(const T* object) noexcept {
        if (object != nullptr) object->holders.fetch_add(1, std::memory_order_relaxed);
    }
    static void drop(const T* object) noexcept {
        if (object != nullptr && object->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) {
            destroy(const_cast<T*>(object));
        }
    }

private:
    Ref(T* object, const SharedPool& pool) : object_(object) { object_->pool = pool.get(); }

    SUNDER_NOINLINE static void destroy(T* object) noexcept {
        Pool* const pool = object->pool;
        object->~T();
        pool->give(T::kind, object, sizeof(T));
    }

    T* object_ = nullptr;
};

}  // namespace sunder::detail::voxel
