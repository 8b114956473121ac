// Slices and shatters solids. Everything is in the space of the solid's mesh, after any pose.
// See sunder/solid.h, slice.h, swing.h and shatter.h.
#pragma once

#include "sunder/c/mesh.h"

/// A mesh that knows how its triangles hang together. No operation changes one.
typedef struct sunder_solid sunder_solid;

/// What to do with a part of a mesh that has holes in its surface.
typedef uint8_t sunder_open_policy;
enum {
    SUNDER_OPEN_SEAL = 0,   ///< Close the holes with patches, in a submesh of their own.
    SUNDER_OPEN_SHEET = 1,  ///< Cut the part as cloth is cut, with no caps.
    SUNDER_OPEN_REFUSE = 2  ///< Fail, saying where the largest hole is.
};

/// How a mesh is prepared.
typedef struct sunder_solid_def {
    uint32_t struct_size;
    sunder_open_policy open;
    uint32_t patch_material;  ///< By default two more than the mesh's highest material.
    bool has_touch_distance;
    float touch_distance;  ///< Parts this close stay in one body. By default a thousandth of the diagonal.
} sunder_solid_def;
SUNDER_API sunder_status sunder_solid_def_init(sunder_solid_def* def, size_t size);
SUNDER_API sunder_status sunder_make_solid(const sunder_mesh* mesh, const sunder_solid_def* optional_def,
                                           sunder_solid** out_solid);
SUNDER_API sunder_status sunder_solid_clone(const sunder_solid* solid, sunder_solid** out_solid);
SUNDER_API void sunder_solid_destroy(sunder_solid* solid);
SUNDER_API sunder_status sunder_solid_mesh(const sunder_solid* solid, const sunder_mesh** out_mesh);
/// For each triangle, the one that it is a part of in the first solid. `SUNDER_NO_INDEX` marks caps.
SUNDER_API sunder_status sunder_solid_source_triangles(const sunder_solid* solid,
                                                       const uint32_t** out_triangles, uint32_t* out_count);

/// What may be wrong with a mesh. None of it prevents a cut.
typedef uint8_t sunder_flaw_kind;
enum {
    SUNDER_FLAW_HOLE = 0,               ///< A loop of edges with a triangle on one side only.
    SUNDER_FLAW_FLIPPED_EDGE = 1,       ///< Two triangles that share an edge face opposite ways.
    SUNDER_FLAW_NON_MANIFOLD_EDGE = 2,  ///< More than two triangles share an edge.
    SUNDER_FLAW_FLAT_TRIANGLE = 3,      ///< It has no area.
    SUNDER_FLAW_INSIDE_OUT_PART = 4,    ///< It faces inward, and is not a cavity in another part.
    SUNDER_FLAW_OVERLAPPING_PART = 5    ///< It touches or passes through an earlier part.
};

/// One thing that is wrong with a mesh.
typedef struct sunder_flaw {
    sunder_flaw_kind kind;
    sunder_vec3 position;  ///< Its middle, unposed.
    uint32_t triangle;     ///< One that is at it.
    float size;            ///< The diagonal of the box around it.
} sunder_flaw;

/// How a mesh hangs together.
typedef struct sunder_mesh_diagnosis {
    uint32_t parts;           ///< Sets of triangles that hang together.
    uint32_t cavities;        ///< Parts that bound a hollow in another.
    uint32_t seam_vertices;   ///< Vertices that repeat another's place. They do no harm.
    uint32_t boundary_edges;  ///< Edges of one triangle only.
    bool closed;              ///< Every edge is used equally often in each direction.
    const sunder_flaw* flaws;
    uint32_t flaw_count;
} sunder_mesh_diagnosis;
SUNDER_API sunder_status sunder_diagnose_mesh(const sunder_mesh* mesh, sunder_workspace* workspace,
                                              sunder_mesh_diagnosis* out_diagnosis);

