// The containers in which Sunder hands out results.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "sunder/allocator.h"
#include "sunder/config.h"

namespace sunder {
namespace detail {

/// The next capacity of an array that needs room for `count` elements.
[[nodiscard]] std::size_t grown_capacity(std::size_t capacity, std::size_t count, std::size_t element_size);

/// Moves `size` elements, as bytes, to new storage with room for `count`, and updates `capacity`.
[[nodiscard]] void* grow_storage(void* data, std::size_t size, std::size_t& capacity, std::size_t count,
                                 std::size_t element_size, std::size_t alignment);

}  // namespace detail

/// A growable array on Sunder's allocator, which converts to `std::span`.
///
/// It behaves as `std::vector` does, and like it throws `std::bad_alloc` when the host's own code
/// grows or copies one with no memory left. It can also grow without writing the new elements.
template <class T>
class Array {
public:
    using value_type = T;
    using iterator = T*;
    using const_iterator = const T*;

    Array() noexcept = default;
    explicit Array(std::size_t count) : Array() { resize(count); }
    Array(std::size_t count, const T& value) : Array() { resize(count, value); }
    explicit Array(std::span<const T> values) : Array() { append(values); }
    Array(std::initializer_list<T> values) : Array() { append({values.begin(), values.size()}); }
    Array(const Array& other) : Array() { append({other.data_, other.size_}); }
    Array(Array&& other) noexcept { swap(other); }
    ~Array() {
        clear();
        release_storage();
    }

    Array& operator=(const Array& other) {
        if (this != &other) assign({other.data_, other.size_});
        return *this;
    }
    Array& operator=(Array&& other) noexcept {
        Array(std::move(other)).swap(*this);
        return *this;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] T* data() noexcept { return data_; }
    [[nodiscard]] const T* data() const noexcept { return data_; }
    [[nodiscard]] T* begin() noexcept { return data_; }
    [[nodiscard]] const T* begin() const noexcept { return data_; }
    [[nodiscard]] T* end() noexcept { return data_ + size_; }
    [[nodiscard]] const T* end() const noexcept { return data_ + size_; }
    [[nodiscard]] T& front() noexcept { return (*this)[0]; }
    [[nodiscard]] const T& front() const noexcept { return (*this)[0]; }
    [[nodiscard]] T& back() noexcept { return (*this)[size_ - 1]; }
    [[nodiscard]] const T& back() const noexcept { return (*this)[size_ - 1]; }

    T& operator[](std::size_t index) noexcept {
        assert(index < size_);
        return data_[index];
    }
    const T& operator[](std::size_t index) const noexcept {
        assert(index < size_);
        return data_[index];
    }

    /// Grows by at least half, so that reserving a little more each time stays cheap.
    void reserve(std::size_t count) {
        if (count > capacity_) reallocate(count);
    }

    void clear() noexcept { truncate(0); }
    void pop_back() noexcept { truncate(size_ - 1); }

    /// Keeps the first `count` elements, and the storage.
    void truncate(std::size_t count) noexcept {
        assert(count <= size_);
        if constexpr (!std::is_trivially_destructible_v<T>) {
            while (size_ > count) data_[--size_].~T();
        }
        size_ = count;
    }

    void resize(std::size_t count) {
        extend_to(count, [](T* slot) { ::new (static_cast<void*>(slot)) T(); });
    }
    void resize(std::size_t count, T value) {
        extend_to(count, [&](T* slot) { ::new (static_cast<void*>(slot)) T(value); });
    }

    /// Resizes, leaving new elements unwritten.
    void resize_for_overwrite(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        reserve(count);
        size_ = count;
    }

    /// Adds `count` unwritten elements, and returns the first.
    T* append_for_overwrite(std::size_t count) {
        resize_for_overwrite(size_ + count);
        return end() - count;
    }

    T& push_back(T value) {  // NOLINT(performance-unnecessary-value-param): it is moved from.
        reserve(size_ + 1);
        T* const added = ::new (static_cast<void*>(end())) T(std::move(value));
        ++size_;
        return *added;
    }

