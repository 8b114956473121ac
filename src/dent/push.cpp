// Moves the vertices of a patch.
#include <algorithm>

#include "dent/for_each_where.h"
#include "dent/patch.h"
#include "mesh/skinning.h"

namespace sunder::detail::dent {
namespace {

using namespace hit;

/// Shortens a push that would take a vertex past the limit, or further past it than it is.
Vec3 limited(Vec3 push, Vec3 offset, float max_depth) {
    const float wanted = length_squared(offset + push);
    const float allowed = std::max(max_depth * max_depth, length_squared(offset));
    return wanted <= allowed ? push : (offset + push) * std::sqrt(allowed / wanted) - offset;
}

/// A push in a skinned vertex's bind space. It is zero where the pose has all but flattened the mesh, as in a
/// twisted wrist or a limb that is scaled away: the dent would be a spike in any other pose.
Vec3 unskinned(const MeshSurface& surface, const Mesh& mesh, std::uint32_t vertex, Vec3 push) {
    constexpr float most_flattening = 16;
    const std::span<const Transform> bones = surface.pose().bones;
    const std::optional<Transform> back = skin_matrix(mesh, bones, vertex).inverse();
    if (!back) return {};
    float stretch = 0;
    const std::size_t first = std::size_t{vertex} * mesh.bones_per_vertex;
    for (std::size_t i = first; i < first + mesh.bones_per_vertex; ++i) {
        if (mesh.weights[i] > 0) stretch = std::max(stretch, stretch_of(bones[mesh.bones[i]]));
    }
    const float mesh_size = length(surface.prepared().index.tree.nodes[0].boxes.joined().size());
    const Vec3 bound = back->direction(push);
    return length(bound) <= std::min(most_flattening * length(push) / stretch, 4 * mesh_size) ? bound
                                                                                              : Vec3{};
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
        Vec3 push = limited(tool.direction * depth, place.now - place.rest, tool.max_depth);
        push = surface.placement().inverse.direction(push);
        if (patch.mesh.bones_per_vertex > 0) push = unskinned(surface, patch.mesh, vertex, push);
        Vec3& position = patch.mesh.positions[vertex];
        const Vec3 pushed = position + push;
        if (pushed == position || !in_range(pushed)) return;
        position = pushed;
        patch.moved.push_back(vertex);
        patch.has_moved[vertex] = 1;
    });
}

}  // namespace sunder::detail::dent
