// Turns the set bits of a mask into a list, without a branch.
#pragma once

#include <cstdint>
#include <cstring>

#include "sunder/config.h"

namespace sunder::detail {

/// Eight numbers of 16 bits, which compilers add in one instruction.
struct alignas(16) EightPlaces {
    std::uint64_t halves[2];

    static constexpr EightPlaces all(std::uint64_t place) {
        return {{place * 0x0001000100010001U, place * 0x0001000100010001U}};
    }
    SUNDER_INLINE constexpr EightPlaces operator+(const EightPlaces& other) const {
        return {{halves[0] + other.halves[0], halves[1] + other.halves[1]}};
    }
};

/// For each byte, the places of its set bits.
struct BitLists {
    EightPlaces places[256];
    std::uint8_t counts[256];
};

inline constexpr BitLists bit_lists = [] {
    BitLists lists{};
    for (unsigned byte = 0; byte < 256; ++byte) {
        for (std::uint64_t bit = 0; bit < 8; ++bit) {
            if ((byte >> bit & 1) == 0) continue;
            const int count = lists.counts[byte]++;
            lists.places[byte].halves[count / 4] |= bit << 16 * (count % 4);
        }
    }
    return lists;
}();

/// Appends `first + i` for each bit `i` of a byte. It may write eight values.
SUNDER_INLINE std::uint16_t* append_bits(std::uint16_t* out, std::size_t byte, const EightPlaces& first) {
    const EightPlaces values = bit_lists.places[byte] + first;
    std::memcpy(out, values.halves, sizeof(values.halves));
    return out + bit_lists.counts[byte];
}

SUNDER_INLINE std::uint16_t* append_bits(std::uint16_t* out, std::size_t byte, std::uint64_t first) {
    return append_bits(out, byte, EightPlaces::all(first));
}

/// `append_bits` for up to 17 bits of a mask, from bit `From` on. No higher bit may be set.
template <int From, int Count>
SUNDER_INLINE std::uint16_t* append_row(std::uint16_t* out, std::size_t row, const EightPlaces& first) {
    row >>= From;
    out = append_bits(out, row & 255, first + EightPlaces::all(From));
    if constexpr (Count > 8) out = append_bits(out, row >> 8 & 255, first + EightPlaces::all(From + 8));
    if constexpr (Count > 16) {
        *out = static_cast<std::uint16_t>(first.halves[0] + From + 16);
        out += row >> 16;
    }
    return out;
}

}  // namespace sunder::detail
