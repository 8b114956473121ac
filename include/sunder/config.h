// Version and compiler settings that the other headers share.
#pragma once

#define SUNDER_VERSION "0.1.0"

// Arithmetic in headers is always inlined. An out-of-line copy compiled with the host's flags
// (fused multiply-add, fast-math) could otherwise replace the library's own at link time.
// The npm package has no such host, and lets a profile decide what is inlined.
#if defined(__GNUC__)
#if defined(SUNDER_PROFILE_GUIDED)
#define SUNDER_INLINE inline
#else
#define SUNDER_INLINE [[gnu::always_inline]] inline
#endif
#define SUNDER_NOINLINE [[gnu::noinline]]
#define SUNDER_PRINTF(format_at, values_at) [[gnu::format(printf, format_at, values_at)]]
#elif defined(_MSC_VER)
#define SUNDER_INLINE __forceinline
#define SUNDER_NOINLINE __declspec(noinline)
#define SUNDER_PRINTF(format_at, values_at)
#else
#define SUNDER_INLINE inline
#define SUNDER_NOINLINE
#define SUNDER_PRINTF(format_at, values_at)
#endif
