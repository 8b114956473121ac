// Finds which shells touch, by testing a tree over all of their triangles against itself. Branches whose
// shells are joined already are passed over, so a heap of parts costs little more than one touch each.
#pragma once

#include <cstdint>
#include <span>

#include "base/disjoint_sets.h"
#include "slice/surface_tree.h"

namespace sunder::detail::slice {

/// Whether two shells are in different bodies, and not fragments of one origin. `origins` may be empty.
inline bool may_join(DisjointSets& bodies, std::span<const std::uint32_t> origins, std::uint32_t a,
                     std::uint32_t b) {
    return (origins.empty() || origins[a] != origins[b]) && bodies.root(a) != bodies.root(b);
}

class TouchFinder {
public:
    /// Joins the shells that `may_join`, if any two of these triangles of theirs are within `margin`.
    void join(const SolidData& solid, std::span<const std::uint32_t> triangles, float margin,
              std::span<const std::uint32_t> origins, DisjointSets& bodies);

    /// A triangle at which the last call joined a shell to another, or `no_index`.
    [[nodiscard]] std::uint32_t touching_triangle(std::uint32_t shell) const { return touching_[shell]; }

private:
    /// What all of a node's shells are known to share, or `no_index`.
    struct Shared {
        std::uint32_t body = no_index;  ///< Any shell of it.
        std::uint32_t origin = no_index;

        [[nodiscard]] bool any() const { return body != no_index || origin != no_index; }
    };

    Shared shared_by(Shared a, Shared b);
    void survey(std::uint32_t node);
    std::uint32_t split_node(std::uint32_t node);
    void join_within(std::uint32_t node);
    void join_between(std::uint32_t a, std::uint32_t b);
    void join_leaves(std::uint32_t a, std::uint32_t b);

    float margin_ = 0;
    std::span<const std::uint32_t> origins_;
    DisjointSets* bodies_ = nullptr;
    SurfaceTree tree_;
    Array<Shared> shared_;  ///< For each node.
    Array<std::uint32_t> touching_;
};

}  // namespace sunder::detail::slice
