// Puts a section's triangles in place of the solid's, and caps both sides.
#include <algorithm>
#include <cstring>

#include "base/arrays.h"
#include "base/numbers.h"
#include "base/scratch.h"
#include "pieces/caps.h"
#include "slice/section.h"

namespace sunder::detail::slice {
namespace {

class Divider {
public:
    Result<Sides> run(const PosedSolid& solid, const Knife& knife, Remains& out, Workspace& workspace) {
        solid_ = &*solid;
        knife_ = &knife;
        out_ = &out;
        if (const Sides seen = find_section(solid, knife, section_, workspace); seen != both_sides)
            return seen;
        if (is_too_large()) {
            return Error(ErrorCode::limit_exceeded, "a side of the cut could have more than %u triangles",
                         limits::mesh_triangles);
        }
        find_regions();
        spared_.assign(section_.points.size(), false);
        if (!knife.sweep.empty() &&
            !spare_what_the_blade_missed(knife, section_, caps_.rim(), spared_, workspace))
            return Sides{0};

        copy_vertices(solid.places());
        add_rim_vertices(solid.pose());
        replace_triangles();
        out.first_cap = out.mesh.triangle_count();
        if (knife.cap.enabled) add_caps(solid.pose(), workspace);
        describe_cut();
        keep_whole_touches();
        return both_sides;
    }

private:
    /// Each point of the rim has a copy for each side, after the points of the solid.
    [[nodiscard]] std::uint32_t copy_of_point(std::uint32_t rim_point, Sides side) const {
        return solid_->point_count + 2 * rim_point + (side == behind ? 1 : 0);
    }

    /// The vertex of the remains for a corner of the section. There, all of the front's copies come before
    /// the back's, so that vertices lie in long runs of one shell.
    [[nodiscard]] std::uint32_t vertex_of(std::uint32_t corner) const {
        const std::uint32_t first = count_of(section_.sides), copy = corner - first;
        return corner < first ? corner : first + copy / 2 + copy % 2 * count_of(section_.vertices);
    }

    /// Whether the triangles on one side, with a cap triangle for each edge of the rim, are over the limit.
    [[nodiscard]] bool is_too_large() const {
        const std::size_t added = 2 * section_.replacements.size() + section_.edges.size();
        if (section_.triangle_sides.size() + added <= limits::mesh_triangles) return false;
        const auto count_on = [&](Sides side) {
            return static_cast<std::size_t>(
                std::count(section_.triangle_sides.begin(), section_.triangle_sides.end(), side));
        };
        return std::max(count_on(in_front), count_on(behind)) + added > limits::mesh_triangles;
    }

    /// Finds the outlines and holes of the caps. Both sides have the same rim, so only the back's edges are
    /// used.
    void find_regions() {
        rim_triangles_.assign(section_.points.size(), no_index);
        for (const Replacement& replacement : section_.replacements)
            rim_triangles_[section_.vertices[replacement.rim_vertex].point] = replacement.triangle;
        caps_.reset(knife_->plane.normal);
        if (knife_->border != nullptr && !knife_->border->is_flat) caps_.show_backward();
        rim_shells_.clear();
        for (const RimPoint& point : section_.points) {
            const std::uint32_t shell = solid_->shell_of[section_.vertices[point.vertex].front];
            caps_.add_point(point.place, shell, rim_triangles_[rim_shells_.size()]);
            rim_shells_.push_back(shell);
        }
        fill::Section& rim = caps_.start_rim();
        for (const RimEdge& edge : section_.edges) {
            if (edge.bounds_back && !solid_->shells[rim_shells_[edge.from]].is_open)
                rim.add_edge(edge.from, edge.to);
        }
        rim.find_regions();
    }

    void copy_vertices(std::span<const Vec3> places) {
        Remains& out = *out_;
        out.borrow_vertices_of(*solid_);
        out.point_count = copy_of_point(count_of(section_.points), in_front);
        out.places.assign(places);
        out.sides = section_.sides;
    }

    void add_rim_vertices(const Pose& pose) {
        blends_.clear();
        rim_places_.clear();
        for (const RimVertex& vertex : section_.vertices) {
            blends_.push_back(VertexBlend::on_edge(vertex.front, vertex.back, vertex.fraction));
            rim_places_.push_back(section_.points[vertex.point].place);
        }
        rim_.start_like(*solid_);
        append_cut_vertices(*solid_, blends_, rim_places_, pose, rim_);
        assign_sequence(picks_, blends_.size());
        for (const Sides side : {in_front, behind}) add_rim_copies(side);
    }

