// Each point replaces the triangles whose circles hold it (Bowyer, 1981; Watson, 1981). Points go in by
// rounds of growing size along a space-filling curve (Amenta, Choi and Rote, 2003). Missing edges then go in
// at random, which keeps the number of triangles that they cross near linear (Agarwal, Arge and Yi, 2005).
#include "polygon/delaunay.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/random.h"
#include "polygon/box_tree.h"

namespace sunder::detail::polygon {

void Delaunay::order_insertions(std::span<const Vec2i> points) {
    Box bounds;
    for (const Vec2i point : points) bounds.include(point);
    order_.clear();
    if (points.empty()) return;
    const ZOrder place_of(bounds);
    for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
        const auto round =
            static_cast<std::uint32_t>(15 - std::countr_zero(mix_bits(vertex + 1) | 1U << 30) / 2);
        const std::uint32_t place = round % 2 == 0 ? place_of(points[vertex]) : ~place_of(points[vertex]);
        order_.push_back(std::uint64_t{round << 28 | place >> 4} << 32 | vertex);
    }
    sort_by_high_half(order_, spare_);
}

void Delaunay::place(std::uint32_t half, Half value) {
    halves_[half] = value;
    if (value.twin != none) halves_[value.twin].twin = half;
    leaving_[value.origin] = half;
}

/// A half-edge of the triangle that holds `target`. Such a walk always ends in a Delaunay triangulation.
std::uint32_t Delaunay::locate(Vec2i target, std::uint32_t start) const {
    std::uint32_t half = orient(point(start), point(next(start)), target) < 0 ? twin(start) : start;
    // Seen from the target: the ends of the edge by which the walk came, and the corner beyond.
    Vec2i right = point(next(half)) - target;
    Vec2i left = point(half) - target;
    while (true) {
        const Vec2i apex = point(previous(half)) - target;
        const bool past_right = wide_cross(right, apex) < 0;
        if (!past_right && wide_cross(apex, left) >= 0) return half;
        half = twin(past_right ? next(half) : previous(half));
        right = point(next(half)) - target;
        left = point(half) - target;
    }
}

/// Turns the edge a-b between the triangles (a, b, c) and (b, a, d) into c-d. Then `half` runs from d to b,
/// and its former twin from c to a.
void Delaunay::flip(std::uint32_t half) {
    const std::uint32_t other = twin(half);
    const std::uint32_t half_before = previous(half);
    const std::uint32_t other_before = previous(other);
    const Half c_to_a = halves_[half_before];
    const Half d_to_b = halves_[other_before];
    place(half, d_to_b);
    place(other, c_to_a);
    halves_[half_before] = {c_to_a.origin, other_before};
    halves_[other_before] = {d_to_b.origin, half_before};
    leaving_[origin(next(half))] = next(half);
    leaving_[origin(next(other))] = next(other);
}

bool Delaunay::should_flip(std::uint32_t half) const {
    return twin(half) != none &&
           in_circle(point(half), point(next(half)), point(previous(half)), point(previous(twin(half))));
}

/// Spreads from a triangle over those whose circles hold the point, and queues two half-edges of each in
/// `pending_`. Leaves the edges round them in `fan_`, and returns their count. It has no branch on the circle
/// test, so the processor can work on several at once.
std::uint32_t Delaunay::find_conflicts(Vec2i target, std::uint32_t start) {
    std::uint32_t* const queue = pending_.data();
    FanEdge* const fan = fan_.data();
    queue[0] = next(start);
    queue[1] = previous(start);
    queue[2] = start;
    std::uint32_t queued = 3;
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < queued; ++i) {
        const FanEdge edge{origin(queue[i]), origin(next(queue[i])), twin(queue[i])};
        fan[count++] = edge;
        if (edge.twin == none) continue;
        const std::uint32_t apex = previous(edge.twin);
        const std::uint32_t inside =
            in_circle(points_[edge.to], points_[edge.from], point(apex), target) ? 1 : 0;
        queue[queued] = apex;
        queue[queued + 1] = next(edge.twin);
        queued += 2 * inside;
        count -= inside;
    }
    return count;
}

