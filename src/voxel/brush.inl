// The kernels behind `voxel/brush.h`.
namespace sunder::detail::voxel::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;

/// Hashes the code of a point of the noise's grid to a value in [-1, 1).
SUNDER_INLINE F32x8 noise_at(I32x8 point) {
    const I32x8 mixed = (point ^ shift_right_unsigned(point, 15)) * splat(0x2C1B3C6D);
    return to_float(((mixed ^ shift_right_unsigned(mixed, 13)) * splat(0x297A2D39)) >> 16) * splat(0x1p-15F);
}

/// Smooth value noise, for points within 4,096 of the origin.
SUNDER_INLINE F32x8 bumps(const Vec3x8& p, std::int32_t seed) {
    constexpr std::int32_t primes[3] = {501125321, 1136930381, 1720413743};
    const F32x8 coordinates[3] = {p.x, p.y, p.z};
    F32x8 weights[3];
    I32x8 first = splat(seed);
    for (int axis = 0; axis < 3; ++axis) {
        const I32x8 whole = truncate(coordinates[axis] + splat(4096.0F)) - splat(4096);
        const F32x8 t = coordinates[axis] - to_float(whole);
        weights[axis] = t * t * (splat(3.0F) - t - t);
        first = first + whole * splat(primes[axis]);
    }
    F32x8 values[8];
    for (int i = 0; i < 8; ++i) {
        values[i] = noise_at(first + splat((i & 1) * primes[0]) + splat((i >> 1 & 1) * primes[1]) +
                             splat((i >> 2) * primes[2]));
    }
    for (int axis = 2; axis >= 0; --axis) {
        for (int i = 0; i < 1 << axis; ++i)
            values[i] = values[i] + (values[i + (1 << axis)] - values[i]) * weights[axis];
    }
    return values[0];
}

/// The least and the greatest of `bumps` in a box that is at most 1 on a side. Within a cell of its grid the
/// noise only rises or only falls along each axis, so its extremes lie at the corners of the parts into
/// which the grid cuts the box.
inline Vec2 range_of_bumps(const Bounds& box, std::int32_t seed) {
    float points[3][32], values[32];
    for (std::size_t axis = 0, period = 1; axis < 3; ++axis, period *= 3) {
        const float stops[3] = {box.min[axis], std::max(box.min[axis], std::floor(box.max[axis])),
                                box.max[axis]};
        for (std::size_t i = 0; i < 32; ++i) points[axis][i] = stops[i / period % 3];
    }
    for (int i = 0; i < 32; i += 8)
        store(values + i, bumps({load(points[0] + i), load(points[1] + i), load(points[2] + i)}, seed));
    const auto [least, greatest] = std::minmax_element(values, values + 32);
    return {*least, *greatest};
}

/// The signed distance to a brush, negative inside. The points count from the brush's centre.
template <BrushShape Shape>
SUNDER_INLINE F32x8 distance_to(const PlacedBrush& brush, const Vec3x8& p) {
    const F32x8 zero = splat(0.0F);
    if constexpr (Shape == BrushShape::box) {
        F32x8 beyond[3];
        for (int i = 0; i < 3; ++i)
            beyond[i] = abs(dot(p, splat(brush.box_axes[i]))) - splat(brush.half_size[i]);
        const Vec3x8 outside = {max(beyond[0], zero), max(beyond[1], zero), max(beyond[2], zero)};
        return sqrt(dot(outside, outside)) + min(max(beyond[0], max(beyond[1], beyond[2])), zero);
    } else if constexpr (Shape == BrushShape::capsule) {
        const F32x8 along = min(max(dot(p, splat(brush.axis_over_length_squared)), zero), splat(1.0F));
        const Vec3x8 across = p - splat(brush.axis) * along;
        return sqrt(dot(across, across)) - splat(brush.radius);
    } else if constexpr (Shape == BrushShape::rough_sphere) {
        // Bumps depend only on the direction, so they leave no crumbs floating in the hole.
        const F32x8 length = sqrt(dot(p, p));
        const Vec3x8 direction = p * (splat(brush.bump_frequency) / max(length, splat(0.25F)));
        return length - splat(brush.radius) + bumps(direction, brush.seed) * splat(brush.bump_height);
    } else {
        return sqrt(dot(p, p)) - splat(brush.radius);
    }
}

