// Solids, and the pieces that they break into. See sunder/solid.h and piece.h.
#pragma once

#include "sunder/c/mesh.h"

/// A mesh that knows how its triangles hang together. Only a carve changes one.
typedef struct sunder_solid sunder_solid;

/// What to do with a part of a mesh that has holes in its surface.
typedef uint8_t sunder_open_policy;
enum {
    SUNDER_OPEN_SEAL = 0,   ///< Close it unseen: a volume with lids, and a sheet with back faces.
    SUNDER_OPEN_SHEET = 1,  ///< Cut the part as cloth is cut, with no caps.
    SUNDER_OPEN_REFUSE = 2  ///< Fail, saying where the largest hole is.
};

/// How a mesh is prepared.
typedef struct sunder_solid_def {
    uint32_t struct_size;
    sunder_open_policy open;
    uint32_t patch_material;  ///< Of what must not be drawn. By default the mesh's highest, plus two.
    bool has_touch_distance;
    float touch_distance;   ///< Shells this close stay in one piece. By default a thousandth of the diagonal.
    uint32_t lid_material;  ///< Makes lids over holes faces that are drawn and hit, and not patches.
    bool has_sheet_thickness;
    float sheet_thickness;  ///< A sheet weighs its area times this. By default a thousandth of the diagonal.
    float wall_thickness;   ///< Above 0, each volume is hollow, with walls of this thickness.
    bool double_sided;  ///< Back faces are drawn too, so no shell is inside out on purpose, as a flame is.
} sunder_solid_def;
SUNDER_API sunder_status sunder_solid_def_init(sunder_solid_def* def, size_t size);
SUNDER_API sunder_status sunder_make_solid(const sunder_mesh* mesh, const sunder_solid_def* optional_def,
                                           sunder_solid** out_solid);
SUNDER_API sunder_status sunder_solid_clone(const sunder_solid* solid, sunder_solid** out_solid);
SUNDER_API void sunder_solid_destroy(sunder_solid* solid);
// @method get_mesh
SUNDER_API sunder_status sunder_solid_mesh(const sunder_solid* solid, const sunder_mesh** out_mesh);
/// For each triangle, the one that it is a part of in the first solid. `SUNDER_NO_INDEX` marks caps.
// @method get_source_triangles
SUNDER_API sunder_status sunder_solid_source_triangles(const sunder_solid* solid,
                                                       const uint32_t** out_triangles, uint32_t* out_count);

/// The material of the patches, which only close the mesh. Draw every submesh but those that have it.
// @property patch_material
SUNDER_API sunder_status sunder_solid_patch_material(const sunder_solid* solid, uint32_t* out_material);
/// A copy of the solid's mesh without the patches.
// @cpp visible_mesh(solid) @method get_visible_mesh @not js
SUNDER_API sunder_status sunder_solid_visible_mesh(const sunder_solid* solid, sunder_mesh** out_mesh);
/// Whether a point is in the material, unposed. Sheets have no inside.
SUNDER_API sunder_status sunder_solid_contains(const sunder_solid* solid, const sunder_vec3* point,
                                               bool* out_inside);
/// The indices of the points that the solid contains in a pose.
// @cpp solid.find_contained(points, pose, out, workspace)
SUNDER_API sunder_status sunder_solid_find_contained(const sunder_solid* solid, const sunder_vec3* points,
                                                     uint32_t point_count, const sunder_pose* optional_pose,
                                                     sunder_workspace* workspace,
                                                     const uint32_t** out_indices, uint32_t* out_count);

/// The mass of the union of the solid's volumes, and of its sheets.
// @cpp mass_properties(solid, pose) @method get_mass
SUNDER_API sunder_status sunder_solid_mass(const sunder_solid* solid, const sunder_pose* optional_pose,
                                           sunder_mass_properties* out_mass);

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
/// Says what is wrong with a mesh, and where. None of it prevents a cut.
// @cpp replace(out, diagnose_mesh(mesh))
SUNDER_API sunder_status sunder_diagnose_mesh(const sunder_mesh* mesh, sunder_workspace* workspace,
                                              sunder_mesh_diagnosis* out_diagnosis);

/// What the pieces of a skinned or morphed mesh become.
typedef uint8_t sunder_skin_mode;
enum {
    SUNDER_SKIN_KEEP = 0,    ///< They keep their weights and morphs, and go on animating.
    SUNDER_SKIN_REBIND = 1,  ///< The same, but each follows only its own bones, as a ragdoll needs.
    SUNDER_SKIN_FREEZE = 2   ///< Rigid props in the pose of the cut.
};

/// Where a cap's UVs come from.
typedef uint8_t sunder_cap_uv;
enum {
    SUNDER_CAP_UV_AUTOMATIC = 0,  ///< The rim's if the cap shares an atlas material, and otherwise flat.
    SUNDER_CAP_UV_FLAT = 1,       ///< The texture is laid flat over the cut.
    SUNDER_CAP_UV_RIM = 2         ///< Each section takes the UV of the surface around it.
};

