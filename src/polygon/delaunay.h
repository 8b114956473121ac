// Constrained Delaunay triangulation of grid points.
#pragma once

#include <cstdint>
#include <span>

#include "polygon/polygons.h"

namespace sunder::detail::polygon {

/// Triangle `t` has the half-edges `3 t`, `3 t + 1` and `3 t + 2`, counter-clockwise.
///
/// Vertices keep the indices of the points given; of equal points, one stands for all. The four corners of
/// the grid are added after them, so every point is inserted into a triangle that is already there.
class Delaunay {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// Triangulates the whole grid.
    void triangulate(std::span<const Vec2i> points);
    /// Also makes every edge of the polygons an edge, and finds the polygon of each triangle.
    void triangulate(const Polygons& polygons);

    static std::uint32_t next(std::uint32_t half) { return half % 3 == 2 ? half - 2 : half + 1; }
    static std::uint32_t previous(std::uint32_t half) { return half % 3 == 0 ? half + 2 : half - 1; }

    [[nodiscard]] std::uint32_t triangle_count() const { return count_of(halves_) / 3; }
    [[nodiscard]] std::uint32_t origin(std::uint32_t half) const { return halves_[half].origin; }
    [[nodiscard]] Vec2i point(std::uint32_t half) const { return points_[origin(half)]; }
    /// `none` on the border of the grid.
    [[nodiscard]] std::uint32_t twin(std::uint32_t half) const { return halves_[half].twin; }
    [[nodiscard]] bool is_constrained(std::uint32_t half) const { return halves_[half].constrained; }
    /// The index of the outline of the polygon that holds a triangle, or `none`.
    [[nodiscard]] std::uint32_t outline_of(std::uint32_t triangle) const { return outlines_[triangle]; }

private:
    struct Half {
        std::uint32_t origin, twin;
        bool constrained = false;
    };
    struct VertexPair {
        std::uint32_t from, to;
    };
    struct FanEdge {
        std::uint32_t from, to, twin;
    };

    void order_insertions(std::span<const Vec2i> points);
    void place(std::uint32_t half, Half value);
    [[nodiscard]] std::uint32_t locate(Vec2i target, std::uint32_t start) const;
    std::uint32_t find_conflicts(Vec2i target, std::uint32_t start);
    void build_fan(std::uint32_t vertex, std::uint32_t count);
    std::uint32_t insert(std::uint32_t vertex, std::uint32_t start);
    void flip(std::uint32_t half);
    [[nodiscard]] bool should_flip(std::uint32_t half) const;
    [[nodiscard]] std::uint32_t find_half(VertexPair edge) const;
    void find_cavity(VertexPair edge);
    std::uint32_t fill_side(std::span<const std::uint32_t> rim, std::uint32_t last_vertex);
    std::uint32_t force_edge(VertexPair edge);
    void constrain(std::uint32_t half);
    void flip_suspects();
    void flood_outlines(const Polygons& polygons);

    Array<Vec2i> points_;
    Array<Half> halves_;
    Array<std::uint32_t> leaving_;  ///< A half-edge from each vertex.
    Array<std::uint32_t> stand_ins_, pending_, outlines_;
    Array<std::uint64_t> order_, spare_;
    Array<FanEdge> fan_;
    Array<std::uint32_t> cavity_, rims_[2];
    Array<VertexPair> missing_, suspects_;
};

}  // namespace sunder::detail::polygon
