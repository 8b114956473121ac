// Flat shapes, and what a renderer and a physics engine need of them. See sunder/shape.h.
#pragma once

#include "sunder/c/mesh.h"

/// Islands with holes. Outlines run counter-clockwise, each followed by its holes, which run clockwise.
typedef struct sunder_shape sunder_shape;
/// The pieces of an operation. Refilling one list in every frame allocates nothing.
typedef struct sunder_shape_list sunder_shape_list;

/// Which of the areas that rings enclose are solid.
typedef uint8_t sunder_fill_rule;
enum { SUNDER_FILL_EVEN_ODD = 0, SUNDER_FILL_NON_ZERO = 1 };

/// Rings of either winding, closed or not. They may touch and cross themselves and each other.
typedef struct sunder_shape_def {
    uint32_t struct_size;
    sunder_fill_rule fill_rule;
    const sunder_vec2d* points;  ///< Ring after ring.
    uint32_t point_count;
    const uint32_t* ring_sizes;  ///< None means one ring of all the points.
    uint32_t ring_count;
    /// The rectangle that a texture covers, upright. If it is left empty, meshes get no UVs.
    sunder_bounds2d texture_bounds;
} sunder_shape_def;
SUNDER_API sunder_status sunder_shape_def_init(sunder_shape_def* def, size_t size);
SUNDER_API sunder_status sunder_make_shape(const sunder_shape_def* def, sunder_shape** out_shape);

/// The area that a mesh covers in x and y. Its pieces take their z, attributes and materials from it.
SUNDER_API sunder_status sunder_make_mesh_shape(const sunder_mesh* mesh, sunder_shape** out_shape);

/// An image whose solid pixels become a shape.
typedef struct sunder_sprite_def {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t channels;      ///< Bytes a pixel, 4 by default. The last is alpha.
    const uint8_t* pixels;  ///< Rows from the top, with no gaps.
    size_t pixels_size;
    uint8_t threshold;  ///< A pixel with at least this alpha is solid. 128 by default.
    double tolerance;   ///< How many pixels the outline may stray, 1 by default. 0 keeps every step.
    double pixel_size;
    sunder_vec2d origin;  ///< Where the image's bottom left corner goes.
} sunder_sprite_def;
SUNDER_API sunder_status sunder_sprite_def_init(sunder_sprite_def* def, size_t size);
SUNDER_API sunder_status sunder_trace_sprite(const sunder_sprite_def* def, sunder_shape** out_shape);

/// Shares the geometry, so it costs the same for any shape.
SUNDER_API sunder_status sunder_shape_clone(const sunder_shape* shape, sunder_shape** out_shape);
SUNDER_API void sunder_shape_destroy(sunder_shape* shape);

/// What a shape holds.
typedef struct sunder_shape_info {
    uint32_t id;      ///< The host's own number. A new piece has none.
    uint32_t parent;  ///< The id of the shape that this piece came from.
    uint32_t ring_count;
    double grid_step;
} sunder_shape_info;
SUNDER_API sunder_status sunder_shape_describe(const sunder_shape* shape, sunder_shape_info* out_info);
SUNDER_API sunder_status sunder_shape_set_id(sunder_shape* shape, uint32_t id);
SUNDER_API sunder_status sunder_shape_bounds(const sunder_shape* shape, sunder_bounds2d* out_bounds);

/// The first point is not repeated.
SUNDER_API sunder_status sunder_shape_ring(const sunder_shape* shape, uint32_t ring,
                                           const sunder_vec2d** out_points, uint32_t* out_count);
SUNDER_API sunder_status sunder_shape_is_hole(const sunder_shape* shape, uint32_t ring, bool* out_hole);

/// Where an edge came from.
typedef uint8_t sunder_edge_kind;
enum {
    SUNDER_EDGE_ORIGINAL = 0,  ///< Part of the outline that the first shape was made with.
    SUNDER_EDGE_OLD_CUT = 1,   ///< Made by an earlier operation.
    SUNDER_EDGE_NEW_CUT = 2    ///< Made by the operation that gave this piece.
};
/// Of the edge from a point of a ring to the next.
SUNDER_API sunder_status sunder_shape_edge_kind(const sunder_shape* shape, uint32_t ring, uint32_t point,
                                                sunder_edge_kind* out_kind);

/// Where a point is. On an edge means within a grid step of one.
typedef uint8_t sunder_location;
enum { SUNDER_LOCATION_OUTSIDE = 0, SUNDER_LOCATION_ON_EDGE = 1, SUNDER_LOCATION_INSIDE = 2 };
SUNDER_API sunder_status sunder_shape_locate(const sunder_shape* shape, const sunder_vec2d* point,
                                             sunder_location* out_location);

/// At density one: multiply the area and the inertia by the density.
typedef struct sunder_shape_mass {
    double area;
    sunder_vec2d center;  ///< The centroid.
    double inertia;       ///< About the centroid.
} sunder_shape_mass;
SUNDER_API sunder_status sunder_shape_mass_properties(const sunder_shape* shape, sunder_shape_mass* out_mass);

/// Fills `mesh` with triangles whose positions are relative to `origin`. A body wants its centroid.
SUNDER_API sunder_status sunder_triangulate_shape(const sunder_shape* shape, const sunder_vec2d* origin,
                                                  sunder_mesh* mesh, sunder_workspace* workspace);

/// Strictly convex, counter-clockwise, and relative to the shape's centroid.
typedef struct sunder_convex_part {
    uint32_t count;
    sunder_vec2 points[8];
} sunder_convex_part;

/// How a shape is divided for a physics engine.
typedef struct sunder_shape_collider_def {
    uint32_t struct_size;
    uint32_t max_points;  ///< From 3 to 8, the default.
    double min_width;     ///< A part no wider is a sliver. The default, 0.02, suits Box2D in metres.
} sunder_shape_collider_def;
SUNDER_API sunder_status sunder_shape_collider_def_init(sunder_shape_collider_def* def, size_t size);

typedef struct sunder_shape_collider_view {
    sunder_shape_mass mass;
    const sunder_convex_part* parts;
    uint32_t part_count;
    const sunder_convex_part* slivers;  ///< Parts too thin for a physics engine. They may be flat.
    uint32_t sliver_count;
} sunder_shape_collider_view;
SUNDER_API sunder_status sunder_shape_collider(const sunder_shape* shape,
                                               const sunder_shape_collider_def* optional_def,
                                               sunder_workspace* workspace,
                                               sunder_shape_collider_view* out_collider);

SUNDER_API sunder_status sunder_make_shape_list(sunder_shape_list** out_list);
SUNDER_API void sunder_shape_list_destroy(sunder_shape_list* list);
SUNDER_API sunder_status sunder_shape_list_count(const sunder_shape_list* list, uint32_t* out_count);
SUNDER_API sunder_status sunder_shape_list_get(const sunder_shape_list* list, uint32_t index,
                                               const sunder_shape** out_shape);

/// Each connected part as a shape of its own.
SUNDER_API sunder_status sunder_shape_islands(const sunder_shape* shape, sunder_shape_list* pieces);
