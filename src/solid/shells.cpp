// The steps of `solid/solid.h` that make a mesh's shells: welding, gathering, and judging what each is.
#include <algorithm>
#include <array>
#include <numeric>

#include "base/arrays.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "mesh/attributes.h"
#include "mesh/weld.h"
#include "solid/islands.h"
#include "solid/probe_rays.h"
#include "solid/solid.h"

namespace sunder::detail {
namespace {

/// Vertices at one place are one point only if no pose parts them, as it parts closed lips.
void split_points_that_part(ShellMesh& solid) {
    constexpr int most_tries = 16;  // Bounds the work where very many vertices have one place.
    Mesh& mesh = solid.mesh;
    Array<std::uint32_t> latest(solid.point_count, no_index);
    Array<std::uint32_t> earlier(mesh.vertex_count(), no_index);
    solid.point_count = 0;
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        std::uint32_t& head = latest[solid.point_of[vertex]];
        std::uint32_t match = head;
        for (int tries = 1; match != no_index && !move_together(mesh, match, vertex); ++tries) {
            match = tries < most_tries ? earlier[match] : no_index;
        }
        if (match == no_index) {
            earlier[vertex] = std::exchange(head, vertex);
            solid.point_of[vertex] = solid.point_count++;
        } else {
            solid.point_of[vertex] = solid.point_of[match];
            copy_skin(mesh, match, mesh, vertex);
        }
    }
}

struct ShellSize {
    double volume = 0, area = 0, lid_area = 0;

    [[nodiscard]] bool has_volume() const { return std::abs(volume) > 1e-6 * area * std::sqrt(area); }
};

ShellSize measure_shell(ShellIndex& index, std::uint32_t shell, std::uint32_t first_lid) {
    ShellSize size;
    const Vec3d origin = index.box(shell).center().as<double>();
    for (const std::uint32_t t : index.triangles_of(shell)) {
        const Triangle3d triangle = index.triangle(t);
        size.volume += dot(triangle[0] - origin, normal_of(triangle)) / 6;
        (t < first_lid ? size.area : size.lid_area) += length(normal_of(triangle)) / 2;
    }
    return size;
}

/// Whether most of a sample of one shell is inside another. A cavity may graze its wall, so not all need be.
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

/// Joins the shells that touch or cross.
DisjointSets find_clumps(const ShellMesh& solid) {
    Array<std::uint32_t> triangles;
    assign_sequence(triangles, solid.mesh.triangle_count());
    DisjointSets clumps;
    clumps.reset(solid.shells.size());
    TouchFinder finder;
    finder.build(solid, triangles);
    finder.join_all({&clumps, {}}, 0);
    return clumps;
}

/// For each shell, the smallest closed one that it lies within, or `no_index`.
Array<std::uint32_t> find_holders(ShellIndex& index, std::span<const std::uint32_t> rank_by_size,
                                  DisjointSets& clumps) {
    const ShellMesh& solid = index.solid();
    Array<std::uint32_t> shells;
    assign_sequence(shells, solid.shells.size());
    BoxTree boxes;
    boxes.build(shells.size(), [&](std::uint32_t shell) { return index.box(shell); });
    Nests nests;
    nests.build(index, shells, boxes, clumps);

    const auto smallest_around = [&](std::uint32_t shell, bool may_touch) {
        const std::span<std::uint32_t> candidates = nests.candidates(shell);
        sort(candidates, [&](std::uint32_t a, std::uint32_t b) { return rank_by_size[a] > rank_by_size[b]; });
        for (const std::uint32_t outer : candidates) {
            if (!solid.shells[outer].has_inside() || rank_by_size[outer] > rank_by_size[shell]) continue;
            if ((may_touch || !nests.are_in_one_clump(shell, outer)) && lies_within(index, shell, outer))
                return outer;
        }
        return no_index;
    };
    for (const std::uint32_t leader : nests.leaders())
        nests.set_holder(leader, smallest_around(leader, false));
    Array<std::uint32_t> holders;
    for (const std::uint32_t shell : shells) holders.push_back(smallest_around(shell, true));
    return holders;
}

/// A toon outline is a slightly larger copy of a shell, inside out, in a material that is kept for outlines.
/// A hollow that is wholly inside out has the same shape, but one material.
void find_outlines(ShellIndex& index, std::span<const ShellSize> sizes,
                   std::span<const std::uint32_t> holders, ShellMesh& solid) {
    const Mesh& mesh = solid.mesh;
    const auto material_of = [&](std::uint32_t shell) {
        return mesh.material_of(index.triangles_of(shell)[0]);
    };
    IndexTable ink, paint;
    for (std::uint32_t shell = 0; shell < holders.size(); ++shell) {
        const std::uint32_t holder = holders[shell];
        if (holder != no_index && sizes[holder].volume < 0 &&
            sizes[shell].volume > -0.3 * sizes[holder].volume)
            ink.find_or_insert(material_of(holder), 0);
    }
    for (std::uint32_t t = 0; ink.size() > 0 && t < mesh.triangle_count(); ++t) {
        const ShellSize& size = sizes[solid.shell_of_triangle(t)];
        if (size.has_volume() && size.volume > 0) paint.find_or_insert(mesh.material_of(t), 0);
    }
    for (std::uint32_t shell = 0; shell < holders.size(); ++shell) {
        if (ink.find(material_of(shell)) == 0 && paint.find(material_of(shell)) != 0)
            solid.shells[shell].kind = ShellKind::outline;
    }
}

/// Whether most of a shell is lit from the side that its triangles face. A copy that was mirrored by mistake
/// mostly is not.
bool normals_agree(ShellIndex& index, std::uint32_t shell, std::uint32_t first_lid) {
    const Mesh& mesh = index.solid().mesh;
    if (mesh.normals.empty()) return false;
    double agreement = 0;
    for (const std::size_t t : index.triangles_of(shell)) {
        if (t >= first_lid) continue;
        const Vec3d normal = normal_of(triangle_of(mesh.positions, mesh.indices, t));
        agreement += dot(normal, mesh.normals[mesh.indices[3 * t]].as<double>());
    }
    return agreement > 0;
}

/// A surface with a wide opening, such as a backdrop, is meant to be seen from within. So is a flame. Any
/// other is inside out by mistake.
ShellRemedy judge_inward_shell(const ShellSize& size, bool is_flame, Shell& shell) {
    const bool is_wide_open = size.lid_area >= 0.1 * size.area;
    if (!is_wide_open && !is_flame) return ShellRemedy::turn;
    shell.kind = is_wide_open ? ShellKind::sheet : ShellKind::outline;
    return ShellRemedy::add_back_faces;
}

void reverse_normal(Mesh& mesh, std::uint32_t vertex) {
    mesh.normals[vertex] = -mesh.normals[vertex];
    if (!mesh.tangents.empty()) mesh.tangents[vertex].w *= -1;
    for (Morph& morph : mesh.morphs) {
        if (!morph.normals.empty()) morph.normals[vertex] = -morph.normals[vertex];
    }
}

}  // namespace

