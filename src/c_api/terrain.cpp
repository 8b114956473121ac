#include "c_api/handles.h"
#include "c_api/hit_twins.h"
#include "c_api/options.h"
#include "c_api/terrain_twins.h"

namespace sunder::detail::c_api {

SUNDER_HANDLE(sunder_debris_list, List<Debris>);
SUNDER_STRUCT(sunder_palette_entry, PaletteEntry, SUNDER_SAME(material));
SUNDER_STRUCT(sunder_terrain_material, TerrainMaterial, SUNDER_SAME(anchors));
SUNDER_STRUCT(sunder_voxel, Voxel, SUNDER_SAME(entry));
SUNDER_STRUCT(sunder_edit_report, EditReport,
              SUNDER_SAME(added) && SUNDER_SAME(removed) && SUNDER_SAME(removed_by_material));

void connect(Link& link, sunder_terrain_edit& c, TerrainEdit& def) {
    link.choice(c.kind, def.kind, EditKind::smooth, "kind");
    link.choice(c.shape, def.brush.shape, BrushShape::rough_sphere, "shape");
    link(c.entry, def.entry);
    link(c.continues, def.continues);
    link(c.strength, def.strength);
    link(c.center, def.brush.center);
    link(c.radius, def.brush.radius);
    link(c.end, def.brush.end);
    link(c.size, def.brush.size);
    link(c.rotation, def.brush.rotation);
    link(c.roughness, def.brush.roughness);
    link(c.seed, def.brush.seed);
}

void connect(Link& link, sunder_detach_def& c, DetachDef& def) {
    link(c.region, def.region);
    link(c.max_voxels, def.max_voxels);
    link.array(c.anchors, c.anchor_count, def.anchors, "anchors");
    link(c.hull_triangles, def.hull.max_triangles);
}

namespace {

sunder_status lend_bytes(const std::uint8_t** out, std::size_t* out_size,
                         const Array<std::byte>& bytes) noexcept {
    return lend(out, out_size, std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

sunder_status fill_debris(sunder_debris_list* list, Result<List<Debris>>&& debris) noexcept {
    if (debris) cpp(list).swap(*debris);
    return report(debris);
}

}  // namespace

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

void sunder_terrain_destroy(sunder_terrain* terrain) { destroy(terrain); }

sunder_status sunder_terrain_current_snapshot(const sunder_terrain* terrain,
                                              const sunder_terrain_snapshot** out_snapshot) {
    SUNDER_NEED(terrain, out_snapshot);
    return lend(out_snapshot, &cpp(terrain).snapshot());
}

sunder_status sunder_terrain_snapshot_clone(const sunder_terrain_snapshot* snapshot,
                                            sunder_terrain_snapshot** out_snapshot) {
    SUNDER_NEED(snapshot, out_snapshot);
    return hand_over_copy(out_snapshot, snapshot);
}

sunder_status sunder_terrain_snapshot_assign(sunder_terrain_snapshot* snapshot,
                                             const sunder_terrain_snapshot* source) {
    SUNDER_NEED(snapshot, source);
    cpp(snapshot) = cpp(source);
    return SUNDER_OK;
}

void sunder_terrain_snapshot_destroy(sunder_terrain_snapshot* snapshot) { destroy(snapshot); }

sunder_status sunder_terrain_set_palette(sunder_terrain* terrain, const sunder_palette_entry* palette,
                                         uint32_t entry_count) {
    SUNDER_NEED(terrain);
    SUNDER_NEED_ARRAY(palette, entry_count);
    return report(cpp(terrain).set_palette(cpp(palette, entry_count)));
}

sunder_status sunder_terrain_set_materials(sunder_terrain* terrain, const sunder_terrain_material* materials,
                                           uint32_t material_count) {
    SUNDER_NEED(terrain);
    SUNDER_NEED_ARRAY(materials, material_count);
    return report(cpp(terrain).set_materials(cpp(materials, material_count)));
}

sunder_status sunder_terrain_map_materials(sunder_terrain* terrain, const uint8_t* materials,
                                           uint32_t material_count) {
    SUNDER_NEED(terrain);
    SUNDER_NEED_ARRAY(materials, material_count);
    return report(cpp(terrain).map_materials(cpp(materials, material_count)));
}

sunder_status sunder_terrain_snapshot_describe(const sunder_terrain_snapshot* snapshot,
                                               sunder_terrain_snapshot_view* out_view) {
    SUNDER_NEED(snapshot, out_view);
    const TerrainSnapshot& source = cpp(snapshot);
    *out_view = {source.voxel_size(), c_value<sunder_vec3>(source.origin())};
    lend(&out_view->palette, &out_view->entry_count, source.palette());
    return lend(&out_view->materials, &out_view->material_count, source.materials());
}

sunder_status sunder_terrain_snapshot_voxel(const sunder_terrain_snapshot* snapshot,
                                            const sunder_vec3i* index, sunder_voxel* out_voxel) {
    SUNDER_NEED(snapshot, index, out_voxel);
    return give(out_voxel, cpp(snapshot).voxel(cpp(index)));
}

sunder_status sunder_terrain_snapshot_measure(const sunder_terrain_snapshot* snapshot,
                                              sunder_terrain_size* out_size) {
    SUNDER_NEED(snapshot, out_size);
    const TerrainSnapshot& source = cpp(snapshot);
    *out_size = {source.solid_voxels(), source.memory_bytes(),
                 c_value<sunder_bounds3i>(source.solid_bounds())};
    return SUNDER_OK;
}

sunder_status sunder_terrain_snapshot_checksum(const sunder_terrain_snapshot* snapshot,
                                               uint64_t* out_checksum) {
    SUNDER_NEED(snapshot, out_checksum);
    return give(out_checksum, cpp(snapshot).checksum());
}

sunder_status sunder_terrain_edit_init(sunder_terrain_edit* def, size_t size) {
    return init_options<TerrainEdit>(def, size);
}

sunder_status sunder_edit_terrain(sunder_terrain* terrain, const sunder_terrain_edit* edit,
                                  sunder_edit_report* out_report) {
    SUNDER_NEED(terrain, edit, out_report);
    SUNDER_READ(TerrainEdit, stroke, edit);
    return give(out_report, cpp(terrain).edit(stroke));
}

sunder_status sunder_write_edit(const sunder_terrain_edit* edit, sunder_workspace* workspace,
                                const uint8_t** out_record, size_t* out_size) {
    SUNDER_NEED(edit, workspace, out_record, out_size);
    SUNDER_READ(TerrainEdit, stroke, edit);
    return with_held<Array<std::byte>>(workspace, [&](Array<std::byte>& record) {
        record.clear();
        SUNDER_CHECK(report(write_edit(stroke, record)));
        return lend_bytes(out_record, out_size, record);
    });
}

sunder_status sunder_read_edits(const uint8_t* records, size_t records_size, sunder_terrain_edit* edits,
                                size_t stride, uint32_t edit_count, uint32_t* out_total) {
    SUNDER_NEED(out_total);
    SUNDER_NEED_ARRAY(records, records_size);
    SUNDER_NEED_ARRAY(edits, edit_count);
    const Result<Array<TerrainEdit>> found = read_edits(cpp_bytes(records, records_size));
    SUNDER_CHECK(report(found));
    return with_memory([&] {
        const OptionArray given(edits, stride, edit_count < found->size() ? edit_count : found->size());
        Array<TerrainEdit> checked_edits;
        SUNDER_CHECK(given.read("edits", checked_edits));
        given.write(*found);
        return give(out_total, static_cast<uint32_t>(found->size()));
    });
}

sunder_status sunder_terrain_undo(sunder_terrain* terrain, bool* out_done) {
    SUNDER_NEED(terrain, out_done);
    return give(out_done, cpp(terrain).undo());
}

sunder_status sunder_terrain_redo(sunder_terrain* terrain, bool* out_done) {
    SUNDER_NEED(terrain, out_done);
    return give(out_done, cpp(terrain).redo());
}

sunder_status sunder_terrain_restore(sunder_terrain* terrain, const sunder_terrain_snapshot* snapshot) {
    SUNDER_NEED(terrain, snapshot);
    return report(cpp(terrain).restore(cpp(snapshot)));
}

sunder_status sunder_terrain_reset(sunder_terrain* terrain) {
    SUNDER_NEED(terrain);
    return report(cpp(terrain).reset());
}

sunder_status sunder_terrain_save(const sunder_terrain* terrain, sunder_save_kind kind,
                                  sunder_workspace* workspace, const uint8_t** out_bytes, size_t* out_size) {
    SUNDER_NEED(terrain, workspace, out_bytes, out_size);
    SUNDER_NEED_BELOW(kind, SUNDER_SAVE_DIFFERENCE + 1);
    Result<Array<std::byte>> saved = cpp(terrain).save(static_cast<SaveKind>(kind));
    SUNDER_CHECK(report(saved));
    return with_held<Array<std::byte>>(workspace, [&](Array<std::byte>& bytes) {
        bytes.swap(*saved);
        return lend_bytes(out_bytes, out_size, bytes);
    });
}

sunder_status sunder_terrain_load(sunder_terrain* terrain, const uint8_t* bytes, size_t bytes_size) {
    SUNDER_NEED(terrain);
    SUNDER_NEED_ARRAY(bytes, bytes_size);
    return report(cpp(terrain).load(cpp_bytes(bytes, bytes_size)));
}

sunder_status sunder_make_debris_list(sunder_debris_list** out_list) {
    SUNDER_NEED(out_list);
    return hand_over_empty(out_list);
}

void sunder_debris_list_destroy(sunder_debris_list* list) { destroy(list); }

sunder_status sunder_debris_list_count(const sunder_debris_list* list, uint32_t* out_count) {
    SUNDER_NEED(list, out_count);
    return give(out_count, static_cast<uint32_t>(cpp(list).size()));
}

sunder_status sunder_debris_list_get(const sunder_debris_list* list, uint32_t index,
                                     sunder_debris_view* out_debris) {
    SUNDER_NEED(list, out_debris);
    SUNDER_NEED_BELOW(index, cpp(list).size());
    const Debris& debris = cpp(list)[index];
    *out_debris = {c_pointer<sunder_mesh>(&debris.mesh), c_pointer<sunder_mesh>(&debris.collider),
                   c_value<sunder_mass_properties>(debris.mass)};
    return SUNDER_OK;
}

sunder_status sunder_debris_list_take(sunder_debris_list* list, uint32_t index,
                                      sunder_terrain** out_terrain) {
    SUNDER_NEED(list, out_terrain);
    SUNDER_NEED_BELOW(index, cpp(list).size());
    return hand_over_made(out_terrain, [&] { return std::exchange(cpp(list)[index].terrain, Terrain()); });
}

sunder_status sunder_detach_def_init(sunder_detach_def* def, size_t size) {
    return init_options<DetachDef>(def, size);
}

sunder_status sunder_terrain_detach(sunder_terrain* terrain, const sunder_detach_def* def,
                                    sunder_debris_list* debris) {
    SUNDER_NEED(terrain, def, debris);
    SUNDER_READ(DetachDef, options, def);
    return fill_debris(debris, cpp(terrain).detach(options));
}

sunder_status sunder_terrain_tear(sunder_terrain* terrain, const sunder_terrain_edit* dig,
                                  uint32_t hull_triangles, sunder_debris_list* debris) {
    SUNDER_NEED(terrain, dig, debris);
    SUNDER_READ(TerrainEdit, stroke, dig);
    return fill_debris(debris, cpp(terrain).tear(stroke, {.max_triangles = hull_triangles}));
}

sunder_status sunder_terrain_body(sunder_terrain* terrain, sunder_body** out_body) {
    SUNDER_NEED(terrain, out_body);
    return hand_over(out_body, cpp(terrain).body());
}

sunder_status sunder_make_snapshot_body(const sunder_terrain_snapshot* snapshot, sunder_body** out_body) {
    SUNDER_NEED(snapshot, out_body);
    return hand_over(out_body, make_body(cpp(snapshot)));
}
