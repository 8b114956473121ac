#include "hit/skin_summary.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/sort.h"
#include "hit/surface.h"

namespace sunder::detail::hit {
namespace {

std::span<const std::uint16_t> bones_of(const SkinSummary& skin, std::uint32_t node) {
    return std::span(skin.share_bones).subspan(skin.nodes[node].first_share, skin.nodes[node].share_count);
}

void append_bones(const Mesh& mesh, const Leaf& leaf, Array<std::uint16_t>& bones) {
    const std::size_t first_new = bones.size();
    for (std::size_t corner = 0; corner < 3 * leaf.count; ++corner) {
        const std::size_t vertex = mesh.indices[3 * leaf.triangles[corner / 3] + corner % 3];
        for (std::size_t i = vertex * mesh.bones_per_vertex; i < (vertex + 1) * mesh.bones_per_vertex; ++i) {
            const bool known =
                std::find(bones.begin() + first_new, bones.end(), mesh.bones[i]) != bones.end();
            if (mesh.weights[i] > 0 && !known) bones.push_back(mesh.bones[i]);
        }
    }
}

/// One bone's weights among some vertices.
struct Extent {
    float least = 2, most = 0;
    Bounds box;
};

Extent extent_in_leaf(const Mesh& mesh, const LeafVertices& leaf, std::uint16_t bone) {
    Extent extent;
    for (const std::size_t vertex : std::span(leaf.vertices, leaf.count)) {
        float weight = 0;
        for (std::size_t i = vertex * mesh.bones_per_vertex; i < (vertex + 1) * mesh.bones_per_vertex; ++i) {
            if (mesh.bones[i] == bone) weight += mesh.weights[i];
        }
        extent.least = std::min(extent.least, weight);
        extent.most = std::max(extent.most, weight);
        if (weight > 0) extent.box.include(mesh.positions[vertex]);
    }
    return extent;
}

Extent extent_in_node(const SkinSummary& skin, const Tree& tree, std::uint32_t node, std::uint16_t bone) {
    const std::span<const std::uint16_t> bones = bones_of(skin, node);
    const auto found = std::lower_bound(bones.begin(), bones.end(), bone);
    if (found == bones.end() || *found != bone) return {0, 0, {}};
    const BoneShare& share = skin.shares[skin.nodes[node].first_share + (found - bones.begin())];
    const std::size_t count = tree.nodes[node].count;
    return {*std::min_element(share.least, share.least + count),
            *std::max_element(share.most, share.most + count), share.boxes.joined()};
}

float reach_in_leaf(const Morph& morph, const LeafVertices& leaf) {
    if (morph.positions.empty()) return 0;
    float reach = 0;
    for (const std::uint32_t vertex : std::span(leaf.vertices, leaf.count)) {
        reach = std::max(reach, magnitude(morph.positions[vertex]));
    }
    return reach;
}

float weight_error_of(const Mesh& mesh) {
    double error = 0;
    for (std::size_t first = 0; first < mesh.weights.size(); first += mesh.bones_per_vertex) {
        double sum = 0;
        for (const float weight : std::span(mesh.weights).subspan(first, mesh.bones_per_vertex))
            sum += weight;
        error = std::max(error, std::abs(sum - 1));
    }
    return static_cast<float>(error);
}

BoneShare empty_share() {
    BoneShare share{};
    share.boxes.clear();
    return share;
}

}  // namespace

void SkinSummary::lay_out(const Mesh& mesh, const Tree& tree) {
    nodes.resize(tree.nodes.size());
    Array<std::uint16_t> bones;
    for (std::size_t index = tree.nodes.size(); index-- > 0;) {
        bones.clear();
        for (const std::uint32_t child : std::span(tree.nodes[index].children, tree.nodes[index].count)) {
            if (child < leaf_flag) {
                bones.append(bones_of(*this, child));
            } else {
                append_bones(mesh, tree.leaves[child - leaf_flag], bones);
            }
        }
        sort(bones);
        bones.truncate(static_cast<std::size_t>(std::unique(bones.begin(), bones.end()) - bones.begin()));
        nodes[index] = {count_of(share_bones), count_of(bones)};
        share_bones.append(bones);
    }
    shares.resize(share_bones.size(), empty_share());
    weight_error = weight_error_of(mesh);
    extend(mesh, tree);
}

void SkinSummary::extend(const Mesh& mesh, const Tree& tree) {
    leaves.resize(tree.leaves.size());
    morphs.resize(tree.nodes.size() * mesh.morphs.size());
    if (nodes.size() > tree.nodes.size()) {
        shares.truncate(nodes[tree.nodes.size()].first_share);
        share_bones.truncate(shares.size());
        nodes.truncate(tree.nodes.size());
    }
    nodes.reserve(tree.nodes.size());
    while (nodes.size() < tree.nodes.size()) {
        const NodeSkin above = nodes[tree.nodes[nodes.size()].parent.node];
        shares.reserve(shares.size() + above.share_count);
        share_bones.reserve(shares.size() + above.share_count);
        nodes.push_back({count_of(shares), above.share_count});
        for (std::uint32_t i = 0; i < above.share_count; ++i) {
            shares.push_back(empty_share());
            share_bones.push_back(share_bones[above.first_share + i]);
        }
    }
}

void SkinSummary::refresh_leaf(const Mesh& mesh, const Leaf& leaf, std::uint32_t index) {
    LeafVertices& named = leaves[index] = {};
    for (std::size_t lane = 0; lane < leaf.count; ++lane) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = mesh.indices[3 * leaf.triangles[lane] + corner];
            const auto place = static_cast<std::uint32_t>(
                std::find(named.vertices, named.vertices + named.count, vertex) - named.vertices);
            if (place == named.count) named.vertices[named.count++] = vertex;
            named.corners[corner][lane] = static_cast<std::uint8_t>(place);
        }
    }
    std::fill(named.vertices + named.count, named.vertices + 24, named.vertices[0]);
}

