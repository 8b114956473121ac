#include "dent/patch.h"

#include <algorithm>

#include "mesh/attributes.h"
#include "mesh/skinning.h"

namespace sunder::detail::dent {
namespace {

using namespace hit;

template <class Value>
void copy_some(const Array<Value>& values, std::span<const std::uint32_t> which, Array<Value>& copies) {
    copies.resize_for_overwrite(values.empty() ? 0 : which.size());
    for (std::size_t i = 0; i < copies.size(); ++i) copies[i] = values[which[i]];
}

void find_leaves(MeshSurface& surface, const Tool& tool, float margin, Array<std::uint32_t>& leaves) {
    const Bounds box = tool.bounds(margin);
    const Placement& placement = surface.placement();
    const Vec3 center = placement.inverse.direction(box.center() - placement.end.position);
    const float scale = (magnitude(box) + magnitude(placement.end.position)) * placement.inverse_stretch;
    const float rounding = (scale + surface.bounds_magnitude()) * 0x1p-19F;
    const Vec3 half_size = spread(placement.inverse, box.size() * 0.5F) + all_axes(rounding);
    const float radius = tool.outer_radius(margin) * placement.inverse_stretch + 4 * rounding;
    surface.find_leaves(grown({center, center}, half_size), radius, leaves);
}

/// Lists the faces with the body's own vertices. No read here waits for another, so cache misses overlap.
void copy_faces(const PreparedMesh& prepared, Patch& patch) {
    patch.faces.resize_for_overwrite(8 * patch.leaves.size());
    Face* face = patch.faces.data();
    for (const std::uint32_t index : patch.leaves) {
        const Leaf& leaf = prepared.index.tree.leaves[index];
        for (std::size_t lane = 0; lane < 8; ++lane) {
            const std::uint32_t triangle = leaf.triangles[lane < leaf.count ? lane : 0];
            const std::uint32_t* const corners = &prepared.mesh.indices[std::size_t{3} * triangle];
            face[lane] = {{corners[0], corners[1], corners[2]}, triangle, index};
        }
        face += leaf.count;
    }
    patch.faces.truncate(static_cast<std::size_t>(face - patch.faces.data()));
}

/// Gives the faces the patch's vertices in place of the body's.
void number_vertices(std::size_t body_vertex_count, Patch& patch) {
    if (patch.copy_of.size() < body_vertex_count) patch.copy_of.resize(body_vertex_count);
    std::uint32_t* const copy_of = patch.copy_of.data();
    for (const Face& face : patch.faces) {
        for (const std::uint32_t corner : face.corners) copy_of[corner] = no_index;
    }
    patch.originals.resize_for_overwrite(3 * patch.faces.size());
    std::uint32_t* const originals = patch.originals.data();
    std::uint32_t count = 0;
    for (Face& face : patch.faces) {
        for (std::uint32_t& corner : face.corners) {
            // No branch could predict which vertices are new.
            const std::uint32_t vertex = originals[count] = corner;
            const std::uint32_t known = copy_of[vertex];
            corner = copy_of[vertex] = std::min(known, count);
            count += known >> 31;  // Only `no_index` has that bit.
        }
    }
    patch.originals.truncate(count);
}

/// From a vertex's unposed space to the world.
Transform to_world(const MeshSurface& surface, const Mesh& mesh, std::uint32_t vertex) {
    const Transform& placed = surface.placement().end;
    return mesh.bones_per_vertex == 0 ? placed : placed * skin_matrix(mesh, surface.pose().bones, vertex);
}

}  // namespace

void copy_patch(MeshSurface& surface, const Tool& tool, float margin, Patch& patch) {
    const PreparedMesh& prepared = surface.prepared();
    patch.leaves.clear();
    patch.splits.clear();
    find_leaves(surface, tool, margin, patch.leaves);
    copy_faces(prepared, patch);
    number_vertices(prepared.mesh.vertex_count(), patch);

    copy_layout(prepared.mesh, patch.mesh);
    append_vertices(prepared.mesh, patch.originals, patch.mesh);
    const Mesh& rest = prepared.history.rest.positions.empty() ? prepared.mesh : prepared.history.rest;
    copy_some(rest.positions, patch.originals, patch.rest.positions);
    copy_some(rest.normals, patch.originals, patch.rest.normals);
    copy_some(rest.tangents, patch.originals, patch.rest.tangents);
    place_vertices(surface, 0, patch);
}

void place_vertices(const MeshSurface& surface, std::size_t first, Patch& patch) {
    const Mesh& mesh = patch.mesh;
    patch.places.resize_for_overwrite(mesh.vertex_count());
    const bool in_place = surface.placement().identity && !is_posable(mesh);
    for (auto vertex = static_cast<std::uint32_t>(first); vertex < mesh.vertex_count(); ++vertex) {
        if (in_place) {
            patch.places[vertex] = {mesh.positions[vertex], patch.rest.positions[vertex]};
            continue;
        }
        const Transform transform = to_world(surface, mesh, vertex);
        const Vec3 now = transform.point(morphed_position(mesh, surface.pose().morph_weights, vertex));
        patch.places[vertex] = {
            now, now + transform.direction(patch.rest.positions[vertex] - mesh.positions[vertex])};
    }
}

}  // namespace sunder::detail::dent
