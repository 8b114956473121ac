#include "c_api/handles.h"
#include "sunder/primitives.h"

namespace sunder::detail::c_api {

namespace {

template <class T>
sunder_attribute_view view_of(const Array<T>& values, std::uint32_t width = 1) noexcept {
    if (values.empty() || width == 0) return {};
    return {values.data(), static_cast<std::uint32_t>(values.size() / width),
            static_cast<std::uint32_t>(width * sizeof(T))};
}

sunder_attribute_view view_of(const Mesh& mesh, sunder_mesh_attribute attribute, std::uint32_t set) noexcept {
    constexpr sunder_attribute_view none{};
    const bool first = set == 0;
    const bool morph = set < mesh.morphs.size();
    switch (attribute) {
        case SUNDER_ATTRIBUTE_POSITION: return first ? view_of(mesh.positions) : none;
        case SUNDER_ATTRIBUTE_NORMAL: return first ? view_of(mesh.normals) : none;
        case SUNDER_ATTRIBUTE_TANGENT: return first ? view_of(mesh.tangents) : none;
        case SUNDER_ATTRIBUTE_UV: return set < mesh.uvs.size() ? view_of(mesh.uvs[set]) : none;
        case SUNDER_ATTRIBUTE_COLOR: return set < mesh.colors.size() ? view_of(mesh.colors[set]) : none;
        case SUNDER_ATTRIBUTE_BONES: return first ? view_of(mesh.bones, mesh.bones_per_vertex) : none;
        case SUNDER_ATTRIBUTE_WEIGHTS: return first ? view_of(mesh.weights, mesh.bones_per_vertex) : none;
        case SUNDER_ATTRIBUTE_MORPH_POSITION: return morph ? view_of(mesh.morphs[set].positions) : none;
        case SUNDER_ATTRIBUTE_MORPH_NORMAL: return morph ? view_of(mesh.morphs[set].normals) : none;
        case SUNDER_ATTRIBUTE_MORPH_TANGENT: return morph ? view_of(mesh.morphs[set].tangents) : none;
        default:
            if (set >= mesh.channels.size()) return none;
            return view_of(mesh.channels[set].values, mesh.channels[set].width);
    }
}

}  // namespace

sunder_status read_pose(const sunder_pose* given, Pose& pose) noexcept {
    if (given == nullptr) return SUNDER_OK;
    const auto& [bones, bone_count, morph_weights, morph_weight_count] = *given;
    SUNDER_NEED_ARRAY(bones, bone_count);
    SUNDER_NEED_ARRAY(morph_weights, morph_weight_count);
    pose = {cpp(bones, bone_count), cpp(morph_weights, morph_weight_count)};
    return SUNDER_OK;
}

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

sunder_status sunder_make_empty_mesh(sunder_mesh** out_mesh) {
    SUNDER_NEED(out_mesh);
    return hand_over_empty(out_mesh);
}

sunder_status sunder_mesh_clone(const sunder_mesh* mesh, sunder_mesh** out_mesh) {
    SUNDER_NEED(mesh, out_mesh);
    return hand_over_copy(out_mesh, mesh);
}

sunder_status sunder_mesh_assign(sunder_mesh* mesh, const sunder_mesh* source) {
    SUNDER_NEED(mesh, source);
    const sunder_status status = with_memory([&] {
        cpp(mesh) = cpp(source);
        return SUNDER_OK;
    });
    if (status != SUNDER_OK) cpp(mesh) = Mesh();
    return status;
}

void sunder_mesh_destroy(sunder_mesh* mesh) { destroy(mesh); }

sunder_status sunder_mesh_describe(const sunder_mesh* mesh, sunder_mesh_info* out_info) {
    SUNDER_NEED(mesh, out_info);
    const Mesh& source = cpp(mesh);
    *out_info = {.vertex_count = source.vertex_count(),
                 .triangle_count = source.triangle_count(),
                 .uv_sets = static_cast<uint32_t>(source.uvs.size()),
                 .color_sets = static_cast<uint32_t>(source.colors.size()),
                 .morphs = static_cast<uint32_t>(source.morphs.size()),
                 .channels = static_cast<uint32_t>(source.channels.size()),
                 .bones_per_vertex = source.bones_per_vertex,
                 .normals = !source.normals.empty(),
                 .tangents = !source.tangents.empty()};
    return SUNDER_OK;
}

sunder_status sunder_mesh_bounds(const sunder_mesh* mesh, sunder_bounds* out_bounds) {
    SUNDER_NEED(mesh, out_bounds);
    return give(out_bounds, cpp(mesh).bounds());
}

sunder_status sunder_mesh_bone_count(const sunder_mesh* mesh, uint32_t* out_count) {
    SUNDER_NEED(mesh, out_count);
    return give(out_count, cpp(mesh).bone_count());
}

sunder_status sunder_mesh_view(const sunder_mesh* mesh, sunder_mesh_attribute attribute, uint32_t set,
                               sunder_attribute_view* out_view) {
    SUNDER_NEED(mesh, out_view);
    SUNDER_NEED_BELOW(attribute, SUNDER_ATTRIBUTE_CHANNEL + 1);
    return give(out_view, view_of(cpp(mesh), attribute, set));
}

sunder_status sunder_mesh_indices(const sunder_mesh* mesh, const uint32_t** out_indices,
                                  uint32_t* out_count) {
    SUNDER_NEED(mesh, out_indices, out_count);
    return lend(out_indices, out_count, cpp(mesh).indices);
}

sunder_status sunder_mesh_submeshes(const sunder_mesh* mesh, const sunder_submesh** out_submeshes,
                                    uint32_t* out_count) {
    SUNDER_NEED(mesh, out_submeshes, out_count);
    return lend(out_submeshes, out_count, cpp(mesh).submeshes);
}

sunder_status sunder_mesh_read(const sunder_mesh* mesh, sunder_mesh_attribute attribute, uint32_t set,
                               uint32_t first, uint32_t count, size_t stride, uint8_t* buffer,
                               size_t buffer_size) {
    SUNDER_NEED(mesh);
    SUNDER_NEED_ARRAY(buffer, buffer_size);
    sunder_attribute_view view{};
    SUNDER_CHECK(sunder_mesh_view(mesh, attribute, set, &view));
    if (count == 0) return SUNDER_OK;
    if (uint64_t{first} + count > view.vertex_count) {
        return fail({ErrorCode::invalid_argument,
                     "%u vertices from %u on are not among the %u that have this attribute", count, first,
                     view.vertex_count});
    }
    const size_t size = view.vertex_size;
    const size_t step = stride == 0 ? size : stride;
    if (step < size || buffer_size < size || (buffer_size - size) / step < count - 1) {
        return fail({ErrorCode::invalid_argument,
                     "the stride or the buffer is too small for %u values of %u bytes", count,
                     view.vertex_size});
    }
    const auto* const values = static_cast<const std::byte*>(view.data) + first * size;
    for (size_t i = 0; i < count; ++i) std::memcpy(buffer + i * step, values + i * size, size);
    return SUNDER_OK;
}

sunder_status sunder_mesh_read_indices16(const sunder_mesh* mesh, uint16_t* indices, uint32_t index_count) {
    SUNDER_NEED(mesh);
    SUNDER_NEED_ARRAY(indices, index_count);
    const Mesh& source = cpp(mesh);
    if (source.vertex_count() > 1U << 16) {
        return fail(
            {ErrorCode::limit_exceeded, "16-bit indices cannot name %u vertices", source.vertex_count()});
    }
    if (index_count < source.indices.size()) {
        return fail({ErrorCode::invalid_argument, "there is room for %u indices, but the mesh has %u",
                     index_count, 3 * source.triangle_count()});
    }
    for (const uint32_t index : source.indices) *indices++ = static_cast<uint16_t>(index);
    return SUNDER_OK;
}

sunder_status sunder_transform_mesh(sunder_mesh* mesh, const sunder_transform* transform) {
    SUNDER_NEED(mesh, transform);
    return report(transform_mesh(cpp(mesh), cpp(transform)));
}

sunder_status sunder_compute_normals(sunder_mesh* mesh, float crease_angle) {
    SUNDER_NEED(mesh);
    return report(compute_normals(cpp(mesh), {.crease_angle = crease_angle}));
}

sunder_status sunder_pose_mesh(const sunder_mesh* mesh, const sunder_pose* pose, sunder_mesh** out_mesh) {
    SUNDER_NEED(mesh, pose, out_mesh);
    Pose state;
    SUNDER_CHECK(read_pose(pose, state));
    return hand_over(out_mesh, pose_mesh(cpp(mesh), state));
}

sunder_status sunder_make_box_mesh(const sunder_vec3* size, uint32_t divisions, sunder_mesh** out_mesh) {
    SUNDER_NEED(size, out_mesh);
    return hand_over(out_mesh, make_box_mesh({.size = cpp(size), .divisions = divisions}));
}

sunder_status sunder_make_sphere_mesh(float radius, uint32_t segments, uint32_t rings,
                                      sunder_mesh** out_mesh) {
    SUNDER_NEED(out_mesh);
    return hand_over(out_mesh, make_sphere_mesh({.radius = radius, .segments = segments, .rings = rings}));
}

sunder_status sunder_make_cylinder_mesh(float radius, float height, uint32_t segments, uint32_t rings,
                                        sunder_mesh** out_mesh) {
    SUNDER_NEED(out_mesh);
    const CylinderMeshDef def{.radius = radius, .height = height, .segments = segments, .rings = rings};
    return hand_over(out_mesh, make_cylinder_mesh(def));
}

sunder_status sunder_make_torus_mesh(float radius, float tube_radius, uint32_t segments, uint32_t rings,
                                     sunder_mesh** out_mesh) {
    SUNDER_NEED(out_mesh);
    const TorusMeshDef def{
        .radius = radius, .tube_radius = tube_radius, .segments = segments, .rings = rings};
    return hand_over(out_mesh, make_torus_mesh(def));
}

sunder_status sunder_mesh_mass_properties(const sunder_mesh* mesh, sunder_mass_properties* out_mass) {
    SUNDER_NEED(mesh, out_mass);
    return give(out_mass, mass_properties(cpp(mesh)));
}

sunder_status sunder_convex_hull(const sunder_vec3* points, uint32_t point_count, uint32_t max_triangles,
                                 sunder_mesh* hull, sunder_workspace* workspace) {
    SUNDER_NEED(hull, workspace);
    SUNDER_NEED_ARRAY(points, point_count);
    // The points may be the hull's own, so the new one is built beside it.
    return with_held<Mesh>(workspace, [&](Mesh& built) -> sunder_status {
        SUNDER_CHECK(report(convex_hull(cpp(points, point_count), {max_triangles}, built, cpp(workspace))));
        std::swap(built, cpp(hull));
        return SUNDER_OK;
    });
}
