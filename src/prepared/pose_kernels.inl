// Skins the leaves of a tree, and bounds its nodes in a pose.
#include "mesh/skinning.inl"
#include "prepared/leaf_kernels.inl"

namespace sunder::detail::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;
using View = PosedMesh::View;

/// `place_of(i)` points to the posed vertex that is at place `i` of the leaf's list.
template <class PlaceOf>
SUNDER_INLINE void gather_corners(const LeafVertices& leaf, const PlaceOf& place_of, Triangles8& triangles) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec4* places[8];
        for (std::size_t lane = 0; lane < 8; ++lane) places[lane] = place_of(leaf.corners[corner][lane]);
        const Vec3x8 lanes = gather(places);
        store(triangles.corners[corner][0], lanes.x);
        store(triangles.corners[corner][1], lanes.y);
        store(triangles.corners[corner][2], lanes.z);
    }
}

/// The corners of a leaf, once the whole mesh has been skinned.
inline void gather_leaf(const Vec4* vertices, const LeafVertices& leaf, Triangles8& triangles) {
    gather_corners(leaf, [&](std::size_t i) { return vertices + leaf.vertices[i]; }, triangles);
}

/// The same for a leaf whose vertices have not been listed.
inline void gather_unlisted_leaf(const Vec4* vertices, const Mesh& mesh, const TreeLeaf& leaf,
                                 Triangles8& triangles) {
    LeafVertices listed;
    for (std::uint8_t lane = 0; lane < 8; ++lane) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            listed.corners[corner][lane] = static_cast<std::uint8_t>(8 * corner + lane);
            listed.vertices[8 * corner + lane] = corners_of(mesh, leaf, lane)[corner];
        }
    }
    gather_leaf(vertices, listed, triangles);
}

/// Skins the corners of one leaf. They are not kept: few leaves are reached twice in a lazy pose, and storing
/// them would cost more in cache misses than it saves.
inline void skin_leaf(const Mesh& mesh, const Skinner& skinner, const LeafVertices& leaf,
                      Triangles8& triangles) {
    float posed[24][4];
    skin_vertices(mesh, skinner, leaf.count, [&](std::size_t i) { return leaf.vertices[i]; }, posed[0], 4);
    gather_corners(leaf, [&](std::size_t i) { return reinterpret_cast<const Vec4*>(posed[i]); }, triangles);
}

struct Box4 {
    F32x4 low, high;
};

SUNDER_INLINE Box4 fit_leaf(const View& view, const LeafVertices& leaf) {
    const auto* const floats = reinterpret_cast<const float*>(view.vertices);
    Box4 box{load4(floats + 4 * leaf.vertices[0]), load4(floats + 4 * leaf.vertices[0])};
    // Twelve at once cover most leaves, and spare the processor a branch that it cannot predict.
    for (std::size_t first = 0; first < leaf.count; first += 12) {
        for (std::size_t i = first; i < first + 12; i += 2) {
            const F32x4 a = load4(floats + 4 * leaf.vertices[i]);
            const F32x4 b = load4(floats + 4 * leaf.vertices[i + 1]);
            box = {min(box.low, min(a, b)), max(box.high, max(a, b))};
        }
    }
    return box;
}

SUNDER_INLINE Box4 fit_unlisted_leaf(const View& view, const TreeLeaf& leaf) {
    const auto fit_lane = [&](std::uint32_t lane) -> Box4 {
        const auto* const floats = reinterpret_cast<const float*>(view.vertices);
        const std::uint32_t* const corners = corners_of(view.mesh, leaf, lane);
        const F32x4 a = load4(floats + std::size_t{4} * corners[0]),
                    b = load4(floats + std::size_t{4} * corners[1]),
                    c = load4(floats + std::size_t{4} * corners[2]);
        return {min(min(a, b), c), max(max(a, b), c)};
    };
    Box4 box = fit_lane(0);
    for (std::uint32_t lane = 1; lane < 8; ++lane) {
        const Box4 own = fit_lane(lane);
        box = {min(box.low, own.low), max(box.high, own.high)};
    }
    return box;
}

