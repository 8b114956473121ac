#include "pieces/pieces.h"

#include <algorithm>
#include <numeric>

#include "base/numbers.h"
#include "base/ownership.h"
#include "base/run_copier.h"
#include "base/scratch.h"
#include "base/sharing.h"
#include "base/sort.h"
#include "mesh/check.h"
#include "pieces/hull.h"
#include "solid/solid.h"

namespace sunder::detail {
namespace {

Result<void> check_piece_def(const SolidPieceDef& def) {
    if (!is_finite(def.cap.uv_scale))
        return Error(ErrorCode::invalid_argument, "the cap's UV scale is not finite");
    if (!is_finite(def.cap.color.value_or(Vec4{}))) {
        return Error(ErrorCode::invalid_argument, "the cap's colour is not finite");
    }
    if (def.cap.uv > CapUv::rim) {
        return Error(ErrorCode::invalid_argument, "%d is not a source of UVs for caps",
                     static_cast<int>(def.cap.uv));
    }
    if (def.skin > SkinMode::freeze) {
        return Error(ErrorCode::invalid_argument, "%d is not a skin mode", static_cast<int>(def.skin));
    }
    if (def.crumbs.mode > CrumbMode::points) {
        return Error(ErrorCode::invalid_argument, "%d is not a crumb mode",
                     static_cast<int>(def.crumbs.mode));
    }
    if (const float size = def.crumbs.size.value_or(0); !is_finite(size) || size < 0) {
        return Error(ErrorCode::invalid_argument,
                     "the size of a crumb is %g; it must be finite and not negative",
                     static_cast<double>(size));
    }
    return check_hull_def(def.hull);
}

/// The mesh of a piece, to be written afresh. It keeps its storage unless a body or a copy shares it.
PreparedMesh& storage_of(SolidPiece& piece) {
    std::shared_ptr<PreparedMesh>& prepared = SolidAccess::of(piece.solid);
    if (!prepared || !is_sole_holder(prepared)) prepared = new_shared<PreparedMesh>();
    prepared->forget_index();
    return *prepared;
}

/// Fixes a mesh in a pose. Dents can still be repaired, since the undented mesh is posed alike.
void freeze(const ShellMesh& solid, const Pose& pose, ShellMesh& frozen) {
    freeze_mesh(solid.mesh, pose, frozen.mesh);
    frozen.rest = solid.rest;
    for (std::uint32_t vertex = 0; vertex < frozen.rest.vertex_count(); ++vertex) {
        const Transform skin = skin_matrix(solid.mesh, pose.bones, vertex);
        const Vec3 offset = skin.direction(solid.rest.positions[vertex] - solid.mesh.positions[vertex]);
        transform_vertex(frozen.rest, vertex, skin);
        frozen.rest.positions[vertex] = frozen.mesh.positions[vertex] + offset;
    }
    static_cast<Topology&>(frozen) = solid;
}

/// Measures a piece, and freezes it if `solid` is not the piece's own storage.
void finish_piece(const ShellMesh& solid, std::span<const Vec3> places, const Pose& pose,
                  const SolidPieceDef& def, SolidPiece& piece, Workspace& workspace) {
    PreparedMesh& own = storage_of(piece);
    if (&own != &solid) freeze(solid, pose, own);
    own.mesh_replaced();
    measure_solid(own, places, def, piece, workspace);
}

struct WholeScratch {
    Array<Vec3> places;
};

class TriangleOrder {
public:
    std::span<const Submesh> run(const Remains& remains) {
        batches_.clear();
        for (const Submesh& submesh : remains.mesh.submeshes) {
            if (submesh.material == remains.patch_material) {
                list_patches(remains, submesh);
            } else if (submesh.triangle_count > 0) {
                const std::uint32_t* const faces = &remains.face_of[submesh.first_triangle];
                const bool is_cap = std::all_of(faces, faces + submesh.triangle_count,
                                                [](std::uint32_t face) { return face == no_index; });
                batches_.push_back({is_cap ? Batch::cap : Batch::surface, submesh});
            }
        }
        sort(batches_, [](const Batch& a, const Batch& b) {
            return std::pair(a.order(), a.triangles.first_triangle) <
                   std::pair(b.order(), b.triangles.first_triangle);
        });
        runs_.clear();
        for (const Batch& batch : batches_) runs_.push_back(batch.triangles);
        return runs_;
    }

private:
    /// Triangles that are copied together.
    struct Batch {
        enum Kind : std::uint8_t { surface, lid, patch, cap } kind = surface;
        Submesh triangles;