void SkinSummary::refresh_lane(const Mesh& mesh, const Tree& tree, Link link) {
    const std::uint32_t child = tree.nodes[link.node].children[link.lane];
    const LeafVertices* const leaf = child >= leaf_flag ? &leaves[child - leaf_flag] : nullptr;
    const NodeSkin& node = nodes[link.node];
    for (std::size_t i = node.first_share; i < node.first_share + node.share_count; ++i) {
        const Extent extent = leaf != nullptr ? extent_in_leaf(mesh, *leaf, share_bones[i])
                                              : extent_in_node(*this, tree, child, share_bones[i]);
        shares[i].least[link.lane] = extent.least;
        shares[i].most[link.lane] = extent.most;
        shares[i].boxes.set(link.lane, extent.box);
    }
    const std::size_t morph_count = mesh.morphs.size();
    for (std::size_t morph = 0; morph < morph_count; ++morph) {
        float& reach = morphs[link.node * morph_count + morph].lanes[link.lane];
        if (leaf != nullptr) {
            reach = reach_in_leaf(mesh.morphs[morph], *leaf);
        } else {
            const float* const below = morphs[child * morph_count + morph].lanes;
            reach = *std::max_element(below, below + 8);
        }
    }
}

void SkinSummary::finish_node(const Tree& tree, std::uint32_t node) {
    NodeSkin& skin = nodes[node];
    const std::span<BoneShare> own = std::span(shares).subspan(skin.first_share, skin.share_count);
    skin.blends = skin.unites = false;
    for (std::size_t lane = 0; lane < tree.nodes[node].count; ++lane) {
        double sum = 0;
        for (const BoneShare& share : own) sum += share.least[lane] + share.most[lane];
        float strays = 0;
        for (BoneShare& share : own) {
            const auto middle = static_cast<float>((share.least[lane] + share.most[lane]) / sum);
            share.middle[lane] = middle;
            share.stray[lane] = std::max(share.most[lane] - middle, middle - share.least[lane]);
            strays += share.stray[lane];
        }
        // The union is tighter from 1 on, but at first by too little to pay for the memory that it reads.
        (strays > 1.25F ? skin.unites : skin.blends) = true;
    }
}

}  // namespace sunder::detail::hit
