// Keeps a mesh's tree and skin summary up to date through a carve.
//
// A dent's new triangles lie where the old ones did, so it grafts them on in place. A carve's can lie
// anywhere, so each new leaf goes down from the root by the way that adds least area (Goldsmith and Salmon,
// "Automatic creation of object hierarchies for ray tracing", 1987).
#include <algorithm>
#include <bit>

#include "base/guard.h"
#include "base/sort.h"
#include "carve/write.h"

namespace sunder::detail::carve {
namespace {

/// More new leaves than this go in as a few subtrees, which bounds how much deeper one carve makes the tree.
constexpr std::size_t most_single_leaves = 32;
constexpr std::uint32_t worn_depth = 16;
static_assert(worn_depth + most_single_leaves + max_quick_depth < max_tree_depth);

float surface_of(const Bounds& box) {
    const Vec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Takes the emptied leaves out of a tree, and hangs those of `grown` in it.
class Gardener {
public:
    Gardener(PreparedMesh& solid, std::span<const std::uint32_t> emptied, const Tree& grown)
        : mesh_(solid.mesh), tree_(solid.index().tree), spare_leaves_(emptied), grown_(grown) {}

    void run() {
        for (const std::uint32_t leaf : spare_leaves_) {
            tree_.leaves[leaf].count = 0;
            remove_lane(tree_.leaves[leaf].parent);
        }
        if (grown_.leaves.size() <= most_single_leaves) {
            for (std::uint32_t leaf = 0; leaf < grown_.leaves.size(); ++leaf) insert(leaf_flag | leaf);
        } else {
            for (const std::uint32_t child : std::span(grown_.nodes[0].children, grown_.nodes[0].count))
                insert(child);
        }
        close_gaps();
    }

private:
    /// Moves the last leaves into the places that no new leaf has taken. Those are in ascending order.
    void close_gaps() {
        for (std::size_t i = spare_leaves_.size(); i-- > 0;) {
            const std::uint32_t gap = spare_leaves_[i], last = count_of(tree_.leaves) - 1;
            if (gap != last) {
                const TreeLink link = (tree_.leaves[gap] = tree_.leaves[last]).parent;
                attach(leaf_flag | gap, link, tree_.nodes[link.node].boxes.get(link.lane));
            }
            tree_.leaves.truncate(last);
        }
    }

    void attach(std::uint32_t child, TreeLink link, const Bounds& box) {
        tree_.nodes[link.node].children[link.lane] = child;
        tree_.nodes[link.node].boxes.set(link.lane, box);
        (child >= leaf_flag ? tree_.leaves[child - leaf_flag].parent : tree_.nodes[child].parent) = link;
        tree_.mark_stale(link);
    }

    void remove_lane(TreeLink link) {
        TreeNode& node = tree_.nodes[link.node];
        const std::uint32_t last = --node.count;
        tree_.mark_stale(node.parent);
        if (link.lane != last) attach(node.children[last], link, node.boxes.get(last));
        node.children[last] = no_index;
        node.boxes.set(last, {});
        node.stale = static_cast<std::uint8_t>(node.stale & ~(1U << last));
        if (last != 0 || link.node == 0) return;
        remove_lane(node.parent);
        node.children[0] = std::exchange(spare_node_, link.node);
    }

    std::uint32_t add_node(TreeLink link, const Bounds& box) {
        std::uint32_t index = spare_node_;
        if (index != no_index) {
            spare_node_ = tree_.nodes[index].children[0];
        } else {
            index = count_of(tree_.nodes);
            tree_.nodes.append_for_overwrite(1);
        }
        TreeNode& node = tree_.nodes[index];
        node.boxes.clear();
        std::fill_n(node.children, 8, no_index);
        node.count = node.stale = 0;
        node.depth = static_cast<std::uint8_t>(tree_.nodes[link.node].depth + 1);
        tree_.depth = std::max<std::uint32_t>(tree_.depth, node.depth + 1U);
        attach(index, link, box);
        return index;
    }

    TreeLink add_lane(std::uint32_t node) { return {node, tree_.nodes[node].count++}; }

    [[nodiscard]] Bounds box_of_grown(std::uint32_t child) const {
        Bounds box;
        if (child >= leaf_flag) {
            for (const std::uint32_t t : grown_.items_of(child)) box.include(box_of_triangle(mesh_, t));
            return box;
        }
        for (const std::uint32_t below : std::span(grown_.nodes[child].children, grown_.nodes[child].count))
            box.include(box_of_grown(below));
        return box;
    }

    /// Finds or makes a free lane for a box.
    TreeLink find_lane(const Bounds& box) {
        const float own = surface_of(box);
        for (std::uint32_t at = 0;;) {
            TreeNode& node = tree_.nodes[at];
            std::uint32_t best = no_index;
            Bounds best_box;
            // A free lane costs a test whenever this node is visited, which is worth about half of its area.
            float least = node.count < 8 ? 0.25F * own + 0.02F * surface_of(node.boxes.joined()) : infinity;
            for (std::uint32_t lane = 0; lane < node.count; ++lane) {
                Bounds joined = node.boxes.get(lane);
                const float before = node.children[lane] < leaf_flag ? surface_of(joined) : 0;
                joined.include(box);
                const float cost = surface_of(joined) - before;
                if (!(cost < least) && (best != no_index || node.count < 8)) continue;
                least = cost;
                best = lane;
                best_box = joined;
            }
            if (best == no_index) return add_lane(at);
            const std::uint32_t child = node.children[best];
            if (child >= leaf_flag) {
                const Bounds leaf_box = node.boxes.get(best);
                const std::uint32_t pair = add_node({at, best}, best_box);
                attach(child, add_lane(pair), leaf_box);
                return add_lane(pair);
            }
            node.boxes.set(best, best_box);
            at = child;
        }
    }

    void copy(std::uint32_t child, TreeLink link, const Bounds& box) {
        if (child < leaf_flag) {
            const std::uint32_t node = add_node(link, box);
            for (const std::uint32_t below :
                 std::span(grown_.nodes[child].children, grown_.nodes[child].count))
                copy(below, add_lane(node), box);
            return;
        }
        std::uint32_t leaf = count_of(tree_.leaves);
        if (spare_leaves_.empty()) {
            tree_.leaves.append_for_overwrite(1);
        } else {
            leaf = spare_leaves_[0];
            spare_leaves_ = spare_leaves_.subspan(1);
        }
        tree_.leaves[leaf] = grown_.leaves[child - leaf_flag];
        attach(leaf_flag | leaf, link, box);
    }

    void insert(std::uint32_t child) {
        const Bounds box = box_of_grown(child);
        copy(child, find_lane(box), box);
    }

    const Mesh& mesh_;
    Tree& tree_;
    std::span<const std::uint32_t> spare_leaves_;
    std::uint32_t spare_node_ = no_index;  ///< The nodes that this carve has emptied, linked by first child.
    const Tree& grown_;
};

/// Gives a stale node, and those below it, a share for each bone that they have gained. A node's shares lie
/// together, so they start again at the end of the list.
void admit_bones(const Mesh& mesh, MeshIndex& index, std::uint32_t at) {
    TreeNode& node = index.tree.nodes[at];
    SkinSummary& skin = index.skin;
    for (unsigned stale = node.stale; stale != 0; stale &= stale - 1) {
        if (const std::uint32_t child = node.children[std::countr_zero(stale)]; child < leaf_flag)
            admit_bones(mesh, index, child);
    }
    Array<std::uint16_t>& bones = skin.share_bones;
    const std::uint32_t first = count_of(bones);
    const auto admit = [&](std::uint16_t bone) {
        if (std::find(bones.begin() + first, bones.end(), bone) == bones.end()) bones.push_back(bone);
    };
    const auto admit_all_of = [&](NodeSkin other) {
        for (std::uint32_t i = 0; i < other.share_count; ++i) admit(bones[other.first_share + i]);
    };
    admit_all_of(skin.nodes[at]);
    for (unsigned stale = node.stale; stale != 0; stale &= stale - 1) {
        const std::uint32_t child = node.children[std::countr_zero(stale)];
        if (child < leaf_flag) {
            admit_all_of(skin.nodes[child]);
            continue;
        }
        for (const std::size_t triangle : index.tree.items_of(child)) {
            for (std::size_t i = 0; i < 3 * std::size_t{mesh.bones_per_vertex}; ++i) {
                const std::size_t entry =
                    std::size_t{mesh.indices[3 * triangle + i % 3]} * mesh.bones_per_vertex + i / 3;
                if (mesh.weights[entry] > 0) admit(mesh.bones[entry]);
            }
        }
    }
    if (bones.size() - first == skin.nodes[at].share_count) return bones.truncate(first);
    sort(std::span(bones).subspan(first));
    skin.nodes[at] = {first, count_of(bones) - first};
    BoneShare empty{};
    empty.boxes.clear();
    skin.shares.resize(bones.size(), empty);
    skin.blends.resize(bones.size());
    node.stale = static_cast<std::uint8_t>((1U << node.count) - 1);
}

void refresh_index(PreparedMesh& solid) {
    MeshIndex& index = solid.index();
    const Mesh& mesh = solid.mesh;
    index.patch_material = solid.hides_patches ? solid.patch_material : no_index;
    if (!is_posable(mesh)) {
        index.packed.resize_for_overwrite(index.tree.leaves.size());
    } else {
        index.leaf_vertices.resize_for_overwrite(index.tree.leaves.size());
    }
    if (is_posable(mesh) && solid.has_summary()) {
        // How much this needs is not known beforehand. A summary only saves time, so with no memory it is
        // dropped.
        const Result<void> extended = guarded([&]() -> Result<void> {
            index.skin.nodes.resize(index.tree.nodes.size());
            index.skin.morphs.resize(index.tree.nodes.size() * mesh.morphs.size());
            admit_bones(mesh, index, 0);
            return {};
        });
        if (!extended) solid.forget_summary();
    }
    index.refresh(mesh, solid.has_summary());
}

}  // namespace

bool is_worn(const Tree& tree, std::size_t triangle_count) {
    return tree.depth > worn_depth || tree.leaves.size() > triangle_count / 2 + 64 ||
           tree.nodes.size() > triangle_count / 6 + 32;
}

void reserve_tree(PreparedMesh& solid, std::size_t node_count, std::size_t leaf_count) {
    MeshIndex& index = solid.index();
    index.tree.nodes.reserve(node_count);
    index.tree.leaves.reserve(leaf_count);
    if (!is_posable(solid.mesh)) return index.packed.reserve(leaf_count);
    index.leaf_vertices.reserve(leaf_count);
}

void replace_tree(PreparedMesh& solid, const Tree& grown) noexcept {
    MeshIndex& index = solid.index();
    index.tree = grown;
    index.skin.nodes.clear();
    index.skin.shares.clear();
    index.skin.blends.clear();
    index.skin.share_bones.clear();
    index.skin.morphs.clear();
    refresh_index(solid);
}

void replace_leaves(PreparedMesh& solid, std::span<const std::uint32_t> emptied, const Tree& grown) noexcept {
    Gardener(solid, emptied, grown).run();
    refresh_index(solid);
}

}  // namespace sunder::detail::carve
