// Walks a tree nearest first, and tests eight boxes or eight triangles at once.
//
// A test has `boxes`, which gives the lanes within reach with their keys, and `triangles`, which hands the
// probe those that it cannot rule out. A source has the boxes of each node and the triangles of each leaf.
namespace sunder::detail::hit::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;

SUNDER_INLINE std::size_t first_lane(unsigned lanes) {
    return static_cast<std::size_t>(std::countr_zero(lanes));
}

SUNDER_INLINE Vec3x8 load_rows(const float (*rows)[8]) {
    return {load(rows[0]), load(rows[1]), load(rows[2])};
}

/// Eight triangles, and where to find each as the probe wants it.
struct Batch {
    const Triangles8& lanes;
    unsigned used;
    const Triangle* originals = nullptr;

    [[nodiscard]] SUNDER_INLINE Triangle operator[](std::size_t lane) const {
        if (originals != nullptr) return originals[lane];
        return {lanes.get(0, lane), lanes.get(1, lane), lanes.get(2, lane), lanes.ids[lane]};
    }
};

SUNDER_INLINE Batch batch_of(const Triangles8& leaf) { return {leaf, sign_bits(load(leaf.ids)) ^ 0xFFU}; }

/// When a moving box enters eight others.
class Slabs {
public:
    SUNDER_INLINE explicit Slabs(const Reach& reach) : inverse_(splat(reach.inverse_move)) {
        Vec3 lead;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::uint32_t sign = bit_cast<std::uint32_t>(reach.inverse_move[axis]) >> 31;
            near_rows_[axis] = axis + 3 * sign;
            far_rows_[axis] = axis + 3 - 3 * sign;
            lead[axis] = std::copysign(reach.extent[axis], reach.inverse_move[axis]);
        }
        front_ = splat(reach.origin + lead);
        back_ = splat(reach.origin - lead);
    }

    SUNDER_INLINE unsigned boxes(const Boxes8& boxes, float limit, F32x8& keys) const {
        const auto& rows = boxes.rows;
        const Vec3x8 near =
            Vec3x8{load(rows[near_rows_[0]]), load(rows[near_rows_[1]]), load(rows[near_rows_[2]])} - front_;
        const Vec3x8 far =
            Vec3x8{load(rows[far_rows_[0]]), load(rows[far_rows_[1]]), load(rows[far_rows_[2]])} - back_;
        keys = max(max(near.x * inverse_.x, near.y * inverse_.y), max(near.z * inverse_.z, splat(0.0F)));
        return bits(keys <=
                    min(min(far.x * inverse_.x, far.y * inverse_.y), min(far.z * inverse_.z, splat(limit))));
    }

private:
    Vec3x8 inverse_, front_, back_;
    std::size_t near_rows_[3], far_rows_[3];
};

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). Space is sheared so that the
/// segment is an axis; a corner then has the same bits in every triangle, and each edge one exact sign.
class SegmentTest : public Slabs {
public:
    SUNDER_INLINE explicit SegmentTest(const Reach& reach) : Slabs(reach) {
        const Vec3 size = absolute(reach.move);
        const std::size_t longest = static_cast<std::size_t>(size.y > size.x);
        z_ = size.z > std::max(size.x, size.y) ? 2 : longest;
        x_ = (1U << z_) & 3;
        y_ = (1U << x_) & 3;
        const float origin[3] = {reach.origin.x, reach.origin.y, reach.origin.z};
        const float move[3] = {reach.move.x, reach.move.y, reach.move.z};
        origin_ = {origin[x_], origin[y_], origin[z_]};
        shear_ = {move[x_] / move[z_], move[y_] / move[z_]};
        length_ = move[z_];
    }