        [[nodiscard]] std::uint64_t order() const {
            return kind == surface ? 0 : std::uint64_t{kind} << 32 | triangles.material;
        }
    };

    /// Lists a submesh of patches. The lids that the break has laid bare take the look of their shell.
    void list_patches(const Remains& remains, const Submesh& submesh) {
        const auto& lids = remains.shown_lids;
        const std::uint32_t first_shown =
            remains.is_sliced ? lids.first_after_any_break : lids.first_after_shatter;
        for (std::uint32_t t = submesh.first_triangle; t < submesh.first_triangle + submesh.triangle_count;
             ++t) {
            const bool is_bare =
                remains.face_of[t] >= first_shown && remains.face_of[t] < lids.end &&
                (!remains.is_sliced || rims_in(remains.shell_sides[remains.shell_of_triangle(t)]) != 0);
            const Batch batch =
                is_bare
                    ? Batch{Batch::lid, {t, 1, remains.shells[remains.shell_of_triangle(t)].look.material}}
                    : Batch{Batch::patch, {t, 1, submesh.material}};
            if (t > submesh.first_triangle && batches_.back().order() == batch.order()) {
                ++batches_.back().triangles.triangle_count;
            } else {
                batches_.push_back(batch);
            }
        }
    }

    Array<Batch> batches_;
    Array<Submesh> runs_;
};

class PieceMaker {
public:
    void run(const Remains& remains, std::span<const std::uint32_t> piece_of_shell, const Pose& pose,
             const SolidPieceDef& def, std::span<SolidPiece> pieces, Workspace& workspace) {
        start_targets(remains, pieces, def.skin == SkinMode::freeze && is_posable(remains.mesh));
        copy_shells(remains, piece_of_shell);
        number_vertices(remains, piece_of_shell);
        list_triangle_runs(remains, piece_of_shell);
        for (const Submesh& run : order_in_pieces(remains, workspace)) copy_triangles(remains, run);
        copy_touches(remains, piece_of_shell);
        const std::size_t inferred = piece_to_infer(remains);
        new_points_.assign(remains.point_count, no_index);
        // A piece is measured straight after it is filled, while it is still in the cache.
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            copy_vertices(remains, targets_[i]);
            ShellMesh& solid = *targets_[i].solid;
            if (i != inferred) measure_loads(solid, solid.bone_loads, workspace);
            finish_piece(solid, places_, pose, def, pieces[i], workspace);
        }
        if (inferred < pieces.size()) infer_loads(*remains.source, inferred, pieces);
    }

private:
    struct Target {
        ShellMesh* solid = nullptr;
        Array<KeyRun> runs;  ///< Its vertices in the remains, ascending.
    };

    /// If the bone loads of the whole are known, those of the largest piece are what the others leave.
    [[nodiscard]] std::size_t piece_to_infer(const Remains& remains) const {
        if (remains.source == nullptr || !remains.source->knows_bone_loads()) return targets_.size();
        const auto is_smaller = [](const Target& a, const Target& b) {
            return a.solid->face_of.size() < b.solid->face_of.size();
        };
        return static_cast<std::size_t>(std::max_element(targets_.begin(), targets_.end(), is_smaller) -
                                        targets_.begin());
    }

