// Introsort (Musser, 1997). Unlike `std::sort`, it orders ties alike with every standard library, and each
// use adds a fifth as much WebAssembly.
#pragma once

#include <bit>
#include <cstddef>
#include <functional>
#include <utility>

namespace sunder::detail {
namespace sorting {

template <class T, class Less>
void by_insertion(T* first, T* end, const Less& less) {
    for (T* next = first; next != end; ++next) {
        const T value = *next;
        T* place = next;
        for (; place != first && less(value, place[-1]); --place) *place = place[-1];
        *place = value;
    }
}

template <class T, class Less>
void by_heap(T* heap, std::size_t count, const Less& less) {
    // Each pass sinks one value: first to make the heap, and then to mend it after its top has gone.
    for (std::size_t unmade = count / 2; count > 1;) {
        if (unmade > 0) {
            --unmade;
        } else {
            std::swap(heap[0], heap[--count]);
        }
        for (std::size_t at = unmade, child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
            if (child + 1 < count && less(heap[child], heap[child + 1])) ++child;
            if (!less(heap[at], heap[child])) break;
            std::swap(heap[at], heap[child]);
        }
    }
}

/// Hoare's partition about the median of three. Neither part is empty.
template <class T, class Less>
T* partition(T* first, T* end, const Less& less) {
    T samples[3] = {first[1], first[(end - first) / 2], end[-2]};
    by_insertion(samples, samples + 3, less);
    for (T* last = end - 1;; ++first, --last) {
        while (less(*first, samples[1])) ++first;
        while (less(samples[1], *last)) --last;
        if (first >= last) return first;
        std::swap(*first, *last);
    }
}

template <class T, class Less>
void by_parts(T* first, T* end, int depth_left, const Less& less) {
    for (; end - first > 16; --depth_left) {
        if (depth_left == 0) return by_heap(first, static_cast<std::size_t>(end - first), less);
        T* const middle = partition(first, end, less);
        by_parts(std::exchange(first, middle), middle, depth_left - 1, less);
    }
    by_insertion(first, end, less);
}

}  // namespace sorting

/// Sorts an `Array` or a span of small values. It is not stable.
template <class Values, class Less = std::less<>>
void sort(Values&& values, const Less& less = {}) {
    const std::size_t count = values.size();
    sorting::by_parts(values.data(), values.data() + count, 2 * static_cast<int>(std::bit_width(count)),
                      less);
}

}  // namespace sunder::detail
