// A mesh with its tree: what the instances of a body share.
#pragma once

#include "hit/skin_summary.h"
#include "hit/tree.h"

namespace sunder::detail::hit {

/// Eight triangles, one a lane.
struct alignas(64) Triangles8 {
    float corners[3][3][8];  ///< By corner, then axis.
    std::uint32_t ids[8];    ///< `no_index` in the lanes that are not used.

    void set(std::size_t corner, std::size_t lane, Vec3 p) {
        corners[corner][0][lane] = p.x;
        corners[corner][1][lane] = p.y;
        corners[corner][2][lane] = p.z;
    }
    [[nodiscard]] Vec3 get(std::size_t corner, std::size_t lane) const {
        return {corners[corner][0][lane], corners[corner][1][lane], corners[corner][2][lane]};
    }
};

/// A dent halved a triangle through the middle of the edge from `corner` to the next corner. The middle
/// took the place of that next corner in the old triangle, and of `corner` in the added one.
struct Split {
    std::uint32_t corner = 0;
    std::uint32_t added = 0;
    std::uint32_t next = no_index;  ///< The old triangle's next split.
};

/// Empty until the first dent.
struct DentHistory {
    Mesh rest;            ///< Only the positions, normals and tangents, as they would be with no dents.
    Array<Split> splits;  ///< In the order made; each added one triangle.
    Array<std::uint32_t> first_split;  ///< For each triangle.
    /// No edge of `rest` is longer. Halving a triangle keeps that true.
    float longest_edge = std::numeric_limits<float>::infinity();
};

/// Everything that follows from a mesh's triangles.
struct MeshIndex {
    Tree tree;
    Array<Triangles8> packed;  ///< For each leaf of a mesh that is not posed.
    SkinSummary skin;          ///< For a mesh that is.
    std::size_t leaves_when_built = 0;

    MeshIndex() = default;
    explicit MeshIndex(const Mesh& mesh);

    /// Sizes the other arrays to the tree. When that has only shrunk, it allocates nothing.
    void fit_to_tree(const Mesh& mesh);
    /// Brings the stale lanes up to date, with the leaves below them. Allocates nothing.
    void refresh(const Mesh& mesh) { refresh(mesh, 0); }
    /// Whether refinement has grafted so much on to the tree that a new one is due.
    [[nodiscard]] bool is_overgrown() const;

private:
    Bounds refresh(const Mesh& mesh, std::uint32_t node);
    void refresh_leaf(const Mesh& mesh, std::uint32_t leaf);
    [[nodiscard]] Bounds bound_leaf(const Mesh& mesh, std::uint32_t leaf) const;
};

struct PreparedMesh {
    Mesh mesh;
    MeshIndex index;
    DentHistory history;
    std::uint32_t bone_count = 0;
};

inline bool is_posable(const Mesh& mesh) { return mesh.bones_per_vertex > 0 || !mesh.morphs.empty(); }

}  // namespace sunder::detail::hit