/// Joins a vertex to the edges that `find_conflicts` found, which takes the queued triangles and two more.
void Delaunay::build_fan(std::uint32_t vertex, std::uint32_t count) {
    // The first triangle queued three half-edges, and each later one two.
    const auto member_of_triangle = [&](std::size_t i) -> std::uint32_t& { return pending_[2 * i + 1]; };
    member_of_triangle(count - 2) = count_of(halves_);
    member_of_triangle(count - 1) = count_of(halves_) + 3;
    halves_.append_for_overwrite(6);
    for (std::uint32_t i = 0; i < count; ++i)
        place(member_of_triangle(i) / 3 * 3, {fan_[i].from, fan_[i].twin});
    for (const FanEdge& edge : std::span(fan_).first(count)) {
        const std::uint32_t inward = leaving_[edge.from] + 1;
        const std::uint32_t outward = leaving_[edge.to] + 2;
        halves_[inward] = {edge.to, outward};
        halves_[outward] = {vertex, inward};
    }
    leaving_[vertex] = leaving_[fan_[0].from] + 2;
}

/// Returns the vertex that stands for this one.
std::uint32_t Delaunay::insert(std::uint32_t vertex, std::uint32_t start) {
    const std::uint32_t found = locate(points_[vertex], start);
    for (const std::uint32_t half : {found, next(found), previous(found)}) {
        if (key_of(point(half)) == key_of(points_[vertex])) return origin(half);
    }
    build_fan(vertex, find_conflicts(points_[vertex], found));
    return vertex;
}

void Delaunay::triangulate(std::span<const Vec2i> points) {
    const std::uint32_t corner = count_of(points);
    constexpr std::int32_t r = grid_reach;
    constexpr Vec2i corners[] = {{-r, -r}, {r, -r}, {r, r}, {-r, r}};
    const Half square[] = {{corner, none}, {corner + 1, none}, {corner + 2, 3},
                           {corner, 2},    {corner + 2, none}, {corner + 3, none}};
    points_.assign(points);
    points_.append(corners);
    halves_.reserve(6 * points.size() + 6);
    halves_.assign(square);
    leaving_.resize_for_overwrite(points_.size());
    for (std::uint32_t half = 0; half < 6; ++half) leaving_[origin(half)] = half;
    stand_ins_.resize_for_overwrite(points.size());
    // Conflicting triangles have each vertex on their rim once at most, and queue under twice as many edges.
    fan_.resize_for_overwrite(points_.size());
    pending_.resize_for_overwrite(2 * points_.size());

    order_insertions(points);
    std::uint32_t last = corner;
    for (const std::uint64_t key : order_) {
        const auto vertex = static_cast<std::uint32_t>(key);
        last = stand_ins_[vertex] = insert(vertex, leaving_[last]);
    }
}

/// `none` if the vertices are not joined. Turning round both at once costs only the lesser of their degrees.
std::uint32_t Delaunay::find_half(VertexPair edge) const {
    const auto is_corner = [&](std::uint32_t vertex) { return vertex >= stand_ins_.size(); };
    if (is_corner(edge.from) && is_corner(edge.to)) return none;
    std::uint32_t forward = leaving_[edge.from];
    std::uint32_t backward = leaving_[edge.to];
    while (true) {
        if (!is_corner(edge.from)) {
            if (origin(next(forward)) == edge.to) return forward;
            forward = next(twin(forward));
            if (forward == leaving_[edge.from]) return none;
        }
        if (!is_corner(edge.to)) {
            if (origin(next(backward)) == edge.from) return twin(backward);
            backward = next(twin(backward));
            if (backward == leaving_[edge.to]) return none;
        }
    }
}

/// Lists the triangles that the edge crosses, and the half-edges round them on its right and on its left.
/// No vertex lies on the edge between its ends.
void Delaunay::find_cavity(VertexPair edge) {
    const auto side = [&](std::uint32_t half) {
        return orient(points_[edge.from], points_[edge.to], point(half));
    };
    std::uint32_t spoke = leaving_[edge.from];
    while (side(next(spoke)) >= 0 || side(previous(spoke)) <= 0) spoke = next(twin(spoke));
    cavity_.assign(1, spoke / 3);
    rims_[0].assign(1, spoke);
    rims_[1].assign(1, previous(spoke));
    for (std::uint32_t crossed = next(spoke); crossed != none;) {
        const std::uint32_t right = next(twin(crossed));
        const std::uint32_t left = next(right);
        const bool last = origin(left) == edge.to;
        const bool apex_on_right = side(left) < 0;
        cavity_.push_back(right / 3);
        if (last || apex_on_right) rims_[0].push_back(right);
        if (!apex_on_right) rims_[1].push_back(left);
        crossed = apex_on_right ? left : right;
        if (last) crossed = none;
    }
    std::reverse(rims_[1].begin(), rims_[1].end());
}

