// A face is what is left of one triangle of the first mesh, or of one cap. The plane crosses a face in a
// strip of triangles. Only the ends of the strip become points of the rim: keeping the crossings of its
// inner edges too would multiply the triangles at every cut.
#include "slice/section.h"

#include <algorithm>
#include <array>

#include "base/disjoint_sets.h"
#include "base/index_table.h"
#include "base/numbers.h"
#include "base/scratch.h"
#include "geometry/triangle.h"

namespace sunder::detail::slice {
namespace {

/// A triangle with vertices on both sides. Its edges pass to the front at `enter`, and back at `leave`.
struct Crossing {
    std::uint32_t replacement = 0;
    std::uint32_t enter = 0, leave = 0;  ///< Rim vertices.
    std::uint32_t next = no_index;       ///< The crossing of the same face that enters where this leaves.
    bool follows = false;                ///< It is another's `next`.
    bool done = false;
};

/// A corner of a polygon that is to be filled.
struct Link {
    Vec3d place;
    std::uint32_t vertex = 0;
};

class SectionFinder {
public:
    Sides run(const PosedSolid& solid, const Knife& knife, CrossSection& out) {
        solid_ = &*solid;
        places_ = solid.places();
        plane_ = knife.plane;
        border_ = knife.border;
        out_ = &out;
        rounding_ = rounding_within(solid.reach());
        out.sides.resize_for_overwrite(places_.size());
        if (border_ != nullptr) {
            out.sides = border_->sides;
        } else if (const Sides seen = take_sides(places_, solid.reach(), plane_, out.sides.data());
                   seen != both_sides) {
            return seen;
        }
        if (const Sides seen = find_touched(); seen != both_sides) return seen;

        out.vertices.clear();
        out.points.clear();
        out.edges.clear();
        out.corners.clear();
        crossings_.clear();
        shell_sides_.clear();
        rim_vertices_.reset(2 * out.replacements.size());
        rim_points_.reset(2 * out.replacements.size());
        for (std::uint32_t i = 0; i < out.replacements.size(); ++i) {
            const Sides sides = out.triangle_sides[out.replacements[i].triangle] & both_sides;
            if (sides == both_sides) {
                add_crossing(i);
            } else {
                replace_flush(out.replacements[i], sides);
            }
        }
        link_crossings();
        replace_strips();
        if (!is_posable(solid->mesh)) merge_equal_points();
        return both_sides;
    }

private:
    [[nodiscard]] std::span<const std::uint32_t, 3> corners_of(std::uint32_t triangle) const {
        return std::span<const std::uint32_t, 3>(&solid_->mesh.indices[std::size_t{3} * triangle], 3);
    }
    [[nodiscard]] std::uint32_t triangle_at(std::uint32_t crossing) const {
        return out_->replacements[crossings_[crossing].replacement].triangle;
    }
    [[nodiscard]] Vec3d rim_place(std::uint32_t rim_vertex) const {
        return out_->points[out_->vertices[rim_vertex].point].place.as<double>();
    }

    Sides find_touched() {
        const std::uint32_t count = solid_->mesh.triangle_count();
        out_->replacements.clear();
        out_->triangle_sides.resize_for_overwrite(count);
        const Sides* const sides = out_->sides.data();
        Sides* const triangle_sides = out_->triangle_sides.data();
        const std::uint32_t* corners = solid_->mesh.indices.data();
        unsigned seen = 0;
        for (std::uint32_t t = 0; t < count; ++t, corners += 3) {
            const Sides all = sides[corners[0]] | sides[corners[1]] | sides[corners[2]];
            if (all >= both_sides) out_->replacements.push_back({t});
            triangle_sides[t] = all;
            seen |= all;
        }
        return static_cast<Sides>(seen & both_sides);
    }