float weight_of(const Mesh& mesh, std::uint32_t vertex, std::uint16_t bone) {
    float sum = 0;
    for (std::size_t i = 0, at = std::size_t{vertex} * mesh.bones_per_vertex; i < mesh.bones_per_vertex;
         ++i) {
        if (mesh.bones[at + i] == bone) sum += mesh.weights[at + i];
    }
    return sum;
}

// The test is loose because exporters list the bones of a seam's vertices in different orders, and round
// their weights differently.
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

void find_points(ShellMesh& solid, Workspace& workspace) {
    solid.point_count = weld_positions(solid.mesh.positions, solid.point_of, workspace);
    if (is_posable(solid.mesh)) split_points_that_part(solid);
}

void Openings::find(const ShellMesh& solid) {
    vertex_of_point.assign(solid.point_count, no_index);
    for (const std::uint32_t vertex : solid.mesh.indices) vertex_of_point[solid.point_of[vertex]] = vertex;
    tally.count_triangles(solid.mesh.indices, solid.point_of);
    loops.chain(tally, solid.point_count);
}

void find_shells(ShellMesh& solid, Workspace& workspace) {
    const Mesh& mesh = solid.mesh;
    Array<std::uint32_t> shells;
    solid.shells.assign(label_islands(mesh.indices, solid.point_of, solid.point_count, shells, workspace),
                        {});
    solid.shell_of.assign(mesh.vertex_count(), no_index);
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) solid.shell_of[mesh.indices[i]] = shells[i / 3];
}

void add_patch(ShellMesh& solid, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    Mesh& mesh = solid.mesh;
    if (mesh.submeshes.empty()) extend_submeshes(mesh.submeshes, 0, mesh.triangle_count());
    mesh.indices.append(std::array{a, b, c});
    extend_submeshes(mesh.submeshes, solid.patch_material, 1);
}

void add_back_face(ShellMesh& solid, std::uint32_t triangle) {
    const std::uint32_t* const corners = &solid.mesh.indices[std::size_t{3} * triangle];
    add_patch(solid, corners[0], corners[2], corners[1]);
}