/// Cuts off each convex corner as it comes, which works because the whole rim can be seen from the new edge
/// (Toussaint and Avis, 1982). Returns the half-edge that this side has along it.
std::uint32_t Delaunay::fill_side(std::span<const std::uint32_t> rim, std::uint32_t last_vertex) {
    pending_.clear();
    for (std::size_t i = 0; i < rim.size(); ++i) {
        const std::uint32_t end = i + 1 < rim.size() ? origin(rim[i + 1]) : last_vertex;
        std::uint32_t top = rim[i];
        while (!pending_.empty() && orient(point(pending_.back()), point(top), points_[end]) > 0) {
            const std::uint32_t below = pending_.back();
            const std::uint32_t first = 3 * cavity_.back();
            pending_.pop_back();
            cavity_.pop_back();
            place(first, halves_[below]);
            place(first + 1, halves_[top]);
            halves_[first + 2] = {end, below};
            halves_[below] = {origin(first), first + 2};
            for (std::uint32_t half = first; half < first + 3; ++half)
                suspects_.push_back({origin(half), origin(next(half))});
            top = below;
        }
        pending_.push_back(top);
    }
    assert(pending_.size() == 1);
    return twin(pending_[0]);
}

/// Returns the edge's half-edge, and leaves the edges that may not be Delaunay in `suspects_`.
std::uint32_t Delaunay::force_edge(VertexPair edge) {
    find_cavity(edge);
    // The rims wait past the end of the array, while their triangles are used again.
    const std::size_t size = halves_.size();
    for (Array<std::uint32_t>& rim : rims_) {
        for (std::uint32_t& half : rim) {
            halves_.append_for_overwrite(1);
            place(count_of(halves_) - 1, halves_[half]);
            half = count_of(halves_) - 1;
        }
    }
    const std::uint32_t backward = fill_side(rims_[0], edge.to);
    const std::uint32_t forward = fill_side(rims_[1], edge.from);
    halves_[backward].twin = forward;
    halves_[forward].twin = backward;
    halves_.truncate(size);
    return forward;
}

void Delaunay::constrain(std::uint32_t half) {
    halves_[half].constrained = halves_[twin(half)].constrained = true;
}

void Delaunay::flip_suspects() {
    while (!suspects_.empty()) {
        const std::uint32_t half = find_half(suspects_.back());
        suspects_.pop_back();
        if (half == none || is_constrained(half) || !should_flip(half)) continue;
        for (const std::uint32_t rim : {next(half), previous(half), next(twin(half)), previous(twin(half))}) {
            suspects_.push_back({origin(rim), origin(next(rim))});
        }
        flip(half);
    }
}

void Delaunay::flood_outlines(const Polygons& polygons) {
    outlines_.assign(triangle_count(), none);
    pending_.resize_for_overwrite(triangle_count() + 1);
    for (std::uint32_t outline = 0; outline < polygons.rings.size();
         outline = polygons.polygon_end(outline)) {
        const std::uint32_t point = polygons.rings[outline].first;
        pending_[0] = find_half({stand_ins_[point], stand_ins_[point + 1]}) / 3;
        outlines_[pending_[0]] = outline;
        for (std::uint32_t done = 0, queued = 1; done < queued; ++done) {
            const std::uint32_t first = 3 * pending_[done];
            for (std::uint32_t half = first; half < first + 3; ++half) {
                // A constraint leads back to this triangle, which spares a branch.
                const std::uint32_t beyond = pending_[queued] =
                    (is_constrained(half) ? half : twin(half)) / 3;
                queued += std::exchange(outlines_[beyond], outline) == none ? 1 : 0;
            }
        }
    }
}

void Delaunay::triangulate(const Polygons& polygons) {
    triangulate(polygons.points);
    missing_.clear();
    suspects_.clear();
    for (const Ring ring : polygons.rings) {
        for (std::uint32_t from = ring.first; from < ring.end; ++from) {
            const VertexPair edge{stand_ins_[from], stand_ins_[ring.after(from)]};
            if (const std::uint32_t half = find_half(edge); half != none) {
                constrain(half);
            } else {
                missing_.push_back(edge);
            }
        }
    }
    Random random(0);
    for (std::uint32_t count = count_of(missing_); count > 0; --count) {
        std::swap(missing_[random.below(count)], missing_[count - 1]);
        const VertexPair edge = missing_[count - 1];
        const std::uint32_t half = find_half(edge);
        constrain(half != none ? half : force_edge(edge));
        flip_suspects();
    }
    flood_outlines(polygons);
}

}  // namespace sunder::detail::polygon
