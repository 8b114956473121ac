#include "c_api/flat_twins.h"
#include "c_api/handles.h"
#include "c_api/options.h"

namespace sunder::detail::c_api {

SUNDER_STRUCT(sunder_shape_mass, ShapeMass, SUNDER_SAME(center) && SUNDER_SAME(inertia));
SUNDER_STRUCT(sunder_convex_part, ConvexPart, SUNDER_SAME(points));

void connect(Link& link, sunder_shape_def& c, ShapeDef& def) {
    link.choice(c.fill_rule, def.fill_rule, FillRule::non_zero, "fill_rule");
    link.array(c.points, c.point_count, def.points, "points");
    link.array(c.ring_sizes, c.ring_count, def.ring_sizes, "ring_sizes");
    link(c.texture_bounds, def.texture_bounds);
}

void connect(Link& link, sunder_sprite_def& c, SpriteDef& def) {
    link(c.width, def.width);
    link(c.height, def.height);
    link(c.channels, def.channels);
    link.array(c.pixels, c.pixels_size, def.pixels, "pixels");
    link(c.threshold, def.threshold);
    link(c.tolerance, def.tolerance);
    link(c.pixel_size, def.pixel_size);
    link(c.origin, def.origin);
}

void connect(Link& link, sunder_shape_collider_def& c, ShapeColliderDef& def) {
    link(c.max_points, def.max_points);
    link(c.min_width, def.min_width);
}

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

sunder_status sunder_transform2d_from(const sunder_vec2d* position, double radians, const sunder_vec2d* scale,
                                      sunder_transform2d* out_transform) {
    SUNDER_NEED(position, scale, out_transform);
    return give(out_transform, Transform2d::from(cpp(position), radians, cpp(scale)));
}

sunder_status sunder_shape_def_init(sunder_shape_def* def, size_t size) {
    return init_options<ShapeDef>(def, size);
}

sunder_status sunder_make_shape(const sunder_shape_def* def, sunder_shape** out_shape) {
    SUNDER_NEED(def, out_shape);
    SUNDER_READ(ShapeDef, options, def);
    return hand_over(out_shape, make_shape(options));
}

sunder_status sunder_make_mesh_shape(const sunder_mesh* mesh, sunder_shape** out_shape) {
    SUNDER_NEED(mesh, out_shape);
    return hand_over(out_shape, make_shape(cpp(mesh)));
}

sunder_status sunder_sprite_def_init(sunder_sprite_def* def, size_t size) {
    return init_options<SpriteDef>(def, size);
}

sunder_status sunder_trace_sprite(const sunder_sprite_def* def, sunder_shape** out_shape) {
    SUNDER_NEED(def, out_shape);
    SUNDER_READ(SpriteDef, options, def);
    return hand_over(out_shape, trace_sprite(options));
}

sunder_status sunder_shape_clone(const sunder_shape* shape, sunder_shape** out_shape) {
    SUNDER_NEED(shape, out_shape);
    return hand_over_copy(out_shape, shape);
}

void sunder_shape_destroy(sunder_shape* shape) { destroy(shape); }

sunder_status sunder_shape_describe(const sunder_shape* shape, sunder_shape_info* out_info) {
    SUNDER_NEED(shape, out_info);
    const Shape& source = cpp(shape);
    *out_info = {source.id, source.parent, source.ring_count(), source.grid_step()};
    return SUNDER_OK;
}

sunder_status sunder_shape_set_id(sunder_shape* shape, uint32_t id) {
    SUNDER_NEED(shape);
    cpp(shape).id = id;
    return SUNDER_OK;
}

sunder_status sunder_shape_bounds(const sunder_shape* shape, sunder_bounds2d* out_bounds) {
    SUNDER_NEED(shape, out_bounds);
    return give(out_bounds, cpp(shape).bounds());
}

sunder_status sunder_shape_ring(const sunder_shape* shape, uint32_t ring, const sunder_vec2d** out_points,
                                uint32_t* out_count) {
    SUNDER_NEED(shape, out_points, out_count);
    SUNDER_NEED_BELOW(ring, cpp(shape).ring_count());
    return lend(out_points, out_count, cpp(shape).ring(ring));
}

sunder_status sunder_shape_is_hole(const sunder_shape* shape, uint32_t ring, bool* out_hole) {
    SUNDER_NEED(shape, out_hole);
    SUNDER_NEED_BELOW(ring, cpp(shape).ring_count());
    return give(out_hole, cpp(shape).is_hole(ring));
}

sunder_status sunder_shape_edge_kind(const sunder_shape* shape, uint32_t ring, uint32_t point,
                                     sunder_edge_kind* out_kind) {
    SUNDER_NEED(shape, out_kind);
    SUNDER_NEED_BELOW(ring, cpp(shape).ring_count());
    SUNDER_NEED_BELOW(point, cpp(shape).ring(ring).size());
    return give(out_kind, static_cast<sunder_edge_kind>(cpp(shape).edge_kind(ring, point)));
}

sunder_status sunder_shape_locate(const sunder_shape* shape, const sunder_vec2d* point,
                                  sunder_location* out_location) {
    SUNDER_NEED(shape, point, out_location);
    return give(out_location, static_cast<sunder_location>(cpp(shape).locate(cpp(point))));
}

sunder_status sunder_shape_mass_properties(const sunder_shape* shape, sunder_shape_mass* out_mass) {
    SUNDER_NEED(shape, out_mass);
    return give(out_mass, cpp(shape).mass());
}

sunder_status sunder_triangulate_shape(const sunder_shape* shape, const sunder_vec2d* origin,
                                       sunder_mesh* mesh, sunder_workspace* workspace) {
    SUNDER_NEED(shape, origin, mesh, workspace);
    return report(triangulate_shape(cpp(shape), {.origin = cpp(origin)}, cpp(mesh), cpp(workspace)));
}

sunder_status sunder_shape_collider_def_init(sunder_shape_collider_def* def, size_t size) {
    return init_options<ShapeColliderDef>(def, size);
}

sunder_status sunder_shape_collider(const sunder_shape* shape, const sunder_shape_collider_def* optional_def,
                                    sunder_workspace* workspace, sunder_shape_collider_view* out_collider) {
    SUNDER_NEED(shape, workspace, out_collider);
    SUNDER_READ(ShapeColliderDef, options, optional_def);
    return with_held<ShapeCollider>(workspace, [&](ShapeCollider& collider) {
        SUNDER_CHECK(report(make_shape_collider(cpp(shape), options, collider, cpp(workspace))));
        lend(&out_collider->parts, &out_collider->part_count, collider.parts);
        lend(&out_collider->slivers, &out_collider->sliver_count, collider.slivers);
        return give(&out_collider->mass, collider.mass);
    });
}

sunder_status sunder_make_shape_list(sunder_shape_list** out_list) {
    SUNDER_NEED(out_list);
    return hand_over_empty(out_list);
}

void sunder_shape_list_destroy(sunder_shape_list* list) { destroy(list); }

sunder_status sunder_shape_list_count(const sunder_shape_list* list, uint32_t* out_count) {
    SUNDER_NEED(list, out_count);
    return give(out_count, static_cast<uint32_t>(cpp(list).size()));
}

sunder_status sunder_shape_list_get(const sunder_shape_list* list, uint32_t index,
                                    const sunder_shape** out_shape) {
    SUNDER_NEED(list, out_shape);
    SUNDER_NEED_BELOW(index, cpp(list).size());
    return lend(out_shape, &cpp(list)[index]);
}

sunder_status sunder_shape_islands(const sunder_shape* shape, sunder_shape_list* pieces) {
    SUNDER_NEED(shape, pieces);
    Result<List<Shape>> islands = shape_islands(cpp(shape));
    if (islands) cpp(pieces).swap(*islands);
    return report(islands);
}
