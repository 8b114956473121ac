// Copies the same runs of items out of several arrays, such as a piece's vertices out of each attribute.
#pragma once

#include <span>

#include "base/runs.h"
#include "sunder/array.h"

namespace sunder::detail {

/// A cut leaves a few long runs and hundreds of short ones. A `memcpy` for each would spend its time on
/// mispredicted lengths, so the items of all the short runs are listed once, and then copied in one loop.
class RunCopier {
public:
    void set_runs(std::span<const KeyRun> runs);

    /// Appends `width` values for each item of the runs, in their order.
    template <class Value>
    void append(const Array<Value>& from, std::size_t width, Array<Value>& to) const {
        copy(from.data(), width * sizeof(Value), to.append_for_overwrite(width * count_));
    }

private:
    struct Move {
        std::uint32_t from = 0, to = 0;
    };
    struct LongMove {
        Move first;
        std::uint32_t count = 0;
    };

    void copy(const void* from, std::size_t item_size, void* to) const;

    Array<LongMove> long_moves_;
    Array<Move> moves_;
    std::uint32_t count_ = 0;
};

}  // namespace sunder::detail
