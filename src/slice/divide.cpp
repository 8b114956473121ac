#include "slice/divide.h"

#include <algorithm>
#include <cstring>

#include "base/numbers.h"
#include "base/scratch.h"
#include "mesh/attributes.h"
#include "slice/regions.h"
#include "slice/rim_vertices.h"
#include "slice/swept_area.h"

namespace sunder::detail::slice {
namespace {

class Divider {
public:
    Sides run(const SolidData& solid, std::span<const Vec3> places, const Knife& knife, Division& out,
              Workspace& workspace) {
        solid_ = &solid;
        knife_ = &knife;
        out_ = &out;
        if (const Sides seen = find_section(solid, places, knife.plane, knife.kept, section_, workspace);
            seen != both_sides) {
            return seen;
        }
        find_regions();
        spared_.assign(section_.points.size(), false);
        if (!knife.sweep.empty() && !spare_what_the_blade_missed()) return 0;

        first_rim_point_ = solid.point_count;
        make_rim_vertices(solid.mesh, section_, knife.pose, rim_, workspace);
        if (&solid != &out.whole) copy_vertices();
        add_rim_vertices();
        replace_triangles();
        if (knife.cap.enabled) add_caps(workspace);
        describe_cut();
        return both_sides;
    }

private:
    [[nodiscard]] std::uint32_t shell_of(const RimPoint& point) const {
        return solid_->shells[section_.vertices[point.vertex].front];
    }
    /// Each point of the rim has a copy for each side, after the points of the solid.
    [[nodiscard]] std::uint32_t copy_of_point(std::uint32_t rim_point, Sides side) const {
        return first_rim_point_ + 2 * rim_point + (side == behind ? 1 : 0);
    }

    /// The two sides of a closed surface have the same boundary, so the back side's serves for both.
    void find_regions() {
        const Projection view(knife_->plane.normal);
        rim_places_.clear();
        rim_shells_.clear();
        for (const RimPoint& point : section_.points) {
            rim_places_.push_back(view(point.place));
            rim_shells_.push_back(shell_of(point));
        }
        tally_.reset(section_.edges.size());
        for (const RimEdge& edge : section_.edges) {
            const bool is_sheet = solid_->shell_kinds[rim_shells_[edge.from]] == ShellKind::sheet;
            if (edge.bounds_back && !is_sheet) tally_.add(edge.from, edge.to);
        }
        loops_.chain(tally_, count_of(section_.points), rim_places_);
        regions_.build(loops_, rim_places_, rim_shells_);
    }

    /// Marks each connected section, by its root in `sets_`, that lies wholly in the swept area.
    void mark_covered(std::span<const Blade> sweep, Array<bool>& covered) {
        area_.build(sweep, knife_->plane);
        covered.assign(section_.points.size(), false);
        for (const RimEdge& edge : section_.edges) covered[sets_.root(edge.from)] = true;
        for (const RimEdge& edge : section_.edges) {
            bool& all = covered[sets_.root(edge.from)];
            all = all && area_.covers(section_.points[edge.from].place, section_.points[edge.to].place);
        }
    }

    /// Returns whether anything is left to cut.
    bool spare_what_the_blade_missed() {
        sets_.reset(section_.points.size());
        for (const RimEdge& edge : section_.edges) sets_.join(edge.from, edge.to);
        for (std::uint32_t loop = 0; loop < loops_.size(); ++loop) {
            sets_.join(loops_[loop][0], loops_[regions_.outline_of(loop)][0]);
        }
        mark_covered(knife_->sweep, covered_);
        mark_covered(knife_->sweep.first(knife_->spent), covered_before_);
        for (std::uint32_t point = 0; point < spared_.size(); ++point) {
            spared_[point] = !covered_[sets_.root(point)] || covered_before_[sets_.root(point)];
        }

        // A blade that only skims a face or an edge has surface on one side of it, and cuts nothing.
        const std::uint32_t first_copy = section_.copy_of(0, in_front);
        unsigned parted = 0;
        for (const std::uint32_t corner : section_.corners) {
            if (corner < first_copy || spared_[section_.vertices[(corner - first_copy) / 2].point]) continue;
            parted |= (corner - first_copy) % 2 == 0 ? in_front : behind;
        }
        return parted == both_sides;
    }

