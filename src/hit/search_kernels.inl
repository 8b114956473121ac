// Walks a tree nearest first, and tests eight boxes or eight triangles at once.
//
// A test has `boxes`, which gives the lanes within reach with their keys, and `triangles`, which hands the
// probe those that it cannot rule out. A source has the boxes of each node and the triangles of each leaf.
#include "prepared/leaf_kernels.inl"

namespace sunder::detail::hit::SUNDER_SIMD {
using namespace detail::SUNDER_SIMD;

SUNDER_INLINE std::size_t first_lane(unsigned lanes) {
    return static_cast<std::size_t>(std::countr_zero(lanes));
}

/// Eight triangles, and where to find each as the probe wants it.
struct Batch {
    const Triangles8& lanes;
    unsigned used;
    const Triangle* originals = nullptr;
    const PosedMesh* posed = nullptr;  ///< If set, they are its `leaf`.
    std::uint32_t leaf = 0;

    [[nodiscard]] SUNDER_INLINE Triangle operator[](std::size_t lane) const {
        if (posed != nullptr) posed->fetch_for_hit(leaf, lane, lanes.ids[lane]);
        if (originals != nullptr) return originals[lane];
        return {lanes.get(0, lane), lanes.get(1, lane), lanes.get(2, lane), lanes.ids[lane]};
    }
};

SUNDER_INLINE Batch batch_of(const Triangles8& leaf) { return {leaf, sign_bits(load(leaf.ids)) ^ 0xFFU}; }

/// The slab test: the fraction at which the query's moving box enters each of eight others.
class Slabs {
public:
    SUNDER_INLINE explicit Slabs(const Probe& probe) : inverse_(splat(probe.reach().inverse_move)) {
        const Reach& reach = probe.reach();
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
    SUNDER_INLINE explicit SegmentTest(const Probe& probe) : Slabs(probe) {
        const Reach& reach = probe.reach();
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

    /// Repeats the test for one triangle in doubles, where products of floats, and so the signs, are exact.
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

/// Finds how early a sphere or a capsule could touch each box or triangle. While the two are apart along some
/// axis they cannot touch, so each axis that is tried can only raise a key. Any axis is safe, however badly
/// rounded. The best is the line between their nearest points: with it the keys are close to the true
/// fractions, so the triangle that is tested first in doubles is mostly the answer, and rules out the rest.
class ShapeTest {
public:
    SUNDER_INLINE explicit ShapeTest(const Probe& probe)
        : slabs_(probe),
          origin_(splat(probe.reach().origin)),
          move_(splat(probe.reach().move)),
          half_axis_(splat(probe.local_half_axis())),
          radius_(splat(probe.local_radius() + shortest)),
          is_capsule_(probe.local_half_axis() != Vec3{}) {}

    SUNDER_INLINE unsigned boxes(const Boxes8& boxes, float limit, F32x8& keys) const {
        const unsigned lanes = slabs_.boxes(boxes, limit, keys);
        if (lanes == 0) return 0;
        return lanes & reach_boxes(load_rows(boxes.rows), load_rows(boxes.rows + 3), limit, keys);
    }

    void triangles(const Batch& batch, Probe& probe) const {
        const float limit = probe.limit();
        Vec3x8 a = load_rows(batch.lanes.corners[0]);
        Vec3x8 b = load_rows(batch.lanes.corners[1]);
        Vec3x8 c = load_rows(batch.lanes.corners[2]);
        Boxes8 bounds;
        store_bounds(a, b, c, bounds);
        F32x8 keys;
        unsigned lanes = batch.used & boxes(bounds, limit, keys);
        if (lanes == 0) return;

        a = a - origin_;
        b = b - origin_;
        c = c - origin_;
        lanes &= reach_along(cross(b - a, c - a), a, b, c, limit, keys);
        if (lanes == 0) return;
        lanes &= reach_along(way_to_edges(a, b, c, keys), a, b, c, limit, keys);
        test_in_order(batch, lanes, keys, probe);
    }

private:
    /// Floats cannot square a shorter length.
    static constexpr float shortest = 1e-18F;

    /// Raises `keys` along the line from where the shape then is to the nearest point of each box.
    SUNDER_INLINE unsigned reach_boxes(Vec3x8 low, Vec3x8 high, float limit, F32x8& keys) const {
        if (is_capsule_) {
            low = low - abs(half_axis_);
            high = high + abs(half_axis_);
        }
        const Vec3x8 center = origin_ + move_ * keys;
        const Vec3x8 way = min(max(center, low), high) - center;
        const F32x8 apart = sqrt(dot(way, way));
        keys = max(keys + (apart - radius_) * apart / max(dot(way, move_), splat(1e-30F)), keys);
        return bits(keys <= splat(limit));
    }

    /// Raises `keys` to when the shape and each triangle come to overlap along a direction.
    SUNDER_INLINE unsigned reach_along(const Vec3x8& direction, const Vec3x8& a, const Vec3x8& b,
                                       const Vec3x8& c, float limit, F32x8& keys) const {
        const F32x8 ball = radius_ * (sqrt(dot(direction, direction)) + splat(shortest));
        const F32x8 width = is_capsule_ ? ball + abs(dot(direction, half_axis_)) : ball;
        // Lengths are measured towards the side on which corner `a` lies.
        const F32x8 along_a = dot(direction, a);
        const I32x8 side = as_bits(along_a) & splat(INT32_MIN);
        const F32x8 along_b = from_bits(as_bits(dot(direction, b)) ^ side);
        const F32x8 along_c = from_bits(as_bits(dot(direction, c)) ^ side);
        const F32x8 closing = from_bits(as_bits(dot(direction, move_)) ^ side);
        const F32x8 gap = min(min(abs(along_a), along_b), along_c) - width;
        keys = max(gap / max(closing, splat(1e-30F)), keys);
        return bits(keys <= splat(limit));
    }

    /// From the shape at a fraction of its move to the nearest point of each triangle's edges. For a capsule
    /// it starts at the place on its axis that is nearest to one corner.
    [[nodiscard]] SUNDER_INLINE Vec3x8 way_to_edges(const Vec3x8& a, const Vec3x8& b, const Vec3x8& c,
                                                    F32x8 fraction) const {
        Vec3x8 from = move_ * fraction;
        if (is_capsule_) from = a + way_to_edge(from - half_axis_ - a, from + half_axis_ - a);
        const Vec3x8 p = a - from, q = b - from, r = c - from;
        return shorter(shorter(way_to_edge(p, q), way_to_edge(q, r)), way_to_edge(r, p));
    }

    /// From zero to the nearest point of an edge.
    SUNDER_INLINE static Vec3x8 way_to_edge(const Vec3x8& start, const Vec3x8& end) {
        const Vec3x8 back = start - end;
        return start - back * min(max(dot(start, back) / dot(back, back), splat(0.0F)), splat(1.0F));
    }

    SUNDER_INLINE static Vec3x8 shorter(const Vec3x8& a, const Vec3x8& b) {
        return select(dot(a, a) < dot(b, b), a, b);
    }

    Slabs slabs_;
    Vec3x8 origin_, move_, half_axis_;
    F32x8 radius_;
    bool is_capsule_;
};

class ClosestTest {
public:
    SUNDER_INLINE explicit ClosestTest(const Probe& probe)
        : high_(splat(probe.reach().origin + probe.reach().extent)),
          low_(splat(probe.reach().origin - probe.reach().extent)),
          scale_(probe.reach().distance_scale) {}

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

/// The stack of children that are still to be visited, the nearest on top. Keys are not negative, so their
/// bits sort as integers.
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
            insert(next < nearest ? nearest : next, bottom);
            nearest = next < nearest ? next : nearest;
        }
        return static_cast<std::uint32_t>(nearest);
    }

    /// Adds some lanes of a node in order among all that wait, and not just among themselves, while few do.
    template <class Fetch>
    SUNDER_INLINE void merge(const std::uint32_t* children, unsigned lanes, F32x8 lane_keys, Fetch fetch) {
        std::uint32_t keys[8];
        store(keys, as_bits(lane_keys));
        const std::size_t bottom = size_ < most_merged ? 0 : size_;
        for (; lanes != 0; lanes &= lanes - 1) {
            fetch(children[first_lane(lanes)]);
            insert(std::uint64_t{keys[first_lane(lanes)]} << 32 | children[first_lane(lanes)], bottom);
        }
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
    static constexpr std::size_t most_merged = 16;

    /// Sorts an entry in among those from `bottom` up, with no branch on the keys, which would be
    /// mispredicted.
    SUNDER_INLINE void insert(std::uint64_t sinking, std::size_t bottom) {
        for (std::size_t i = bottom; i < size_; ++i) {
            const std::uint64_t held = entries_[i];
            entries_[i] = held < sinking ? sinking : held;
            sinking = held < sinking ? held : sinking;
        }
        entries_[size_++] = sinking;
    }

    std::uint64_t entries_[most_merged + 8 + 7 * max_tree_depth + 1];
    std::size_t size_ = 0;
};

/// The lanes whose turned boxes a segment's line may pass through. Seen along the line a box is a hexagon,
/// which is missed if the line is beyond one of its three pairs of sides.
inline unsigned lanes_on_line(const TurnedBoxes8& boxes, const Reach& reach) {
    const Vec3x8 line = splat(reach.move / magnitude(reach.move));
    const Vec3x8 offset = load_rows(boxes.center) - splat(reach.origin), error = load_rows(boxes.error);
    const Vec3x8 edges[3] = {load_rows(boxes.edges[0]), load_rows(boxes.edges[1]), load_rows(boxes.edges[2])};
    unsigned missed = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3x8 axis = cross(line, edges[i]), size = abs(edges[i]);
        // The axis is square to the line and to its edge only to within rounding.
        const F32x8 rounding = (size.x + size.y + size.z) * splat(8 * greatest(reach.extent)) + splat(1e-30F);
        const F32x8 width = abs(dot(axis, edges[(i + 1) % 3])) + abs(dot(axis, edges[(i + 2) % 3])) +
                            dot(abs(axis), error) + rounding;
        missed |= bits(abs(dot(axis, offset)) > width);
    }
    return ~missed;
}

template <class Test, class Source>
void walk(const Tree& tree, Source source, Probe& probe) {
    const Test test(probe);
    const TreeNode* const nodes = tree.nodes.data();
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
        unsigned lanes = test.boxes(source.boxes(nodes[child], child), probe.limit(), keys);
        if constexpr (std::is_same_v<Test, SegmentTest> && Source::has_turned_boxes) {
            const TurnedBoxes8* const turned = source.posed.turned_boxes(child);
            if (lanes != 0 && turned != nullptr) lanes &= lanes_on_line(*turned, probe.reach());
        }
        if constexpr (std::is_same_v<Test, ShapeTest>) {
            // A shape reaches several nodes at about the same time, and any of them may hold the first hit.
            waiting.merge(children, lanes, keys, fetch);
            lanes = 0;
        }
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
    static constexpr bool has_turned_boxes = false;
    const Triangles8* leaves;

    SUNDER_INLINE void fetch(const TreeNode* nodes, std::uint32_t child) const {
        const bool is_leaf = child >= leaf_flag;
        const auto* const bytes = is_leaf ? reinterpret_cast<const char*>(leaves + (child - leaf_flag))
                                          : reinterpret_cast<const char*>(nodes + child);
#if defined(SUNDER_WASM)
        // WebAssembly cannot prefetch, but reads that nothing waits for let the cache misses overlap too.
        const volatile char* const lines = bytes;
        for (std::size_t at = 0; at < sizeof(TreeNode); at += 64) static_cast<void>(lines[at]);
        static_cast<void>(lines[is_leaf ? sizeof(Triangles8) - 1 : 0]);
#else
        prefetch<sizeof(TreeNode)>(bytes);
        prefetch(bytes + (is_leaf ? sizeof(Triangles8) - 1 : 0));
#endif
    }

    SUNDER_INLINE static const Boxes8& boxes(const TreeNode& node, std::uint32_t /*index*/) {
        return node.boxes;
    }
    template <class Test>
    SUNDER_INLINE void visit(std::uint32_t leaf, const Test& test, Probe& probe) const {
        test.triangles(batch_of(leaves[leaf]), probe);
    }
};

struct PosedSource {
    static constexpr bool has_turned_boxes = true;
    PosedMesh& posed;

