// A mutex, which does nothing where there are no threads and the standard library therefore has none.
#pragma once

#include <mutex>

namespace sunder::detail {

#if defined(__wasm__) && !defined(__wasm_atomics__)
struct Mutex {
    void lock() {}
    void unlock() {}
};
#else
using Mutex = std::mutex;
#endif

}  // namespace sunder::detail
