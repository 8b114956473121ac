#include "sunder/slice.h"

#include "base/guard.h"
#include "base/numbers.h"
#include "base/scratch.h"
#include "slice/bodies.h"
#include "slice/bones.h"
#include "slice/finish.h"

namespace sunder {
namespace detail::slice {
namespace {

PlaneSide side_of(Sides sides) {
    return sides == in_front ? PlaneSide::front : sides == behind ? PlaneSide::back : PlaneSide::both;
}

class Slicer {
public:
    void run(const PosedSolid& solid, const SliceDef& def, std::size_t spent, Slices& out,
             Workspace& workspace) {
        const UnitPlane plane{def.plane.point.as<double>(), normalized(def.plane.normal.as<double>())};
        const Knife knife{plane, def.sweep, spent, solid.pose, def.pieces.cap};
        const Sides sides = divide(*solid.data, solid.places, knife, division_, workspace);
        out.cut = sides == both_sides;
        if (out.cut) {
            label_fragments(division_, workspace);
            find_bodies(*solid.data, def, workspace);
            assign_pieces(def.split, out);
            extract_pieces(def.pieces.skin, out, workspace);
        } else {
            out.pieces.add().side = side_of(sides);
            finished_from_.clear();
            finished_from_.push_back(*solid.data);
        }
        share_out_bones(*solid.data, finished_from_, def.pieces.bone_parents, out.pieces, out.severed_joints,
                        workspace);
        for (std::size_t i = 0; i < out.pieces.size(); ++i) {
            finish_piece(*finished_from_[i], solid.pose, def.pieces, out.pieces[i], workspace);
        }
    }

private:
    struct Body {
        Sides surface = 0, rims = 0;
        std::uint32_t piece = no_index;

        [[nodiscard]] Sides sides() const { return rims != 0 ? rims : surface; }
    };

    void find_bodies(const SolidData& solid, const SliceDef& def, Workspace& workspace) {
        sets_.reset(division_.fragments.size());
        const bool has_blade = !def.sweep.empty();
        if (solid.shell_kinds.size() > 1 && (has_blade || def.split == SplitMode::islands)) {
            join_touching(division_.whole, &division_, sets_, workspace);
            if (has_blade) adopt_loose_bodies(division_, sets_, workspace);
        }
        bodies_.assign(sets_.label(targets_), {});
        for (std::uint32_t shell = 0; shell < targets_.size(); ++shell) {
            if (division_.fragments[shell].is_dust) {
                targets_[shell] = no_index;
                continue;
            }
            bodies_[targets_[shell]].surface |= division_.fragments[shell].surface;
            bodies_[targets_[shell]].rims |= division_.fragments[shell].rims;
        }
    }

    void assign_pieces(SplitMode split, Slices& out) {
        for (const bool front : {true, false}) {
            const std::size_t first = out.pieces.size();
            for (Body& body : bodies_) {
                if (body.sides() == 0 || (body.sides() == in_front) != front) continue;
                if (split == SplitMode::islands || out.pieces.size() == first) {
                    out.pieces.add().side = side_of(body.sides());
                }
                body.piece = count_of(out.pieces) - 1;
                if (body.sides() == both_sides) out.pieces[body.piece].side = PlaneSide::both;
            }
        }
        for (std::uint32_t& target : targets_) {
            if (target != no_index) target = bodies_[target].piece;
        }
    }

    /// A piece that is to be frozen is made aside, so that it never has to own storage for morphs.
    void extract_pieces(SkinMode skin, Slices& out, Workspace& workspace) {
        aside_.clear();
        while (skin == SkinMode::freeze && aside_.size() < out.pieces.size()) aside_.add();
        solids_.clear();
        finished_from_.clear();
        for (std::size_t i = 0; i < out.pieces.size(); ++i) {
            SolidData& solid = aside_.empty() ? Access::of(out.pieces[i].solid) : aside_[i];
            solids_.push_back(solid);
            finished_from_.push_back(solid);
        }
        extract(division_.whole, targets_, solids_, workspace);
    }

    Division division_;
    DisjointSets sets_;
    Array<Body> bodies_;
    Array<std::uint32_t> targets_;  ///< For each fragment, its body and then its piece.
    List<SolidData> aside_;
    Array<Ref<SolidData>> solids_;
    Array<Ref<const SolidData>> finished_from_;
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
    return check_split(def.split);
}

}  // namespace

Result<void> slice_posed(const PosedSolid& solid, const SliceDef& def, std::size_t spent, Slices& out,
                         Workspace& workspace) {
    scratch_of<Slicer>(workspace).run(solid, def, spent, out, workspace);
    return check_sizes(out.pieces);
}

}  // namespace detail::slice

Result<void> slice_solid(const Solid& solid, const SliceDef& def, Slices& out,
                         Workspace& workspace) noexcept {
    using namespace detail::slice;
    return write_pieces(solid, out, [&]() -> Result<void> {
        SUNDER_TRY(check_def(def));
        const Result<PosedSolid> posed = check_and_pose(solid, def.pose, def.pieces, workspace);
        SUNDER_TRY(posed);
        return slice_posed(*posed, def, 0, out, workspace);
    });
}

Result<Slices> slice_solid(const Solid& solid, const SliceDef& def) noexcept {
    Slices slices;
    Workspace workspace;
    SUNDER_TRY(slice_solid(solid, def, slices, workspace));
    return slices;
}

}  // namespace sunder