/// What the pieces of a skinned or morphed mesh become.
typedef uint8_t sunder_skin_mode;
enum {
    SUNDER_SKIN_KEEP = 0,    ///< They keep their weights and morphs, and go on animating.
    SUNDER_SKIN_REBIND = 1,  ///< The same, but each follows only its own bones, as a ragdoll needs.
    SUNDER_SKIN_FREEZE = 2   ///< Rigid props in the pose of the cut.
};

/// How pieces are finished, whatever made them. Caps, mass and colliders are on by default.
typedef struct sunder_solid_piece_def {
    uint32_t struct_size;
    bool caps;              ///< Whether to close each cut with new faces.
    uint32_t cap_material;  ///< By default one more than the first mesh's highest material.
    float cap_uv_scale;     ///< Repeats of the texture in a unit of length.
    bool has_cap_color;
    sunder_vec4 cap_color;  ///< By default the colours of the rim run across the cap.
    sunder_skin_mode skin;
    const uint32_t* bone_parents;  ///< `SUNDER_NO_INDEX` for a root. Needed only to report severed joints.
    uint32_t bone_parent_count;
    bool mass;                ///< Whether to measure each piece.
    bool collider;            ///< Whether to make each piece's convex hull.
    uint32_t hull_triangles;  ///< The most that a hull may have, 255 by default.
} sunder_solid_piece_def;
SUNDER_API sunder_status sunder_solid_piece_def_init(sunder_solid_piece_def* def, size_t size);

/// What a slice, a swing or a shatter made. The solid that is cut into it may be one of its own.
typedef struct sunder_solid_pieces sunder_solid_pieces;
SUNDER_API sunder_status sunder_make_solid_pieces(sunder_solid_pieces** out_pieces);
SUNDER_API void sunder_solid_pieces_destroy(sunder_solid_pieces* pieces);

/// The face over which two pieces of a shatter touch.
typedef struct sunder_piece_contact {
    uint32_t first, second;  ///< Indices of pieces; the first is the lesser.
    float area;
    sunder_vec3 center;
    sunder_vec3 normal;  ///< From the first piece to the second.
} sunder_piece_contact;

typedef struct sunder_solid_pieces_view {
    uint32_t count;
    bool cut;  ///< False for a miss. A slice's one piece is then the solid as it was; a swing has none.
    const sunder_piece_contact* contacts;
    uint32_t contact_count;
    const uint32_t* severed_joints;  ///< The bones that belong to another piece than their parents do.
    uint32_t severed_joint_count;
} sunder_solid_pieces_view;
SUNDER_API sunder_status sunder_solid_pieces_describe(const sunder_solid_pieces* pieces,
                                                      sunder_solid_pieces_view* out_view);

/// The side of a slice on which a piece hangs.
typedef uint8_t sunder_plane_side;
enum { SUNDER_PLANE_SIDE_FRONT = 0, SUNDER_PLANE_SIDE_BACK = 1, SUNDER_PLANE_SIDE_BOTH = 2 };

typedef struct sunder_solid_piece_view {
    const sunder_solid* solid;
    const sunder_mesh* mesh;
    const sunder_mesh* collider;  ///< A convex hull, in the pose of the cut. Empty for a flat piece.
    sunder_mass_properties mass;  ///< In the pose of the cut.
    sunder_plane_side side;
    const uint32_t* bones;  ///< Those that move more of its surface than of any other piece's.
    uint32_t bone_count;
} sunder_solid_piece_view;
SUNDER_API sunder_status sunder_solid_pieces_get(const sunder_solid_pieces* pieces, uint32_t index,
                                                 sunder_solid_piece_view* out_piece);
/// Moves a piece's solid out without copying it. The piece keeps its mass and its collider.
SUNDER_API sunder_status sunder_solid_pieces_take(sunder_solid_pieces* pieces, uint32_t index,
                                                  sunder_solid** out_solid);

/// Its front is the side to which the normal points. The normal may have any length but zero.
typedef struct sunder_plane {
    sunder_vec3 point, normal;
} sunder_plane;

/// Where a blade's edge is at one moment.
typedef struct sunder_blade {
    sunder_vec3 hilt, tip;
} sunder_blade;

