#include <algorithm>

#include "base/disjoint_sets.h"
#include "solids.h"
#include "sunder/shatter.h"

namespace sunder::test {
namespace {

std::vector<Flaw> flaws_of(const Mesh& mesh, FlawKind kind) {
    std::vector<Flaw> found;
    for (const Flaw& flaw : must(diagnose_mesh(mesh)).flaws) {
        if (flaw.kind == kind) found.push_back(flaw);
    }
    return found;
}

Mesh unit_cube() { return box_mesh({}, {1, 1, 1}); }

/// Without its top.
Mesh open_cube() {
    const Mesh cube = unit_cube();
    std::uint32_t top = 0;
    while (normal_of(cube, top).y <= 0) ++top;
    return without_triangles(cube, top, 2);
}

TEST(Dirty, SeamsAreNoFlaw) {
    const MeshDiagnosis diagnosis = must(diagnose_mesh(unit_cube()));
    EXPECT_TRUE(diagnosis.closed && diagnosis.flaws.empty());
    EXPECT_EQ(diagnosis.parts, 1U);
    EXPECT_EQ(diagnosis.seam_vertices, 16U);
    EXPECT_EQ(must(diagnose_mesh({})).parts, 0U);
}

TEST(Dirty, OverlappingCubesAreOneBodyASide) {
    const Mesh cubes = joined(unit_cube(), box_mesh({0.5F, 0.25F, 0.5F}, {1.5F, 1.25F, 1.5F}));
    const Slices slices = cut(cubes, {{0, 0.5F, 0}});
    EXPECT_TRUE(are_closed(slices.pieces));
    EXPECT_EQ(sorted_volumes(slices.pieces), std::vector({0.75, 1.25}));
    EXPECT_EQ(cap_area(slices.pieces[1].solid, {0, 1, 0}).forward, 2);
    EXPECT_EQ(flaws_of(cubes, FlawKind::overlapping_part).size(), 1U);
}

TEST(Dirty, AChairFallsApartOnlyWhereItIsCut) {
    Mesh chair = box_mesh({0, 1, 0}, {1, 1.125F, 1});
    for (const Vec3 foot :
         {Vec3{0.125F, 0, 0.125F}, {0.75F, 0, 0.125F}, {0.125F, 0, 0.75F}, {0.75F, 0, 0.75F}}) {
        chair = joined(std::move(chair), box_mesh(foot, foot + Vec3{0.125F, 1, 0.125F}));
    }
    chair = joined(std::move(chair), ball_mesh({0.2F, 1.06F, 0.5F}, 0.02F));  // Buried in the seat.
    EXPECT_EQ(cut(chair, {{0.5F, 0, 0}, {1, 0, 0}}).pieces.size(), 2U);
    EXPECT_EQ(cut(chair, {{0, 0.5F, 0}}).pieces.size(), 5U);
    EXPECT_EQ(cut(chair, {{0, 1, 0}}).pieces.size(), 5U);
}

TEST(Dirty, ManyPartsInAnyOrderJoinAsTheirBoxesDo) {
    constexpr std::uint32_t count = 150;
    Random random(3);
    Mesh heap;
    std::vector<Bounds> boxes;
    detail::DisjointSets heaps;
    heaps.reset(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const Vec3 low = random.in_box({{0, -0.5F, 0}, {12, -0.4F, 12}});
        heap = joined(std::move(heap), {box_mesh(low, low + Vec3{1, 1, 1}).positions, unit_cube().indices});
        for (std::uint32_t j = 0; j < i; ++j) {
            if (boxes[j].contains(low)) heaps.join(i, j);
        }
        boxes.push_back({low - Vec3{1, 1, 1}, low + Vec3{1, 1, 1}});
    }
    Array<std::uint32_t> labels;
    EXPECT_EQ(must(slice_solid(solid_of(heap, {.touch_distance = 0}), {})).pieces.size(),
              2 * heaps.label(labels));
}

TEST(Dirty, TheTouchDistanceDecidesWhatIsOneBody) {
    const Mesh pair = joined(unit_cube(), box_mesh({1.1F, 0, 0}, {2, 1, 1}));
    const SliceDef def{{{0, 0.5F, 0}}};
    EXPECT_EQ(must(slice_solid(solid_of(pair), def)).pieces.size(), 4U);
    EXPECT_EQ(must(slice_solid(solid_of(pair, {.touch_distance = 0.11F}), def)).pieces.size(), 2U);
}

TEST(Dirty, HolesFollowThePolicy) {
    const Mesh open = open_cube();
    const SliceDef def{{{0.25F, 0, 0}, {1, 0, 0}}};
    const Solid sealed = solid_of(open, {.patch_material = 9});
    EXPECT_TRUE(sealed.mesh().submeshes.back() == Submesh({10, 2, 9}));
    EXPECT_TRUE(are_closed(must(slice_solid(sealed, def)).pieces));
    EXPECT_EQ(sorted_volumes(must(slice_solid(sealed, def)).pieces), std::vector({0.25, 0.75}));

    // The closed part of the same mesh still gets its caps.
    const Solid sheet = solid_of(joined(open, box_mesh({0, 2, 0}, {1, 3, 1})), {OpenPolicy::sheet});
    double area = 0;
    for (const SolidPiece& piece : must(slice_solid(sheet, def)).pieces) area += area_of(piece.mesh());
    EXPECT_NEAR(area, 5 + 6 + 2, 1e-6);

    EXPECT_TRUE(
        fails(make_solid(open, {OpenPolicy::refuse}), ErrorCode::invalid_argument, "around (0.5, 1, 0.5)"));
    EXPECT_TRUE(make_solid(unit_cube(), {OpenPolicy::refuse}));
    const std::vector<Flaw> holes = flaws_of(open, FlawKind::hole);
    ASSERT_EQ(holes.size(), 1U);
    EXPECT_TRUE(is_near(holes[0].position, {0.5F, 1, 0.5F}, 0));
}

TEST(Dirty, AConcaveHoleIsPatchedWithoutFolds) {
    for (const std::uint32_t teeth : {5U, 200U}) {  // A long rim is filled in another way.
        Mesh star;
        for (std::uint32_t i = 0; i < 2 * teeth; ++i) {
            const Vec2 p = detail::unit_circle(i / (2.0 * teeth)).as<float>() * (i % 2 == 0 ? 1.0F : 0.3F);
            star.positions.push_back({p.x, p.y, 0});
            star.indices.append(std::array{i, (i + 1) % (2 * teeth), 2 * teeth});
        }
        star.positions.push_back({0, 0, 1});
        const Solid solid = solid_of(star);
        EXPECT_EQ(count_edges(solid.mesh()).open, 0U);
        for (std::uint32_t t = 2 * teeth; t < solid.mesh().triangle_count(); ++t)
            EXPECT_LT(normal_of(solid.mesh(), t).z, 0);
    }
}

TEST(Dirty, CubesThatShareAnEdgeStayClosed) {
    const Mesh pair = joined(unit_cube(), box_mesh({1, 0, 1}, {2, 1, 2}));
    EXPECT_EQ(flaws_of(pair, FlawKind::non_manifold_edge).size(), 1U);
    const Slices slices = cut(pair, {{0, 0.25F, 0}});
    EXPECT_TRUE(are_closed(slices.pieces));
    EXPECT_EQ(sorted_volumes(slices.pieces), std::vector({0.5, 1.5}));
    EXPECT_EQ(cap_area(slices.pieces[1].solid, {0, 1, 0}).forward, 2);
    EXPECT_EQ(sorted_volumes(cut(pair, {{1, 0, 0}, {1, 0, 0}}).pieces), std::vector({1.0, 1.0}));
}

TEST(Dirty, FlatTrianglesLeaveNoFlatCaps) {
    // A tetrahedron with a T-junction on one edge, closed by a flat triangle, and one that repeats a vertex.
    Mesh mesh;
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0.5F, 0}};
    mesh.indices = {0, 4, 1, 4, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 0, 2, 4, 0, 0, 2};
    EXPECT_EQ(flaws_of(mesh, FlawKind::flat_triangle).size(), 2U);
    for (const float height : {0.25F, 0.5F}) {
        const Slices slices = cut(mesh, {{0, height, 0}});
        EXPECT_TRUE(are_closed(slices.pieces));
        ASSERT_EQ(slices.pieces.size(), 2U);
        EXPECT_NEAR(total_volume(slices.pieces), 1.0 / 6, 1e-7);
        const Solid& top = slices.pieces[0].solid;
        for (std::uint32_t t = 0; t < top.mesh().triangle_count(); ++t) {
            EXPECT_TRUE(top.source_triangles()[t] != no_index || normal_of(top.mesh(), t).y < 0);
        }
    }
}