    static void infer_loads(const ShellMesh& whole, std::size_t inferred, std::span<SolidPiece> pieces) {
        PreparedMesh& solid = *SolidAccess::of(pieces[inferred].solid);
        solid.bone_loads = whole.bone_loads;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            if (i != inferred) subtract_loads(SolidAccess::of(pieces[i].solid)->bone_loads, solid.bone_loads);
        }
        // A new vertex keeps only its heaviest bones, so a little can be left of one that the piece lacks.
        while (solid.knows_bone_loads() && solid.bone_loads.back().bone >= solid.bone_count)
            solid.bone_loads.pop_back();
    }

    /// A piece that is to be frozen is made aside, so that it never has to own storage for morphs.
    void start_targets(const Remains& remains, std::span<SolidPiece> pieces, bool are_frozen) {
        resize(aside_, are_frozen ? pieces.size() : 0);
        targets_.clear();
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            Target& target = targets_.add();
            target.solid = are_frozen ? &aside_[i] : &storage_of(pieces[i]);
            target.solid->start_like(remains);
            target.runs.clear();
        }
    }

    void copy_shells(const Remains& remains, std::span<const std::uint32_t> piece_of_shell) {
        new_shells_.resize_for_overwrite(piece_of_shell.size());
        for (std::size_t shell = 0; shell < piece_of_shell.size(); ++shell) {
            if (piece_of_shell[shell] == no_index) continue;
            Array<Shell>& shells = targets_[piece_of_shell[shell]].solid->shells;
            new_shells_[shell] = count_of(shells);
            shells.push_back(remains.shells[shell]);
        }
    }

    /// Numbers each piece's vertices in their old order, and gives them their shells.
    void number_vertices(const Remains& remains, std::span<const std::uint32_t> piece_of_shell) {
        new_vertices_.resize_for_overwrite(remains.shell_of.size());
        const std::uint32_t borrowed = remains.borrowed_count();
        remains.for_each_vertex_run([&](std::uint32_t shell, std::uint32_t first, std::uint32_t end) {
            const std::uint32_t piece = shell == no_index ? no_index : piece_of_shell[shell];
            if (piece == no_index) return;
            Target& target = targets_[piece];
            Array<std::uint32_t>& shell_of = target.solid->shell_of;
            std::iota(&new_vertices_[first], new_vertices_.data() + end, count_of(shell_of));
            shell_of.resize(shell_of.size() + (end - first), new_shells_[shell]);
            // No run has both borrowed vertices and others.
            if (first < borrowed) extend_runs(target.runs, {0, first, std::min(end, borrowed)});
            if (end > borrowed) extend_runs(target.runs, {1, std::max(first, borrowed), end});
        });
    }

    static void extend_runs(Array<KeyRun>& runs, KeyRun run) {
        if (!runs.empty() && runs.back().end == run.first && runs.back().key == run.key) {
            runs.back().end = run.end;
        } else {
            runs.push_back(run);
        }
    }

    /// Copies a piece's attributes and points, and leaves its places in `places_`.
    void copy_vertices(const Remains& remains, const Target& target) {
        ShellMesh& solid = *target.solid;
        const auto is_borrowed = [](const KeyRun& run) { return run.key == 0; };
        const KeyRun* const own = std::partition_point(target.runs.begin(), target.runs.end(), is_borrowed);
        reserve_vertices(remains.mesh, solid.shell_of.size(), solid.mesh);
        places_.clear();
        if (remains.source != nullptr)
            append_runs(remains, *remains.source, {target.runs.begin(), own}, solid);
        append_runs(remains, remains, {own, target.runs.end()}, solid);
        number_points(solid);
    }

    /// Appends some vertices of the remains, whose attributes are in `from`.
    void append_runs(const Remains& remains, const ShellMesh& from, std::span<const KeyRun> runs,
                     ShellMesh& to) {
        copier_.set_runs(runs);
        const auto append = [&](const auto& source, auto& target, std::size_t width) {
            copier_.append(source, width, target);
        };
        for_each_attribute(from.mesh, to.mesh, append);
        for_each_attribute(from.rest, to.rest, append);
        if (from.mesh.bones_per_vertex > 0) {
            append(from.mesh.bones, to.mesh.bones, from.mesh.bones_per_vertex);
            append(from.mesh.weights, to.mesh.weights, from.mesh.bones_per_vertex);
        }
        append(remains.places, places_, 1);
        append(remains.point_of, to.point_of, 1);
    }

    /// Gives the points, which have their numbers in the remains, new ones from 0.
    void number_points(ShellMesh& solid) {
        std::uint32_t* const new_points = new_points_.data();
        std::uint32_t point_count = 0;
        for (std::uint32_t& point : solid.point_of) {
            // Numbers the point if it is new, with no branch. Only `no_index` has the top bit.
            std::uint32_t& renamed = new_points[point];
            const std::uint32_t known = renamed;
            point = renamed = std::min(known, point_count);
            point_count += known >> 31;
        }
        solid.point_count = point_count;
    }

    /// Lists the runs of triangles that go to one piece, with that as their key.
    void list_triangle_runs(const Remains& remains, std::span<const std::uint32_t> piece_of_shell) {
        triangle_runs_.clear();
        remains.for_each_triangle_run([&](std::uint32_t shell, std::uint32_t first, std::uint32_t end) {
            if (piece_of_shell[shell] != no_index)
                extend_runs(triangle_runs_, {piece_of_shell[shell], first, end});
        });
    }

    void copy_triangles(const Remains& remains, const Submesh& submesh) {
        const std::uint32_t* const new_vertices = new_vertices_.data();
        const std::uint32_t* const indices = remains.mesh.indices.data();
        const std::uint32_t last = submesh.first_triangle + submesh.triangle_count;
        const auto is_before = [&](const KeyRun& run) { return run.end <= submesh.first_triangle; };
        const KeyRun* run = std::partition_point(triangle_runs_.begin(), triangle_runs_.end(), is_before);
        for (; run != triangle_runs_.end() && run->first < last; ++run) {
            const std::size_t first = std::max(run->first, submesh.first_triangle),
                              end = std::min(run->end, last);
            ShellMesh& solid = *targets_[run->key].solid;
            std::uint32_t* out = solid.mesh.indices.append_for_overwrite(3 * (end - first));
            for (const std::uint32_t* corners = indices + 3 * first; corners != indices + 3 * end;
                 corners += 3) {
                for (std::size_t i = 0; i < 3; ++i) *out++ = new_vertices[corners[i]];
            }
            solid.face_of.append(std::span(remains.face_of).subspan(first, end - first));
            extend_submeshes(solid.mesh.submeshes, submesh.material, static_cast<std::uint32_t>(end - first));
        }
    }

    void copy_touches(const Remains& remains, std::span<const std::uint32_t> piece_of_shell) {
        const auto piece_of = [&](std::uint32_t vertex) {
            return remains.shell_of[vertex] == no_index ? no_index : piece_of_shell[remains.shell_of[vertex]];
        };
        for (Touch touch : remains.touches) {
            const std::uint32_t piece = piece_of(touch.corners[0]);
            const auto goes_there = [&](std::uint32_t corner) { return piece_of(corner) == piece; };
            if (piece == no_index || !std::all_of(touch.corners, touch.corners + 6, goes_there)) continue;
            for (std::uint32_t& corner : touch.corners) corner = new_vertices_[corner];
            targets_[piece].solid->touches.push_back(touch);
        }
    }

    List<Target> targets_;
    List<ShellMesh> aside_;
    Array<std::uint32_t> new_vertices_;  ///< By vertex of the remains.
    Array<KeyRun> triangle_runs_;
    Array<std::uint32_t> new_shells_, new_points_;
    Array<Vec3> places_;
    RunCopier copier_;
};