    SUNDER_INLINE void triangles(const Batch& batch, Probe& probe) const {
        const Vec3x8 a = sheared(batch.lanes.corners[0]);
        const Vec3x8 b = sheared(batch.lanes.corners[1]);
        const Vec3x8 c = sheared(batch.lanes.corners[2]);
        // Rounding can turn one of these to zero, but never to the wrong sign.
        const F32x8 u = b.x * c.y - b.y * c.x;
        const F32x8 v = c.x * a.y - c.y * a.x;
        const F32x8 w = a.x * b.y - a.y * b.x;
        const F32x8 zero = splat(0.0F);
        unsigned lanes = bits((min(min(u, v), w) >= zero) | (max(max(u, v), w) <= zero)) & batch.used;
        for (; lanes != 0; lanes &= lanes - 1) settle(batch[first_lane(lanes)], probe);
    }

private:
    [[nodiscard]] SUNDER_INLINE Vec3x8 sheared(const float (&rows)[3][8]) const {
        const Vec3x8 p = Vec3x8{load(rows[x_]), load(rows[y_]), load(rows[z_])} - splat(origin_);
        return {p.x - p.z * splat(shear_.x), p.y - p.z * splat(shear_.y), p.z};
    }

    [[nodiscard]] SUNDER_INLINE Vec3d sheared(Vec3 corner) const {
        const float axes[3] = {corner.x, corner.y, corner.z};
        const Vec3 p = Vec3{axes[x_], axes[y_], axes[z_]} - origin_;
        return Vec3{p.x - p.z * shear_.x, p.y - p.z * shear_.y, p.z}.as<double>();
    }

    /// Products of floats are exact in doubles.
    SUNDER_INLINE void settle(const Triangle& triangle, Probe& probe) const {
        const Vec3d a = sheared(triangle.a);
        const Vec3d b = sheared(triangle.b);
        const Vec3d c = sheared(triangle.c);
        const Vec3d areas{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
        const double whole = areas.x + areas.y + areas.z;
        if (whole == 0) return;
        const Vec3d weights = areas * (1 / whole);
        if (!(std::min(weights.x, std::min(weights.y, weights.z)) >= 0)) return;
        probe.add_crossing(triangle, dot(areas, {a.z, b.z, c.z}) / (whole * length_), weights.as<float>());
    }

    std::size_t x_, y_, z_;
    Vec3 origin_;
    Vec2 shear_;
    float length_;
};

SUNDER_INLINE void store_bounds(const Vec3x8& a, const Vec3x8& b, const Vec3x8& c, Boxes8& boxes) {
    const Vec3x8 low = min(min(a, b), c);
    const Vec3x8 high = max(max(a, b), c);
    store(boxes.rows[0], low.x);
    store(boxes.rows[1], low.y);
    store(boxes.rows[2], low.z);
    store(boxes.rows[3], high.x);
    store(boxes.rows[4], high.y);
    store(boxes.rows[5], high.z);
}

inline Bounds find_bounds(const Triangles8& triangles) {
    Boxes8 boxes;
    store_bounds(load_rows(triangles.corners[0]), load_rows(triangles.corners[1]),
                 load_rows(triangles.corners[2]), boxes);
    Bounds all;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        all.min[axis] = least_lane(load(boxes.rows[axis]));
        all.max[axis] = -least_lane(-load(boxes.rows[3 + axis]));
    }
    return all;
}

/// An empty lane lies beyond every box that is in range.
inline unsigned find_lanes_within(const Boxes8& boxes, const Bounds& box, float radius) {
    const Vec3x8 low = load_rows(boxes.rows), high = load_rows(boxes.rows + 3), center = splat(box.center());
    const Vec3x8 beyond = max(low - splat(box.max), splat(box.min) - high);
    const Vec3x8 gap = max(max(low - center, center - high), splat(Vec3{}));
    return bits((max(max(beyond.x, beyond.y), beyond.z) <= splat(0.0F)) &
                (dot(gap, gap) <= splat(radius * radius)));
}