inline void fit_node(const View& view, std::uint32_t node, Box4& whole) {
    const TreeNode& stored = view.index.tree.nodes[node];
    Boxes8& boxes = view.boxes[node];
    for (std::size_t lane = stored.count; lane < 8; ++lane) boxes.set(lane, {});
    for (std::size_t lane = 0; lane < stored.count; ++lane) {
        const std::uint32_t child = stored.children[lane];
        Box4 box{};
        if (child < leaf_flag) {
            fit_node(view, child, box);
        } else if (view.is_lazy) {
            box = fit_leaf(view, view.index.leaf_vertices[child - leaf_flag]);
        } else {
            box = fit_unlisted_leaf(view, view.index.tree.leaves[child - leaf_flag]);
        }
        float low[4];
        float high[4];
        store(low, box.low);
        store(high, box.high);
        boxes.set(lane, {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}});
        whole = lane == 0 ? box : Box4{min(whole.low, box.low), max(whole.high, box.high)};
    }
}

inline void skin_and_refit(const View& view) {
    skin_range(view.mesh, view.skinner, 0, reinterpret_cast<float*>(view.vertices), 4);
    Box4 whole{};
    fit_node(view, 0, whole);
}

/// Eight boxes by their centres and half sizes.
struct Spans8 {
    Vec3x8 center, half;
};

struct Ends8 {
    Vec3x8 low, high;
};

struct Transforms8 {
    Vec3x8 x, y, z, position;
};

SUNDER_INLINE Transforms8 splat_transform(const Transform& t) {
    return {splat(t.x), splat(t.y), splat(t.z), splat(t.position)};
}

SUNDER_INLINE Spans8 spans_of(const Boxes8& boxes, F32x8 growth) {
    const Vec3x8 low = load_rows(boxes.rows), high = load_rows(boxes.rows + 3);
    return {(low + high) * splat(0.5F), (high - low) * splat(0.5F) + Vec3x8{growth, growth, growth}};
}

SUNDER_INLINE Spans8 transformed(const Transforms8& t, const Spans8& box) {
    return {t.x * box.center.x + t.y * box.center.y + t.z * box.center.z + t.position,
            abs(t.x) * box.half.x + abs(t.y) * box.half.y + abs(t.z) * box.half.z};
}

/// One row of eight matrices, which gives one coordinate of a point.
struct Rows8 {
    Vec3x8 row;
    F32x8 shift;
};

/// Mixes a node's bones by their middle weights.
SUNDER_INLINE void mix_bones(const View& view, const NodeSkin& node, Rows8 (&mixed)[3]) {
    const BoneBlend* const blends = view.index.skin.blends.data() + node.first_share;
    const std::uint16_t* const bones = view.index.skin.share_bones.data() + node.first_share;
    const BoneMatrix* const matrices = view.skinner.matrices().data();
    for (Rows8& sum : mixed) sum = {splat(Vec3{}), splat(0.0F)};
    for (std::size_t i = 0; i < node.share_count; ++i) {
        const F32x8 middle = load(blends[i].middle);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float* const bone = matrices[bones[i]].floats + axis;
            mixed[axis] = {mixed[axis].row + Vec3x8{splat(bone[0]), splat(bone[4]), splat(bone[8])} * middle,
                           mixed[axis].shift + splat(bone[12]) * middle};
        }
    }
}

