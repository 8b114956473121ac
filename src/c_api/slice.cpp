#include "c_api/handles.h"
#include "c_api/options.h"
#include "sunder/shatter.h"
#include "sunder/swing.h"

namespace sunder::detail::c_api {

namespace {

/// One output for slices, swings and shatters.
struct Pieces {
    Slices slices;
    Array<PieceContact> contacts;
    Solid spare;

    /// Readies the list to be filled from a solid, and returns that solid, moved aside if it lay in the list.
    const Solid* make_way_for(const Solid* input) noexcept {
        contacts.clear();
        for (SolidPiece& piece : slices.pieces) {
            if (&piece.solid != input) continue;
            std::swap(piece.solid, spare);
            return &spare;
        }
        return input;
    }

    void swap(Shards& shards) noexcept {
        slices.pieces.swap(shards.pieces);
        slices.severed_joints.swap(shards.severed_joints);
        contacts.swap(shards.contacts);
    }
};

}  // namespace

SUNDER_HANDLE(sunder_solid, Solid);
SUNDER_HANDLE(sunder_solid_pieces, Pieces);
SUNDER_HANDLE(sunder_swing, Swing);
SUNDER_STRUCT(sunder_flaw, Flaw, SUNDER_SAME(position) && SUNDER_SAME(triangle) && SUNDER_SAME(size));
SUNDER_STRUCT(sunder_plane, Plane, SUNDER_SAME(normal));
SUNDER_STRUCT(sunder_blade, Blade, SUNDER_SAME(tip));
SUNDER_STRUCT(sunder_piece_contact, PieceContact,
              SUNDER_SAME(second) && SUNDER_SAME(area) && SUNDER_SAME(center) && SUNDER_SAME(normal));
SUNDER_STRUCT(sunder_swing_step, SwingStep,
              SUNDER_SAME(first_contact) && SUNDER_SAME(fraction) && SUNDER_SAME(point) &&
                  SUNDER_SAME(triangle) && SUNDER_SAME(plane));

void connect(Link& link, sunder_solid_def& c, SolidDef& def) {
    link.choice(c.open, def.open, OpenPolicy::refuse, "open");
    link(c.patch_material, def.patch_material);
    link.optional(c.has_touch_distance, c.touch_distance, def.touch_distance);
}

void connect(Link& link, sunder_solid_piece_def& c, SolidPieceDef& def) {
    link(c.caps, def.cap.enabled);
    link(c.cap_material, def.cap.material);
    link(c.cap_uv_scale, def.cap.uv_scale);
    link.optional(c.has_cap_color, c.cap_color, def.cap.color);
    link.choice(c.skin, def.skin, SkinMode::freeze, "skin");
    link.array(c.bone_parents, c.bone_parent_count, def.bone_parents, "bone_parents");
    link(c.mass, def.mass);
    link(c.collider, def.collider);
    link(c.hull_triangles, def.hull.max_triangles);
}

void connect(Link& link, sunder_slice_def& c, SliceDef& def) {
    link(c.plane, def.plane);
    link.choice(c.split, def.split, SplitMode::sides, "split");
    link.array(c.sweep, c.sweep_count, def.sweep, "sweep");
}

void connect(Link& link, sunder_shatter_solid_def& c, ShatterSolidDef& def) {
    link(c.count, def.count);
    link(c.seed, def.seed);
    link.optional(c.has_impact, c.impact, def.impact);
    link(c.impact_radius, def.impact_radius);
    link(c.through, def.through);
    link.array(c.sites, c.site_count, def.sites, "sites");
}

void connect(Link& link, sunder_swing_def& c, SwingDef& def) {
    link(c.blade, def.blade);
    link.choice(c.split, def.split, SplitMode::sides, "split");
}

template <class Definition>
sunder_status read_pieces_and_pose(const sunder_solid_piece_def* piece_def, const sunder_pose* pose,
                                   Definition& def) noexcept {
    SUNDER_CHECK(read_options<sunder_solid_piece_def>(piece_def, "optional_piece_def", def.pieces));
    return read_pose(pose, def.pose);
}

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

sunder_status sunder_solid_def_init(sunder_solid_def* def, size_t size) {
    return init_options<SolidDef>(def, size);
}

sunder_status sunder_make_solid(const sunder_mesh* mesh, const sunder_solid_def* optional_def,
                                sunder_solid** out_solid) {
    SUNDER_NEED(mesh, out_solid);
    SUNDER_READ(SolidDef, options, optional_def);
    return hand_over(out_solid, make_solid(cpp(mesh), options));
}

sunder_status sunder_solid_clone(const sunder_solid* solid, sunder_solid** out_solid) {
    SUNDER_NEED(solid, out_solid);
    return hand_over_copy(out_solid, solid);
}

void sunder_solid_destroy(sunder_solid* solid) { destroy(solid); }

sunder_status sunder_solid_mesh(const sunder_solid* solid, const sunder_mesh** out_mesh) {
    SUNDER_NEED(solid, out_mesh);
    return lend(out_mesh, &cpp(solid).mesh());
}

sunder_status sunder_solid_source_triangles(const sunder_solid* solid, const uint32_t** out_triangles,
                                            uint32_t* out_count) {
    SUNDER_NEED(solid, out_triangles, out_count);
    return lend(out_triangles, out_count, cpp(solid).source_triangles());
}

sunder_status sunder_diagnose_mesh(const sunder_mesh* mesh, sunder_workspace* workspace,
                                   sunder_mesh_diagnosis* out_diagnosis) {
    SUNDER_NEED(mesh, workspace, out_diagnosis);
    Result<MeshDiagnosis> found = diagnose_mesh(cpp(mesh));
    SUNDER_CHECK(report(found));
    return with_held<Array<Flaw>>(workspace, [&](Array<Flaw>& flaws) {
        flaws.swap(found->flaws);
        *out_diagnosis = {found->parts, found->cavities, found->seam_vertices, found->boundary_edges,
                          found->closed};
        return lend(&out_diagnosis->flaws, &out_diagnosis->flaw_count, flaws);
    });
}

sunder_status sunder_solid_piece_def_init(sunder_solid_piece_def* def, size_t size) {
    return init_options<SolidPieceDef>(def, size);
}

sunder_status sunder_make_solid_pieces(sunder_solid_pieces** out_pieces) {
    SUNDER_NEED(out_pieces);
    return hand_over_empty(out_pieces);
}

void sunder_solid_pieces_destroy(sunder_solid_pieces* pieces) { destroy(pieces); }

sunder_status sunder_solid_pieces_describe(const sunder_solid_pieces* pieces,
                                           sunder_solid_pieces_view* out_view) {
    SUNDER_NEED(pieces, out_view);
    const Slices& slices = cpp(pieces).slices;
    out_view->count = static_cast<uint32_t>(slices.pieces.size());
    out_view->cut = slices.cut;
    lend(&out_view->contacts, &out_view->contact_count, cpp(pieces).contacts);
    return lend(&out_view->severed_joints, &out_view->severed_joint_count, slices.severed_joints);
}

sunder_status sunder_solid_pieces_get(const sunder_solid_pieces* pieces, uint32_t index,
                                      sunder_solid_piece_view* out_piece) {
    SUNDER_NEED(pieces, out_piece);
    SUNDER_NEED_BELOW(index, cpp(pieces).slices.pieces.size());
    const SolidPiece& piece = cpp(pieces).slices.pieces[index];
    *out_piece = {.solid = c_pointer<sunder_solid>(&piece.solid),
                  .mesh = c_pointer<sunder_mesh>(&piece.mesh()),
                  .collider = c_pointer<sunder_mesh>(&piece.collider),
                  .mass = c_value<sunder_mass_properties>(piece.mass),
                  .side = static_cast<sunder_plane_side>(piece.side)};
    return lend(&out_piece->bones, &out_piece->bone_count, piece.bones);
}

sunder_status sunder_solid_pieces_take(sunder_solid_pieces* pieces, uint32_t index,
                                       sunder_solid** out_solid) {
    SUNDER_NEED(pieces, out_solid);
    SUNDER_NEED_BELOW(index, cpp(pieces).slices.pieces.size());
    return hand_over_made(out_solid,
                          [&] { return std::exchange(cpp(pieces).slices.pieces[index].solid, Solid()); });
}

sunder_status sunder_slice_def_init(sunder_slice_def* def, size_t size) {
    return init_options<SliceDef>(def, size);
}

sunder_status sunder_slice_solid(const sunder_solid* solid, const sunder_slice_def* def,
                                 const sunder_solid_piece_def* optional_piece_def,
                                 const sunder_pose* optional_pose, sunder_solid_pieces* pieces,
                                 sunder_workspace* workspace) {
    SUNDER_NEED(solid, def, pieces, workspace);
    SUNDER_READ(SliceDef, options, def);
    SUNDER_CHECK(read_pieces_and_pose(optional_piece_def, optional_pose, options));
    const Solid& input = *cpp(pieces).make_way_for(&cpp(solid));
    return report(slice_solid(input, options, cpp(pieces).slices, cpp(workspace)));
}

sunder_status sunder_shatter_solid_def_init(sunder_shatter_solid_def* def, size_t size) {
    return init_options<ShatterSolidDef>(def, size);
}

sunder_status sunder_shatter_solid(const sunder_solid* solid, const sunder_shatter_solid_def* optional_def,
                                   const sunder_solid_piece_def* optional_piece_def,
                                   const sunder_pose* optional_pose, const sunder_executor* optional_executor,
                                   sunder_solid_pieces* pieces, sunder_workspace* workspace) {
    SUNDER_NEED(solid, pieces, workspace);
    SUNDER_READ(ShatterSolidDef, options, optional_def);
    SUNDER_CHECK(read_pieces_and_pose(optional_piece_def, optional_pose, options));
    options.executor = cpp_executor(optional_executor);
    Pieces& out = cpp(pieces);
    const Solid& input = *out.make_way_for(&cpp(solid));
    Shards shards;
    out.swap(shards);
    const Result<void> result = shatter_solid(input, options, shards, cpp(workspace));
    out.swap(shards);
    out.slices.cut = out.slices.pieces.size() > 1;
    return report(result);
}

sunder_status sunder_carry_point(const sunder_solid* solid, uint32_t triangle,
                                 const sunder_vec3* barycentrics, const sunder_solid_pieces* pieces,
                                 const sunder_pose* optional_pose, sunder_piece_point* out_point) {
    SUNDER_NEED(solid, barycentrics, pieces, out_point);
    Pose pose;
    SUNDER_CHECK(read_pose(optional_pose, pose));
    const Result<PiecePoint> point =
        carry_point(cpp(solid), triangle, cpp(barycentrics), cpp(pieces).slices.pieces, pose);
    if (point) {
        const Vec3 weights = point->barycentrics;
        *out_point = {point->piece, point->triangle, {weights.x, weights.y, weights.z}};
    }
    return report(point);
}

sunder_status sunder_make_swing(sunder_swing** out_swing) {
    SUNDER_NEED(out_swing);
    return hand_over_empty(out_swing);
}

void sunder_swing_destroy(sunder_swing* swing) { destroy(swing); }

sunder_status sunder_swing_reset(sunder_swing* swing) {
    SUNDER_NEED(swing);
    cpp(swing).reset();
    return SUNDER_OK;
}

sunder_status sunder_swing_def_init(sunder_swing_def* def, size_t size) {
    return init_options<SwingDef>(def, size);
}

sunder_status sunder_swing_advance(sunder_swing* swing, const sunder_solid* solid,
                                   const sunder_swing_def* def,
                                   const sunder_solid_piece_def* optional_piece_def,
                                   const sunder_pose* optional_pose, sunder_solid_pieces* pieces,
                                   sunder_workspace* workspace, sunder_swing_step* out_step) {
    SUNDER_NEED(swing, solid, def, pieces, workspace, out_step);
    SUNDER_READ(SwingDef, options, def);
    SUNDER_CHECK(read_pieces_and_pose(optional_piece_def, optional_pose, options));
    const Solid& input = *cpp(pieces).make_way_for(&cpp(solid));
    return give(out_step, cpp(swing).advance(input, options, cpp(pieces).slices, cpp(workspace)));
}