    void add_rim_copies(Sides side) {
        Remains& out = *out_;
        out.append_vertices(rim_, picks_);
        out.places.append(rim_places_);
        out.sides.resize(out.places.size(), rim_of(side));
        for (const RimVertex& vertex : section_.vertices) {
            out.point_of.push_back(copy_of_point(vertex.point, side));
            out.shell_of.push_back(rim_shells_[vertex.point]);
        }
    }

    /// Where the next triangle of each side goes in the remains.
    struct Cursors {
        std::size_t front = 0, back = 0;

        /// Returns the place for a triangle, and moves on by `step`. It has no branch to mispredict.
        std::size_t take(bool is_back, std::size_t step) {
            const std::size_t mask = std::size_t{0} - is_back, place = (back & mask) | (front & ~mask);
            back += step & mask;
            front += step & ~mask;
            return place;
        }
    };

    /// Keeps the triangles in a range, but for those that `make_solid` has set aside.
    void keep_triangles(std::size_t first, std::size_t end, Cursors& shared_cursors) {
        // Copies, which the compiler need not read again after each store.
        Cursors cursors = shared_cursors;
        const std::uint32_t *const corners = solid_->mesh.indices.data(), *const faces =
                                                                              solid_->face_of.data();
        std::uint32_t *const new_corners = out_->mesh.indices.data(), *const new_faces = out_->face_of.data();
        const Sides *const sides = section_.triangle_sides.data(), last_side = last_side_;
        const bool keeps_all = !solid_->has_set_aside;
        for (std::size_t t = first; t < end; ++t) {
            const bool is_kept = keeps_all || corners[3 * t] != corners[3 * t + 1];
            const std::size_t place = cursors.take(sides[t] == last_side, is_kept ? 1 : 0);
            std::memcpy(new_corners + 3 * place, corners + 3 * t, 3 * sizeof(*corners));
            new_faces[place] = faces[t];
        }
        shared_cursors = cursors;
    }

    /// Writes a replacement's triangles. One that names a point twice is left out, since its edges cancel.
    void add_replacement(const Replacement& replacement, Cursors& cursors) {
        Remains& out = *out_;
        for (std::uint32_t i = replacement.first; i < replacement.first + replacement.count; i += 3) {
            const std::uint32_t* const old = &section_.corners[i];
            const std::uint32_t corners[3] = {vertex_of(old[0]), vertex_of(old[1]), vertex_of(old[2])};
            const std::uint32_t a = out.point_of[corners[0]], b = out.point_of[corners[1]],
                                c = out.point_of[corners[2]];
            if (a == b || b == c || c == a) continue;
            const std::size_t place =
                cursors.take((out.sides[corners[0]] & (last_side_ | rim_of(last_side_))) != 0, 1);
            std::copy_n(corners, 3, &out.mesh.indices[3 * place]);
            out.face_of[place] = solid_->face_of[replacement.triangle];
        }
    }

    void set_triangle_count(std::size_t count) {
        out_->mesh.indices.resize_for_overwrite(3 * count);
        out_->face_of.resize_for_overwrite(count);
    }

    /// Appends the triangles of a submesh, with the replacements that lie in it.
    void replace_in(const Submesh& submesh, std::span<const Replacement> replacements) {
        Remains& out = *out_;
        std::size_t room = 1;  // A triangle that is set aside is written too, and then overwritten.
        for (const Replacement& replacement : replacements) room += replacement.count / 3;
        const std::size_t start = out.face_of.size(), end = submesh.first_triangle + submesh.triangle_count;
        const Sides* const sides = section_.triangle_sides.data();
        const auto behind_count =
            static_cast<std::size_t>(std::count(sides + submesh.first_triangle, sides + end, last_side_));
        const std::size_t back_start = start + submesh.triangle_count - behind_count + room;
        set_triangle_count(back_start + behind_count + room);

        Cursors cursors{start, back_start};
        std::size_t done = submesh.first_triangle;
        for (const Replacement& replacement : replacements) {
            if (spared_[section_.vertices[replacement.rim_vertex].point]) continue;
            keep_triangles(done, replacement.triangle, cursors);
            add_replacement(replacement, cursors);
            done = replacement.triangle + 1;
        }
        keep_triangles(done, end, cursors);

        // Close the gap between the sides.
        std::uint32_t *const corners = out.mesh.indices.data(), *const faces = out.face_of.data();
        std::copy(corners + 3 * back_start, corners + 3 * cursors.back, corners + 3 * cursors.front);
        std::copy(faces + back_start, faces + cursors.back, faces + cursors.front);
        set_triangle_count(cursors.front + (cursors.back - back_start));
        extend_submeshes(out.mesh.submeshes, submesh.material,
                         count_of(out.face_of) - static_cast<std::uint32_t>(start));
    }

