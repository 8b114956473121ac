// The shape and the look of the surface.
#include "sunder/primitives.h"
#include "voxel/chunk.h"
#include "voxel/landscape.h"
#include "voxel/reference.h"
#include "voxel/worlds.h"

namespace sunder::test {
namespace {

using detail::pi;
using detail::voxel::for_each_point;

void expect_sound(const Mesh& mesh, bool manifold) {
    ASSERT_GT(mesh.triangle_count(), 0U);
    must(check_mesh(mesh));
    const EdgeCounts edges = count_edges(mesh);
    EXPECT_EQ(edges.open, 0U);
    EXPECT_TRUE(!manifold || edges.crowded == 0) << edges.crowded << " crowded edges";
    EXPECT_EQ(count_flat_triangles(mesh), 0U);
    for (const Vec3 normal : mesh.normals) ASSERT_NEAR(length(normal), 1, 1e-5);
}

Terrain ball(float radius, const TerrainDef& def = {}) {
    return field(
        {{-20, -20, -20}, {19, 19, 19}}, [&](Vec3 p) { return FieldSample{length(p) - radius}; }, def);
}

TEST(Surface, EveryPathMatchesThePlainMesher) {
    const TerrainDef def{.voxel_size = 0.3F, .origin = {5, -7, 0.1F}};
    const TerrainSnapshot worlds[] = {noise(22, def).snapshot(),
                                      must(Landscape({48, 48, 48}, 24).make()).snapshot()};
    on_each_simd_path([&] {
        for (const TerrainSnapshot& world : worlds) {
            Screen screen;
            screen.update(world);
            std::vector<Mesh> expected;
            for_each_point({{-2, -2, -2}, {3, 3, 3}},
                           [&](Vec3i key) { reference_mesh(world, key, expected.emplace_back()); });
            EXPECT_TRUE(faces_of(screen.meshes()) == faces_of(expected));
        }
    });
}

TEST(Surface, ThreadsChangeNoBit) {
    ThreadExecutor threads(3);
    const Landscape landscape({64, 48, 64}, 24);
    const Terrain alone = must(landscape.make()), together = must(landscape.make({.executor = &threads}));
    EXPECT_TRUE(surface_of(alone) == must(mesh_terrain(together.snapshot(), {}, &threads)));
    const TerrainMesherDef def{.group_size = 2, .detail_distance = 20};
    Screen first(def), second(def);
    first.update(alone.snapshot());
    second.update(together.snapshot(), {.executor = &threads});
    EXPECT_TRUE(first.groups == second.groups);
}

TEST(Surface, SphereWhereEightChunksMeetAgreesBitForBit) {
    Screen screen;
    screen.update(ball(9).snapshot());
    ASSERT_EQ(screen.groups.size(), 8U);
    std::map<std::array<float, 3>, Vec3> normals;
    std::size_t shared = 0;
    for (const Mesh& mesh : screen.meshes()) {
        for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i) {
            const Vec3 p = mesh.positions[i];
            const auto [known, fresh] = normals.insert({{p.x, p.y, p.z}, mesh.normals[i]});
            shared += fresh ? 0 : 1;
            EXPECT_EQ(known->second, mesh.normals[i]);
            EXPECT_NEAR(length(p), 9, 0.06);
            EXPECT_GT(dot(mesh.normals[i], normalized(p)), 0.99F);
        }
    }
    EXPECT_GT(shared, 150U);
    EXPECT_EQ(count_edges(screen.meshes()).open, 0U);
    EXPECT_NEAR(screen.volume(), 4 * pi / 3 * 729, 40);
}

TEST(Surface, ModelThatFillsItsBoundsIsClosed) {
    for (const Vec3i size : {Vec3i{16, 32, 48}, Vec3i{3, 20, 7}}) {
        const Mesh mesh = surface_of(blocks(size, [](Vec3i) { return 1; }));
        expect_sound(mesh, true);
        EXPECT_TRUE(is_near(mesh.bounds().min, {}, 0.1));
        EXPECT_TRUE(is_near(mesh.bounds().max, size.as<float>(), 0.1));
    }
}

TEST(Surface, ReachesTheEndsOfTheCoordinates) {
    for (const Vec3i first : {Vec3i{-32768, -32768, -32768}, Vec3i{32760, 32760, 32760}}) {
        const Mesh mesh =
            surface_of(field({first, first + Vec3i{7, 7, 7}}, [](Vec3) { return FieldSample{-9}; }));
        expect_sound(mesh, true);
        EXPECT_EQ(mesh.bounds().min, first.as<float>());
    }
}

TEST(Surface, ThinPartsSurvive) {
    const auto kept = [](Vec3i size) {
        return volume_of(surface_of(blocks(size, [](Vec3i) { return 1; }))) / (size.x * size.y * size.z);
    };
    EXPECT_GT(kept({1, 1, 1}), 0.2);
    EXPECT_GT(kept({1, 30, 1}), 0.7);
    EXPECT_NEAR(kept({30, 1, 30}), 1, 0.15);
}

TEST(Surface, TwoVoxelsThatTouchByAnEdgeOrACorner) {
    for (const Vec3i other : {Vec3i{1, 1, 0}, Vec3i{1, 1, 1}}) {
        for (const bool manifold : {false, true}) {
            const auto pair = [&](Vec3i v) { return v == Vec3i{} || v == other ? 1 : 0; };
            expect_sound(surface_of(blocks({2, 2, 2}, pair, {.manifold = manifold})), manifold);
        }
    }
}

TEST(Surface, EveryPatternOfTwoCellsIsManifold) {
    // Two cells that share a face have 12 corners. This includes voxels that touch by an edge or a corner.
    const auto pattern = [](Vec3i v) {
        const int bits = v.x / 4 + 16 * (v.y / 3) + 256 * (v.z / 3);
        return v.x % 4 < 3 && v.y % 3 < 2 && v.z % 3 < 2
                   ? bits >> (v.x % 4 + 3 * (v.y % 3) + 6 * (v.z % 3)) & 1
                   : 0;
    };
    expect_sound(surface_of(blocks({64, 48, 48}, pattern, {.manifold = true})), true);
}

TEST(Surface, NoiseIsClosedAndOnRequestManifoldAcrossChunks) {
    const Mesh plain = surface_of(noise(30));
    expect_sound(plain, false);
    EXPECT_GT(count_edges(plain).crowded, 0U);

    const Terrain terrain = noise(30, {.manifold = true});
    expect_sound(surface_of(terrain), true);
    Screen screen;
    screen.update(terrain.snapshot());
    EXPECT_TRUE(faces_of(screen.meshes()) == faces_of(surface_of(terrain)));
}

TEST(Surface, BrushThroughSamplesLeavesNoFlatTriangle) {
    Terrain terrain = ground();
    must(terrain.edit(dig({16.5F, 15.5F, 16.5F}, 5)));
    must(terrain.edit(
        {.brush = {.shape = BrushShape::box, .center = {32.5F, 15.5F, 32.5F}, .size = {8, 8, 8}}}));
    must(terrain.edit(fill({32.5F, 20.5F, 8.5F}, 3, 1)));
    expect_sound(surface_of(terrain), true);
}

TEST(Looks, AirLendsNoColorAndNoMaterial) {
    Terrain terrain = field({{}, {39, 39, 39}}, [](Vec3 p) {
        const float distance = p.y - 12 - p.x / 3;
        return FieldSample{distance, static_cast<std::uint8_t>(distance < 0 ? (p.z < 16 ? 5 : 6) : 0)};
    });
    std::vector<PaletteEntry> palette(7, {{0, 1, 0, 1}, 0});
    palette[5] = {{1, 0, 0, 1}, 5};
    palette[6] = {{0, 0, 1, 1}, 6};
    must(terrain.set_palette(palette));
    const Mesh mesh = must(mesh_terrain(terrain.snapshot(), {.blend_materials = 8}));
    ASSERT_EQ(mesh.submeshes.size(), 2U);
    for (std::uint32_t t = 0; t < mesh.triangle_count(); ++t) {
        const float z = (mesh.corner(t, 0).z + mesh.corner(t, 1).z + mesh.corner(t, 2).z) / 3;
        ASSERT_EQ(mesh.material_of(t), z < 16 ? 5U : 6U);
    }
    for (std::size_t i = 0; i < mesh.vertex_count(); ++i) {
        const Vec4 color = mesh.colors[0][i];
        const float* const weights = &mesh.channels[0].values[8 * i];
        const float z = mesh.positions[i].z;
        ASSERT_EQ(color.y, 0);
        ASSERT_FLOAT_EQ(color.x, z < 15.5F ? 1 : z > 16.5F ? 0 : 0.5F);
        ASSERT_FLOAT_EQ(weights[5], color.x);
        ASSERT_FLOAT_EQ(weights[5] + weights[6], 1);
    }
}

TEST(Looks, DiggingShowsWhatLiesInside) {
    Terrain terrain =
        blocks({20, 20, 20}, [](Vec3i v) { return Bounds3i{{1, 1, 1}, {18, 18, 18}}.contains(v) ? 2 : 1; });
    std::vector<PaletteEntry> palette(3);
    palette[2].color = {1, 0, 0, 1};
    must(terrain.set_palette(palette));
    const std::uint8_t materials[] = {0, 9, 4};
    must(terrain.map_materials(materials));
    const Mesh before = surface_of(terrain);
    EXPECT_EQ(before.submeshes, (Array<Submesh>{{0, before.triangle_count(), 9}}));
    for (const Vec4 color : before.colors[0]) ASSERT_EQ(color.y, 1);

    must(terrain.edit(dig({10, 20, 10}, 6)));
    const Mesh after = surface_of(terrain);
    ASSERT_EQ(after.submeshes[0].material, 4U);
    EXPECT_EQ(after.colors[0][after.indices[0]], palette[2].color);
    const Mesh bare = must(mesh_terrain(terrain.snapshot(), {.colors = false, .submeshes = false}));
    EXPECT_TRUE(bare.colors.empty() && bare.submeshes.empty() &&
                bare.triangle_count() == after.triangle_count());
}

TEST(Sources, ArrayOfDistancesEqualsTheField) {
    const auto sample = [](Vec3 p) { return FieldSample{distance(p, {20, 9, 12}) - 7, 3}; };
    std::vector<float> distances;
    for_each_point({{}, {69, 19, 39}}, [&](Vec3i v) {
        distances.push_back(sample(v.as<float>() + Vec3{0.5F, 0.5F, 0.5F}).distance);
    });
    const std::vector<std::uint8_t> entries(distances.size(), 3);
    const Terrain array = must(make_terrain(VoxelArray{{70, 20, 40}, entries, distances}));
    EXPECT_EQ(array.snapshot().checksum(), field({{}, {69, 19, 39}}, sample).snapshot().checksum());

    std::size_t calls = 0;
    const auto counted = [](Vec3 p, void* count) {
        ++*static_cast<std::size_t*>(count);
        return FieldSample{distance(p, {20, 9, 12}) - 7, 3};
    };
    const Terrain skipping = must(make_terrain(DistanceField{{{}, {69, 19, 39}}, counted, &calls, 1}));
    EXPECT_EQ(skipping.snapshot().checksum(), array.snapshot().checksum());
    EXPECT_LT(calls, distances.size() / 2);
}

TEST(Sources, HeightMapFollowsItsHeightsAndStrata) {
    std::vector<float> heights;
    for_each_point({{}, {39, 0, 29}},
                   [&](Vec3i v) { heights.push_back(5 + (static_cast<float>(v.x) + 0.5F) * 0.25F); });
    const Stratum strata[] = {{1, 7}, {2, 8}, {1, 9}};
    Terrain terrain = must(make_terrain(HeightMap{{40, 30}, heights, strata}, {.voxel_size = 0.5F}));
    expect_sound(surface_of(terrain), true);
    const Hit hit = must(must(terrain.body()).cast({.from = {8.1F, 30, 7}, .to = {8.1F, 0, 7}}));
    EXPECT_NEAR(hit.point.y, 5 + 8.1 / 2, 0.02);
    EXPECT_EQ(hit.material, 7U);
    EXPECT_EQ(terrain.snapshot().voxel({16, 14, 3}).entry, 8);
    EXPECT_EQ(terrain.snapshot().voxel({16, 1, 3}).entry, 9);
}

TEST(Sources, SmoothnessEvensOutSteps) {
    std::vector<std::uint8_t> entries;
    for_each_point({{}, {39, 23, 19}}, [&](Vec3i v) { entries.push_back(v.y <= v.x / 2 ? 1 : 0); });
    const auto worst_normal = [&](float smoothness) {
        const Mesh mesh = surface_of(must(make_terrain(VoxelArray{{40, 24, 20}, entries, {}, smoothness})));
        float worst = 1;
        for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i) {
            if (!Bounds{{10, 4, 5}, {30, 30, 15}}.contains(mesh.positions[i])) continue;
            worst = std::min(worst, dot(mesh.normals[i], normalized(Vec3{-1, 2, 0})));
        }
        return worst;
    };
    EXPECT_LT(worst_normal(0), 0.9F);
    EXPECT_GT(worst_normal(1), 0.97F);
}

