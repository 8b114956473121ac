#include <algorithm>
#include <numeric>

#include "base/numbers.h"
#include "base/sort.h"
#include "mesh/weld.h"
#include "slice/prepare.h"
#include "slice/ranked_boxes.h"
#include "slice/shell_index.h"

namespace sunder::detail::slice {
namespace {

float weight_of(const Mesh& mesh, std::uint32_t vertex, std::uint16_t bone) {
    float sum = 0;
    for (std::size_t i = 0, at = std::size_t{vertex} * mesh.bones_per_vertex; i < mesh.bones_per_vertex;
         ++i) {
        if (mesh.bones[at + i] == bone) sum += mesh.weights[at + i];
    }
    return sum;
}

/// Exporters list the bones of a seam's vertices in different orders, and round their weights apart.
bool move_together(const Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    constexpr float weight_rounding = 1.5F / 255;
    for (const std::size_t vertex : {a, b}) {
        for (std::size_t i = 0; i < mesh.bones_per_vertex; ++i) {
            const std::uint16_t bone = mesh.bones[vertex * mesh.bones_per_vertex + i];
            if (std::abs(weight_of(mesh, a, bone) - weight_of(mesh, b, bone)) > weight_rounding) return false;
        }
    }
    return std::all_of(mesh.morphs.begin(), mesh.morphs.end(), [&](const Morph& morph) {
        return morph.positions.empty() || morph.positions[a] == morph.positions[b];
    });
}

/// Vertices at one place are one point only if no pose parts them, as it parts closed lips.
void split_points_that_part(SolidData& solid) {
    constexpr int most_tries = 16;  // Bounds the work where very many vertices have one place.
    Mesh& mesh = solid.mesh;
    Array<std::uint32_t> latest(solid.point_count, no_index);
    Array<std::uint32_t> earlier(mesh.vertex_count(), no_index);
    solid.point_count = 0;
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        std::uint32_t& head = latest[solid.points[vertex]];
        std::uint32_t match = head;
        for (int tries = 1; match != no_index && !move_together(mesh, match, vertex); ++tries) {
            match = tries < most_tries ? earlier[match] : no_index;
        }
        if (match == no_index) {
            earlier[vertex] = std::exchange(head, vertex);
            solid.points[vertex] = solid.point_count++;
        } else {
            solid.points[vertex] = solid.points[match];
            copy_skin(mesh, match, mesh, vertex);
        }
    }
}

struct ShellSize {
    double volume = 0, area = 0, patch_area = 0;
};

ShellSize measure_shell(const ShellIndex& index, std::uint32_t shell, std::uint32_t first_patch) {
    ShellSize size;
    const Vec3d origin = index.box(shell).center().as<double>();
    for (const std::uint32_t t : index.triangles_of(shell)) {
        const Triangle triangle = index.triangle(t);
        size.volume += dot(triangle[0] - origin, normal_of(triangle)) / 6;
        (t < first_patch ? size.area : size.patch_area) += length(normal_of(triangle)) / 2;
    }
    return size;
}

/// A cavity may graze the wall around it, so a few of its triangles may seem to be outside.
bool lies_within(ShellIndex& index, std::uint32_t inner, std::uint32_t outer) {
    if (!encloses(index.box(outer), index.box(inner))) return false;
    const auto triangles = index.triangles_of(inner);
    const std::size_t probes = std::min<std::size_t>(triangles.size(), 16);
    std::size_t inside = 0;
    for (std::size_t i = 0; i < probes; ++i) {
        const Vec3d probe = center_of(index.triangle(triangles[i * triangles.size() / probes]));
        inside += index.surrounds(outer, probe.as<float>()) ? 1 : 0;
    }
    return 4 * inside >= 3 * probes;
}

bool is_larger(std::span<const ShellSize> sizes, std::uint32_t a, std::uint32_t b) {
    const double difference = std::abs(sizes[a].volume) - std::abs(sizes[b].volume);
    return difference != 0 ? difference > 0 : a < b;
}

/// The shells' boxes, seen along the axis on which they are least spread out.
Array<SizedBox> flatten_boxes(const ShellIndex& index, std::span<const ShellSize> sizes) {
    Bounds centers;
    for (std::uint32_t shell = 0; shell < sizes.size(); ++shell) centers.include(index.box(shell).center());
    const Vec3 spread = centers.size();
    Vec3d along;
    along[spread.x < spread.y && spread.x < spread.z ? 0 : spread.y < spread.z ? 1 : 2] = 1;
    const Projection view(along);
    Array<SizedBox> flat;
    for (std::uint32_t shell = 0; shell < sizes.size(); ++shell) {
        const Vec2 low = view(index.box(shell).min), high = view(index.box(shell).max);
        flat.push_back({{{low.x, low.y, 0}, {high.x, high.y, 0}}, std::abs(sizes[shell].volume)});
    }
    return flat;
}

}  // namespace