    /// `values` must not lie in this array.
    void append(std::span<const T> values) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            if (values.empty()) return;
            std::memcpy(append_for_overwrite(values.size()), values.data(), values.size_bytes());
        } else {
            reserve(size_ + values.size());
            for (const T& value : values) push_back(value);
        }
    }

    void assign(std::size_t count, T value) {
        clear();
        resize(count, std::move(value));
    }

    /// Reuses the storage of the array and of its elements. `values` must not lie in this array.
    void assign(std::span<const T> values) {
        std::size_t kept = 0;
        if constexpr (!std::is_trivially_copyable_v<T>) {
            for (; kept < size_ && kept < values.size(); ++kept) data_[kept] = values[kept];
        }
        truncate(kept);
        append(values.subspan(kept));
    }

    void swap(Array& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    friend bool operator==(const Array& a, const Array& b) {
        if (a.size_ != b.size_) return false;
        for (std::size_t i = 0; i < a.size_; ++i) {
            if (!(a.data_[i] == b.data_[i])) return false;
        }
        return true;
    }

private:
    template <class Construct>
    void extend_to(std::size_t count, Construct construct) {
        if (count <= size_) {
            truncate(count);
            return;
        }
        reserve(count);
        if constexpr (std::is_trivially_copyable_v<T>) {
            for (T *slot = end(), *const last = data_ + count; slot != last; ++slot) construct(slot);
            size_ = count;
        } else {
            for (; size_ < count; ++size_) construct(end());
        }
    }

    SUNDER_NOINLINE void reallocate(std::size_t count) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            data_ = static_cast<T*>(detail::grow_storage(static_cast<void*>(data_), size_, capacity_, count,
                                                         sizeof(T), alignof(T)));
        } else {
            const std::size_t capacity = detail::grown_capacity(capacity_, count, sizeof(T));
            T* const data = static_cast<T*>(detail::allocate(capacity * sizeof(T), alignof(T)));
            for (std::size_t i = 0; i < size_; ++i) {
                ::new (static_cast<void*>(data + i)) T(std::move(data_[i]));
                data_[i].~T();
            }
            release_storage();
            data_ = data;
            capacity_ = capacity;
        }
    }

    void release_storage() noexcept {
        if (data_ != nullptr) detail::release(static_cast<void*>(data_), capacity_ * sizeof(T), alignof(T));
    }

    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

/// A list of results that own memory, such as pieces.
///
/// Clearing it keeps the elements out of sight with their storage, so an operation that refills the
/// same list in every frame stops allocating. Move an element out to keep it.
template <class T>
class List {
public:
    using value_type = T;
    using iterator = T*;
    using const_iterator = const T*;

    List() noexcept = default;
    List(const List& other) : slots_(std::span(other.data(), other.size_)), size_(other.size_) {}
    List(List&& other) noexcept { swap(other); }
    List& operator=(List other) noexcept {
        swap(other);
        return *this;
    }
    ~List() = default;

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] T* data() noexcept { return slots_.data(); }
    [[nodiscard]] const T* data() const noexcept { return slots_.data(); }
    [[nodiscard]] T* begin() noexcept { return data(); }
    [[nodiscard]] const T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() noexcept { return data() + size_; }
    [[nodiscard]] const T* end() const noexcept { return data() + size_; }

    T& operator[](std::size_t index) noexcept {
        assert(index < size_);
        return slots_[index];
    }
    const T& operator[](std::size_t index) const noexcept {
        assert(index < size_);
        return slots_[index];
    }

    /// Adds an element for the caller to overwrite: it holds whatever its last use left in it.
    T& add() {
        if (size_ == slots_.size()) slots_.resize(size_ + 1);
        return slots_[size_++];
    }

    void truncate(std::size_t count) noexcept {
        assert(count <= size_);
        size_ = count;
    }
    void clear() noexcept { size_ = 0; }

    void swap(List& other) noexcept {
        slots_.swap(other.slots_);
        std::swap(size_, other.size_);
    }

private:
    Array<T> slots_;
    std::size_t size_ = 0;
};

}  // namespace sunder