SUNDER_INLINE I32x8 to_stamp(F32x8 distance) {
    const F32x8 steps = distance * splat(float{density_steps});
    const F32x8 size = min(max(abs(steps), splat(1.0F)), splat(float{deep}));
    const I32x8 stamp = nearest(select(steps < splat(0.0F), -size, size));
    return select(stamp == splat(std::int32_t{deep}), splat(std::int32_t{untouched}), stamp);
}

template <BrushShape Shape>
void stamp_shape(const PlacedBrush& placed, Vec3i first, const Bounds3i& box, std::int8_t* stamp) {
    const PlacedBrush brush = placed;  // A copy that stores to `stamp` cannot alias.
    constexpr std::int32_t lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const F32x8 left = to_float(load(lanes) + splat(first.x)) - splat(brush.center.x);
    const F32x8 right = to_float(load(lanes) + splat(first.x + 8)) - splat(brush.center.x);
    const bool has_left = box.min.x < 8, has_right = box.max.x >= 8;
    const I32x8 none = splat(std::int32_t{untouched});
    for (int k = box.min.z; k <= box.max.z; ++k) {
        const F32x8 z = splat(static_cast<float>(first.z + k) - brush.center.z);
        for (int j = box.min.y; j <= box.max.y; ++j) {
            const F32x8 y = splat(static_cast<float>(first.y + j) - brush.center.y);
            store(stamp + index_in_chunk({0, j, k}),
                  has_left ? to_stamp(distance_to<Shape>(brush, {left, y, z})) : none,
                  has_right ? to_stamp(distance_to<Shape>(brush, {right, y, z})) : none);
        }
    }
}

inline void stamp_rows(const PlacedBrush& brush, Vec3i first, const Bounds3i& box, std::int8_t* stamp) {
    switch (brush.shape) {
        case BrushShape::sphere: stamp_shape<BrushShape::sphere>(brush, first, box, stamp); break;
        case BrushShape::capsule: stamp_shape<BrushShape::capsule>(brush, first, box, stamp); break;
        case BrushShape::box: stamp_shape<BrushShape::box>(brush, first, box, stamp); break;
        case BrushShape::rough_sphere: stamp_shape<BrushShape::rough_sphere>(brush, first, box, stamp); break;
    }
}

/// The distance at one point, with a rough sphere taken as smooth.
inline float distance_at(const PlacedBrush& brush, Vec3 point) {
    const Vec3x8 p = splat(point - brush.center);
    float distances[8];
    store(distances, brush.shape == BrushShape::box ? distance_to<BrushShape::box>(brush, p)
                                                    : distance_to<BrushShape::capsule>(brush, p));
    return distances[0];
}

template <bool Fills>
SUNDER_INLINE Bytes16 carved(Bytes16 density, Bytes16 stamp) {
    return Fills ? -min(-density, stamp) : min(density, stamp);
}

template <bool Fills>
bool would_carve_rows(const Rows<std::int8_t>& density, const std::int8_t* stamp, const Bounds3i& box) {
    for (int z = box.min.z; z <= box.max.z; ++z) {
        for (int y = box.min.y; y <= box.max.y; ++y) {
            const int row = index_in_chunk({0, y, z});
            const Bytes16 before = load_bytes(density.at(row));
            if (!all_equal(before, carved<Fills>(before, load_bytes(stamp + row)))) return true;
        }
    }
    return false;
}

template <bool Fills>
std::uint32_t carve_rows(std::int8_t* density, const std::int8_t* stamp, Bounds3i box,
                         std::uint16_t* turned) {
    std::uint16_t* out = turned;
    for (int z = box.min.z; z <= box.max.z; ++z) {
        for (int y = box.min.y; y <= box.max.y; ++y) {
            const int row = index_in_chunk({0, y, z});
            const Bytes16 before = load_bytes(density + row);
            const Bytes16 after = carved<Fills>(before, load_bytes(stamp + row));
            store(density + row, after);
            out = append_row<0, chunk_side>(out, sign_bits(before) ^ sign_bits(after), EightPlaces::all(row));
        }
    }
    return static_cast<std::uint32_t>(out - turned);
}

}  // namespace sunder::detail::voxel::SUNDER_SIMD
