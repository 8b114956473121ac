// What the WebAssembly module needs besides the C interface. Its imports come from src/runtime.ts.
#include <stddef.h>
#include <stdint.h>
#include <wasm_simd128.h>

#include "sunder/c/terrain_sources.h"

#define IMPORT(name) __attribute__((import_module("env"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))

IMPORT(sample_field) float sample_field(const sunder_vec3* point, uint8_t* entry, void* user);
IMPORT(grow_memory) int grow_memory(size_t size);
IMPORT(abort) _Noreturn void stop_runtime(void);

/// JavaScript cannot make a function pointer by itself.
EXPORT(field_callback) sunder_field_callback field_callback(void) { return sample_field; }

/// The allocator asks here for more memory. The runtime grows it in large steps, up to the host's limit.
void* sbrk(intptr_t more) {
    static size_t used;
    const size_t size = __builtin_wasm_memory_size(0) * 65536;
    if (used == 0) used = size;
    if (used + more > size && !grow_memory(used + more)) return (void*)-1;
    used += more;
    return (void*)(used - more);
}

_Noreturn void abort(void) { stop_runtime(); }

/// For `printf`'s "%m", which Sunder does not use. The C library's own would bring in all of its messages.
char* strerror(int number) {
    (void)number;
    return "";
}

/// Turns 4x4 matrices into `sunder_transform`s where they lie, by leaving out each one's bottom row.
EXPORT(pack_matrices) void pack_matrices(float* numbers, size_t count) {
    for (size_t column = 0; column < 4 * count; ++column) {
        wasm_v128_store(numbers + 3 * column, wasm_v128_load(numbers + 4 * column));
    }
}