/// Tests the lanes exactly, least key first, since a near hit rules out the rest.
inline void test_in_order(const Batch& batch, unsigned lanes, const F32x8& lane_keys, Probe& probe) {
    float keys[8];
    store(keys, lane_keys);
    while (lanes != 0) {
        std::size_t least = first_lane(lanes);
        for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
            least = keys[first_lane(rest)] < keys[least] ? first_lane(rest) : least;
        }
        if (keys[least] > probe.limit()) return;
        probe.test_exactly(batch[least]);
        lanes ^= 1U << least;
    }
}

/// A sphere or a capsule must reach a triangle along the three axes, its normal, and the line between them.
class ShapeTest : public Slabs {
public:
    SUNDER_INLINE explicit ShapeTest(const Reach& reach) : Slabs(reach) {}

    void triangles(const Batch& batch, Probe& probe) const {
        Vec3x8 a = load_rows(batch.lanes.corners[0]);
        Vec3x8 b = load_rows(batch.lanes.corners[1]);
        Vec3x8 c = load_rows(batch.lanes.corners[2]);
        Boxes8 bounds;
        store_bounds(a, b, c, bounds);
        F32x8 keys;
        unsigned lanes = boxes(bounds, probe.limit(), keys) & batch.used;
        if (lanes == 0) return;

        const Vec3x8 origin = splat(probe.reach().origin);
        a = a - origin;
        b = b - origin;
        c = c - origin;
        // Any axis will do, so it does not matter that a sliver's normal is mostly rounding error.
        lanes &= reach_along(cross(b - a, c - a), a, b, c, probe, keys);
        if (lanes == 0) return;

        // From where the shape passes nearest to the triangle's middle, the line to that middle.
        const Vec3 move = probe.reach().move;
        const Vec3x8 middle = (a + b + c) * splat(1.0F / 3);
        const F32x8 passing = dot(middle, splat(move * (1 / (length_squared(move) + 1e-30F))));
        const F32x8 when = min(max(passing, splat(0.0F)), splat(probe.limit()));
        lanes &= reach_along(middle - splat(move) * when, a, b, c, probe, keys);
        test_in_order(batch, lanes, keys, probe);
    }

private:
    /// The lanes where shape and triangle come to overlap along an axis. Raises `keys` to when they do.
    SUNDER_INLINE static unsigned reach_along(const Vec3x8& direction, const Vec3x8& a, const Vec3x8& b,
                                              const Vec3x8& c, const Probe& probe, F32x8& keys) {
        const Vec3x8 axis = direction * (splat(1.0F) / (sqrt(dot(direction, direction)) + splat(1e-18F)));
        const F32x8 width = splat(probe.local_radius()) + abs(dot(axis, splat(probe.local_half_axis())));
        const F32x8 along_a = dot(axis, a);
        const F32x8 along_b = dot(axis, b);
        const F32x8 along_c = dot(axis, c);
        const F32x8 ahead = min(min(along_a, along_b), along_c) - width;
        const F32x8 behind = -max(max(along_a, along_b), along_c) - width;
        const F32x8 speed = dot(axis, splat(probe.reach().move));
        const F32x8 closing = max(select(ahead > behind, speed, -speed), splat(1e-30F));
        keys = max(max(ahead, behind) / closing, keys);
        return bits(keys <= splat(probe.limit()));
    }
};

class ClosestTest {
public:
    SUNDER_INLINE explicit ClosestTest(const Reach& reach)
        : high_(splat(reach.origin + reach.extent)),
          low_(splat(reach.origin - reach.extent)),
          scale_(reach.distance_scale) {}

    SUNDER_INLINE unsigned boxes(const Boxes8& boxes, float limit, F32x8& keys) const {
        const Vec3x8 gap =
            max(max(load_rows(boxes.rows) - high_, low_ - load_rows(boxes.rows + 3)), splat(Vec3{}));
        keys = sqrt(dot(gap, gap)) * splat(scale_);
        return bits(keys <= splat(limit));
    }

    void triangles(const Batch& batch, Probe& probe) const {
        const auto& corners = batch.lanes.corners;
        Boxes8 bounds;
        store_bounds(load_rows(corners[0]), load_rows(corners[1]), load_rows(corners[2]), bounds);
        F32x8 keys;
        const unsigned lanes = boxes(bounds, probe.limit(), keys) & batch.used;
        test_in_order(batch, lanes, keys, probe);
    }

private:
    Vec3x8 high_, low_;
    float scale_;
};