TEST(Dirty, InsideOutShellsAreTurnedButCavitiesAreNot) {
    const Mesh hollow =
        joined(box_mesh({-2, -2, -2}, {2, 2, 2}), reversed(box_mesh({-1, -1, -1}, {1, 1, 1})));
    EXPECT_TRUE(solid_of(hollow).mesh() == hollow);
    EXPECT_EQ(must(diagnose_mesh(hollow)).cavities, 1U);
    EXPECT_EQ(flaws_of(reversed(hollow), FlawKind::inside_out_part).size(), 2U);
    const Slices slices = cut(reversed(hollow), {});
    EXPECT_EQ(sorted_volumes(slices.pieces), std::vector({28.0, 28.0}));
    const Mesh& mesh = slices.pieces[0].mesh();
    for (std::uint32_t t = 0; t < mesh.triangle_count(); ++t) {
        EXPECT_GT(dot(normal_of(mesh, t), mesh.normals[mesh.indices[3 * t]].as<double>()), 0);
    }
}

TEST(Dirty, AFlameThatIsInsideOutOnPurposeLooksTheSameAfterACut) {
    Mesh flame = reversed(box_mesh({0.25F, 0.875F, 0.25F}, {0.75F, 1.5F, 0.75F}));
    const Mesh torch = joined(unit_cube(), flame);
    Mesh lit_from_outside = flame;
    for (Vec3& normal : lit_from_outside.normals) normal = -normal;

    const Plane plane{{0.5F, 0, 0}, {1, 0, 0}};
    const Slices slices = must(slice_solid(must(make_solid(torch)), {plane}));
    EXPECT_TRUE(are_closed(slices.pieces));
    ASSERT_EQ(slices.pieces.size(), 2U);
    for (const SolidPiece& piece : slices.pieces) {
        EXPECT_NEAR(piece.mass.volume, 0.5, 1e-6);
        const Mesh shown = must(visible_mesh(piece.solid));
        double area_seen_from_within = 0;
        for (std::uint32_t t = 0; t < shown.triangle_count(); ++t) {
            const Vec3 center = (shown.corner(t, 0) + shown.corner(t, 1) + shown.corner(t, 2)) / 3;
            if (center.y < 1.49F) continue;
            area_seen_from_within -= normal_of(shown, t).y / 2;
            EXPECT_EQ(shown.normals[shown.indices[3 * t]], (Vec3{0, -1, 0}));
        }
        EXPECT_NEAR(area_seen_from_within, 0.125, 1e-6);
    }

    // It is a mistake if its normals disagree, if nobody could have seen it, or if it stands alone.
    const auto weight_of = [](const Mesh& mesh, const SolidDef& def) {
        return must(mass_properties(must(make_solid(mesh, def)))).volume;
    };
    EXPECT_NEAR(weight_of(joined(unit_cube(), lit_from_outside), {}), 1.125, 0.02);
    EXPECT_NEAR(weight_of(torch, {.double_sided = true}), 1.125, 0.02);
    must(transform_mesh(flame, Transform::from({2, 0, 0})));
    EXPECT_NEAR(weight_of(joined(unit_cube(), flame), {}), 1.15625, 1e-6);
}