TEST(Sources, VoxelizesClosedAndOpenMeshes) {
    const Mesh torus = must(make_torus_mesh());
    const Mesh solid = surface_of(must(voxelize_mesh(torus, {}, {.voxel_size = 0.05F})));
    expect_sound(solid, true);
    EXPECT_NEAR(volume_of(solid) / volume_of(torus), 1, 0.02);

    // Its faces and their diagonals pass through the centres of voxels.
    Mesh box = must(make_box_mesh({.size = {21, 21, 21}}));
    EXPECT_NEAR(volume_of(surface_of(must(voxelize_mesh(box)))) / (21 * 21 * 21), 1, 0.02);
    box.submeshes.clear();
    box.indices.truncate(30);
    EXPECT_NEAR(volume_of(surface_of(must(voxelize_mesh(box)))) / (21 * 21 * 21), 1, 0.06);

    box.indices.truncate(6);
    must(transform_mesh(box, Transform::from({}, Quat::from_axis_angle({1, 2, 3}, 0.7F))));
    Terrain sheet = must(voxelize_mesh(box));
    EXPECT_NEAR(volume_of(surface_of(sheet)) / (21 * 21), 1.9, 0.3);
    EXPECT_EQ(must(sheet.detach({.region = {{-99, -99, -99}, {99, 99, 99}}})).size(), 1U);
}

