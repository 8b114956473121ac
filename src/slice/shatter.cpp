// Each cell is the solid clipped by the planes between its site and its neighbours'. So that no cell has
// to start from the whole solid, cells are grouped eight by eight, and each group's share is first cropped
// out of the share of the group above it.
#include "sunder/shatter.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/scratch.h"
#include "slice/bodies.h"
#include "slice/bones.h"
#include "slice/voronoi.h"

namespace sunder {
namespace detail::slice {
namespace {

constexpr std::size_t group_size = 8;

struct CellWall {
    UnitPlane plane;
    std::uint32_t cap_source = no_index;
};

/// The wall with most of the corners in front of it, going by a sample. Of equals, the first.
CellWall* widest_cut(std::span<CellWall> walls, std::span<const Vec3> places,
                     std::span<const std::uint32_t> corners) {
    constexpr std::size_t sample_count = 48;
    CellWall* widest = walls.data();
    if (corners.size() < 32 * sample_count) return widest;  // The choice would cost what it saves.
    Vec3d samples[sample_count];
    Random random(0);
    for (Vec3d& sample : samples) sample = places[corners[random.below(count_of(corners))]].as<double>();
    std::size_t most = 0;
    for (CellWall& wall : walls) {
        std::size_t removed = 0;
        for (const Vec3d sample : samples)
            removed += dot(sample - wall.plane.point, wall.plane.normal) > 0 ? 1 : 0;
        if (removed > most) widest = &wall;
        most = std::max(most, removed);
    }
    return widest;
}

/// Clips a solid by one plane after another, keeping what is behind them.
class Clipper {
public:
    void start(const SolidData& solid, const Pose& pose, const CapDef& cap) {
        current_ = solid.mesh.indices.empty() ? nullptr : &solid;
        knife_ = {{}, {}, 0, pose, cap, no_index, behind};
        walls_.clear();
    }

    void add_wall(const CellWall& wall) { walls_.push_back(wall); }

    void add_walls(const Bounds& box) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Vec3d normal;
            normal[axis] = 1;
            add_wall({{box.max.as<double>(), normal}});
            add_wall({{box.min.as<double>(), -normal}});
        }
    }

    /// A clip costs what is left of the solid, so the wall that removes most goes first.
    void clip(Workspace& workspace) {
        for (std::span<CellWall> walls = walls_; !walls.empty() && current_ != nullptr;
             walls = walls.subspan(1)) {
            const auto places = places_of(current_->mesh, knife_.pose, places_);
            CellWall* const widest = widest_cut(walls, places, current_->mesh.indices);
            std::rotate(walls.data(), widest, widest + 1);
            clip_by(walls[0], places, workspace);
        }
        if (current_ == &division_.whole) tidy(workspace);
    }

    void copy_to(SolidData& out) const {
        if (current_ != nullptr) {
            out = *current_;
        } else {
            out.mesh.indices.clear();
        }
    }

    /// The parts of a solid that had one shell are bodies of their own, however near they are.
    void split_into(List<SolidData>& shards, bool had_one_shell, Workspace& workspace) {
        shards.clear();
        if (current_ == nullptr) return;
        bodies_.reset(current_->shell_kinds.size());
        if (!had_one_shell && current_->shell_kinds.size() > 1)
            join_touching(*current_, nullptr, bodies_, workspace);
        for (std::uint32_t count = bodies_.label(targets_); count > 0; --count) shards.add();
        solids_.clear();
        for (SolidData& shard : shards) solids_.push_back(shard);
        extract(*current_, targets_, solids_, workspace);
    }

private:
    void clip_by(const CellWall& wall, std::span<const Vec3> places, Workspace& workspace) {
        knife_.plane = wall.plane;
        knife_.cap_source = wall.cap_source;
        const Sides sides = divide(*current_, places, knife_, division_, workspace);
        if (sides != both_sides) {
            if (sides != behind) current_ = nullptr;
            return;
        }
        // Vertices that have been cut away cost little, unless they have to be posed.
        current_ = &division_.whole;
        const bool is_littered = current_->mesh.vertex_count() > 4 * current_->mesh.indices.size() + 4096;
        if (!division_.can_skip_labels || !is_empty(knife_.pose) || is_littered) tidy(workspace);
    }