/// A vertex that no triangle uses must not stretch the hull, nor the box in which overlaps are measured. So
/// it is moved to one that is used.
std::span<const Vec3> used_places_of(const PosedSolid& solid, Workspace& workspace) {
    Array<Vec3>& places = scratch_of<WholeScratch>(workspace).places;
    places.assign(solid.places());
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
        if (solid->shell_of[vertex] == no_index) places[vertex] = places[solid->mesh.indices[0]];
    }
    return places;
}

}  // namespace

void Remains::borrow_vertices_of(const ShellMesh& solid) {
    start_like(solid);
    source = &solid;
    const auto leave_room = [](const auto& from, auto& to, std::size_t /*width*/) {
        to.resize_for_overwrite(from.size());
    };
    for_each_attribute(solid.mesh, mesh, leave_room);
    for_each_attribute(solid.rest, rest, leave_room);
    leave_room(solid.mesh.bones, mesh.bones, 0);
    leave_room(solid.mesh.weights, mesh.weights, 0);
    mesh.positions = solid.mesh.positions;
    point_of = solid.point_of;
    shell_of = solid.shell_of;
}

Result<void> PosedSolid::check(const Solid& solid, const Pose& pose, const SolidPieceDef& def) {
    SUNDER_TRY(check_not_empty(solid));
    SUNDER_TRY(check_piece_def(def));
    const PreparedMesh& prepared = *SolidAccess::of(solid);
    SUNDER_TRY(check_bone_parents(def.bone_parents, prepared.bone_count));
    const Pose acting = pose_for(prepared.mesh, pose);
    return check_pose(acting, acting.bones.empty() ? 0 : prepared.bone_count, prepared.mesh.morphs.size());
}

