// Runs the steps of a slice, which `section.h` lists.
#include "sunder/slice.h"

#include "base/numbers.h"
#include "base/scratch.h"
#include "mesh/check.h"
#include "slice/limbs.h"

namespace sunder {
namespace detail::slice {
namespace {

/// The sides that a cut has left anything on but outline hulls. A cut that only grazes those is a miss.
Sides sides_with_substance(const Remains& remains, bool has_blade) {
    Sides all = 0;
    for (std::size_t shell = 0; shell < remains.shells.size(); ++shell) {
        if (remains.shells[shell].kind != ShellKind::outline) all |= remains.shell_sides[shell];
    }
    if (has_blade) return rims_in(all) == both_sides ? both_sides : 0;
    return (all | rims_in(all)) & both_sides;
}

class Slicer {
public:
    Result<void> run(const Knife& knife, const PosedSolid& solid, const SliceDef& def, LimbFinder* limbs,
                     Slices& out, Workspace& workspace) {
        Result<Sides> sides = divide(solid, knife, remains_, workspace);
        SUNDER_TRY(sides);
        if (*sides == both_sides) {
            label_shells_of_slice(remains_, solid->shells, workspace);
            *sides = sides_with_substance(remains_, !def.sweep.empty());
        }
        out.cut = *sides == both_sides;
        if (out.cut) {
            const LimbZones& zones = limbs != nullptr ? limbs->find_zones(remains_) : no_zones_;
            const auto piece_of_shell = group_shells(remains_, *solid, def, zones, out, workspace);
            make_pieces(remains_, piece_of_shell, solid.pose(), def.pieces, out.pieces, workspace);
        } else {
            out.pieces.add().side = side_of(*sides);
            make_whole_piece(solid, def.pieces, out.pieces[0], workspace);
        }
        share_out_bones(*solid, def.pieces.bone_parents, out.pieces, out.severed_joints, workspace);
        for (std::size_t i = 0; def.pieces.skin == SkinMode::rebind && i < out.pieces.size(); ++i)
            rebind(out.pieces[i], def.pieces.bone_parents, solid.pose(), workspace);
        return check_sizes(out.pieces);
    }

private:
    Remains remains_;
    LimbZones no_zones_;
};

Result<void> check_def(const SliceDef& def) {
    if (!is_finite(def.plane.point))
        return Error(ErrorCode::invalid_argument, "the plane's point is not finite");
    if (!is_finite(def.plane.normal))
        return Error(ErrorCode::invalid_argument, "the plane's normal is not finite");
    if (def.plane.normal == Vec3{}) return Error(ErrorCode::invalid_argument, "the plane's normal is zero");
    if (def.sweep.size() == 1) {
        return Error(ErrorCode::invalid_argument,
                     "a sweep needs at least two places of the blade, but has one");
    }
    for (std::uint32_t i = 0; i < def.sweep.size(); ++i) {
        if (is_finite(def.sweep[i].hilt) && is_finite(def.sweep[i].tip)) continue;
        return Error(ErrorCode::invalid_argument, "place %u of the blade is not finite", i);
    }
    SUNDER_TRY(check_bone_joints(def.pieces));
    return check_split(def.split);
}

}  // namespace

Result<void> cut_with(const Knife& knife, const PosedSolid& solid, const SliceDef& def, LimbFinder* limbs,
                      Slices& out, Workspace& workspace) {
    return scratch_of<Slicer>(workspace).run(knife, solid, def, limbs, out, workspace);
}

Result<void> slice_posed(const PosedSolid& solid, const SliceDef& def, Stroke stroke, Slices& out,
                         Workspace& workspace) {
    const UnitPlane plane{def.plane.point.as<double>(), normalized(def.plane.normal.as<double>())};
    Knife knife{plane, def.sweep, stroke.spent, def.pieces.cap};
    LimbFinder* limbs = nullptr;
    if (!def.sweep.empty() && !def.pieces.bone_parents.empty() && solid->mesh.bones_per_vertex > 0) {
        auto& finder = scratch_of<LimbFinder>(workspace);
        if (finder.find(solid, def.pieces, knife, workspace)) limbs = &finder;
        // A blade that is still going may yet finish the cut flat, and would shave the stump of a ragged one.
        if (stroke.goes_on && knife.border != nullptr && !knife.border->is_flat) {
            knife.border = nullptr;
            limbs = nullptr;
        }
    }
    return cut_with(knife, solid, def, limbs, out, workspace);
}

}  // namespace detail::slice

Result<void> slice_solid(const Solid& solid, const SliceDef& def, Slices& out,
                         Workspace& workspace) noexcept {
    using namespace detail;
    using namespace detail::slice;
    return write_pieces(solid, out, [&]() -> Result<void> {
        SUNDER_TRY(check_def(def));
        SUNDER_TRY(PosedSolid::check(solid, def.pose, def.pieces));
        PosedSolid& posed = scratch_of<PosedSolid>(workspace);
        SUNDER_TRY(posed.set(solid, def.pose));
        return slice_posed(posed, def, {}, out, workspace);
    });
}

Result<Slices> slice_solid(const Solid& solid, const SliceDef& def) noexcept {
    return detail::with_own_storage<Slices>(
        [&](Slices& slices, Workspace& workspace) { return slice_solid(solid, def, slices, workspace); });
}

}  // namespace sunder