    SUNDER_INLINE void fetch(const TreeNode* /*nodes*/, std::uint32_t child) const { posed.fetch(child); }

    [[nodiscard]] SUNDER_INLINE const Boxes8& boxes(const TreeNode& /*node*/, std::uint32_t index) const {
        return posed.boxes(index);
    }
    template <class Test>
    SUNDER_INLINE void visit(std::uint32_t leaf, const Test& test, Probe& probe) const {
        Triangles8 lanes;
        posed.gather(leaf, lanes);
        test.triangles({lanes, batch_of(lanes).used, nullptr, &posed, leaf}, probe);
    }
};

struct SwingingSource {
    static constexpr bool has_turned_boxes = false;
    PosedMesh &start, &end;

    void fetch(const TreeNode* nodes, std::uint32_t child) const { PosedSource{end}.fetch(nodes, child); }

    [[nodiscard]] Boxes8 boxes(const TreeNode& /*node*/, std::uint32_t index) const {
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
    walk_for_any_query(posed.prepared().index().tree, PosedSource{posed}, probe);
}

inline void walk_swinging(PosedMesh& start, PosedMesh& end, Probe& probe) {
    walk<Slabs>(end.prepared().index().tree, SwingingSource{start, end}, probe);
}

template <class Test>
void test_each_eight(std::span<const Triangle> triangles, Probe& probe) {
    const Test test(probe);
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