void find_shells(SolidData& solid, Openings& openings, Workspace& workspace) {
    const Mesh& mesh = solid.mesh;
    solid.point_count = weld_positions(mesh.positions, solid.points, workspace);
    if (is_deformable(mesh)) split_points_that_part(solid);

    Array<std::uint32_t> islands;
    const std::uint32_t count =
        label_islands(mesh.indices, solid.points, solid.point_count, islands, workspace);
    solid.shell_kinds.assign(count, ShellKind::solid);
    solid.shells.assign(mesh.vertex_count(), no_index);
    openings.vertex_of_point.assign(solid.point_count, no_index);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        solid.shells[mesh.indices[i]] = islands[i / 3];
        openings.vertex_of_point[solid.points[mesh.indices[i]]] = mesh.indices[i];
    }
    openings.tally.count_triangles(mesh.indices, solid.points);
    openings.loops.chain(openings.tally, solid.point_count);
}

Array<bool> find_inside_out(SolidData& solid, std::uint32_t first_patch) {
    const std::uint32_t count = count_of(solid.shell_kinds);
    ShellIndex index;
    index.build(solid);
    Array<ShellSize> sizes;
    for (std::uint32_t shell = 0; shell < count; ++shell)
        sizes.push_back(measure_shell(index, shell, first_patch));
    Array<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), std::uint32_t{0});
    const Array<SizedBox> flat = flatten_boxes(index, sizes);
    RankedBoxes ranked;
    if (count > 0) ranked.build(flat, false);
    sort(order, [&](std::uint32_t a, std::uint32_t b) { return is_larger(sizes, a, b); });

    Array<bool> inside_out(count, false);
    bool any_inside_out = false;
    for (const std::uint32_t shell : order) {
        const ShellSize size = sizes[shell];
        const bool is_flat = std::abs(size.volume) <= 1e-6 * size.area * std::sqrt(size.area);
        if (solid.shell_kinds[shell] == ShellKind::sheet || is_flat) continue;
        // A shell that faces outward matters only inside one that does not.
        if (size.volume > 0 && !any_inside_out) continue;
        const std::uint32_t parent = ranked.find_least(flat[shell], [&](std::uint32_t other) {
            return solid.shell_kinds[other] != ShellKind::sheet && (size.volume < 0 || inside_out[other]) &&
                   is_larger(sizes, other, shell) && lies_within(index, shell, other);
        });
        if (parent != no_index && solid.shell_kinds[parent] == ShellKind::solid) {
            // Where the whole mesh is inside out, its cavities face outward.
            if ((size.volume < 0) != inside_out[parent]) solid.shell_kinds[shell] = ShellKind::cavity;
            inside_out[shell] = inside_out[parent];
        } else {
            // A surface with a wide opening, such as the lining of a bowl, is meant to be seen from within.
            inside_out[shell] = size.volume < 0 && size.patch_area < 0.1 * size.area;
            any_inside_out |= inside_out[shell];
        }
    }
    return inside_out;
}

}  // namespace sunder::detail::slice
