// What each node of a tree knows about the skin below it, so that it can be bounded in any pose without
// looking at a vertex. `prepared/pose_kernels.inl` does the bounding.
#pragma once

#include "geometry/box_tree.h"

namespace sunder::detail {

/// The vertices of one leaf, each named once.
struct alignas(64) LeafVertices {
    std::uint32_t count = 0;       ///< It comes first, so that fitting most leaves reads one cache line.
    std::uint32_t vertices[24];    ///< Padded with repeats.
    std::uint8_t corners[3][8];    ///< For each corner of each triangle, its place in `vertices`.
    std::uint8_t patch_lanes = 0;  ///< A bit for each triangle that is a patch.
};

/// One bone's part in the eight children of a node.
struct alignas(64) BoneShare {
    Boxes8 boxes;             ///< Around the vertices that it moves, unposed.
    float least[8], most[8];  ///< Of its weights.
};

/// The same weights as most queries read them. They are kept apart so that a node's lie together in memory.
struct alignas(64) BoneBlend {
    float middle[8];  ///< Halfway from least to most, scaled so that all bones' sum to one.
    float stray[8];   ///< How far from that any of its weights is.
};

struct NodeSkin {
    std::uint32_t first_share = 0, share_count = 0;
    bool blends = false;  ///< Some child is best bounded by its middle matrix,
    bool unites = false;  ///< and some by the union of its bones' boxes.
};

struct MorphReach {
    float lanes[8];  ///< The most that a morph adds to a coordinate in each child.
};

struct SkinSummary {
    Array<NodeSkin> nodes;
    Array<BoneShare> shares;
    Array<BoneBlend> blends;           ///< One for each share.
    Array<std::uint16_t> share_bones;  ///< One for each share, ascending within a node.
    Array<MorphReach> morphs;          ///< For each node, one for each morph.

    /// Summarises a whole tree, reusing the storage. `leaves` has the vertices of each leaf.
    void build(const Mesh& mesh, const Tree& tree, std::span<const LeafVertices> leaves);
    /// Makes room for subtrees that have grown since. Their vertices blend those of the leaves that they
    /// replace, so each new node takes its parent's bones. Calling it again with a smaller tree undoes it.
    void extend(const Mesh& mesh, const Tree& tree);

    /// These two allocate nothing. A node needs its children to be up to date.
    void refresh_lane(const Mesh& mesh, const Tree& tree, std::span<const LeafVertices> leaves,
                      TreeLink link);
    void finish_node(const Tree& tree, std::uint32_t node);
};

}  // namespace sunder::detail
