// Each allocation of each operation fails in turn.
#include "hit/fixtures.h"
#include "sunder/character.h"
#include "sunder/projectile.h"
#include "support/exhaust.h"

namespace sunder::test {
namespace {

using Hits = Array<Hit>;

const auto nearest_of = [](const auto& target) {
    const Hit hit = must(target.closest_point({}));
    return std::pair(hit.distance, hit.body);
};

std::vector<Vec3> points_of(const Hits& hits) {
    std::vector<Vec3> points;
    for (const Hit& hit : hits) points.push_back(hit.point);
    return points;
}

/// A floor, and a wall at x = 1.
Scene corner() {
    Scene scene;
    must(scene.add(body_of(floor_mesh())));
    must(scene.add(body_of(wall_mesh(1))));
    return scene;
}

TEST(Memory, MakingBodies) {
    for (const Mesh& mesh : {creature(4), floor_mesh()}) {
        fail_each_allocation_without_leaks([&] { return make_body(mesh); });
        const Body body = body_of(mesh);
        fail_each_allocation_without_leaks([&] { return body.instance(); });
    }
    for (const auto& make : {+[] { return make_box_body(); }, +[] { return make_capsule_body(); },
                             +[] { return make_sphere_body(); }}) {
        fail_each_allocation_without_leaks(make);
        const Body body = must(make());
        fail_each_allocation_without_leaks([&] { return body.instance(); });
    }
}

TEST(Memory, PosingABody) {
    const Body body = body_of(creature(4));
    Random random(4);
    OwnedPose pose = wild_pose(random);
    pose.bones.resize(40);
    const auto instance = [&] { return must(body.instance()); };
    fail_each_allocation_afresh(
        instance, [&](Body& posed) { return posed.set_pose(pose).error(); }, nearest_of);
    fail_each_allocation_afresh(
        instance, [&](Body& posed) { return posed.swing_to(pose).error(); }, nearest_of);
}

TEST(Memory, AddingToAnEmptyOrAFullScene) {
    const Body body = body_of(creature(4));
    const auto add = [&](Scene& scene) { return scene.add(body).error(); };
    int growths = 0;
    for (int count = 0; count < 20; ++count) {
        const auto make = [&] {
            Scene scene;
            for (int i = 0; i < count; ++i)
                must(scene.add(box_at({5.0F + static_cast<float>(i), 0, 0}, {1, 1, 1})));
            return scene;
        };
        if (Scene scene = make(); count_allocations([&] { require_ok(add(scene)); }) == 0) continue;
        fail_each_allocation_afresh(make, add, nearest_of);
        ++growths;
    }
    EXPECT_GT(growths, 1);
}

TEST(Memory, QueriesWithManyAnswers) {
    const Body body = body_of(creature(4));
    Scene scene = corner();
    must(scene.add(body));
    const Array<CastDef> casts(100, {{-3, 0.1F, 0}, {3, 0.1F, 0}});
    const Array<OverlapDef> overlaps(100, {{1, 0, 0}, 0.5F});
    const Array<ClosestDef> points(100, {{0, 3, 0}});
    ThreadExecutor threads(2);
    const std::function<Error(Hits&)> queries[] = {
        [&](Hits& hits) { return body.cast_all(casts[0], hits).error(); },
        [&](Hits& hits) { return body.overlap_all(overlaps[0], hits).error(); },
        [&](Hits& hits) { return scene.cast_all(casts[0], hits).error(); },
        [&](Hits& hits) { return scene.overlap_all(overlaps[0], hits).error(); },
        [&](Hits& hits) { return scene.batch(casts, hits).error(); },
        [&](Hits& hits) { return scene.batch(overlaps, hits, &threads).error(); },
        [&](Hits& hits) { return scene.batch(points, hits, &threads).error(); }};
    for (const auto& query : queries) fail_each_allocation_afresh([] { return Hits(); }, query, points_of);
}

TEST(Memory, Projectiles) {
    const Scene scene = corner();
    struct Volley {
        std::vector<Projectile> shots;
        Array<Impact> impacts;
        Workspace workspace;
    };
    const auto make = [] { return Volley{std::vector(300, Projectile{{0, 1, 0}, {200, -150, 0}, 0.1F})}; };
    const auto state_of = [](const Volley& volley) {
        std::vector<Vec3> state;
        for (const Projectile& shot : volley.shots) state.insert(state.end(), {shot.position, shot.velocity});
        for (const Impact& impact : volley.impacts) state.push_back(impact.hit.point);
        return state;
    };
    ThreadExecutor thread(1);
    for (const StepDef& def : {StepDef{}, StepDef{.executor = &thread}}) {
        fail_each_allocation_afresh(
            make,
            [&](Volley& v) { return step_projectiles(scene, v.shots, def, v.impacts, v.workspace).error(); },
            state_of);
    }
    fail_each_allocation_afresh(
        make, [&](Volley& v) { return step_projectiles(scene, v.shots).error(); }, state_of);
}

TEST(Memory, ACharacter) {
    const Scene scene = corner();
    using Walker = std::pair<Character, Hits>;
    const auto make = [] { return Walker({.position = {0, 1, 0}}, {}); };
    const auto state_of = [](const Walker& walker) {
        const Character& hero = walker.first;
        return std::tuple(hero.position, hero.ground.found, hero.foothold_was, points_of(walker.second));
    };
    const Vec3 move{2, -1, 1};
    fail_each_allocation_afresh(
        make,
        [&](Walker& walker) { return move_character(scene, walker.first, move, walker.second).error(); },
        state_of);
    fail_each_allocation_afresh(
        make, [&](Walker& walker) { return move_character(scene, walker.first, move).error(); }, state_of);
}

/// Even the first time, and so they cannot fail for lack of it.
TEST(Memory, MovesSingleQueriesAndAnchorsNeedNone) {
    Random random(5);
    Body body = body_of(creature(4));
    must(body.swing_to(wild_pose(random)));
    Scene scene = corner();
    const BodyId id = must(scene.add(body));
    const auto query = [&](const auto& target) {
        for (int turn = 0; turn < 300; ++turn) {
            const CastDef def = random_cast(random, turn);
            must(target.cast(def));
            must(target.cast_any(def));
            must(target.overlap({def.to, def.radius, def.half_axis}));
            must(target.closest_point({def.to}));
        }
    };
    const auto run = [&] {
        must(body.set_transform(Transform::from({90, 0, 0})));
        must(body.move_to({}));
        query(body);
        body.prepare();
        query(scene);
        const Hit hit = must(must(scene.body(id)).closest_point({}));
        for (const Anchor& anchor : {must(anchor_to_hit(body, hit)), must(anchor_to_bone(body, 1)),
                                     must(anchor_to_triangle(body, 0, {1, 0, 0}))})
            must(read_anchor(body, anchor));
        scene.next_frame();
        must(scene.set_layers(id, 2));
        must(scene.remove(id));
    };
    EXPECT_EQ(count_allocations(run), 0U);
}

}  // namespace
}  // namespace sunder::test