TEST(Dirty, AFlippedTriangleIsReportedAndDoesNoHarm) {
    Mesh cube = unit_cube();
    std::swap(cube.indices[0], cube.indices[1]);
    EXPECT_EQ(flaws_of(cube, FlawKind::flipped_edge).size(), 3U);
    EXPECT_TRUE(flaws_of(cube, FlawKind::hole).empty());
    const Slices slices = cut(cube, {{0.5F, 0.5F, 0.5F}, {1, 1, 1}});
    EXPECT_TRUE(are_closed(slices.pieces));
    for (const double volume : sorted_volumes(slices.pieces)) EXPECT_NEAR(volume, 0.5, 1e-6);
}

TEST(Dirty, AnySoupOfTrianglesGivesClosedPieces) {
    Random random(7);
    const auto on_lattice = [&] {
        return Vector3<std::uint32_t>{random.below(4), random.below(4), random.below(4)}.as<float>();
    };
    for (int i = 0; i < 300; ++i) {
        Mesh soup;
        const std::uint32_t vertices = 4 + random.below(20);
        while (soup.positions.size() < vertices) soup.positions.push_back(on_lattice());
        for (std::uint32_t n = 3 * (1 + random.below(30)); n > 0; --n)
            soup.indices.push_back(random.below(vertices));
        const Solid solid = solid_of(soup);
        const Vec3 point = on_lattice();
        const Plane plane{point, normalized(on_lattice() - point, {0, 1, 0})};
        const std::array sweep{Blade{on_lattice() * 3, on_lattice() * -3},
                               Blade{on_lattice() * 3, on_lattice() * -3}};
        for (const SliceDef& def : {SliceDef{plane}, SliceDef{plane, sweep}}) {
            const Slices slices = must(slice_solid(solid, def));
            ASSERT_TRUE(are_closed(slices.pieces)) << i;
            ASSERT_NEAR(total_volume(slices.pieces), volume_of(solid.mesh()), 1e-4) << i;
        }
        const Shards shards = must(shatter_solid(solid, {.count = 5, .pieces = {.collider = false}}));
        ASSERT_TRUE(are_closed(shards.pieces)) << i;
        ASSERT_NEAR(total_volume(shards.pieces), volume_of(solid.mesh()), 1e-4) << i;
        must(diagnose_mesh(soup));
    }
}

TEST(Dirty, AVertexThatNoTriangleUsesIsInNoCollider) {
    Mesh mesh = u_mesh();
    mesh.positions.push_back({0, 0, 50});
    for (const float height : {0.5F, 9.0F}) {  // A cut, and a miss.
        for (const SolidPiece& piece : cut(mesh, {{0, height, 0}, {0, 1, 0}}).pieces)
            EXPECT_EQ(piece.collider.bounds().size().z, 1) << height;
    }
}

TEST(Dirty, BadMeshesAreRefused) {
    Mesh mesh = unit_cube();
    EXPECT_TRUE(
        fails(make_solid(mesh, {.touch_distance = -1}), ErrorCode::invalid_argument, "touch distance"));
    mesh.indices[4] = 99;
    EXPECT_TRUE(fails(make_solid(mesh), ErrorCode::invalid_argument, "index 99"));
    EXPECT_TRUE(fails(diagnose_mesh(mesh), ErrorCode::invalid_argument, "index 99"));
    EXPECT_TRUE(fails(make_solid({}), ErrorCode::invalid_argument, "no triangles"));
}

}  // namespace
}  // namespace sunder::test
