// A tree over the triangles of many shells together. A node is divided, and given a padded triangle, only
// when a search asks for that.
#pragma once

#include <cstdint>
#include <span>

#include "slice/box_tree.h"
#include "slice/padded_triangle.h"
#include "slice/solid_data.h"

namespace sunder::detail::slice {

struct SurfaceEntry {
    Bounds box;
    Vec3 centroid;  ///< Unlike the middle of the box, it tells the two halves of a quad apart.
    std::uint32_t triangle = 0, shell = 0;

    [[nodiscard]] Vec3 center() const { return centroid; }
};

/// Node 0 is the root.
class SurfaceTree {
public:
    /// The solid must last as long as the tree is used.
    void build(const SolidData& solid, std::span<const std::uint32_t> triangles);

    [[nodiscard]] const Bounds& box(std::uint32_t node) const { return nodes_[node].spread.box; }
    [[nodiscard]] std::span<const SurfaceEntry> entries(std::uint32_t node) const {
        return {entries_.data() + nodes_[node].first, nodes_[node].count};
    }
    [[nodiscard]] bool is_leaf(std::uint32_t node) const { return nodes_[node].count <= 4; }
    /// The first of two consecutive children, or 0 if the node has not been divided.
    [[nodiscard]] std::uint32_t children(std::uint32_t node) const { return nodes_[node].children; }
    /// Returns `children`, having made them if need be. Not for a leaf.
    std::uint32_t split_node(std::uint32_t node);

    /// False only if no two triangles of the nodes are within `margin`.
    bool may_touch(std::uint32_t a, std::uint32_t b, float margin);

    /// The first shell that a ray along +x meets after it has left a point of a shell, or `no_index`.
    std::uint32_t first_along_x(Vec3 origin);

    [[nodiscard]] Triangle triangle(std::uint32_t index) const {
        return triangle_of(solid_->mesh.positions, solid_->mesh.indices, index);
    }

private:
    struct Node {
        Spread spread;
        std::uint32_t first = 0, count = 0;
        int depth = 0;
        std::uint32_t children = 0;
        std::uint32_t visits = 0;
        std::uint32_t padded = no_index;
    };
    struct Ray {
        Vec3 origin;
        double distance = 0;
        std::uint32_t shell = no_index;
    };

    void add_node(std::uint32_t first, std::uint32_t count, int depth);
    PaddedTriangle padded(std::uint32_t node);
    void trace(Ray& ray, std::uint32_t node);

    const SolidData* solid_ = nullptr;
    Array<SurfaceEntry> entries_;
    Array<Node> nodes_;
    Array<PaddedTriangle> padded_;
};

}  // namespace sunder::detail::slice