    /// Where the cut crosses an edge, from its front end to its back end.
    [[nodiscard]] double fraction_between(std::uint32_t front, std::uint32_t back) const {
        if (border_ != nullptr) return border_->fraction_between(front, back);
        const double above = plane_.height_of(places_[front]);
        return above / (above - plane_.height_of(places_[back]));
    }

    /// Finds or makes the rim's vertex on an edge. It is interpolated from front to back, so that the
    /// vertices of a seam get the same bits.
    std::uint32_t rim_vertex(std::uint32_t front, std::uint32_t back) {
        const std::uint32_t vertex =
            rim_vertices_.find_or_insert(directed_edge_key(front, back), count_of(out_->vertices));
        if (vertex < out_->vertices.size()) return vertex;

        const double fraction = front == back ? 0 : fraction_between(front, back);
        const std::uint32_t point = rim_points_.find_or_insert(
            directed_edge_key(solid_->point_of[front], solid_->point_of[back]), count_of(out_->points));
        if (point == out_->points.size()) {
            const Vec3d place = lerp(places_[front].as<double>(), places_[back].as<double>(), fraction);
            out_->points.push_back({place.as<float>(), vertex});
        }
        out_->vertices.push_back({front, back, static_cast<float>(fraction), point});
        return vertex;
    }

    void add_crossing(std::uint32_t replacement) {
        const auto corners = corners_of(out_->replacements[replacement].triangle);
        Crossing crossing{replacement};
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t from = corners[i];
            const std::uint32_t to = corners[(i + 1) % 3];
            const Sides here = out_->sides[from];
            const Sides next = out_->sides[to];
            if (here == on_plane) {
                (next == in_front ? crossing.enter : crossing.leave) = rim_vertex(from, from);
            } else if (here == in_front && next == behind) {
                crossing.leave = rim_vertex(from, to);
            } else if (here == behind && next == in_front) {
                crossing.enter = rim_vertex(to, from);
            }
        }
        crossings_.push_back(crossing);
    }

    /// A triangle in the plane goes with the material behind it, or it would be left as a flat flap.
    Sides side_of_coplanar(std::uint32_t triangle) {
        if (shell_sides_.empty()) {
            shell_sides_.assign(solid_->shells.size(), 0);
            for (const std::uint32_t vertex : solid_->mesh.indices) {
                shell_sides_[solid_->shell_of[vertex]] |=
                    static_cast<Sides>(out_->sides[vertex] & both_sides);
            }
        }
        const std::uint32_t shell = solid_->shell_of[corners_of(triangle)[0]];
        if (solid_->shells[shell].kind != ShellKind::cavity && shell_sides_[shell] != both_sides) {
            return shell_sides_[shell] == in_front ? in_front : behind;
        }
        const Vec3d normal = normal_of(triangle_of(places_, solid_->mesh.indices, triangle));
        return dot(normal, plane_.normal) < 0 ? in_front : behind;
    }

    /// Gives a triangle that reaches the plane, but does not cross it, its own side's copies of the rim's
    /// vertices.
    void replace_flush(Replacement& replacement, Sides side) {
        if (side == 0) side = side_of_coplanar(replacement.triangle);
        replacement.first = count_of(out_->corners);
        replacement.count = 3;
        std::array<std::uint32_t, 3> points{no_index, no_index, no_index};
        for (std::size_t i = 0; i < 3; ++i) {
            std::uint32_t vertex = corners_of(replacement.triangle)[i];
            if (out_->sides[vertex] == on_plane) {
                replacement.rim_vertex = rim_vertex(vertex, vertex);
                points[i] = out_->vertices[replacement.rim_vertex].point;
                vertex = out_->copy_of(replacement.rim_vertex, side);
            }
            out_->corners.push_back(vertex);
        }
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint32_t next = points[(i + 1) % 3];
            if (points[i] != no_index && next != no_index)
                out_->edges.push_back({next, points[i], side == behind});
        }
    }

