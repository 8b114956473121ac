// What a host sees from frame to frame.
#include <array>
#include <map>
#include <mutex>
#include <thread>

#include "support/exhaust.h"
#include "voxel/landscape.h"
#include "voxel/worlds.h"

namespace sunder::test {
namespace {

void expect_current(const Screen& screen, const Terrain& terrain) {
    EXPECT_TRUE(faces_of(screen.meshes()) == faces_of(surface_of(terrain)));
}

Terrain field_of(int side) {
    const std::vector<float> heights(static_cast<std::size_t>(side) * side, 10);
    return must(make_terrain(HeightMap{{side, side}, heights}));
}

TEST(Frames, TenThousandEditsLeaveTheMeshOfTheVoxels) {
    for (const bool manifold : {false, true}) {
        Terrain terrain = must(Landscape({64, 48, 64}, 24).make({.manifold = manifold}));
        Screen screen({.group_size = manifold ? 2U : 1U});
        Random random(11);
        for (int i = 0; i < (manifold ? 1000 : 10000); ++i) {
            must(terrain.edit(random_edit(random, {{-4, -4, -4}, {68, 52, 68}}, 4)));
            if (random.below(50) == 0) must(terrain.undo());
            screen.update(terrain.snapshot(), {.budget = 1 + random.below(8)});
        }
        EXPECT_TRUE(screen.update(terrain.snapshot()));
        const EdgeCounts edges = count_edges(screen.meshes());
        EXPECT_EQ(edges.open + (manifold ? edges.crowded : 0), 0U);
        expect_current(screen, must(load_terrain(must(terrain.save()))));
    }
}

TEST(Frames, HostHearsOfWhatChangedAndWhatWent) {
    Terrain terrain = ground();
    Screen screen;
    screen.update(terrain.snapshot());
    EXPECT_TRUE(screen.update(terrain.snapshot()) && screen.changes.empty());
    must(terrain.edit(dig({25, 24, 25}, 4.2F)));
    screen.update(terrain.snapshot());
    ASSERT_EQ(screen.changes.size(), 1U);
    EXPECT_EQ(screen.changes[0].key, (Vec3i{1, 1, 1}));
    const std::uint8_t materials[] = {7, 7, 7};
    must(terrain.map_materials(materials));
    screen.update(terrain.snapshot());
    expect_current(screen, terrain);
    must(terrain.edit(dig({}, 200)));
    screen.update(terrain.snapshot());
    EXPECT_TRUE(screen.groups.empty());
}

TEST(Frames, ADigHandsOutExactlyTheMeshesThatDiffer) {
    const Landscape landscape({64, 48, 64}, 24);
    Terrain terrain = must(landscape.make());
    TerrainMesher mesher;
    List<TerrainGroup> changes, afresh;
    std::map<std::array<int, 3>, Mesh> shown;
    const auto shown_at = [&](Vec3i key) -> Mesh& { return shown[{key.x, key.y, key.z}]; };
    Random random(5);
    for (int i = 0; i < 60; ++i) {
        must(mesher.update(terrain.snapshot(), {}, changes));
        for (const TerrainGroup& group : changes) {
            EXPECT_FALSE(group.mesh == shown_at(group.key)) << i;
            shown_at(group.key) = group.mesh;
        }
        must(TerrainMesher().update(terrain.snapshot(), {}, afresh));
        for (const TerrainGroup& group : afresh) ASSERT_TRUE(group.mesh == shown_at(group.key)) << i;

        Vec3 place = random.in_box({{8, 0, 8}, {56, 0, 56}});
        place.y = landscape.height(static_cast<int>(place.x), static_cast<int>(place.z));
        must(terrain.edit(dig(place, 4)));
    }
}

TEST(Frames, DrillNeverShowsACrackAndNeverStarvesThePicture) {
    Terrain terrain = ground();
    Screen screen;
    screen.update(terrain.snapshot());
    std::vector<double> volumes = {screen.volume()};
    int updates = 0;
    for (int frame = 0; frame < 40; ++frame) {
        must(terrain.edit(dig({4 + static_cast<float>(frame), 17, 17}, 3)));
        volumes.push_back(volume_of(surface_of(terrain)));
        screen.update(terrain.snapshot(), {.budget = 2});
        updates += screen.changes.empty() ? 0 : 1;
        ASSERT_EQ(count_edges(screen.meshes()).open, 0U);
        // The picture is always of a world that really was, and not long ago.
        const double shown = screen.volume();
        const auto recent = std::span(volumes).last(std::min<std::size_t>(volumes.size(), 12));
        ASSERT_TRUE(
            std::any_of(recent.begin(), recent.end(), [&](double v) { return std::abs(v - shown) < 1e-6; }));
    }
    EXPECT_GE(updates, 7);
}

TEST(Frames, NearestEditComesFirstAndNoEditInHalves) {
    Terrain terrain = field_of(160);
    Screen screen;
    const Vec3 eye = {140, 10, 140};
    screen.update(terrain.snapshot(), {.budget = 1, .viewpoint = eye});
    screen.update(terrain.snapshot(), {.budget = 1, .viewpoint = eye});
    ASSERT_FALSE(screen.groups.empty());
    for (const Mesh& mesh : screen.meshes()) EXPECT_LT(distance(mesh.bounds().center(), eye), 20);
    for (const float x : {40.0F, 120.0F}) must(terrain.edit(fill({x, 57, 25}, 4, 1)));
    screen.update(terrain.snapshot());

    // One edit through two boulders that share no chunk, and a later one near the eye.
    must(terrain.edit(
        {.brush = {
             .shape = BrushShape::capsule, .center = {30, 57, 25}, .radius = 2, .end = {130, 57, 25}}}));
    must(terrain.edit(dig({137, 10, 137}, 3)));
    std::vector<std::vector<int>> arrivals;
    for (bool done = false; !done;) {
        done = screen.update(terrain.snapshot(), {.budget = 1, .viewpoint = eye});
        if (!screen.changes.empty()) arrivals.emplace_back();
        for (const TerrainGroup& group : screen.changes) arrivals.back().push_back(group.key.x);
    }
    EXPECT_EQ(arrivals, (std::vector<std::vector<int>>{{8}, {2, 7}}));
}

TEST(Frames, EditsAreShownWhileTheLevelStillLoads) {
    Terrain terrain = field_of(256);
    Screen screen;
    const RemeshDef def{.budget = 8, .viewpoint = {9, 10, 9}};
    screen.update(terrain.snapshot(), def);
    const Mesh before = screen.groups.at({0, 0, 0});
    must(terrain.edit(dig({9, 10, 9}, 3)));
    EXPECT_FALSE(screen.update(terrain.snapshot(), def));
    EXPECT_FALSE(screen.groups.at({0, 0, 0}) == before);
    while (!screen.update(terrain.snapshot(), def)) ASSERT_LE(screen.changes.size(), 8U);
    expect_current(screen, terrain);
}

TEST(Frames, MeshingAndQueriesRunBesideEdits) {
    Terrain terrain = ground();
    std::mutex mailbox;
    TerrainSnapshot latest = terrain.snapshot();
    std::atomic<bool> stop = false;
    Screen screen;
    std::thread worker([&] {
        while (!stop) {
            const TerrainSnapshot snapshot = (std::lock_guard(mailbox), latest);
            screen.update(snapshot, {.budget = 5});
            EXPECT_TRUE(must(must(make_body(snapshot)).cast_any({.from = {9, 40, 9}, .to = {9, -5, 9}})));
        }
    });
    Random random(13);
    for (int i = 0; i < 1500; ++i) {
        must(terrain.edit(random_edit(random, {{0, 14, 0}, {48, 24, 48}}, 4)));
        const std::lock_guard lock(mailbox);
        latest = terrain.snapshot();
    }
    stop = true;
    worker.join();
    EXPECT_TRUE(screen.update(terrain.snapshot()));
    expect_current(screen, terrain);
}

TEST(Frames, SteadyFrameAllocatesNothing) {
    for (const std::uint32_t group_size : {1U, 2U}) {
        Terrain terrain = ground();
        const Body body = must(terrain.body());
        TerrainMesher mesher({.group_size = group_size});
        List<TerrainGroup> changes;
        const auto frames = [&] {
            for (int i = 0; i < 100; ++i) {
                must(terrain.edit(i % 2 == 0 ? dig({16, 18, 16}, 4) : fill({16, 18, 16}, 4.5F, 3)));
                must(mesher.update(terrain.snapshot(), {}, changes));
                must(body.cast({.from = {16, 30, 16}, .to = {16, 0, 16}, .radius = 1}));
            }
        };
        frames();
        EXPECT_EQ(count_allocations(frames), 0U);
    }
}

TEST(Frames, MesherLosesNothingWhenMemoryRunsOut) {
    Terrain terrain = blocks({40, 4, 4}, [](Vec3i voxel) { return 1 + voxel.x % 2; });
    const TerrainSnapshot first = terrain.snapshot();
    must(terrain.edit(fill({40, 16, 4}, 3, 4)));
    must(terrain.edit(dig({}, 20)));
    const auto picture_of = [](Screen& screen) {
        screen.apply_changes();
        screen.changes.clear();
        return screen.groups;
    };
    for (const TerrainMesherDef& def : {TerrainMesherDef{}, {.group_size = 2, .detail_distance = 12}}) {
        const auto shown = [&] {
            Screen screen(def);
            screen.update(first);
            screen.changes = {};
            return screen;
        };
        const auto catch_up = [&](Screen& screen) {
            return screen.mesher.update(terrain.snapshot(), {.viewpoint = {40, 0, 0}}, screen.changes)
                .error();
        };
        fail_each_allocation_afresh([&] { return Screen(def); }, catch_up, picture_of);
        fail_each_allocation_afresh(shown, catch_up, picture_of);
    }
}

TEST(Frames, RefusesBadDefinitions) {
    List<TerrainGroup> changes;
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(fails(TerrainMesher({.group_size = 0}).update({}, {}, changes), invalid, "group size"));
    EXPECT_TRUE(
        fails(TerrainMesher({.detail_distance = -1}).update({}, {}, changes), invalid, "detail distance"));
    EXPECT_TRUE(
        fails(TerrainMesher({.look = {.blend_materials = 17}}).update({}, {}, changes), invalid, "blend"));
    EXPECT_TRUE(fails(TerrainMesher().update({}, {.budget = 0}, changes), invalid, "budget"));
    EXPECT_TRUE(fails(TerrainMesher().update({}, {.viewpoint = {NAN, 0, 0}}, changes), invalid, "viewpoint"));
}

TEST(Distance, LevelsMeetInEveryFrameOfAWalk) {
    for (const bool manifold : {false, true}) {
        const Landscape landscape({160, 40, 48}, 24);
        Terrain terrain = must(landscape.make({.manifold = manifold}));
        const TerrainMesherDef def{.look = {.blend_materials = 6}, .group_size = 3, .detail_distance = 14};
        Screen screen(def);
        Vec3 eye = {0, 28, 24};
        screen.update(terrain.snapshot(), {.viewpoint = eye});
        Random random(17);
        for (int frame = 0; frame < 40; ++frame) {
            eye.x += 4;
            must(terrain.edit(random_edit(random, {{0, 10, 0}, {160, 50, 48}}, 5)));
            screen.update(terrain.snapshot(), {.budget = 24, .viewpoint = eye});
            ASSERT_EQ(count_edges(screen.meshes()).open, 0U) << "frame " << frame;
        }
        EXPECT_TRUE(screen.update(terrain.snapshot(), {.viewpoint = eye}));
        Screen fresh(def);
        fresh.update(terrain.snapshot(), {.viewpoint = eye});
        EXPECT_TRUE(faces_of(screen.meshes()) == faces_of(fresh.meshes()));
        for (const Mesh& mesh : screen.meshes()) must(check_mesh(mesh));
        const Mesh fine = surface_of(terrain);
        EXPECT_LT(screen.triangle_count(), fine.triangle_count() / 4);
        EXPECT_NEAR(screen.volume() / volume_of(fine), 1, 0.1);
    }
}

TEST(Distance, LargeWorldFitsItsMemoryAndAHeadset) {
#ifdef NDEBUG
    constexpr int side = 1024;
#else
    constexpr int side = 128;
#endif
    ThreadExecutor threads(2);
    const Landscape landscape({side, 384, side}, 96);
    const std::size_t before = allocated_bytes();
    const Terrain terrain = must(landscape.make({.executor = &threads}));
    const std::size_t held = allocated_bytes() - before;
    EXPECT_LT(held, std::size_t{400'000'000} / 1024 * side / 1024 * side * (side < 1024 ? 2 : 1));
    EXPECT_NEAR(static_cast<double>(terrain.snapshot().memory_bytes()) / static_cast<double>(held), 1, 0.01);

    Screen screen({.look = {.submeshes = false}, .group_size = 10, .detail_distance = 48});
    const Vec3 eye = {side / 2.0F, landscape.height(side / 2, side / 2) + 2, side / 2.0F};
    screen.update(terrain.snapshot(), {.viewpoint = eye, .executor = &threads});
    EXPECT_LT(screen.triangle_count(), 500'000U);
    EXPECT_LT(screen.groups.size(), 200U);
    EXPECT_EQ(count_edges(screen.meshes()).open, 0U);
}

}  // namespace
}  // namespace sunder::test