/// The children that wait their turn, the nearest on top. Keys are not negative, so their bits sort.
class Waiting {
public:
    /// Adds some lanes of a node, starts to `fetch` each from memory, and takes off the nearest.
    template <class Fetch>
    SUNDER_INLINE std::uint32_t add_and_take(const std::uint32_t* children, unsigned lanes, F32x8 lane_keys,
                                             Fetch fetch) {
        const std::uint32_t first = children[first_lane(lanes)];
        fetch(first);
        if ((lanes & (lanes - 1)) == 0) return first;

        std::uint32_t keys[8];
        store(keys, as_bits(lane_keys));
        const std::size_t bottom = size_;
        std::uint64_t nearest = std::uint64_t{keys[first_lane(lanes)]} << 32 | first;
        while ((lanes &= lanes - 1) != 0) {
            const std::uint64_t next =
                std::uint64_t{keys[first_lane(lanes)]} << 32 | children[first_lane(lanes)];
            fetch(static_cast<std::uint32_t>(next));
            std::uint64_t sinking = next < nearest ? nearest : next;
            nearest = next < nearest ? next : nearest;
            // An insertion with no branch on the keys, which no processor could predict.
            for (std::size_t i = bottom; i < size_; ++i) {
                const std::uint64_t held = entries_[i];
                entries_[i] = held < sinking ? sinking : held;
                sinking = held < sinking ? held : sinking;
            }
            entries_[size_++] = sinking;
        }
        return static_cast<std::uint32_t>(nearest);
    }

    /// The next child that is still within the limit, or `no_index`.
    SUNDER_INLINE std::uint32_t take(float limit) {
        while (size_ > 0) {
            const std::uint64_t entry = entries_[--size_];
            if (bit_cast<float>(static_cast<std::uint32_t>(entry >> 32)) <= limit)
                return static_cast<std::uint32_t>(entry);
        }
        return no_index;
    }

private:
    std::uint64_t entries_[7 * max_depth + 1];
    std::size_t size_ = 0;
};

template <class Test, class Source>
void walk(const Tree& tree, Source source, Probe& probe) {
    const Test test(probe.reach());
    const Node* const nodes = tree.nodes.data();
    const auto fetch = [&](std::uint32_t child) { source.fetch(nodes, child); };
    Waiting waiting;
    std::uint32_t child = 0;
    do {
        if (child >= leaf_flag) {
            source.visit(child - leaf_flag, test, probe);
            child = waiting.take(probe.limit());
            continue;
        }
        F32x8 keys;
        const std::uint32_t* const children = nodes[child].children;
        const unsigned lanes = test.boxes(source.boxes(nodes[child], child), probe.limit(), keys);
        child = lanes == 0 ? waiting.take(probe.limit()) : waiting.add_and_take(children, lanes, keys, fetch);
    } while (child != no_index);
}

template <class Source>
SUNDER_INLINE void walk_for_any_query(const Tree& tree, Source source, Probe& probe) {
    if (probe.is_segment()) {
        if (probe.reach().move != Vec3{}) walk<SegmentTest>(tree, source, probe);
    } else if (probe.query().goal == Goal::closest) {
        walk<ClosestTest>(tree, source, probe);
    } else {
        walk<ShapeTest>(tree, source, probe);
    }
}

struct UnposedSource {
    const Triangles8* leaves;

    SUNDER_INLINE void fetch(const Node* nodes, std::uint32_t child) const {
        const bool is_leaf = child >= leaf_flag;
        const auto* const bytes = is_leaf ? reinterpret_cast<const char*>(leaves + (child - leaf_flag))
                                          : reinterpret_cast<const char*>(nodes + child);
        prefetch<sizeof(Node)>(bytes);
        prefetch(bytes + (is_leaf ? sizeof(Triangles8) - 1 : 0));
    }

