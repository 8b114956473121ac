#include "base/run_copier.h"

#include <cstring>

namespace sunder::detail {

void RunCopier::set_runs(std::span<const KeyRun> runs) {
    constexpr std::uint32_t longest_short = 16;
    long_moves_.clear();
    moves_.clear();
    count_ = 0;
    for (const KeyRun run : runs) {
        const std::uint32_t to = std::exchange(count_, count_ + run.size());
        if (run.size() > longest_short) {
            long_moves_.push_back({{run.first, to}, run.size()});
            continue;
        }
        // Listing too many and dropping the rest is quicker than a loop of unknown length.
        Move* const moves = moves_.append_for_overwrite(longest_short);
        for (std::uint32_t i = 0; i < longest_short; ++i) moves[i] = {run.first + i, to + i};
        moves_.truncate(moves_.size() - (longest_short - run.size()));
    }
}

void RunCopier::copy(const void* from, std::size_t item_size, void* to) const {
    const auto copy_items = [from, to](Move first, std::size_t count, std::size_t size) {
        std::memcpy(static_cast<char*>(to) + first.to * size,
                    static_cast<const char*>(from) + first.from * size, count * size);
    };
    for (const LongMove& move : long_moves_) copy_items(move.first, move.count, item_size);

    const auto copy_short_runs = [&](auto size) {
        for (const Move move : moves_) copy_items(move, 1, size);
    };
    switch (item_size) {  // With a size that the compiler knows, `memcpy` is a move or two.
        case 4: return copy_short_runs(std::integral_constant<std::size_t, 4>());
        case 8: return copy_short_runs(std::integral_constant<std::size_t, 8>());
        case 12: return copy_short_runs(std::integral_constant<std::size_t, 12>());
        case 16: return copy_short_runs(std::integral_constant<std::size_t, 16>());
        default: return copy_short_runs(item_size);
    }
}

}  // namespace sunder::detail