    /// Finds the shells anew, and drops the dust and the vertices that no triangle uses.
    void tidy(Workspace& workspace) {
        label_fragments(division_, workspace);
        targets_.clear();
        for (const Fragment& fragment : division_.fragments)
            targets_.push_back(fragment.is_dust ? no_index : 0);
        extract(division_.whole, targets_, std::array{Ref(kept_)}, workspace);
        current_ = kept_.mesh.indices.empty() ? nullptr : &kept_;
    }

    const SolidData* current_ = nullptr;  ///< Null when nothing is left.
    Knife knife_;
    Array<CellWall> walls_;
    Array<Vec3> places_;
    Division division_;
    SolidData kept_;
    DisjointSets bodies_;
    Array<std::uint32_t> targets_;
    Array<Ref<SolidData>> solids_;
};

template <class T>
void resize(List<T>& list, std::size_t count) {
    list.clear();
    while (list.size() < count) list.add();
}

class Shatterer {
public:
    void run(const PosedSolid& solid, const ShatterSolidDef& def, Shards& out, Workspace& workspace) {
        solid_ = &solid;
        def_ = &def;
        choose_sites(solid, def, sites_, workspace);
        find_cells();
        crop_groups();
        clip_cells();

        gather_shards();
        find_contacts(shards_, owners_, sites_, solid.pose, out.contacts, workspace);
        resize(out.pieces, shards_.size());
        share_out_bones(*solid.data, shards_, def.pieces.bone_parents, out.pieces, out.severed_joints,
                        workspace);
        for_each(shards_.size(), [&](std::size_t i, Workspace& own) {
            SolidPiece& piece = out.pieces[i];
            piece.side = PlaneSide::both;
            finish_piece(*shards_[i], solid.pose, def.pieces, piece, own);
            for (std::uint32_t& source : Access::of(piece.solid).sources) {
                if (source >= first_cell_source) source = no_index;
            }
        });
    }

private:
    template <class Body>
    void for_each(std::size_t count, const Body& body) {
        resize(workspaces_, worker_count(def_->executor, count));
        parallel_for(def_->executor, count,
                     [&](std::size_t item, std::uint32_t worker) { body(item, workspaces_[worker]); });
    }

    /// Wide enough that the caps of a crop are always clear of the cells in it.
    [[nodiscard]] Bounds padded(const Bounds& box) const {
        const Vec3 most{std::numeric_limits<float>::max(), std::numeric_limits<float>::max(),
                        std::numeric_limits<float>::max()};
        return {highest(box.min - margin_, -most), lowest(box.max + margin_, most)};
    }

    void find_cells() {
        const Bounds box = box_of(solid_->places);
        const auto margin =
            static_cast<float>(1e-4 * diagonal_of(box) + 1e-5 * length(box.center().as<double>()));
        margin_ = {margin, margin, margin};
        tree_.build(sites_.size(), [&](std::uint32_t site) { return Bounds{sites_[site], sites_[site]}; });
        resize(cells_, sites_.size());
        for_each(sites_.size(), [&](std::size_t place, Workspace& workspace) {
            find_cell(sites_, tree_, tree_.item_at(place), padded(box), cells_[place], workspace);
        });
    }

    /// The smallest share that has been cropped for the cell at a place.
    [[nodiscard]] const SolidData& share_of(std::size_t place, std::size_t levels_done) const {
        return levels_done == 0 ? *solid_->data
                                : levels_[levels_done - 1].shares[place / levels_[levels_done - 1].cells];
    }

    void crop_groups() {
        std::size_t cells = 1;
        while (cells * group_size * 2 <= cells_.size()) cells *= group_size;
        levels_.clear();
        for (; cells > 1; cells /= group_size) {
            Level& level = levels_.add();
            level.cells = cells;
            resize(level.shares, (cells_.size() + cells - 1) / cells);
            for_each(level.shares.size(), [&](std::size_t group, Workspace& workspace) {
                Bounds box;
                for (std::size_t i = group * cells; i < std::min(cells_.size(), (group + 1) * cells); ++i) {
                    box.include(cells_[i].box);
                }
                Clipper& clipper = scratch_of<Clipper>(workspace);
                clipper.start(share_of(group * cells, levels_.size() - 1), solid_->pose, def_->pieces.cap);
                clipper.add_walls(padded(box));
                clipper.clip(workspace);
                clipper.copy_to(level.shares[group]);
            });
        }
    }