/// A cut by a plane.
typedef struct sunder_slice_def {
    uint32_t struct_size;
    sunder_plane plane;
    sunder_split_mode split;    ///< Parts that touch are one island.
    const sunder_blade* sweep;  ///< Two or more places of a blade bound the plane to the area that it swept.
    uint32_t sweep_count;
} sunder_slice_def;
SUNDER_API sunder_status sunder_slice_def_init(sunder_slice_def* def, size_t size);
SUNDER_API sunder_status sunder_slice_solid(const sunder_solid* solid, const sunder_slice_def* def,
                                            const sunder_solid_piece_def* optional_piece_def,
                                            const sunder_pose* optional_pose, sunder_solid_pieces* pieces,
                                            sunder_workspace* workspace);

/// The same definition gives the same pieces, on any number of threads.
typedef struct sunder_shatter_solid_def {
    uint32_t struct_size;
    uint32_t count;  ///< Of sites, 16 by default. A cell that falls apart gives several pieces.
    uint64_t seed;
    bool has_impact;
    sunder_vec3 impact;        ///< Gathers the sites about a point.
    float impact_radius;       ///< How far the small pieces reach. At 0, a quarter of the solid's diagonal.
    sunder_vec3 through;       ///< The normal of a pane, along which every break then runs. Zero for none.
    const sunder_vec3* sites;  ///< The host's own, in place of all the above.
    uint32_t site_count;
} sunder_shatter_solid_def;
SUNDER_API sunder_status sunder_shatter_solid_def_init(sunder_shatter_solid_def* def, size_t size);
SUNDER_API sunder_status sunder_shatter_solid(const sunder_solid* solid,
                                              const sunder_shatter_solid_def* optional_def,
                                              const sunder_solid_piece_def* optional_piece_def,
                                              const sunder_pose* optional_pose,
                                              const sunder_executor* optional_executor,
                                              sunder_solid_pieces* pieces, sunder_workspace* workspace);

/// A point of one piece's surface.
typedef struct sunder_piece_point {
    uint32_t piece, triangle;
    sunder_vec3 barycentrics;  ///< The weights of the triangle's three corners.
} sunder_piece_point;
/// Finds where a point of `solid`'s surface, such as an anchor's, is among the pieces cut from it.
SUNDER_API sunder_status sunder_carry_point(const sunder_solid* solid, uint32_t triangle,
                                            const sunder_vec3* barycentrics,
                                            const sunder_solid_pieces* pieces,
                                            const sunder_pose* optional_pose, sunder_piece_point* out_point);

/// Follows one blade through one solid from frame to frame, and cuts where it has passed.
typedef struct sunder_swing sunder_swing;
SUNDER_API sunder_status sunder_make_swing(sunder_swing** out_swing);
SUNDER_API void sunder_swing_destroy(sunder_swing* swing);
/// Forgets where the blade was, as after a teleport.
SUNDER_API sunder_status sunder_swing_reset(sunder_swing* swing);

/// One frame of a swing.
typedef struct sunder_swing_def {
    uint32_t struct_size;
    sunder_blade blade;  ///< Where it is now, in the space of the solid's mesh.
    sunder_split_mode split;
} sunder_swing_def;
SUNDER_API sunder_status sunder_swing_def_init(sunder_swing_def* def, size_t size);

/// What happened in one frame of a swing.
typedef struct sunder_swing_step {
    bool touching;       ///< The blade met the surface at some time in the frame.
    bool first_contact;  ///< It had been clear until then.
    float fraction;      ///< When the frame's earliest touch was, from 0 to 1.
    sunder_vec3 point;   ///< Where it was.
    uint32_t triangle;
    sunder_plane plane;  ///< Fitted to the sweep since the first contact.
} sunder_swing_step;
/// Moves the blade; the first call only places it. `pieces` is empty until the sweep clears a section.
SUNDER_API sunder_status sunder_swing_advance(sunder_swing* swing, const sunder_solid* solid,
                                              const sunder_swing_def* def,
                                              const sunder_solid_piece_def* optional_piece_def,
                                              const sunder_pose* optional_pose, sunder_solid_pieces* pieces,
                                              sunder_workspace* workspace, sunder_swing_step* out_step);