    void copy_vertices() {
        const Mesh& mesh = solid_->mesh;
        SolidData& whole = out_->whole;
        copy_layout(mesh, whole.mesh);
        for_each_attribute(mesh, whole.mesh,
                           [](const auto& from, auto& to, std::size_t) { to.append(from); });
        whole.mesh.bones = mesh.bones;
        whole.mesh.weights = mesh.weights;
        whole.points = solid_->points;
        whole.shells = solid_->shells;
        whole.shell_kinds = solid_->shell_kinds;
        whole.cap_material = solid_->cap_material;
        whole.touch_distance = solid_->touch_distance;
    }

    void add_rim_vertices() {
        SolidData& whole = out_->whole;
        whole.point_count = copy_of_point(count_of(section_.points), in_front);
        out_->sides = section_.sides;
        picks_.clear();
        for (std::uint32_t vertex = 0; vertex < section_.vertices.size(); ++vertex) {
            pick(vertex, in_front);
            pick(vertex, behind);
        }
        append_vertices(rim_, picks_, whole.mesh);
    }

    /// Records a copy of a rim vertex that is about to be appended.
    void pick(std::uint32_t rim_vertex, Sides side) {
        const RimVertex& vertex = section_.vertices[rim_vertex];
        picks_.push_back(rim_vertex);
        out_->whole.points.push_back(copy_of_point(vertex.point, side));
        out_->sides.push_back(side | on_plane);
        out_->whole.shells.push_back(rim_shells_[vertex.point]);
    }

    /// Copies, run by run, those of some triangles that are on a kept side. None of them reaches the plane.
    void keep_triangles(std::size_t first, std::size_t end) {
        const Sides* const sides = section_.triangle_sides.data();
        const auto next_on = [&](Sides side, std::size_t from) {
            const void* const found = std::memchr(sides + from, side, end - from);
            return found == nullptr ? end
                                    : static_cast<std::size_t>(static_cast<const Sides*>(found) - sides);
        };
        for (std::size_t last = end; first < end; first = last) {
            if (knife_->kept == behind) {
                first = next_on(behind, first);
                last = next_on(in_front, first);
            }
            out_->whole.mesh.indices.append(old_indices_.subspan(3 * first, 3 * (last - first)));
            out_->whole.sources.append(old_sources_.subspan(first, last - first));
        }
    }

    void add_replacement(const Replacement& replacement) {
        SolidData& whole = out_->whole;
        for (std::uint32_t i = replacement.first; i < replacement.first + replacement.count; i += 3) {
            const auto corners = std::span(section_.corners).subspan(i, 3);
            const std::uint32_t a = whole.points[corners[0]];
            const std::uint32_t b = whole.points[corners[1]];
            const std::uint32_t c = whole.points[corners[2]];
            if (a == b || b == c || c == a || (out_->sides[corners[0]] & knife_->kept) == 0) continue;
            for (const std::uint32_t corner : corners) whole.mesh.indices.push_back(corner);
            whole.sources.push_back(old_sources_[replacement.triangle]);
        }
    }

    /// Empties the triangles of the result, which may be those of the solid.
    void set_triangles_aside() {
        SolidData& whole = out_->whole;
        const bool in_place = solid_ == &whole;
        old_indices_ = in_place ? (indices_aside_ = whole.mesh.indices) : solid_->mesh.indices;
        old_sources_ = in_place ? (sources_aside_ = whole.sources) : solid_->sources;
        old_submeshes_ = solid_->mesh.submeshes;
        if (old_submeshes_.empty()) old_submeshes_.push_back({0, count_of(old_sources_), 0});
        whole.mesh.indices.clear();
        whole.mesh.submeshes.clear();
        whole.sources.clear();
    }

