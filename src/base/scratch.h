// Each algorithm keeps its temporary arrays in a struct, of which a workspace holds one.
#pragma once

#include <new>

#include "base/guard.h"
#include "sunder/workspace.h"

namespace sunder::detail {

struct WorkspaceAccess {
    template <class Scratch>
    static Scratch& get(Workspace& workspace) {
        static char kind;  // Its address tells the types apart without RTTI.
        for (const Workspace::Slot& slot : workspace.slots_) {
            if (slot.kind == &kind) return *static_cast<Scratch*>(slot.scratch);
        }
        workspace.slots_.reserve(workspace.slots_.size() + 1);
        // An empty scratch struct owns no memory, so making one cannot fail.
        auto* const scratch = ::new (allocate(sizeof(Scratch), alignof(Scratch))) Scratch();
        workspace.slots_.push_back({&kind, scratch, destroy<Scratch>});
        return *scratch;
    }

private:
    template <class Scratch>
    static void destroy(void* scratch) {
        static_cast<Scratch*>(scratch)->~Scratch();
        release(scratch, sizeof(Scratch), alignof(Scratch));
    }
};

/// The workspace's `Scratch`, holding whatever its last use left, which may have ended in a failure.
template <class Scratch>
Scratch& scratch_of(Workspace& workspace) {
    return WorkspaceAccess::get<Scratch>(workspace);
}

/// The convenient form of an operation, given the form that takes an output and a workspace.
template <class Output, class Operation>
Result<Output> with_own_storage(const Operation& operation) noexcept {
    Output output;
    Workspace workspace;
    SUNDER_TRY(operation(output, workspace));
    return output;
}

/// Gives a list `count` elements, which keep their storage and whatever their last use left in them.
template <class T>
void resize(List<T>& list, std::size_t count) {
    list.clear();
    while (list.size() < count) list.add();
}

}  // namespace sunder::detail
