// Skins vertices, and bounds the nodes of a tree in a pose.
namespace sunder::detail::hit::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;
using View = PosedMesh::View;

/// Skins vertices to the bits of `posed_position`. It holds bare pointers, which the compiler need not read
/// again after each store.
class Skinner {
public:
    SUNDER_INLINE explicit Skinner(const View& view)
        : view_(view),
          positions_(view.mesh.positions.data()),
          bones_(view.mesh.bones.data()),
          weights_(view.mesh.weights.data()),
          matrices_(view.matrices),
          posed_(view.vertices),
          morphed_(!view.morph_weights.empty()) {}

    SUNDER_INLINE void skin(std::size_t width, std::uint32_t vertex) const {
        const Vec3 p =
            morphed_ ? morphed_position(view_.mesh, view_.morph_weights, vertex) : positions_[vertex];
        if (width == 0) {
            posed_[vertex] = {p.x, p.y, p.z, 0};
            return;
        }
        const std::uint16_t* const bones = bones_ + vertex * width;
        const float* const weights = weights_ + vertex * width;
        F32x8 front = load(matrices_[bones[0]].floats) * splat(weights[0]);
        F32x8 back = load(matrices_[bones[0]].floats + 8) * splat(weights[0]);
        for (std::size_t i = 1; i < width; ++i) {
            front = front + load(matrices_[bones[i]].floats) * splat(weights[i]);
            back = back + load(matrices_[bones[i]].floats + 8) * splat(weights[i]);
        }
        store(reinterpret_cast<float*>(posed_ + vertex),
              half_of<0>(front) * p.x + half_of<1>(front) * p.y + half_of<0>(back) * p.z + half_of<1>(back));
    }

private:
    const View& view_;
    const Vec3* positions_;
    const std::uint16_t* bones_;
    const float* weights_;
    const BoneMatrix* matrices_;
    Vec4* posed_;
    bool morphed_;
};

inline void skin_leaf(const View& view, const LeafVertices& leaf) {
    const Skinner skinner(view);
    const std::size_t width = view.mesh.bones_per_vertex;
    for (const std::uint32_t vertex : std::span(leaf.vertices, leaf.count)) {
        if (width == 4) {  // The usual width, unrolled.
            skinner.skin(4, vertex);
        } else {
            skinner.skin(width, vertex);
        }
    }
}

inline void gather_corners(const Vec4* vertices, const LeafVertices& leaf, Triangles8& triangles) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec4* places[8];
        for (std::size_t lane = 0; lane < 8; ++lane)
            places[lane] = vertices + leaf.vertices[leaf.corners[corner][lane]];
        const Vec3x8 lanes = gather(places);
        store(triangles.corners[corner][0], lanes.x);
        store(triangles.corners[corner][1], lanes.y);
        store(triangles.corners[corner][2], lanes.z);
    }
}

inline void skin_every_vertex(const View& view) {
    const Skinner skinner(view);
    const std::uint32_t count = view.mesh.vertex_count();
    const std::size_t width = view.mesh.bones_per_vertex;
    if (width == 4) {
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) skinner.skin(4, vertex);
    } else {
        for (std::uint32_t vertex = 0; vertex < count; ++vertex) skinner.skin(width, vertex);
    }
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

