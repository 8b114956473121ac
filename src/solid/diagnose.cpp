#include <numeric>
#include <tuple>

#include "base/guard.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "solid/islands.h"
#include "solid/solid.h"

namespace sunder {
namespace {

using namespace detail;

Flaw flaw_in(const Bounds& box, FlawKind kind, std::uint32_t triangle) {
    return {kind, box.center(), triangle, static_cast<float>(diagonal_of(box))};
}

void find_bad_edges(const ShellMesh& solid, const Openings& openings, MeshDiagnosis& diagnosis) {
    for (const fill::EdgeTally::Edge& edge : openings.tally.edges()) {
        const std::uint32_t uses = edge.forward + edge.backward;
        if (uses == 1) ++diagnosis.boundary_edges;
        if (uses == 1 || (edge.forward == 1 && edge.backward == 1)) continue;
        const Vec3 from = solid.mesh.positions[openings.vertex_of_point[edge.from]];
        const Vec3 to = solid.mesh.positions[openings.vertex_of_point[edge.to]];
        const FlawKind kind = uses == 2 ? FlawKind::flipped_edge : FlawKind::non_manifold_edge;
        diagnosis.flaws.push_back(flaw_in(box_of(from, to, to), kind, edge.triangle));
    }
}

/// A flipped triangle also leaves loops, but no gap that an artist could see.
void find_holes(const ShellMesh& solid, const Openings& openings, MeshDiagnosis& diagnosis) {
    for (std::uint32_t loop = 0; loop < openings.loops.size(); ++loop) {
        const auto points = openings.loops[loop];
        for (std::size_t i = 0; i < points.size(); ++i) {
            const fill::EdgeTally::Edge& edge =
                openings.tally.between(points[i], points[(i + 1) % points.size()]);
            if (edge.forward + edge.backward != 1) continue;
            diagnosis.flaws.push_back(describe_hole(solid, openings, loop));
            break;
        }
    }
}

void find_flat_triangles(const Mesh& mesh, MeshDiagnosis& diagnosis) {
    for (std::uint32_t t = 0; t < mesh.triangle_count(); ++t) {
        if (normal_of(triangle_of(mesh.positions, mesh.indices, t)) != Vec3d{}) continue;
        const Bounds box = box_of_triangle(mesh, t);
        diagnosis.flaws.push_back(flaw_in(box, FlawKind::flat_triangle, t));
    }
}

void find_overlaps(ShellIndex& index, MeshDiagnosis& diagnosis) {
    Array<std::uint32_t> triangles(index.solid().mesh.triangle_count());
    std::iota(triangles.begin(), triangles.end(), std::uint32_t{0});
    DisjointSets groups;
    groups.reset(diagnosis.parts);
    TouchFinder finder;
    finder.build(index.solid(), triangles);
    finder.join_all({&groups, {}}, 0);
    Array<std::uint32_t> touching(diagnosis.parts);
    for (const TrianglePair touch : finder.touches()) {
        for (const std::uint32_t triangle : {touch.first, touch.second})
            touching[index.solid().shell_of_triangle(triangle)] = triangle;
    }
    for (std::uint32_t shell = 0; shell < diagnosis.parts; ++shell) {
        if (groups.root(shell) == shell) continue;
        const std::uint32_t triangle = touching[shell];
        Flaw flaw = flaw_in(index.box(shell), FlawKind::overlapping_part, triangle);
        flaw.position = center_of(index.triangle(triangle)).as<float>();
        diagnosis.flaws.push_back(flaw);
    }
}

}  // namespace

Result<MeshDiagnosis> diagnose_mesh(const Mesh& mesh) noexcept {
    return detail::guarded([&]() -> Result<MeshDiagnosis> {
        SUNDER_TRY(check_mesh(mesh));
        ShellMesh solid;
        solid.mesh = mesh;
        Workspace workspace;
        Openings openings;
        find_points(solid, workspace);
        openings.find(solid);
        find_shells(solid, workspace);

        MeshDiagnosis diagnosis;
        diagnosis.parts = detail::count_of(solid.shells);
        diagnosis.seam_vertices = mesh.vertex_count() - solid.point_count;
        diagnosis.closed = openings.loops.size() == 0;
        find_holes(solid, openings, diagnosis);
        find_bad_edges(solid, openings, diagnosis);
        find_flat_triangles(mesh, diagnosis);
        ShellIndex index;
        index.build(solid);
        find_overlaps(index, diagnosis);

        seal_holes(solid, openings, 0, workspace);
        index.build(solid);
        // As if double-sided, so that a shell is listed even if it may be inside out on purpose.
        const Array<ShellRemedy> remedies = judge_shells(solid, mesh.triangle_count(), true);
        for (std::uint32_t shell = 0; shell < diagnosis.parts; ++shell) {
            if (solid.shells[shell].kind == ShellKind::cavity) ++diagnosis.cavities;
            if (remedies[shell] != ShellRemedy::turn) continue;
            diagnosis.flaws.push_back(
                flaw_in(index.box(shell), FlawKind::inside_out_part, index.triangles_of(shell)[0]));
        }
        detail::sort(diagnosis.flaws, [](const Flaw& a, const Flaw& b) {
            return std::tie(a.kind, b.size, a.triangle, a.position.x, a.position.y, a.position.z) <
                   std::tie(b.kind, a.size, b.triangle, b.position.x, b.position.y, b.position.z);
        });
        return diagnosis;
    });
}

}  // namespace sunder