TEST(Sources, SharpPointsLeaveNoCrumbs) {
    Random random(37);
    for (int i = 0; i < 12; ++i) {
        Mesh spike = {.positions = {{0, 0, 0}, {12, 0, 0}, {0, 0, 12}, {0, random.between(5.0F, 120.0F), 0}},
                      .indices = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0}};
        must(transform_mesh(spike, Transform::from({}, Quat::from_axis_angle(random.direction(), 1))));
        Terrain terrain = must(voxelize_mesh(spike));
        const List<Debris> parts = must(terrain.detach({.region = spike.bounds()}));
        EXPECT_EQ(parts.size(), 1U);
    }
}

TEST(Sources, VoxelizesColorsAndTextures) {
    Mesh sphere = must(make_sphere_mesh({.radius = 14}));
    sphere.colors.resize(1);
    for (std::uint32_t i = 0; i < sphere.vertex_count(); ++i) {
        const Vec3 p = sphere.positions[i] / 28.5F + Vec3{0.5F, 0.5F, 0.5F};
        sphere.colors[0].push_back({p.x, p.y, 1, 1});
        sphere.uvs[0][i] = {p.z, 0.5F};
    }
    const std::uint8_t texture[] = {255, 255, 0, 255, 255, 255, 255, 255};
    const SurfaceColor colors[] = {{{1, 0.5F, 1, 1}, {2, 1}, texture}};
    const Mesh mesh = surface_of(must(voxelize_mesh(sphere, colors)));
    for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i) {
        const Vec3 p = mesh.positions[i] / 28.5F + Vec3{0.5F, 0.5F, 0.5F};
        if (std::abs(mesh.positions[i].z) < 2) continue;
        ASSERT_TRUE(is_near(mesh.colors[0][i].xyz(), {p.x, p.y / 2, p.z < 0.5F ? 0.0F : 1.0F}, 0.12));
    }
}