    SUNDER_INLINE static const Boxes8& boxes(const Node& node, std::uint32_t /*index*/) { return node.boxes; }
    template <class Test>
    SUNDER_INLINE void visit(std::uint32_t leaf, const Test& test, Probe& probe) const {
        test.triangles(batch_of(leaves[leaf]), probe);
    }
};

struct PosedSource {
    PosedMesh& posed;

    SUNDER_INLINE void fetch(const Node* /*nodes*/, std::uint32_t child) const { posed.fetch(child); }

    [[nodiscard]] SUNDER_INLINE const Boxes8& boxes(const Node& /*node*/, std::uint32_t index) const {
        return posed.boxes(index);
    }
    template <class Test>
    SUNDER_INLINE void visit(std::uint32_t leaf, const Test& test, Probe& probe) const {
        Triangles8 lanes;
        posed.gather(leaf, lanes);
        test.triangles(batch_of(lanes), probe);
    }
};

struct SwingingSource {
    PosedMesh &start, &end;

    void fetch(const Node* nodes, std::uint32_t child) const { PosedSource{end}.fetch(nodes, child); }

    [[nodiscard]] Boxes8 boxes(const Node& /*node*/, std::uint32_t index) const {
        const Boxes8& first = start.boxes(index);
        Boxes8 both = end.boxes(index);
        for (std::size_t row = 0; row < 3; ++row) {
            store(both.rows[row], min(load(both.rows[row]), load(first.rows[row])));
            store(both.rows[row + 3], max(load(both.rows[row + 3]), load(first.rows[row + 3])));
        }
        return both;
    }
    template <class Test>
    void visit(std::uint32_t leaf, const Test& /*test*/, Probe& probe) const {
        Triangles8 lanes[2];
        start.gather(leaf, lanes[0]);
        end.gather(leaf, lanes[1]);
        const Batch first = batch_of(lanes[0]);
        const Batch last = batch_of(lanes[1]);
        for (unsigned used = last.used; used != 0; used &= used - 1) {
            probe.test_swinging(first[first_lane(used)], last[first_lane(used)]);
        }
    }
};

inline void walk_unposed(const MeshIndex& index, Probe& probe) {
    walk_for_any_query(index.tree, UnposedSource{index.packed.data()}, probe);
}

inline void walk_posed(PosedMesh& posed, Probe& probe) {
    walk_for_any_query(posed.prepared().index.tree, PosedSource{posed}, probe);
}

inline void walk_swinging(PosedMesh& start, PosedMesh& end, Probe& probe) {
    walk<Slabs>(end.prepared().index.tree, SwingingSource{start, end}, probe);
}

template <class Test>
void test_each_eight(std::span<const Triangle> triangles, Probe& probe) {
    const Test test(probe.reach());
    for (std::size_t first = 0; first < triangles.size() && probe.limit() >= 0; first += 8) {
        const std::size_t count = std::min<std::size_t>(8, triangles.size() - first);
        Triangles8 lanes;
        for (std::size_t lane = 0; lane < 8; ++lane) {
            const Triangle& triangle = triangles[first + (lane < count ? lane : 0)];
            lanes.set(0, lane, triangle.a);
            lanes.set(1, lane, triangle.b);
            lanes.set(2, lane, triangle.c);
            lanes.ids[lane] = triangle.id;
        }
        test.triangles({lanes, (1U << count) - 1, &triangles[first]}, probe);
    }
}

inline void test_list(std::span<const Triangle> triangles, Probe& probe) {
    if (probe.is_segment()) {
        if (probe.reach().move != Vec3{}) test_each_eight<SegmentTest>(triangles, probe);
    } else if (probe.query().goal == Goal::closest) {
        test_each_eight<ClosestTest>(triangles, probe);
    } else {
        test_each_eight<ShapeTest>(triangles, probe);
    }
}

}  // namespace sunder::detail::hit::SUNDER_SIMD