// A mirrored copy often has wrong triangles but right normals, so each normal is judged by itself.
void turn_triangles(ShellMesh& solid, std::span<const std::uint32_t> triangles) {
    Mesh& mesh = solid.mesh;
    Array<double> agreement(triangles.empty() ? 0 : mesh.normals.size(), 0);
    for (const std::size_t t : triangles) {
        std::swap(mesh.indices[3 * t + 1], mesh.indices[3 * t + 2]);
        if (mesh.normals.empty()) continue;
        const Vec3d normal = normal_of(triangle_of(mesh.positions, mesh.indices, t));
        for (const std::uint32_t vertex : std::span(mesh.indices).subspan(3 * t, 3)) {
            agreement[vertex] += dot(normal, mesh.normals[vertex].as<double>());
        }
    }
    for (std::uint32_t vertex = 0; vertex < agreement.size(); ++vertex) {
        if (agreement[vertex] >= 0) continue;
        reverse_normal(mesh, vertex);
        if (solid.is_dented()) reverse_normal(solid.rest, vertex);
    }
}

void set_flat_frame(ShellMesh& solid, std::uint32_t vertex, Vec3 normal, Vec3 tangent) {
    for (Mesh* const mesh : {&solid.mesh, &solid.rest}) {
        if (!mesh->normals.empty()) mesh->normals[vertex] = normal;
        if (!mesh->tangents.empty()) mesh->tangents[vertex] = {tangent.x, tangent.y, tangent.z, 1};
    }
    for (Morph& morph : solid.mesh.morphs) {
        if (!morph.normals.empty()) morph.normals[vertex] = {};
        if (!morph.tangents.empty()) morph.tangents[vertex] = {};
    }
}

Array<ShellRemedy> judge_shells(ShellMesh& solid, std::uint32_t first_lid, bool is_double_sided) {
    const std::uint32_t count = count_of(solid.shells);
    ShellIndex index;
    index.build(solid);
    Array<ShellSize> sizes;
    for (std::uint32_t shell = 0; shell < count; ++shell) {
        if (!sizes.push_back(measure_shell(index, shell, first_lid)).has_volume())
            solid.shells[shell].kind = ShellKind::sheet;
    }
    Array<std::uint32_t> largest_first(count), rank_by_size(count);
    std::iota(largest_first.begin(), largest_first.end(), std::uint32_t{0});
    Array<ShellRemedy> remedies(count, ShellRemedy::none);
    const auto faces_inward = [&](std::uint32_t shell) {
        return sizes[shell].volume < 0 && solid.shells[shell].has_inside();
    };
    if (std::none_of(largest_first.begin(), largest_first.end(), faces_inward)) return remedies;

    sort(largest_first, [&](std::uint32_t a, std::uint32_t b) {
        const double difference = std::abs(sizes[a].volume) - std::abs(sizes[b].volume);
        return difference != 0 ? difference > 0 : a < b;
    });
    for (std::uint32_t rank = 0; rank < count; ++rank) rank_by_size[largest_first[rank]] = rank;
    DisjointSets clumps = find_clumps(solid);
    const Array<std::uint32_t> holders = find_holders(index, rank_by_size, clumps);
    find_outlines(index, sizes, holders, solid);
    // Artists turn a flame inside out on purpose, so that the wick shows through it. Such a flame is lit from
    // within, and hangs together with a larger volume that faces outward.
    Array<bool> has_volume(count, false);  // By the root of a clump, among the shells so far.
    const auto is_flame = [&](std::uint32_t shell) {
        return !is_double_sided && has_volume[clumps.root(shell)] && normals_agree(index, shell, first_lid);
    };
    for (const std::uint32_t shell : largest_first) {
        Shell& own = solid.shells[shell];
        const std::uint32_t holder = holders[shell];
        if (!own.has_inside()) {
            if (own.kind == ShellKind::outline && !own.is_open) remedies[shell] = ShellRemedy::add_back_faces;
        } else if (holder != no_index && solid.shells[holder].kind == ShellKind::volume) {
            // Where the whole mesh is inside out, its cavities face outward.
            remedies[shell] = remedies[holder];
            if (faces_inward(shell) != (remedies[shell] == ShellRemedy::turn)) own.kind = ShellKind::cavity;
        } else if (faces_inward(shell)) {
            remedies[shell] = judge_inward_shell(sizes[shell], is_flame(shell), own);
        } else {
            has_volume[clumps.root(shell)] = true;
        }
    }
    return remedies;
}

void find_tangles(ShellMesh& solid) {
    ShellIndex index;
    index.build(solid);
    ProbeRays rays;
    Array<Vec3> corners;
    Array<std::uint32_t> in_order;
    for (std::uint32_t shell = 0; shell < solid.shells.size(); ++shell) {
        if (solid.shells[shell].kind != ShellKind::volume) continue;
        corners.clear();
        for (const std::uint32_t t : index.triangles_of(shell)) {
            for (std::uint32_t i = 0; i < 3; ++i) corners.push_back(solid.mesh.corner(t, i));
        }
        assign_sequence(in_order, corners.size());
        rays.cast(corners, in_order, index.box(shell), ProbeRays::count_across(index.box(shell), solid.size));
        solid.shells[shell].is_tangled = std::abs(rays.excess(1).volume) > 0.005 * rays.whole(1).volume;
    }
}

}  // namespace sunder::detail
