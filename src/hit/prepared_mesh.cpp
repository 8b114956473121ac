#include "hit/prepared_mesh.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "hit/search.h"

namespace sunder::detail::hit {
namespace {

/// The lanes that are not used repeat the last triangle, so they add nothing to a box.
void pack(const Mesh& mesh, const Leaf& leaf, Triangles8& lanes) {
    std::memcpy(lanes.ids, leaf.triangles, sizeof(lanes.ids));
    for (std::size_t lane = 0; lane < 8; ++lane) {
        const std::size_t triangle = leaf.triangles[std::min<std::size_t>(lane, leaf.count - 1)];
        const std::uint32_t* const corners = &mesh.indices[3 * triangle];
        for (std::size_t corner = 0; corner < 3; ++corner)
            lanes.set(corner, lane, mesh.positions[corners[corner]]);
    }
}

}  // namespace

MeshIndex::MeshIndex(const Mesh& mesh) {
    Array<TreeItem> items(mesh.triangle_count());
    for (std::uint32_t triangle = 0; triangle < items.size(); ++triangle) {
        items[triangle].triangle = triangle;
        for (std::uint32_t corner = 0; corner < 3; ++corner)
            items[triangle].box.include(mesh.corner(triangle, corner));
    }
    grow_subtree(tree, items, {});
    leaves_when_built = tree.leaves.size();
    if (is_posable(mesh)) skin.lay_out(mesh, tree);
    fit_to_tree(mesh);
    refresh(mesh);
}

void MeshIndex::fit_to_tree(const Mesh& mesh) {
    if (is_posable(mesh)) {
        skin.extend(mesh, tree);
    } else {
        packed.resize_for_overwrite(tree.leaves.size());
    }
}

bool MeshIndex::is_overgrown() const {
    // One graft goes at most 9 levels deeper.
    return tree.depth + 10 > max_depth || tree.leaves.size() > 2 * leaves_when_built + 64;
}

void MeshIndex::refresh_leaf(const Mesh& mesh, std::uint32_t leaf) {
    if (is_posable(mesh)) {
        skin.refresh_leaf(mesh, tree.leaves[leaf], leaf);
    } else {
        pack(mesh, tree.leaves[leaf], packed[leaf]);
    }
}

Bounds MeshIndex::bound_leaf(const Mesh& mesh, std::uint32_t leaf) const {
    if (!is_posable(mesh)) return bounds_of(packed[leaf]);
    Bounds box;
    for (const std::uint32_t vertex : std::span(skin.leaves[leaf].vertices, skin.leaves[leaf].count))
        box.include(mesh.positions[vertex]);
    return box;
}

Bounds MeshIndex::refresh(const Mesh& mesh, std::uint32_t node) {
    Node& stored = tree.nodes[node];
    const bool posable = is_posable(mesh);
    // All leaves are packed before any is bounded, so that no wide load waits for narrow stores.
    for (unsigned stale = stored.stale; stale != 0; stale &= stale - 1) {
        const std::uint32_t child = stored.children[std::countr_zero(stale)];
        if (child >= leaf_flag) refresh_leaf(mesh, child - leaf_flag);
    }
    for (unsigned stale = std::exchange(stored.stale, 0); stale != 0; stale &= stale - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(stale));
        const std::uint32_t child = stored.children[lane];
        stored.boxes.set(lane,
                         child >= leaf_flag ? bound_leaf(mesh, child - leaf_flag) : refresh(mesh, child));
        if (posable) skin.refresh_lane(mesh, tree, {node, lane});
    }
    if (posable) skin.finish_node(tree, node);
    return stored.boxes.joined();
}

}  // namespace sunder::detail::hit