Result<void> PosedSolid::set(const Solid& solid, const Pose& pose) {
    solid_ = SolidAccess::of(solid).get();
    skinner_.set_pose(pose_for(solid_->mesh, pose));
    if (!is_empty(skinner_.pose())) skinner_.skin(solid_->mesh, 0, places_);
    reach_ = reach_of(places());
    if (is_finite(reach_)) return {};
    return Error(ErrorCode::invalid_argument, "the pose moves a vertex beyond the range of a float");
}

std::span<const Submesh> order_in_pieces(const Remains& remains, Workspace& workspace) {
    return scratch_of<TriangleOrder>(workspace).run(remains);
}

void make_pieces(const Remains& remains, std::span<const std::uint32_t> piece_of_shell, const Pose& pose,
                 const SolidPieceDef& def, std::span<SolidPiece> pieces, Workspace& workspace) {
    scratch_of<PieceMaker>(workspace).run(remains, piece_of_shell, pose, def, pieces, workspace);
}

void make_whole_piece(const PosedSolid& solid, const SolidPieceDef& def, SolidPiece& piece,
                      Workspace& workspace) {
    const ShellMesh* whole = &*solid;
    if (def.skin != SkinMode::freeze) whole = &(static_cast<ShellMesh&>(storage_of(piece)) = *solid);
    finish_piece(*whole, used_places_of(solid, workspace), solid.pose(), def, piece, workspace);
    if (!solid->knows_bone_loads())
        measure_loads(*solid, SolidAccess::of(piece.solid)->bone_loads, workspace);
}

Result<void> check_not_among(const Solid& solid, const List<SolidPiece>& pieces) {
    for (const SolidPiece& piece : pieces) {
        if (&piece.solid != &solid) continue;
        return Error(ErrorCode::invalid_argument, "the solid is a piece of the output; move it out first");
    }
    return {};
}

Result<void> check_sizes(const List<SolidPiece>& pieces) {
    for (const SolidPiece& piece : pieces)
        SUNDER_TRY(check_mesh_size(piece.mesh().vertex_count(), piece.mesh().triangle_count()));
    return {};
}

}  // namespace sunder::detail

sunder::Result<sunder::MassProperties> sunder::mass_properties(const Solid& solid,
                                                               const Pose& pose) noexcept {
    return detail::guarded([&]() -> Result<MassProperties> {
        SUNDER_TRY(detail::PosedSolid::check(solid, pose, {}));
        detail::PosedSolid posed;
        SUNDER_TRY(posed.set(solid, pose));
        Workspace workspace;
        return detail::weigh_solid(*posed, detail::used_places_of(posed, workspace), workspace);
    });
}
