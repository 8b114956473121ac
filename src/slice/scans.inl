// The kernels behind `slice/scans.h`.
namespace sunder::detail::slice::SUNDER_SIMD {
using namespace simd::SUNDER_SIMD;

/// For a multiple of 8 places, which fill three registers with no shuffle.
inline Vec3 find_reach(std::span<const Vec3> places) {
    F32x8 most[3] = {splat(0.0F), splat(0.0F), splat(0.0F)};
    const auto* const floats = reinterpret_cast<const float*>(places.data());
    for (std::size_t first = 0; first < 3 * places.size(); first += 24) {
        for (std::size_t i = 0; i < 3; ++i) most[i] = max(most[i], abs(load(floats + first + 8 * i)));
    }
    float lanes[24];
    for (std::size_t i = 0; i < 3; ++i) store(lanes + 8 * i, most[i]);
    Vec3 reach;
    for (std::size_t i = 0; i < 24; i += 3) reach = highest(reach, {lanes[i], lanes[i + 1], lanes[i + 2]});
    return reach;
}

/// For a multiple of 16 places. Those that are not clear of the plane get 0.
inline void take_rough_sides(std::span<const Vec3> places, const RoughPlane& plane, Sides* sides) {
    const Vec3x8 normal = splat(plane.normal);
    const F32x8 above = splat(plane.above), below = splat(plane.below);
    for (std::size_t first = 0; first < places.size(); first += 16) {
        I32x8 halves[2];
        for (std::size_t half = 0; half < 2; ++half) {
            const F32x8 height = dot(load(places.data() + first + 8 * half), normal);
            halves[half] =
                (as_bits(height > above) & splat(in_front)) | (as_bits(height < below) & splat(behind));
        }
        store(reinterpret_cast<std::int8_t*>(sides + first), halves[0], halves[1]);
    }
}

inline std::uint64_t find_in_box(const float* xs, const float* ys, std::size_t count, Vec2 low, Vec2 high) {
    std::uint64_t inside = 0;
    for (std::size_t first = 0; first < count; first += 8) {
        const F32x8 x = load(xs + first), y = load(ys + first);
        const Mask8 lanes =
            (x >= splat(low.x)) & (x <= splat(high.x)) & (y >= splat(low.y)) & (y <= splat(high.y));
        inside |= std::uint64_t{bits(lanes)} << first;
    }
    return inside;
}

}  // namespace sunder::detail::slice::SUNDER_SIMD
