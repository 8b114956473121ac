// Gathers shells into bodies, and copies each body into a solid of its own.
#pragma once

#include <cstdint>
#include <span>

#include "base/disjoint_sets.h"
#include "slice/divide.h"

namespace sunder::detail::slice {

/// Joins the shells that touch, or lie one inside another. With a division, whose `whole` is `solid`, the
/// fragments of one shell are not joined, nor is anything joined across the cut.
void join_touching(const SolidData& solid, const Division* division, DisjointSets& bodies,
                   Workspace& workspace);

/// Joins each body that the cut did not reach to the nearest one that it did.
void adopt_loose_bodies(const Division& division, DisjointSets& bodies, Workspace& workspace);

/// Copies each shell to the solid that `targets` gives for it, or nowhere for `no_index`.
void extract(const SolidData& whole, std::span<const std::uint32_t> targets,
             std::span<const Ref<SolidData>> solids, Workspace& workspace);

}  // namespace sunder::detail::slice
