// Moves the vertices of a patch.
#include <algorithm>

#include "dent/for_each_where.h"
#include "dent/patch.h"

namespace sunder::detail::dent {
namespace {

using namespace hit;

/// Shortens a push that would take a vertex past the limit, or further past it than it is.
Vec3 limited(Vec3 push, Vec3 offset, float max_depth) {
    const float wanted = length_squared(offset + push);
    const float allowed = std::max(max_depth * max_depth, length_squared(offset));
    return wanted <= allowed ? push : (offset + push) * std::sqrt(allowed / wanted) - offset;
}

/// A push in the vertex's own space. It is zero where the pose has flattened the mesh.
SUNDER_INLINE Vec3 unposed(const MeshSurface& surface, const Mesh& mesh, std::uint32_t vertex, Vec3 push) {
    if (mesh.bones_per_vertex == 0) return surface.placement().inverse.direction(push);
    const std::optional<Transform> back = to_world(surface, mesh, vertex).inverse();
    return back ? back->direction(push) : Vec3{};
}

}  // namespace

void move_vertices(const MeshSurface& surface, const Tool& tool, Patch& patch) {
    patch.moved.clear();
    patch.has_moved.assign(patch.mesh.vertex_count(), 0);
    const Vec3 center = tool.bounds(0).center();
    const float radius = tool.outer_radius(magnitude(center) * 0x1p-19F);
    const auto is_near = [&](std::uint32_t vertex) {
        return length_squared(patch.places[vertex].now - center) <= radius * radius;
    };
    for_each_where(patch.mesh.vertex_count(), is_near, [&](std::uint32_t vertex) {
        const Place& place = patch.places[vertex];
        const float depth = tool.depth_at(place.now);
        if (!(depth > 0)) return;
        const Vec3 push = limited(tool.direction * depth, place.now - place.rest, tool.max_depth);
        Vec3& position = patch.mesh.positions[vertex];
        const Vec3 pushed = position + unposed(surface, patch.mesh, vertex, push);
        if (pushed == position || !in_range(pushed)) return;
        position = pushed;
        patch.moved.push_back(vertex);
        patch.has_moved[vertex] = 1;
    });
}

}  // namespace sunder::detail::dent
