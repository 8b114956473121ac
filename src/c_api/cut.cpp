#include "sunder/cut.h"
#include "c_api/flat_twins.h"
#include "c_api/handles.h"
#include "c_api/options.h"

namespace sunder::detail::c_api {

SUNDER_HANDLE(sunder_mesh_side_list, List<MeshSide>);
SUNDER_STRUCT(sunder_crossing, Crossing, SUNDER_SAME(ring) && SUNDER_SAME(edge) && SUNDER_SAME(entering));

void connect(Link& link, sunder_cut_def& c, CutDef& def) {
    link.choice(c.knife, def.knife, Knife::catmull_rom, "knife");
    link.array(c.points, c.point_count, def.points, "points");
    link(c.width, def.width);
    link(c.tolerance, def.tolerance);
    link(c.transform, def.transform);
}

void connect(Link& link, sunder_stamp_def& c, StampDef& def) {
    link.choice(c.mode, def.mode, StampMode::unite, "mode");
    link(c.center, def.center);
    link(c.radius, def.radius);
    link(c.segments, def.segments);
    link.array(c.polygon, c.polygon_count, def.polygon, "polygon");
    link(c.transform, def.transform);
    link(c.tool_transform, def.tool_transform);
}

void connect(Link& link, sunder_snip_def& c, SnipDef& def) {
    link(c.first_transform, def.first_transform);
    link(c.second_transform, def.second_transform);
}

void connect(Link& link, sunder_shatter_shape_def& c, ShatterShapeDef& def) {
    link.choice(c.pattern, def.pattern, ShatterPattern::radial, "pattern");
    link(c.count, def.count);
    link(c.seed, def.seed);
    link.optional(c.has_impact, c.impact, def.impact);
}

void connect(Link& link, sunder_split_mesh_def& c, SplitMeshDef& def) {
    link.choice(c.split, def.split, SplitMode::sides, "split");
    link(c.from, def.from);
    link(c.to, def.to);
}

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

sunder_status sunder_cut_def_init(sunder_cut_def* def, size_t size) {
    return init_options<CutDef>(def, size);
}

sunder_status sunder_cut_shape(const sunder_shape* shape, const sunder_cut_def* def,
                               sunder_shape_list* pieces, sunder_workspace* workspace) {
    SUNDER_NEED(shape, def, pieces, workspace);
    SUNDER_READ(CutDef, options, def);
    return report(cut_shape(cpp(shape), options, cpp(pieces), cpp(workspace)));
}

sunder_status sunder_find_crossings(const sunder_shape* shape, const sunder_cut_def* def,
                                    sunder_workspace* workspace, const sunder_crossing** out_crossings,
                                    uint32_t* out_count) {
    SUNDER_NEED(shape, def, workspace, out_crossings, out_count);
    SUNDER_READ(CutDef, options, def);
    return lend_filled(workspace, out_crossings, out_count, [&](Array<Crossing>& crossings) {
        return find_crossings(cpp(shape), options, crossings, cpp(workspace));
    });
}

sunder_status sunder_stamp_def_init(sunder_stamp_def* def, size_t size) {
    return init_options<StampDef>(def, size);
}

sunder_status sunder_stamp_shape(const sunder_shape* shape, const sunder_stamp_def* def,
                                 const sunder_shape* optional_tool, sunder_shape_list* pieces,
                                 sunder_workspace* workspace) {
    SUNDER_NEED(shape, def, pieces, workspace);
    SUNDER_READ(StampDef, options, def);
    // A copy, which shares the geometry, since the tool may lie in the list that is filled.
    const Shape tool = optional_tool != nullptr ? cpp(optional_tool) : Shape();
    if (optional_tool != nullptr) options.tool = &tool;
    return report(stamp_shape(cpp(shape), options, cpp(pieces), cpp(workspace)));
}

sunder_status sunder_snip_def_init(sunder_snip_def* def, size_t size) {
    return init_options<SnipDef>(def, size);
}

sunder_status sunder_snip_shapes(const sunder_shape* first, const sunder_shape* second,
                                 const sunder_snip_def* optional_def, sunder_shape_list* first_pieces,
                                 sunder_shape_list* second_pieces, sunder_workspace* workspace) {
    SUNDER_NEED(first, second, first_pieces, second_pieces, workspace);
    SUNDER_READ(SnipDef, options, optional_def);
    if (first_pieces == second_pieces) {
        return fail({ErrorCode::invalid_argument, "first_pieces and second_pieces are the same list"});
    }
    SnippedShapes pieces{std::move(cpp(first_pieces)), std::move(cpp(second_pieces))};
    const Result<void> result = snip_shapes(cpp(first), cpp(second), options, pieces, cpp(workspace));
    pieces.first.swap(cpp(first_pieces));
    pieces.second.swap(cpp(second_pieces));
    return report(result);
}

sunder_status sunder_shatter_shape_def_init(sunder_shatter_shape_def* def, size_t size) {
    return init_options<ShatterShapeDef>(def, size);
}

sunder_status sunder_shatter_shape(const sunder_shape* shape, const sunder_shatter_shape_def* optional_def,
                                   sunder_shape_list* pieces, sunder_workspace* workspace) {
    SUNDER_NEED(shape, pieces, workspace);
    SUNDER_READ(ShatterShapeDef, options, optional_def);
    return report(shatter_shape(cpp(shape), options, cpp(pieces), cpp(workspace)));
}

sunder_status sunder_make_mesh_side_list(sunder_mesh_side_list** out_sides) {
    SUNDER_NEED(out_sides);
    return hand_over_empty(out_sides);
}

void sunder_mesh_side_list_destroy(sunder_mesh_side_list* sides) { destroy(sides); }

sunder_status sunder_mesh_side_list_count(const sunder_mesh_side_list* sides, uint32_t* out_count) {
    SUNDER_NEED(sides, out_count);
    return give(out_count, static_cast<uint32_t>(cpp(sides).size()));
}

sunder_status sunder_mesh_side_list_get(const sunder_mesh_side_list* sides, uint32_t index,
                                        sunder_mesh_side_view* out_side) {
    SUNDER_NEED(sides, out_side);
    SUNDER_NEED_BELOW(index, cpp(sides).size());
    out_side->side = static_cast<sunder_line_side>(cpp(sides)[index].side);
    return lend(&out_side->mesh, &cpp(sides)[index].mesh);
}

sunder_status sunder_split_mesh_def_init(sunder_split_mesh_def* def, size_t size) {
    return init_options<SplitMeshDef>(def, size);
}

sunder_status sunder_split_mesh(const sunder_mesh* mesh, const sunder_split_mesh_def* def,
                                sunder_mesh_side_list* sides, sunder_workspace* workspace) {
    SUNDER_NEED(mesh, def, sides, workspace);
    SUNDER_READ(SplitMeshDef, options, def);
    return with_held<Mesh>(workspace, [&](Mesh& spare) {
        const Mesh* input = &cpp(mesh);
        for (MeshSide& side : cpp(sides)) {
            if (&side.mesh != input) continue;
            std::swap(side.mesh, spare);
            input = &spare;
        }
        return report(split_mesh(*input, options, cpp(sides), cpp(workspace)));
    });
}
