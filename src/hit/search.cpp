#include "hit/search.h"

#include <algorithm>

#include "base/prefetch.h"

#define SUNDER_KERNELS "hit/search_kernels.inl"
#include "base/simd/for_each_path.h"

namespace sunder::detail::hit {

void search_unposed(const MeshIndex& index, Probe& probe) {
    SUNDER_DISPATCH(hit, walk_unposed)(index, probe);
}

void search_posed(PosedMesh& posed, Probe& probe) { SUNDER_DISPATCH(hit, walk_posed)(posed, probe); }

void search_swinging(PosedMesh& start, PosedMesh& end, Probe& probe) {
    SUNDER_DISPATCH(hit, walk_swinging)(start, end, probe);
}

unsigned lanes_within(const Boxes8& boxes, const Bounds& box, float radius) {
    return SUNDER_DISPATCH(hit, find_lanes_within)(boxes, box, radius);
}

Bounds bounds_of(const Triangles8& triangles) { return SUNDER_DISPATCH(hit, find_bounds)(triangles); }

void Probe::test(std::span<const Triangle> triangles) { SUNDER_DISPATCH(hit, test_list)(triangles, *this); }

}  // namespace sunder::detail::hit
