// Terrain from a mesh that need not be closed.
//
// Voxels near a triangle get their distance from it and its colour. Inside and outside are put to a vote of
// six rays along the axes, after Nooruddin and Turk (2003): a hole misleads only the rays that pass through
// it.
#include <algorithm>

#include "base/guard.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "hit/separation.h"
#include "sunder/terrain_sources.h"
#include "voxel/color.h"
#include "voxel/quantize.h"
#include "voxel/specks.h"
#include "voxel/world.h"

namespace sunder {

using namespace detail;
using namespace detail::voxel;

namespace {

constexpr std::uint64_t most_voxels = 1U << 28;
constexpr double band = 2;
constexpr int votes_to_be_inside = 4;
/// Half the thickness that a sheet is given, in density steps. A little over half a voxel's diagonal, so
/// that its voxels are joined by their faces.
constexpr int sheet_depth = 28;

/// Calls `visit` for the voxels of `box`, at 0 on `axis`, that lie within `margin` of a triangle as seen
/// along that axis, and a few more. A long thin triangle fills little of its box, so each row has its own
/// ends.
template <class Visit>
void for_each_column(const Vec3d (&corners)[3], std::size_t axis, double margin, const Bounds3i& box,
                     Visit visit) {
    const std::size_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    Vec3i voxel;
    for (voxel[v] = box.min[v]; voxel[v] <= box.max[v]; ++voxel[v]) {
        double first = box.max[u] + margin + 1, last = -margin - 1;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3d a = corners[i], b = corners[(i + 1) % 3];
            const double low = std::max(std::min(a[v], b[v]), voxel[v] - margin);
            const double high = std::min(std::max(a[v], b[v]), voxel[v] + margin);
            if (low > high) continue;
            for (const double at : {low, high}) {
                const double across = a[v] == b[v] ? a[u] : lerp(a, b, (at - a[v]) / (b[v] - a[v]))[u];
                first = std::min(first, across);
                last = std::max(last, across);
            }
        }
        const int end = std::min(box.max[u], static_cast<int>(last + margin) + 1);
        for (voxel[u] = std::max(box.min[u], static_cast<int>(first - margin)); voxel[u] <= end; ++voxel[u])
            visit(voxel);
    }
}

Vec4 times(Vec4 a, Vec4 b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }

Vec4 texel(const SurfaceColor& surface, Vec2 uv) {
    const auto wrap = [](float t, int size) {
        const float part = is_finite(t) ? t - std::floor(t) : 0;
        return static_cast<std::size_t>(
            std::min(size - 1, static_cast<int>(part * static_cast<float>(size))));
    };
    const std::size_t index =
        wrap(uv.y, surface.texture_size.y) * surface.texture_size.x + wrap(uv.x, surface.texture_size.x);
    return linear_color(&surface.texture[4 * index]);
}

/// Where a ray along an axis passes through a triangle.
struct Crossing {
    std::uint64_t order;  ///< The ray, then how many of its voxels come before the crossing.
    int winding;
};

class Voxelizer {
public:
    Voxelizer(const Mesh& mesh, const Settings& settings, const Bounds3i& box)
        : mesh_(mesh),
          settings_(settings),
          box_(box),
          size_(box.size() + each_axis(1)),
          strides_{1, size_.x, size_.x * size_.y},
          votes_(static_cast<std::size_t>(strides_.z) * size_.z),
          near_index_(votes_.size(), no_index) {}

    void measure_distances() {
        for (std::uint32_t triangle = 0; triangle < mesh_.triangle_count(); ++triangle)
            measure_around(triangle);
    }

    void vote_along(int axis) {
        Array<Crossing> crossings;
        for (std::uint32_t triangle = 0; triangle < mesh_.triangle_count(); ++triangle)
            cross_rays(triangle, axis, crossings);
        sort(crossings, [](const Crossing& a, const Crossing& b) { return a.order < b.order; });
        for (std::size_t first = 0, end = 0; first < crossings.size(); first = end) {
            const std::uint64_t ray = crossings[first].order >> 32;
            int total = 0;
            for (; end < crossings.size() && crossings[end].order >> 32 == ray; ++end)
                total += crossings[end].winding;
            int behind = 0;
            for (int step = 0; step < size_[axis]; ++step) {
                for (; first < end && crossings[first].order <= (ray << 32) + step; ++first)
                    behind += crossings[first].winding;
                votes_[static_cast<std::size_t>(ray) + step * strides_[axis]] +=
                    static_cast<std::uint8_t>((behind != 0 ? 1 : 0) + (behind != total ? 1 : 0));
            }
        }
    }

    /// Surface with nothing inside nearby is a sheet, or a part thinner than a voxel. It is thickened, and so
    /// is the surface around it, which keeps it joined to the rest.
    void find_sheets() {
        constexpr Bounds3i nearby = {each_axis(-2), each_axis(2)};
        for (int at = 0; at < static_cast<int>(votes_.size()); ++at) {
            if (is_inside(at) || steps_from_surface(at) > sheet_depth) continue;
            bool backed = false;
            for_each_point(nearby, [&](Vec3i by) { backed = backed || is_inside(at + dot(by, strides_)); });
            if (backed) continue;
            for_each_point(nearby, [&](Vec3i by) {
                if (const std::uint32_t near = near_index_[at + dot(by, strides_)]; near != no_index)
                    near_[near].thickened = true;
            });
        }
    }

