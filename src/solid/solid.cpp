#include "solid/solid.h"

#include <algorithm>

#include "base/arrays.h"
#include "base/guard.h"
#include "base/numbers.h"
#include "base/ownership.h"
#include "mesh/attributes.h"
#include "mesh/check.h"
#include "solid/islands.h"

namespace sunder {
namespace {

using namespace detail;

Result<void> check_def(const Mesh& mesh, const SolidDef& def) {
    SUNDER_TRY(check_mesh(mesh));
    if (mesh.indices.empty()) return Error(ErrorCode::invalid_argument, "the mesh has no triangles");
    if (def.open > OpenPolicy::refuse) {
        return Error(ErrorCode::invalid_argument, "%d is not a policy for open meshes",
                     static_cast<int>(def.open));
    }
    if (const float distance = def.touch_distance.value_or(0); !detail::is_finite(distance) || distance < 0) {
        return Error(ErrorCode::invalid_argument,
                     "the touch distance is %g; it must be finite and not negative",
                     static_cast<double>(distance));
    }
    if (const float thickness = def.sheet_thickness.value_or(1);
        !detail::is_finite(thickness) || thickness <= 0) {
        return Error(ErrorCode::invalid_argument,
                     "the thickness of a sheet is %g; it must be finite and positive",
                     static_cast<double>(thickness));
    }
    if (!detail::is_finite(def.wall_thickness) || def.wall_thickness < 0) {
        return Error(ErrorCode::invalid_argument,
                     "the thickness of a wall is %g; it must be finite and not negative",
                     static_cast<double>(def.wall_thickness));
    }
    return {};
}

Error refusal(const ShellMesh& solid, const Openings& openings) {
    Flaw largest = describe_hole(solid, openings, 0);
    for (std::uint32_t loop = 1; loop < openings.loops.size(); ++loop) {
        if (const Flaw hole = describe_hole(solid, openings, loop); hole.size > largest.size) largest = hole;
    }
    const Vec3d at = largest.position.as<double>();
    return {ErrorCode::invalid_argument,
            "the mesh is open: it has %u %s, the largest around (%g, %g, %g), at triangle %u",
            openings.loops.size(),
            openings.loops.size() == 1 ? "hole" : "holes",
            at.x,
            at.y,
            at.z,
            largest.triangle};
}

std::uint32_t highest_material(const Mesh& mesh) {
    std::uint32_t highest = 0;
    for (const Submesh& submesh : mesh.submeshes) highest = std::max(highest, submesh.material);
    return highest;
}

/// Returns the material of the lids.
std::uint32_t take_settings(const SolidDef& def, ShellMesh& solid) {
    solid.size = diagonal_of(solid.mesh.bounds());
    const float thousandth =
        std::max(static_cast<float>(1e-3 * solid.size), std::numeric_limits<float>::min());
    solid.cap_material = highest_material(solid.mesh) + 1;
    // A host that gives patches one of the mesh's own materials means the lids to be drawn with it.
    const auto has_it = [&](const Submesh& submesh) { return submesh.material == def.patch_material; };
    const bool is_own = solid.mesh.submeshes.empty()
                            ? def.patch_material == 0
                            : std::any_of(solid.mesh.submeshes.begin(), solid.mesh.submeshes.end(), has_it);
    const std::uint32_t lid_material =
        is_own && def.lid_material == no_index ? def.patch_material : def.lid_material;
    solid.patch_material =
        def.patch_material != no_index && !is_own ? def.patch_material : solid.cap_material + 1;
    if (solid.patch_material == lid_material)
        solid.patch_material = std::max(solid.cap_material, lid_material) + 1;
    solid.touch_distance = def.touch_distance.value_or(thousandth);
    solid.sheet_thickness = def.sheet_thickness.value_or(thousandth);
    return lid_material != no_index ? lid_material : solid.patch_material;
}

/// Returns whether any shell was turned.
bool apply_remedies(ShellMesh& solid, std::span<const ShellRemedy> remedies) {
    Array<std::uint32_t> turned;
    for (std::uint32_t t = 0, count = solid.mesh.triangle_count(); t < count; ++t) {
        const ShellRemedy remedy = remedies[solid.shell_of_triangle(t)];
        if (remedy == ShellRemedy::turn) turned.push_back(t);
        if (remedy == ShellRemedy::add_back_faces) add_back_face(solid, t);
    }
    turn_triangles(solid, turned);
    return !turned.empty();
}

Result<Solid> prepare_solid(std::shared_ptr<PreparedMesh> prepared, const SolidDef& def);

/// Walls can be added only once it is known which way each shell faces. The mesh is then prepared again.
Result<Solid> prepare_hollow(const PreparedMesh& solid, std::uint32_t first_patch, std::uint32_t first_lid,
                             SolidDef def) {
    auto hollow = new_shared<PreparedMesh>();
    hollow->mesh = with_linings(solid, first_patch, first_lid, std::exchange(def.wall_thickness, 0.0F));
    SUNDER_TRY(check_mesh(hollow->mesh));
    hollow->mesh_replaced();
    hollow->refinement = solid.refinement;
    hollow->refinement.patches = hollow->mesh.triangle_count() - first_patch;
    return prepare_solid(std::move(hollow), def);
}

/// Gives a mesh its topology. An index that it had is kept if the triangles stay as they are.
Result<Solid> prepare_solid(std::shared_ptr<PreparedMesh> prepared, const SolidDef& def) {
    PreparedMesh& solid = *prepared;
    const std::uint32_t first_patch = solid.mesh.triangle_count();
    const std::uint32_t lid_material = take_settings(def, solid);

    Workspace workspace;
    Openings openings;
    find_points(solid, workspace);
    openings.find(solid);
    const bool is_repaired = repair_surfaces(solid, openings, def.open == OpenPolicy::seal, workspace);
    if (def.open == OpenPolicy::refuse && openings.loops.size() > 0) return refusal(solid, openings);
    find_shells(solid, workspace);
    Array<std::uint32_t> lid_starts(1, solid.mesh.triangle_count());
    if (def.open == OpenPolicy::seal) lid_starts = seal_holes(solid, openings, lid_material, workspace);
    for (std::uint32_t loop = 0; def.open == OpenPolicy::sheet && loop < openings.loops.size(); ++loop)
        solid.shells[solid.shell_of[openings.vertex_of_point[openings.loops[loop][0]]]].leave_open();

    const bool is_turned = apply_remedies(solid, judge_shells(solid, lid_starts[0], def.double_sided));
    SUNDER_TRY(check_mesh_size(solid.mesh.vertex_count(), solid.mesh.triangle_count()));
    find_tangles(solid);
    find_looks(solid, first_patch, lid_starts);
    if (def.wall_thickness > 0) return prepare_hollow(solid, first_patch, lid_starts[0], def);
    find_islands(solid, workspace);
    assign_sequence(solid.face_of, solid.mesh.triangle_count());
    measure_loads(solid, solid.bone_loads, workspace);

    solid.refinement.patches += solid.mesh.triangle_count() - first_patch;
    if (solid.refinement.patches > 0) solid.refinement.longest_edge = infinity;
    // Welding may also have evened out the weights of a seam.
    if (is_repaired || is_turned || solid.refinement.patches > 0 || solid.mesh.bones_per_vertex > 0)
        solid.forget_index();
    Solid result;
    SolidAccess::of(result) = std::move(prepared);
    return result;
}

}  // namespace

Result<Solid> detail::solid_of(const std::shared_ptr<PreparedMesh>& prepared, const SolidDef& def) {
    if (prepared->shells.empty()) {
        SUNDER_TRY(check_def(prepared->mesh, def));
        return prepare_solid(new_shared<PreparedMesh>(*prepared), def);
    }
    Solid shared;
    SolidAccess::of(shared) = prepared;
    return shared;
}

Result<void> detail::check_not_empty(const Solid& solid) {
    if (!solid.mesh().indices.empty()) return {};
    return Error(ErrorCode::invalid_argument, "the solid is empty; make one with make_solid");
}

const Mesh& Solid::mesh() const noexcept {
    static const Mesh nothing;
    return prepared_ ? prepared_->mesh : nothing;
}

std::span<const std::uint32_t> Solid::source_triangles() const noexcept {
    if (!prepared_) return {};
    return prepared_->face_of;
}

std::uint32_t Solid::patch_material() const noexcept {
    return prepared_ && prepared_->hides_patches ? prepared_->patch_material : no_index;
}

Result<Mesh> visible_mesh(const Solid& solid) noexcept {
    return guarded([&]() -> Result<Mesh> {
        Mesh visible = solid.mesh();
        if (visible.submeshes.empty()) return visible;
        visible.indices.clear();
        visible.submeshes.clear();
        for (const Submesh& submesh : solid.mesh().submeshes) {
            if (submesh.material == solid.patch_material()) continue;
            visible.indices.append(std::span(solid.mesh().indices)
                                       .subspan(std::size_t{3} * submesh.first_triangle,
                                                std::size_t{3} * submesh.triangle_count));
            extend_submeshes(visible.submeshes, submesh.material, submesh.triangle_count);
        }
        return visible;
    });
}

Result<Solid> make_solid(const Mesh& mesh, const SolidDef& def) noexcept {
    return guarded([&]() -> Result<Solid> {
        SUNDER_TRY(check_def(mesh, def));
        auto prepared = new_shared<PreparedMesh>();
        prepared->mesh = mesh;
        prepared->mesh_replaced();
        return prepare_solid(std::move(prepared), def);
    });
}

}  // namespace sunder