/// With M the mixed bones, a vertex is at M p + sum (weight - middle) (bone - M) p. So it lies in M's image
/// of the box, grown by each bone's stray times its greatest distance from M. This does one axis, and so one
/// row of each matrix, which fits in the registers.
SUNDER_INLINE void bound_by_blend(const View& view, const NodeSkin& node, const Spans8& box,
                                  const Rows8& mixed, std::size_t axis, TurnedBoxes8& turned, F32x8& low,
                                  F32x8& high) {
    const BoneBlend* const blends = view.index.skin.blends.data() + node.first_share;
    const std::uint16_t* const bones = view.index.skin.share_bones.data() + node.first_share;
    const BoneMatrix* const matrices = view.skinner.matrices().data();
    const auto& [row, shift] = mixed;
    const F32x8 center = dot(row, box.center) + shift;
    F32x8 error = splat(0.0F);
    for (std::size_t i = 0; i < node.share_count; ++i) {
        const float* const bone = matrices[bones[i]].floats + axis;
        const Vec3x8 apart = Vec3x8{splat(bone[0]), splat(bone[4]), splat(bone[8])} - row;
        const F32x8 furthest =
            abs(dot(apart, box.center) + (splat(bone[12]) - shift)) + dot(abs(apart), box.half);
        error = error + furthest * load(blends[i].stray);
    }
    const Vec3x8 edges{row.x * box.half.x, row.y * box.half.y, row.z * box.half.z};
    store(turned.center[axis], center);
    store(turned.edges[0][axis], edges.x);
    store(turned.edges[1][axis], edges.y);
    store(turned.edges[2][axis], edges.z);
    store(turned.error[axis], error + splat(view.rounding));
    const F32x8 half = abs(edges.x) + abs(edges.y) + abs(edges.z) + error;
    low = center - half;
    high = center + half;
}

/// A vertex is a mean of where each of its bones would put it, so it lies within the box around those places.
inline void bound_by_union(const View& view, const NodeSkin& node, const F32x8& growth, Ends8& ends) {
    const SkinSummary& skin = view.index.skin;
    const Bounds nothing;
    Ends8 all{splat(nothing.min), splat(nothing.max)};
    for (std::size_t i = node.first_share; i < node.first_share + node.share_count; ++i) {
        const Transforms8 bone = splat_transform(view.skinner.bones()[skin.share_bones[i]]);
        const Spans8 posed = transformed(bone, spans_of(skin.shares[i].boxes, growth));
        // An empty box comes out inside out, or as NaN, for which `min` and `max` take their second argument.
        all = {min(posed.center - posed.half, all.low), max(posed.center + posed.half, all.high)};
    }
    ends = {max(ends.low, all.low), min(ends.high, all.high)};
}

/// Bounds the children of a node without skinning a vertex.
inline void bound_children(const View& view, std::uint32_t node, TurnedBoxes8& turned) {
    const SkinSummary& skin = view.index.skin;
    const std::size_t morph_count = view.skinner.acting_morphs().size();
    F32x8 growth = splat(0.0F);
    for (std::size_t morph = 0; morph < morph_count; ++morph) {
        const float weight = std::abs(view.skinner.acting_morphs()[morph]);
        if (weight > 0) growth = growth + load(skin.morphs[node * morph_count + morph].lanes) * splat(weight);
    }

    const TreeNode& stored = view.index.tree.nodes[node];
    const Spans8 unposed = spans_of(stored.boxes, growth);
    turned.node = no_index;
    const Bounds nothing;
    Ends8 ends{splat(nothing.max), splat(nothing.min)};
    if (view.mesh.bones_per_vertex == 0) {
        ends = {unposed.center - unposed.half, unposed.center + unposed.half};
    } else {
        if (skin.nodes[node].blends) {
            turned.node = node;
            Rows8 mixed[3];
            mix_bones(view, skin.nodes[node], mixed);
            bound_by_blend(view, skin.nodes[node], unposed, mixed[0], 0, turned, ends.low.x, ends.high.x);
            bound_by_blend(view, skin.nodes[node], unposed, mixed[1], 1, turned, ends.low.y, ends.high.y);
            bound_by_blend(view, skin.nodes[node], unposed, mixed[2], 2, turned, ends.low.z, ends.high.z);
        }
        if (skin.nodes[node].unites) bound_by_union(view, skin.nodes[node], growth, ends);
    }

    const Mask8 unused = load(stored.children) == splat(-1);
    const Vec3x8 low = select(unused, splat(nothing.min), ends.low - splat(all_axes(view.rounding)));
    const Vec3x8 high = select(unused, splat(nothing.max), ends.high + splat(all_axes(view.rounding)));
    store_boxes(low, high, view.boxes[node]);
}

}  // namespace sunder::detail::SUNDER_SIMD