    void fill(std::span<const SurfaceColor> colors, TerrainBuilder& builder) {
        Quantizer quantizer;
        for (Near& near : near_) near.bin = quantizer.add(color_at(near, colors));
        quantizer.make_palette(builder.settings.palette);
        for (PaletteEntry& entry : builder.settings.palette) entry.material = 0;

        // What lies deep inside takes the colour of the surface last passed along x.
        Array<std::uint8_t> entries(votes_.size());
        std::uint8_t entry = 1;
        for (std::size_t at = 0; at < entries.size(); ++at) {
            if (near_index_[at] != no_index) entry = quantizer.entry_of(near_[near_index_[at]].bin);
            entries[at] = entry;
        }
        Array<std::int8_t> density(votes_.size());
        for (int at = 0; at < static_cast<int>(density.size()); ++at) density[at] = density_of(at);
        SpeckJoiner(density, strides_, sheet_depth).join_all();

        Array<Vec3i> keys;
        for_each_point(chunks_of(box_), [&](Vec3i key) { keys.push_back(key); });
        builder.fill(keys, [&](Vec3i key, PlainChunk& plain) {
            unpack_chunk({}, plain);
            for_each_point(intersection(grown(box_, -1), voxels_of(key)), [&](Vec3i voxel) {
                const int at = dot(voxel - box_.min, strides_);
                plain.density[index_in_chunk(voxel)] = density[at];
                plain.entries[index_in_chunk(voxel)] = entries[at];
            });
            return true;
        });
    }

private:
    /// A voxel near the surface, and the nearest point.
    struct Near {
        float distance;
        std::uint32_t triangle;
        Vec3 weights;
        std::uint16_t bin = 0;
        bool thickened = false;
    };

    /// From the first voxel of the box.
    [[nodiscard]] Vec3d corner(std::uint32_t triangle, std::uint32_t which) const {
        return settings_.to_samples(mesh_.corner(triangle, which)).as<double>() - box_.min.as<double>();
    }

    [[nodiscard]] Bounds3i voxels_around(const Vec3d (&corners)[3], double margin) const {
        const Vec3d low = lowest(corners[0], lowest(corners[1], corners[2])),
                    high = highest(corners[0], highest(corners[1], corners[2]));
        const Vec3d by = {margin, margin, margin};
        return intersection(integers_in({(low - by).as<float>(), (high + by).as<float>()}),
                            {{}, size_ - each_axis(1)});
    }

