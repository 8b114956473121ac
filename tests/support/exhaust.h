// Fails each allocation of an operation in turn, and checks for an error, no leak, and no change.
#pragma once

#include <optional>

#include "support/support.h"

namespace sunder::test {

/// Fails each allocation of `operate(object)`, each time on a new object from `make()`, so that none is
/// skipped because an earlier try left its storage behind. After each failure `state_of(object)` must be as
/// it was, a second try must end as if nothing had failed, and dropping the object must release everything.
template <class Make, class Operate, class StateOf>
void fail_each_allocation_afresh(const Make& make, const Operate& operate, const StateOf& state_of) {
    std::optional object(make());
    const auto before = state_of(*object);
    object.emplace(make());
    require_ok(operate(*object));
    const auto after = state_of(*object);

    object.reset();
    const std::size_t held = allocated_bytes();
    object.emplace(make());
    fail_each_allocation([&] { return operate(*object); },
                         [&] {
                             EXPECT_TRUE(state_of(*object) == before) << "the failure changed something";
                             require_ok(operate(*object));
                             EXPECT_TRUE(state_of(*object) == after) << "the second try ended otherwise";
                             object.reset();
                             EXPECT_EQ(allocated_bytes(), held) << "memory leaked";
                             object.emplace(make());
                         });
}

/// The same for an operation that makes something new.
template <class Operate>
void fail_each_allocation_without_leaks(const Operate& operate) {
    const std::size_t held = allocated_bytes();
    fail_each_allocation([&] { return operate().error(); }, [&] { EXPECT_EQ(allocated_bytes(), held); });
    EXPECT_EQ(allocated_bytes(), held) << "the success leaked";
}

}  // namespace sunder::test