    void link_crossings() {
        entered_by_.assign(out_->vertices.size(), no_index);
        for (std::uint32_t i = 0; i < crossings_.size(); ++i) entered_by_[crossings_[i].enter] = i;
        for (std::uint32_t i = 0; i < crossings_.size(); ++i) {
            const RimVertex& between = out_->vertices[crossings_[i].leave];
            const std::uint32_t next = entered_by_[crossings_[i].leave];
            if (next == no_index || between.front == between.back || crossings_[next].follows) continue;
            if (solid_->face_of[triangle_at(i)] != solid_->face_of[triangle_at(next)]) continue;
            crossings_[i].next = next;
            crossings_[next].follows = true;
        }
    }

    void replace_strips() {
        for (std::uint32_t first = 0; first < crossings_.size(); ++first) {
            if (crossings_[first].follows || crossings_[first].next == no_index) continue;
            strip_.clear();
            for (std::uint32_t at = first; at != no_index; at = crossings_[at].next) strip_.push_back(at);
            const std::uint32_t start = count_of(out_->corners);
            if (is_strip_straight() && !is_strip_bumpy() && fill_strip_side(in_front) &&
                fill_strip_side(behind)) {
                finish_strip(start);
            } else {
                out_->corners.truncate(start);
            }
        }
        for (std::uint32_t crossing = 0; crossing < crossings_.size(); ++crossing) {
            if (crossings_[crossing].done) continue;
            strip_.assign(1, crossing);
            const std::uint32_t start = count_of(out_->corners);
            fill_triangle_side(in_front);
            fill_triangle_side(behind);
            finish_strip(start);
        }
    }

    void finish_strip(std::uint32_t start) {
        const Crossing& first = crossings_[strip_.front()];
        for (const std::uint32_t crossing : strip_) {
            crossings_[crossing].done = true;
            out_->replacements[crossings_[crossing].replacement].rim_vertex = first.enter;
        }
        out_->replacements[first.replacement].first = start;
        out_->replacements[first.replacement].count = count_of(out_->corners) - start;
        const std::uint32_t leave = crossings_[strip_.back()].leave;
        out_->edges.push_back({out_->vertices[leave].point, out_->vertices[first.enter].point, true});
    }

    /// Whether the strip's crossings are in line. If a pose or a dent has bent the face, all of them must be
    /// kept.
    [[nodiscard]] bool is_strip_straight() const {
        const Vec3d a = rim_place(crossings_[strip_.front()].enter);
        const Vec3d b = rim_place(crossings_[strip_.back()].leave);
        return std::all_of(strip_.begin() + 1, strip_.end(), [&](std::uint32_t crossing) {
            const Vec3d place = rim_place(crossings_[crossing].enter);
            return distance(lerp(a, b, nearest_fraction(a, b, place)), place) <= 2 * rounding_;
        });
    }

    /// A rough cap is not flat even where a cut through it happens to be straight.
    [[nodiscard]] bool is_strip_bumpy() const {
        if (solid_->face_of[triangle_at(strip_[0])] != no_index) return false;
        const Vec3d normal = normal_of_strip(), start = rim_place(crossings_[strip_[0]].enter);
        return std::any_of(strip_.begin(), strip_.end(), [&](std::uint32_t crossing) {
            const Triangle3d t = triangle_of(places_, solid_->mesh.indices, triangle_at(crossing));
            return std::any_of(t.begin(), t.end(), [&](Vec3d corner) {
                return std::abs(dot(corner - start, normal)) > 16 * rounding_;
            });
        });
    }

    [[nodiscard]] Vec3d normal_of_strip() const {
        Vec3d sum;
        for (const std::uint32_t crossing : strip_)
            sum += normal_of(triangle_of(places_, solid_->mesh.indices, triangle_at(crossing)));
        return normalized(sum);
    }