    void replace_triangles() {
        set_triangles_aside();
        Mesh& mesh = out_->whole.mesh;
        const Replacement* next = section_.replacements.begin();
        for (const Submesh& submesh : old_submeshes_) {
            const std::uint32_t count_before = mesh.triangle_count();
            const std::uint32_t end = submesh.first_triangle + submesh.triangle_count;
            std::uint32_t done = submesh.first_triangle;
            for (; next != section_.replacements.end() && next->triangle < end; ++next) {
                if (spared_[section_.vertices[next->rim_vertex].point]) continue;
                keep_triangles(done, next->triangle);
                add_replacement(*next);
                done = next->triangle + 1;
            }
            keep_triangles(done, end);
            mesh.submeshes.push_back({count_before, mesh.triangle_count() - count_before, submesh.material});
        }
    }

    void add_caps(Workspace& workspace) {
        cap_.clear();
        for (std::uint32_t loop = 0; loop < loops_.size(); ++loop) {
            if (regions_.outline_of(loop) == loop && !spared_[loops_[loop][0]])
                regions_.fill(loop, cap_, workspace);
        }
        for (const Sides side : {in_front, behind}) {
            if ((knife_->kept & side) != 0) add_cap(side);
        }
    }

    void add_cap(Sides side) {
        SolidData& whole = out_->whole;
        const std::uint32_t first = whole.mesh.vertex_count();
        picks_.clear();
        cap_vertices_.assign(section_.points.size(), no_index);
        for (std::size_t i = 0; i < cap_.size(); ++i) {
            const std::uint32_t point = cap_[side == behind ? i : cap_.size() - 1 - i];
            if (cap_vertices_[point] == no_index) {
                cap_vertices_[point] = first + count_of(picks_);
                pick(section_.points[point].vertex, side);
            }
            whole.mesh.indices.push_back(cap_vertices_[point]);
        }
        append_vertices(rim_, picks_, whole.mesh);
        dress_cap_vertices(whole.mesh, first, *knife_, side);
        whole.sources.resize(whole.mesh.triangle_count(), knife_->cap_source);
        const std::uint32_t material = knife_->cap.material;
        extend_submeshes(whole.mesh.submeshes, material == no_index ? whole.cap_material : material,
                         count_of(cap_) / 3);
    }

    void describe_cut() {
        const auto crosses = [](const RimVertex& vertex) { return vertex.front != vertex.back; };
        out_->is_capped = knife_->cap.enabled;
        out_->can_skip_labels =
            out_->is_capped && std::all_of(section_.vertices.begin(), section_.vertices.end(), crosses);
        out_->ties.clear();
        for (std::uint32_t loop = 0; loop < loops_.size(); ++loop) {
            const std::uint32_t hole = loops_[loop][0];
            const std::uint32_t outline = loops_[regions_.outline_of(loop)][0];
            out_->can_skip_labels &= rim_shells_[hole] == rim_shells_[outline];
            for (const Sides side : {in_front, behind})
                out_->ties.push_back({copy_of_point(hole, side), copy_of_point(outline, side)});
        }
    }

    const SolidData* solid_ = nullptr;
    const Knife* knife_ = nullptr;
    Division* out_ = nullptr;

    Section section_;
    Mesh rim_;
    // For each point of the rim:
    Array<Vec2> rim_places_;
    Array<std::uint32_t> rim_shells_, cap_vertices_;
    Array<bool> spared_, covered_, covered_before_;

    EdgeTally tally_;
    Loops loops_;
    Regions regions_;
    SweptArea area_;
    Array<std::uint32_t> cap_;  ///< Triangles of rim points, as the back side needs them.
    Array<std::uint32_t> picks_;
    std::uint32_t first_rim_point_ = 0;
    DisjointSets sets_;

    // The solid's triangles:
    std::span<const std::uint32_t> old_indices_, old_sources_;
    Array<Submesh> old_submeshes_;
    Array<std::uint32_t> indices_aside_, sources_aside_;
};

}  // namespace

Sides divide(const SolidData& solid, std::span<const Vec3> places, const Knife& knife, Division& out,
             Workspace& workspace) {
    return scratch_of<Divider>(workspace).run(solid, places, knife, out, workspace);
}

}  // namespace sunder::detail::slice