/// What becomes of a piece that is too small to matter.
typedef uint8_t sunder_crumb_mode;
enum {
    SUNDER_CRUMB_JOIN = 0,   ///< It stays with its neighbour.
    SUNDER_CRUMB_POINTS = 1  ///< It is left out of the pieces, and listed for a particle system.
};

/// A piece that was too small to matter.
typedef struct sunder_crumb {
    sunder_vec3 center;
    float size;  ///< The diagonal of its box.
    float volume;
} sunder_crumb;

/// How pieces are finished, whatever made them. Caps, mass and colliders are on by default.
// @fields caps = cap.enabled, cap_material = cap.material, cap_uv_scale = cap.uv_scale
// @fields cap_color = cap.color, hull_triangles = hull.max_triangles
// @fields cap_materials = cap.materials, cap_uv = cap.uv, crumb_mode = crumbs.mode, crumb_size = crumbs.size
typedef struct sunder_solid_piece_def {
    uint32_t struct_size;
    bool caps;              ///< Whether to close each cut with new faces.
    uint32_t cap_material;  ///< By default one more than the first mesh's highest material.
    float cap_uv_scale;     ///< Repeats of the texture in a unit of length.
    bool has_cap_color;
    sunder_vec4 cap_color;  ///< By default the colours of the rim run across the cap.
    sunder_skin_mode skin;
    const uint32_t* bone_parents;  ///< `SUNDER_NO_INDEX` for a root. Needed to sever limbs.
    uint32_t bone_parent_count;
    bool mass;                      ///< Whether to measure each piece.
    bool collider;                  ///< Whether to make each piece's convex hull.
    uint32_t hull_triangles;        ///< The most that a hull may have, 255 by default.
    const uint32_t* cap_materials;  ///< For each material of the mesh, that of the caps under it.
    uint32_t cap_material_count;
    sunder_cap_uv cap_uv;
    sunder_crumb_mode crumb_mode;
    bool has_crumb_size;
    float crumb_size;  ///< A piece with a shorter diagonal is a crumb. By default, a small and light one.
    const sunder_vec3* bone_joints;  ///< Where each bone starts, unposed. With none, they are estimated.
    uint32_t bone_joint_count;
} sunder_solid_piece_def;
SUNDER_API sunder_status sunder_solid_piece_def_init(sunder_solid_piece_def* def, size_t size);

/// What a slice, a swing or a shatter made. The solid that is cut into it may be one of its own.
// @cpp Pieces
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

// @cpp Pieces @fields count = pieces.size()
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

/// The crumbs of a break with `SUNDER_CRUMB_POINTS`.
// @cpp pieces.crumbs
SUNDER_API sunder_status sunder_solid_pieces_crumbs(const sunder_solid_pieces* pieces,
                                                    const sunder_crumb** out_crumbs, uint32_t* out_count);

/// The side of a slice on which a piece hangs.
typedef uint8_t sunder_plane_side;
enum { SUNDER_PLANE_SIDE_FRONT = 0, SUNDER_PLANE_SIDE_BACK = 1, SUNDER_PLANE_SIDE_BOTH = 2 };

// @fields mesh()
typedef struct sunder_solid_piece_view {
    const sunder_solid* solid;
    const sunder_mesh* mesh;
    const sunder_mesh* collider;  ///< A convex hull, in the pose of the cut.
    sunder_mass_properties mass;  ///< In the pose of the cut.
    sunder_plane_side side;
    const uint32_t* bones;  ///< Those that move more of its surface than of any other piece's.
    uint32_t bone_count;
} sunder_solid_piece_view;
// @cpp pieces.pieces[index]
SUNDER_API sunder_status sunder_solid_pieces_get(const sunder_solid_pieces* pieces, uint32_t index,
                                                 sunder_solid_piece_view* out_piece);
/// Moves a piece's solid out without copying it. The piece keeps its mass and its collider.
// @cpp std::exchange(pieces.pieces[index].solid, Solid())
SUNDER_API sunder_status sunder_solid_pieces_take(sunder_solid_pieces* pieces, uint32_t index,
                                                  sunder_solid** out_solid);

/// A point of one piece's surface.
typedef struct sunder_piece_point {
    uint32_t piece, triangle;
    sunder_vec3 barycentrics;  ///< The weights of the triangle's three corners.
} sunder_piece_point;
/// Finds where a point of the solid's surface, such as an anchor's, is among the pieces cut from it.
// @cpp carry_point(solid, triangle, barycentrics, pieces.pieces, pose)
SUNDER_API sunder_status sunder_carry_point(const sunder_solid* solid, uint32_t triangle,
                                            const sunder_vec3* barycentrics,
                                            const sunder_solid_pieces* pieces,
                                            const sunder_pose* optional_pose, sunder_piece_point* out_point);