    /// Lists the outline of the strip's part on one side, from one end of the cut to the other.
    void trace(Sides side) {
        chain_.clear();
        const auto add_rim = [&](std::uint32_t vertex) {
            chain_.push_back({rim_place(vertex), out_->copy_of(vertex, side)});
        };
        const std::uint32_t enter = crossings_[strip_.front()].enter;
        const std::uint32_t leave = crossings_[strip_.back()].leave;
        add_rim(side == in_front ? enter : leave);
        for (std::size_t i = 0; i < strip_.size(); ++i) {
            const auto corners =
                corners_of(triangle_at(strip_[side == in_front ? i : strip_.size() - 1 - i]));
            std::size_t outside = 0;
            while (out_->sides[corners[outside]] == side) ++outside;
            for (const std::uint32_t vertex : {corners[(outside + 1) % 3], corners[(outside + 2) % 3]}) {
                if (out_->sides[vertex] != side || vertex == chain_.back().vertex) continue;
                chain_.push_back({places_[vertex].as<double>(), vertex});
            }
        }
        add_rim(side == in_front ? leave : enter);
    }

    void add_triangle(std::size_t a, std::size_t b, std::size_t c) {
        std::uint32_t* corner = out_->corners.append_for_overwrite(3);
        for (const std::size_t link : {a, b, c}) *corner++ = chain_[link].vertex;
    }

    void fill_triangle_side(Sides side) {
        trace(side);
        if (chain_.size() == 3) {
            add_triangle(0, 1, 2);
        } else if (length_squared(chain_[0].place - chain_[2].place) <=
                   length_squared(chain_[1].place - chain_[3].place)) {
            add_triangle(0, 1, 2);
            add_triangle(0, 2, 3);
        } else {
            add_triangle(0, 1, 3);
            add_triangle(1, 2, 3);
        }
    }

    /// Every corner sees the cut, so one Graham scan fills the polygon (Toussaint and Avis, "On a convex
    /// hull algorithm for polygons and its application to triangulation problems", 1982).
    /// It stays apart from `fill/fill.h` because it needs no search for blocking corners, and may give up:
    /// it returns false if it would have to make a sliver.
    bool fill_strip_side(Sides side) {
        const Vec3d normal = normal_of_strip();
        const auto is_convex = [&](const Triangle3d& t) {
            return dot(normal_of(t), normal) > rounding_ * distance(t[0], t[2]);
        };
        trace(side);
        std::size_t top = 0;
        for (std::size_t i = 1; i < chain_.size(); ++i) {
            for (; top > 0 && is_convex({chain_[top - 1].place, chain_[top].place, chain_[i].place}); --top) {
                add_triangle(top - 1, top, i);
            }
            chain_[++top] = chain_[i];
        }
        return top == 1;
    }

    /// A flat triangle is crossed at one place twice. Making that one point collapses what has no area.
    /// The points of a deformable mesh may part again in another pose, and are left alone.
    void merge_equal_points() {
        same_.reset(out_->points.size());
        for (const RimEdge& edge : out_->edges) {
            if (out_->points[edge.from].place == out_->points[edge.to].place) same_.join(edge.from, edge.to);
        }
        for (RimVertex& vertex : out_->vertices) vertex.point = same_.root(vertex.point);
        for (RimEdge& edge : out_->edges)
            edge = {same_.root(edge.from), same_.root(edge.to), edge.bounds_back};
    }

    const ShellMesh* solid_ = nullptr;
    std::span<const Vec3> places_;
    UnitPlane plane_;
    const Border* border_ = nullptr;
    CrossSection* out_ = nullptr;
    double rounding_ = 0;  ///< How far rounding to floats may have moved a vertex.

    IndexTable rim_vertices_, rim_points_;
    Array<Crossing> crossings_;
    Array<std::uint32_t> entered_by_, strip_;
    Array<Sides> shell_sides_;
    Array<Link> chain_;
    DisjointSets same_;
};

}  // namespace

Sides find_section(const PosedSolid& solid, const Knife& knife, CrossSection& section, Workspace& workspace) {
    return scratch_of<SectionFinder>(workspace).run(solid, knife, section);
}

}  // namespace sunder::detail::slice