    void clip_cells() {
        resize(shards_of_site_, sites_.size());
        for_each(cells_.size(), [&](std::size_t place, Workspace& workspace) {
            const std::uint32_t site = tree_.item_at(place);
            shards_of_site_[site].clear();
            if (cells_[place].box.empty()) return;
            Clipper& clipper = scratch_of<Clipper>(workspace);
            clipper.start(share_of(place, levels_.size()), solid_->pose, def_->pieces.cap);
            for (const std::uint32_t other : cells_[place].neighbors) {
                clipper.add_wall({bisector(sites_[site], sites_[other]), first_cell_source + other});
            }
            clipper.clip(workspace);
            clipper.split_into(shards_of_site_[site], solid_->data->shell_kinds.size() == 1, workspace);
        });
    }

    void gather_shards() {
        shards_.clear();
        owners_.clear();
        for (std::uint32_t site = 0; site < sites_.size(); ++site) {
            for (const SolidData& shard : shards_of_site_[site]) {
                shards_.push_back(shard);
                owners_.push_back(site);
            }
        }
    }

    struct Level {
        std::size_t cells = 0;  ///< In each group.
        List<SolidData> shares;
    };

    const PosedSolid* solid_ = nullptr;
    const ShatterSolidDef* def_ = nullptr;
    Vec3 margin_;
    Array<Vec3> sites_;
    BoxTree tree_;
    List<Cell> cells_;  ///< In the order of the tree.
    List<Level> levels_;
    List<List<SolidData>> shards_of_site_;
    Array<Ref<const SolidData>> shards_;
    Array<std::uint32_t> owners_;
    List<Workspace> workspaces_;
};

Result<void> check_def(const ShatterSolidDef& def) {
    const std::size_t count = def.sites.empty() ? def.count : def.sites.size();
    if (count == 0)
        return Error(ErrorCode::invalid_argument, "a shatter needs at least one site, but the count is 0");
    if (count > limits::shatter_pieces) {
        return Error(ErrorCode::limit_exceeded, "%.0f pieces are over the limit of %u for one shatter",
                     static_cast<double>(count), limits::shatter_pieces);
    }
    if (const std::size_t bad = find_non_finite(def.sites); bad < def.sites.size()) {
        return Error(ErrorCode::invalid_argument, "site %u is not finite", static_cast<unsigned>(bad));
    }
    if (!is_finite(def.impact.value_or(Vec3{})))
        return Error(ErrorCode::invalid_argument, "the impact is not finite");
    if (!is_finite(def.through))
        return Error(ErrorCode::invalid_argument, "the direction through the pane is not finite");
    if (!is_finite(def.impact_radius) || def.impact_radius < 0) {
        return Error(ErrorCode::invalid_argument,
                     "the impact's radius is %g; it must be finite and not negative",
                     static_cast<double>(def.impact_radius));
    }
    return {};
}

}  // namespace
}  // namespace detail::slice

Result<void> shatter_solid(const Solid& solid, const ShatterSolidDef& def, Shards& out,
                           Workspace& workspace) noexcept {
    using namespace detail::slice;
    return write_pieces(solid, out, [&]() -> Result<void> {
        SUNDER_TRY(check_def(def));
        const Result<PosedSolid> posed = check_and_pose(solid, def.pose, def.pieces, workspace);
        SUNDER_TRY(posed);
        detail::scratch_of<Shatterer>(workspace).run(*posed, def, out, workspace);
        return check_sizes(out.pieces);
    });
}

Result<Shards> shatter_solid(const Solid& solid, const ShatterSolidDef& def) noexcept {
    Shards shards;
    Workspace workspace;
    SUNDER_TRY(shatter_solid(solid, def, shards, workspace));
    return shards;
}

}  // namespace sunder