    /// Steps over the columns along the triangle's main axis, so that the cost follows its area.
    void measure_around(std::uint32_t triangle) {
        const Vec3d corners[3] = {corner(triangle, 0), corner(triangle, 1), corner(triangle, 2)};
        const Vec3d longest =
            distance(corners[0], corners[1]) > distance(corners[0], corners[2]) ? corners[1] : corners[2];
        const Vec3d normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]),
                                        perpendicular(normalized(longest - corners[0], {1, 0, 0})));
        const Vec3d size = highest(normal, -normal);
        const std::size_t axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        const Bounds3i around = voxels_around(corners, band);
        for_each_column(corners, axis, band, around, [&](Vec3i voxel) {
            const double plane = dot(corners[0] - voxel.as<double>(), normal) / normal[axis],
                         reach = band / size[axis];
            const int last = std::min(around.max[axis], static_cast<int>(plane + reach));
            for (voxel[axis] = std::max(around.min[axis], static_cast<int>(plane - reach));
                 voxel[axis] <= last; ++voxel[axis]) {
                const Vec3d p = voxel.as<double>();
                const auto [gap, away, weights] =
                    hit::separate({{corners[0] - p, corners[1] - p, corners[2] - p}}, {});
                if (gap < band)
                    keep_nearest(dot(voxel, strides_),
                                 {static_cast<float>(gap), triangle, weights.as<float>()});
                if (gap > 5 * band) break;  // The whole column misses the triangle.
            }
        });
    }

    void keep_nearest(int at, const Near& near) {
        if (near_index_[at] == no_index) {
            near_.push_back(near);
            near_index_[at] = count_of(near_) - 1;
        } else if (near.distance < near_[near_index_[at]].distance) {
            near_[near_index_[at]] = near;
        }
    }

    /// Corners are rounded to odd multiples of 1/2048 and rays lie on even ones. Edge tests are then exact,
    /// and a ray that meets an edge goes to the same side of it for both triangles.
    void cross_rays(std::uint32_t triangle, int axis, Array<Crossing>& crossings) const {
        using Point = Vector2<std::int64_t>;
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const Vec3d corners[3] = {corner(triangle, 0), corner(triangle, 1), corner(triangle, 2)};
        Point flat[3];
        for (int i = 0; i < 3; ++i)
            flat[i] = (Vec2d{corners[i][u], corners[i][v]} * 1024).as<std::int64_t>() * 2 + Point{1, 1};
        const std::int64_t area = cross(flat[1] - flat[0], flat[2] - flat[0]);
        if (area == 0) return;
        constexpr double rounding = 0.01;
        for_each_column(corners, axis, rounding, voxels_around(corners, rounding), [&](Vec3i start) {
            const Point p = Point{start[u], start[v]} * 2048;
            double depth = 0;
            for (int i = 0; i < 3; ++i) {
                const Point edge = flat[(i + 2) % 3] - flat[(i + 1) % 3];
                const std::int64_t side = cross(edge, p - flat[(i + 1) % 3]);
                if ((side != 0 ? side > 0 : edge.y > 0) != (area > 0)) return;
                depth += corners[i][axis] * static_cast<double>(side) / static_cast<double>(area);
            }
            crossings.push_back({static_cast<std::uint64_t>(dot(start, strides_)) << 32 |
                                     static_cast<std::uint32_t>(depth + 1),
                                 area > 0 ? 1 : -1});
        });
    }

    [[nodiscard]] Vec4 color_at(const Near& near, std::span<const SurfaceColor> colors) const {
        const std::uint32_t* const vertices = &mesh_.indices[std::size_t{3} * near.triangle];
        const auto blend = [&](const auto& values) {
            return values[vertices[0]] * near.weights.x + values[vertices[1]] * near.weights.y +
                   values[vertices[2]] * near.weights.z;
        };
        const std::uint32_t material = mesh_.material_of(near.triangle);
        const SurfaceColor surface = material < colors.size() ? colors[material] : SurfaceColor{};
        Vec4 color = surface.color;
        if (!mesh_.colors.empty()) color = times(color, blend(mesh_.colors[0]));
        if (!mesh_.uvs.empty() && !surface.texture.empty())
            color = times(color, texel(surface, blend(mesh_.uvs[0])));
        return color;
    }

    [[nodiscard]] bool is_inside(int at) const { return votes_[at] >= votes_to_be_inside; }

    [[nodiscard]] int steps_from_surface(int at) const {
        return near_index_[at] == no_index ? deep : -density_at(near_[near_index_[at]].distance);
    }

    [[nodiscard]] std::int8_t density_of(int at) const {
        int depth = is_inside(at) ? steps_from_surface(at) : -steps_from_surface(at);
        if (near_index_[at] != no_index && near_[near_index_[at]].thickened) depth += sheet_depth;
        return static_cast<std::int8_t>(depth == 0 ? 1 : std::min<int>(depth, deep));
    }

    const Mesh& mesh_;
    const Settings& settings_;
    Bounds3i box_;
    Vec3i size_, strides_;
    Array<std::uint8_t> votes_;
    Array<std::uint32_t> near_index_;
    Array<Near> near_;
};

Result<void> check_colors(std::span<const SurfaceColor> colors) {
    for (std::size_t i = 0; i < colors.size(); ++i) {
        const Vec2i size = highest(colors[i].texture_size, {});
        if (!is_finite(colors[i].color))
            return Error(ErrorCode::invalid_argument, "colour %zu is not finite", i);
        if (colors[i].texture.size() != std::uint64_t{4} * size.x * size.y) {
            return Error(ErrorCode::invalid_argument,
                         "texture %zu has %zu bytes, which is not four for each of %d by %d texels", i,
                         colors[i].texture.size(), size.x, size.y);
        }
    }
    return {};
}

}  // namespace

Result<Terrain> voxelize_mesh(const Mesh& mesh, std::span<const SurfaceColor> colors,
                              const TerrainDef& def) noexcept {
    SUNDER_TRY(check_def(def));
    SUNDER_TRY(check_mesh(mesh));
    SUNDER_TRY(check_colors(colors));
    return guarded([&]() -> Result<Terrain> {
        TerrainBuilder builder(def);
        if (mesh.indices.empty()) return builder.finish();
        const Bounds3i box = grown(builder.settings.voxels_in(mesh.bounds()), 4);
        if (intersection(box, all_voxels) != box) {
            return Error(ErrorCode::limit_exceeded, "the mesh reaches beyond voxel coordinate %d",
                         limits::voxel_coordinate);
        }
        const Vec3i size = box.size() + each_axis(1);
        if (std::uint64_t{1} * size.x * size.y * size.z > most_voxels) {
            return Error(ErrorCode::limit_exceeded,
                         "the mesh spans %d by %d by %d voxels, but the limit is 2^28 in all", size.x, size.y,
                         size.z);
        }
        Voxelizer voxelizer(mesh, builder.settings, box);
        voxelizer.measure_distances();
        for (int axis = 0; axis < 3; ++axis) voxelizer.vote_along(axis);
        voxelizer.find_sheets();
        voxelizer.fill(colors, builder);
        return builder.finish();
    });
}

}  // namespace sunder
