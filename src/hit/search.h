// Runs a probe through the tree of a mesh.
#pragma once

#include "hit/posed_mesh.h"
#include "hit/probe.h"

namespace sunder::detail::hit {

void search_unposed(const MeshIndex& index, Probe& probe);
void search_posed(PosedMesh& posed, Probe& probe);
void search_swinging(PosedMesh& start, PosedMesh& end, Probe& probe);

/// A bit for each box that reaches into `box`, and to within `radius` of its centre.
unsigned lanes_within(const Boxes8& boxes, const Bounds& box, float radius);

/// The box around eight triangles.
Bounds bounds_of(const Triangles8& triangles);

}  // namespace sunder::detail::hit