inline void fit_node(const View& view, std::uint32_t node, Box4& whole) {
    const Node& stored = view.index.tree.nodes[node];
    Boxes8& boxes = view.boxes[node];
    for (std::size_t lane = stored.count; lane < 8; ++lane) boxes.set(lane, {});
    for (std::size_t lane = 0; lane < stored.count; ++lane) {
        const std::uint32_t child = stored.children[lane];
        Box4 box{};
        if (child >= leaf_flag) {
            box = fit_leaf(view, view.index.skin.leaves[child - leaf_flag]);
        } else {
            fit_node(view, child, box);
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
    skin_every_vertex(view);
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
    const Vec3x8 low{load(boxes.rows[0]), load(boxes.rows[1]), load(boxes.rows[2])};
    const Vec3x8 high{load(boxes.rows[3]), load(boxes.rows[4]), load(boxes.rows[5])};
    return {(low + high) * splat(0.5F), (high - low) * splat(0.5F) + Vec3x8{growth, growth, growth}};
}

SUNDER_INLINE Spans8 transformed(const Transforms8& t, const Spans8& box) {
    return {t.x * box.center.x + t.y * box.center.y + t.z * box.center.z + t.position,
            abs(t.x) * box.half.x + abs(t.y) * box.half.y + abs(t.z) * box.half.z};
}

/// How far from zero one row of a matrix takes any point of a box.
SUNDER_INLINE F32x8 furthest(const Vec3x8& row, F32x8 shift, const Spans8& box) {
    return abs(dot(row, box.center) + shift) + dot(abs(row), box.half);
}

/// With M the bones mixed by their middle weights, a vertex is at M p + sum (weight - middle) (bone - M) p.
/// So it lies in M's image of the box, grown by each bone's stray times its greatest distance from M.
inline void bound_by_blend(const View& view, const NodeSkin& node, const Spans8& unposed, Ends8& ends) {
    const SkinSummary& skin = view.index.skin;
    const std::size_t end = node.first_share + node.share_count;
    Transforms8 mix = splat_transform({{}, {}, {}, {}});
    for (std::size_t i = node.first_share; i < end; ++i) {
        const Transforms8 bone = splat_transform(view.bones[skin.share_bones[i]]);
        const F32x8 middle = load(skin.shares[i].middle);
        mix = {mix.x + bone.x * middle, mix.y + bone.y * middle, mix.z + bone.z * middle,
               mix.position + bone.position * middle};
    }
    Spans8 posed = transformed(mix, unposed);
    for (std::size_t i = node.first_share; i < end; ++i) {
        const Transforms8 bone = splat_transform(view.bones[skin.share_bones[i]]);
        const F32x8 stray = load(skin.shares[i].stray);
        // One axis at a time, which fits in the registers.
        posed.half.x = posed.half.x + furthest({bone.x.x - mix.x.x, bone.y.x - mix.y.x, bone.z.x - mix.z.x},
                                               bone.position.x - mix.position.x, unposed) *
                                          stray;
        posed.half.y = posed.half.y + furthest({bone.x.y - mix.x.y, bone.y.y - mix.y.y, bone.z.y - mix.z.y},
                                               bone.position.y - mix.position.y, unposed) *
                                          stray;
        posed.half.z = posed.half.z + furthest({bone.x.z - mix.x.z, bone.y.z - mix.y.z, bone.z.z - mix.z.z},
                                               bone.position.z - mix.position.z, unposed) *
                                          stray;
    }
    ends = {max(ends.low, posed.center - posed.half), min(ends.high, posed.center + posed.half)};
}

/// A vertex is a mean of where each of its bones would put it, so it lies within the box around those places.
inline void bound_by_union(const View& view, const NodeSkin& node, const F32x8& growth, Ends8& ends) {
    const SkinSummary& skin = view.index.skin;
    const Bounds nothing;
    Ends8 all{splat(nothing.min), splat(nothing.max)};
    for (std::size_t i = node.first_share; i < node.first_share + node.share_count; ++i) {
        const Transforms8 bone = splat_transform(view.bones[skin.share_bones[i]]);
        const Spans8 posed = transformed(bone, spans_of(skin.shares[i].boxes, growth));
        // An empty box comes out inside out, or as NaN, for which `min` and `max` take their second argument.
        all = {min(posed.center - posed.half, all.low), max(posed.center + posed.half, all.high)};
    }
    ends = {max(ends.low, all.low), min(ends.high, all.high)};
}

/// Bounds the children of a node without skinning a vertex.
inline void bound_children(const View& view, std::uint32_t node) {
    const SkinSummary& skin = view.index.skin;
    const std::size_t morph_count = view.morph_weights.size();
    F32x8 growth = splat(0.0F);
    for (std::size_t morph = 0; morph < morph_count; ++morph) {
        const float weight = std::abs(view.morph_weights[morph]);
        if (weight > 0) growth = growth + load(skin.morphs[node * morph_count + morph].lanes) * splat(weight);
    }

    const Node& stored = view.index.tree.nodes[node];
    const Spans8 unposed = spans_of(stored.boxes, growth);
    const Bounds nothing;
    Ends8 ends{splat(nothing.max), splat(nothing.min)};
    if (view.mesh.bones_per_vertex == 0) {
        ends = {unposed.center - unposed.half, unposed.center + unposed.half};
    } else {
        if (skin.nodes[node].blends) bound_by_blend(view, skin.nodes[node], unposed, ends);
        if (skin.nodes[node].unites) bound_by_union(view, skin.nodes[node], growth, ends);
    }

    const Mask8 unused = load(stored.children) == splat(-1);
    const Vec3x8 low = select(unused, splat(nothing.min), ends.low - splat(all_axes(view.rounding)));
    const Vec3x8 high = select(unused, splat(nothing.max), ends.high + splat(all_axes(view.rounding)));
    float(&rows)[6][8] = view.boxes[node].rows;
    store(rows[0], low.x);
    store(rows[1], low.y);
    store(rows[2], low.z);
    store(rows[3], high.x);
    store(rows[4], high.y);
    store(rows[5], high.z);
}

}  // namespace sunder::detail::hit::SUNDER_SIMD