    /// In each submesh, a plane's front side comes before its back. The triangles then lie in long runs of
    /// one shell, which all later steps are quicker for. A blade leaves them in their order, since one of
    /// its pieces can have both sides.
    void replace_triangles() {
        last_side_ = knife_->sweep.empty() ? behind : Sides{0};
        const Replacement* next = section_.replacements.begin();
        for (std::uint32_t done = 0; done < solid_->mesh.triangle_count();) {
            const Submesh submesh = submesh_of(solid_->mesh, done);
            done = submesh.first_triangle + submesh.triangle_count;
            const Replacement* const first = next;
            while (next != section_.replacements.end() && next->triangle < done) ++next;
            replace_in(submesh, {first, next});
        }
    }

    void add_caps(const Pose& pose, Workspace& workspace) {
        // Shells that go on animating part again, and would show whatever had been buried as a hole.
        const auto burying =
            is_posable(solid_->mesh) ? Caps::Burying::if_looks_differ : Caps::Burying::always;
        caps_.fill(*solid_, knife_->cap, burying, spared_, workspace);
        for (const Sides side : {in_front, behind}) {
            picks_.clear();
            for (const RimPoint& point : section_.points)
                picks_.push_back(vertex_of(section_.copy_of(point.vertex, side)));
            caps_.append_to(*out_, picks_, side, knife_->cap, pose);
        }
    }

    /// Records for `label_shells` which shells were cut, and ties the rim of each hole to that of its
    /// outline.
    void describe_cut() {
        Remains& out = *out_;
        out.is_capped = knife_->cap.enabled;
        out.is_sliced = true;
        out.is_cut.assign(solid_->shells.size(), false);
        for (const std::uint32_t shell : rim_shells_) out.is_cut[shell] = true;
        out.ties.clear();
        const fill::Section& rim = caps_.rim();
        for (std::uint32_t loop = 0; loop < rim.loop_count(); ++loop) {
            const std::uint32_t hole = rim.loop(loop)[0], outline = rim.loop(rim.outline_of(loop))[0];
            for (const Sides side : {in_front, behind})
                out.ties.push_back({copy_of_point(hole, side), copy_of_point(outline, side)});
        }
    }

    /// Keeps the touches whose triangles are still whole. A dent may have split and bent a triangle without
    /// moving its corners, so any that is near a dent is dropped too.
    void keep_whole_touches() {
        if (solid_->touches.empty()) return;
        const std::span<const Vec3> rest = solid_->rest.positions;
        Bounds dented;
        for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
            if (rest[vertex] != solid_->mesh.positions[vertex]) dented.include(rest[vertex]);
        }
        const auto is_near_dent = [&](const std::uint32_t* corners) {
            return are_near(box_of(rest[corners[0]], rest[corners[1]], rest[corners[2]]), dented, 0);
        };
        for (const Touch& touch : solid_->touches) {
            if (!rest.empty() && (is_near_dent(touch.corners) || is_near_dent(touch.corners + 3))) continue;
            unsigned sides = 0;
            for (const std::uint32_t corner : touch.corners) sides |= section_.sides[corner];
            if (sides == in_front || sides == behind) out_->touches.push_back(touch);
        }
    }

    const ShellMesh* solid_ = nullptr;
    const Knife* knife_ = nullptr;
    Remains* out_ = nullptr;

    CrossSection section_;
    Sides last_side_ = 0;  ///< The side whose triangles go after the others, or 0.
    // By vertex of the rim:
    ShellMesh rim_;
    Array<VertexBlend> blends_;
    Array<Vec3> rim_places_;
    // By point of the rim:
    Array<std::uint32_t> rim_shells_, rim_triangles_;
    Array<bool> spared_;

    Caps caps_;
    Array<std::uint32_t> picks_;
};

}  // namespace

Result<Sides> divide(const PosedSolid& solid, const Knife& knife, Remains& out, Workspace& workspace) {
    return scratch_of<Divider>(workspace).run(solid, knife, out, workspace);
}

}  // namespace sunder::detail::slice
