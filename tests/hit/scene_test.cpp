#include "hit/fixtures.h"
#include "sunder/character.h"
#include "sunder/projectile.h"

namespace sunder::test {
namespace {

TEST(Scene, TheNearerBodyWinsInEitherOrder) {
    for (const float first : {1.0F, 2.0F}) {
        Scene scene;
        const BodyId ids[] = {must(scene.add(body_of(wall_mesh(first)))),
                              must(scene.add(body_of(wall_mesh(3 - first))))};
        const Hit hit = must(scene.cast({{}, {4, 0, 0}}));
        EXPECT_EQ(hit.fraction, 0.25F);
        EXPECT_EQ(hit.body, ids[first == 1 ? 0 : 1]);
        Array<Hit> hits;
        must(scene.cast_all({{}, {4, 0, 0}}, hits));
        ASSERT_EQ(hits.size(), 2U);
        EXPECT_EQ(hits[1].fraction, 0.5F);
    }
}

TEST(Scene, FiltersAndStaleIds) {
    Scene scene;
    const Body near = body_of(wall_mesh(1));
    const BodyId shooter = must(scene.add(near, 1));
    const BodyId glass = must(scene.add(body_of(wall_mesh(2)), 2));
    const BodyId wall = must(scene.add(body_of(wall_mesh(3)), 1));
    const auto struck = [&](Filter filter) {
        return must(scene.cast({.to = {4, 0, 0}, .filter = filter})).body;
    };
    EXPECT_EQ(struck({.ignore = {&shooter, 1}}), glass);
    EXPECT_EQ(struck({1, {&shooter, 1}}), wall);
    must(scene.set_layers(wall, 4));
    EXPECT_EQ(struck({4}), wall);

    EXPECT_TRUE(fails(scene.add(near), ErrorCode::invalid_argument, "already"));
    must(scene.remove(shooter));
    const BodyId again = must(scene.add(near));
    EXPECT_EQ(struck({.ignore = {&shooter, 1}}), again);
    EXPECT_TRUE(fails(scene.remove(shooter), ErrorCode::invalid_argument, "no body"));
    EXPECT_TRUE(fails(scene.body({}), ErrorCode::invalid_argument, "no body"));
    scene = Scene();
    must(scene.add(near));
}

TEST(Scene, BodiesAddedInARowOrInOnePlaceStayShallow) {
    for (const float apart : {2.0F, 0.0F}) {
        Scene scene;
        for (int i = 0; i < 20000; ++i)
            must(scene.add(box_at({apart * static_cast<float>(i), 0, 0}, {1, 1, 1})));
        EXPECT_EQ(must(scene.cast({{-1, 0, 0}, {1e5F, 0, 0}})).body.index, 0U);
    }
}

TEST(Scene, BatchesGiveTheSameOnAnyThreads) {
    Random random(1);
    Scene scene;
    Body body = body_of(creature(4, 40, 20));
    must(scene.add(body));
    std::vector<CastDef> casts;
    std::vector<OverlapDef> overlaps;
    std::vector<ClosestDef> points;
    for (int turn = 0; turn < 400; ++turn) {
        const CastDef& def = casts.emplace_back(random_cast(random, turn));
        overlaps.push_back({def.to, def.radius, def.half_axis});
        points.push_back({def.to});
    }
    for (const std::uint32_t threads : {1U, 2U, 5U}) {
        must(body.set_pose(wild_pose(random)));
        ThreadExecutor executor(threads);
        Array<Hit> hits[3];
        must(scene.batch(casts, hits[0], &executor));
        must(scene.batch(overlaps, hits[1], &executor));
        must(scene.batch(points, hits[2], &executor));
        for (std::size_t i = 0; i < casts.size(); ++i) {
            ASSERT_TRUE(same_place(hits[0][i], must(scene.cast(casts[i]))));
            ASSERT_TRUE(same_place(hits[1][i], must(scene.overlap(overlaps[i]))));
            ASSERT_TRUE(same_place(hits[2][i], must(scene.closest_point(points[i]))));
        }
    }
    casts[77].radius = -1;
    Array<Hit> hits(3);
    EXPECT_TRUE(fails(scene.batch(casts, hits), ErrorCode::invalid_argument, "query 77"));
    EXPECT_TRUE(hits.empty());
}

/// A bit of everything that a game does in a frame.
class Game {
public:
    Game() {
        must(scene_.add(body_of(floor_mesh())));
        must(scene_.add(creature_));
        Random random(2);
        for (int i = 0; i < 8; ++i) {
            poses_.push_back(wild_pose(random));
            casts_.push_back(random_cast(random, i));
        }
    }

    Error play(std::size_t frame) {
        scene_.next_frame();
        const Result<BodyId> id = scene_.add(crate_);
        if (!id) return id.error();
        Projectile shots[] = {{.position = {0, 1, 0}, .velocity = {0, -200, 0}, .radius = 0.05F}};
        Character walker{.position = {6, 0.9F, 0}};
        const Result<void> steps[] = {crate_.move_to(Transform::from({static_cast<float>(frame), 3, 0})),
                                      creature_.swing_to(poses_[frame]),
                                      scene_.batch(casts_, hits_),
                                      scene_.cast_all(casts_[frame], hits_),
                                      scene_.overlap_all({{}, 1}, hits_),
                                      step_projectiles(scene_, shots, {}, impacts_, workspace_),
                                      move_character(scene_, walker, {0.1F, -0.1F, 0}, hits_),
                                      scene_.remove(*id)};
        for (const Result<void>& step : steps) {
            if (!step) return step.error();
        }
        return {};
    }

private:
    Scene scene_;
    Body creature_ = body_of(creature(4));
    Body crate_ = must(make_box_body());
    std::vector<OwnedPose> poses_;
    std::vector<CastDef> casts_;
    Array<Hit> hits_;
    Array<Impact> impacts_;
    Workspace workspace_;
};

TEST(Scene, ASteadyFrameAllocatesNothing) {
    Game game;
    const auto play = [&] {
        for (std::size_t frame = 0; frame < 8; ++frame) require_ok(game.play(frame));
    };
    play();
    play();
    EXPECT_EQ(count_allocations(play), 0U);
}

}  // namespace
}  // namespace sunder::test