TEST(Sources, RefuseBadInput) {
    const std::uint8_t entries[8] = {};
    const float heights[4] = {1, NAN, 1, 1};
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(fails(make_terrain(VoxelArray{{2, 2, 3}, entries}), invalid, "8 entries"));
    EXPECT_TRUE(fails(make_terrain(VoxelArray{{2, -2, -2}, entries}), invalid, "at least one voxel"));
    EXPECT_TRUE(fails(make_terrain(VoxelArray{{2, 2, 2}, entries, {}, 2}), invalid, "smoothness"));
    EXPECT_TRUE(
        fails(make_terrain(VoxelArray{{INT32_MAX, 2, 2}, entries}), ErrorCode::limit_exceeded, "32768"));
    EXPECT_TRUE(fails(make_terrain(HeightMap{{2, 2}, heights}), invalid, "height 1"));
    EXPECT_TRUE(fails(make_terrain(DistanceField{{{}, {3, 3, 3}}}), invalid, "no function"));
    EXPECT_TRUE(
        fails(make_terrain(DistanceField{{{}, {3, 3, 3}}, [](Vec3, void*) { return FieldSample{NAN}; }}),
              invalid, "NaN"));
    EXPECT_TRUE(fails(make_terrain(TerrainDef{.voxel_size = 0}), invalid, "voxel size"));
    EXPECT_TRUE(fails(make_terrain(TerrainDef{.origin = {1e9F, 0, 0}}), invalid, "origin"));
    EXPECT_TRUE(fails(voxelize_mesh(must(make_box_mesh()), {}, {.voxel_size = 0.001F}),
                      ErrorCode::limit_exceeded, "2^28"));
}

}  // namespace
}  // namespace sunder::test
