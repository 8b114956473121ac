#include "sunder/board.h"

#include "base/hash.h"
#include "shapes.h"
#include "support/exhaust.h"

namespace sunder::test {
namespace {

/// A floor of two tiles whose top is y = 0, and a block in the air.
Board level(std::optional<double> max_slide = {}, std::uint32_t max_cuts = 3) {
    Shape shapes[] = {shape_of({rectangle({-10, -2}, {0.3, 0})}), shape_of({rectangle({0.3, -2}, {10, 0})}),
                      shape_of({rectangle({4, 5}, {6, 7})})};
    shapes[2].id = 42;
    return must(make_board({shapes, {{-10, -10}, {10, 10}}, max_cuts, max_slide}));
}

std::uint64_t board_digest(const Board& board) {
    detail::Hash hash;
    for (const BoardRegion& region : board.regions()) {
        hash.add(test::digest_of({&region.polygon, 1}));
        hash.add_bytes(&region.offset, sizeof(Vec2d));
    }
    for (const BoardPiece& piece : board.pieces())
        hash.add(test::digest_of({&piece.shape, 1}) + piece.region);
    hash.add(test::digest_of({&board.outline(), 1}));
    return hash.value();
}

TEST(Board, ADragIsOneStepWithinItsDistance) {
    Board board = level(3);
    const std::uint64_t start = board_digest(board);
    const std::uint32_t rider = must(board.add_rider({7, 0}));
    EXPECT_TRUE(fails(board.slide(LineSide::left, 1), ErrorCode::invalid_argument, "no cut"));
    must(board.cut({5, 0}, {5, 1}));
    EXPECT_EQ(must(board.slide(LineSide::right, 2)), 2);
    EXPECT_EQ(must(board.slide(LineSide::right, 2)), 1);
    board.end_drag();
    EXPECT_EQ(must(board.slide(LineSide::left, -1)), 0);
    EXPECT_EQ(board.undo_count(), 2U);
    EXPECT_EQ(must(board.rider_position(rider)), (Vec2d{7, 3}));
    EXPECT_EQ(board.pieces()[board.piece_at({5.5, 9})].shape.parent, 42U);
    EXPECT_EQ(board.piece_at({5.5, 6}), no_index);
    EXPECT_EQ(board.regions()[board.region_at({7, 12})].offset, (Vec2d{0, 3}));
    EXPECT_EQ(board.region_at({7, -9}), no_index);

    const std::uint64_t slid = board_digest(board);
    const std::uint32_t late = must(board.add_rider({8, 4}));
    must(board.move_rider(rider, {1, 0}));
    EXPECT_TRUE(must(board.undo()));
    EXPECT_EQ(must(board.rider_position(rider)), (Vec2d{1, 0}));
    EXPECT_EQ(must(board.rider_position(late)), (Vec2d{8, 1}));
    EXPECT_TRUE(must(board.undo()));
    EXPECT_FALSE(must(board.undo()));
    EXPECT_EQ(board_digest(board), start);
    EXPECT_TRUE(must(board.redo()) && must(board.redo()) && !must(board.redo()));
    EXPECT_EQ(board_digest(board), slid);

    ASSERT_EQ(board.events().size(), 7U);
    EXPECT_EQ(board.events()[0].action, BoardEvent::Action::cut);
    EXPECT_EQ(board.events()[3].cause, BoardEvent::Cause::undo);
    EXPECT_EQ(board.events()[3].move, (Vec2d{0, -3}));
    must(board.remove_rider(rider));
    EXPECT_FALSE(board.rider_position(rider));
    EXPECT_EQ(must(board.rider_position(late)), (Vec2d{8, 4}));
    EXPECT_TRUE(fails(board.move_rider(rider, {}), ErrorCode::invalid_argument, "no rider 0"));
}

TEST(Board, RefusesACutOverTheLimit) {
    Board board = level();
    EXPECT_TRUE(fails(board.cut({0, 20}, {1, 20}), ErrorCode::invalid_argument, "divides no part"));
    EXPECT_TRUE(fails(board.cut({1, 1}, {1, 1}), ErrorCode::invalid_argument, "no length"));
    for (const double x : {1, 2, 3}) must(board.cut({x, 0}, {x, 1}));
    const std::uint64_t before = board_digest(board);
    EXPECT_TRUE(fails(board.cut({4, 0}, {4, 1}), ErrorCode::limit_exceeded, "the limit is 3"));
    EXPECT_EQ(board_digest(board), before);
    must(board.undo());
    must(board.cut({4, 0}, {4, 1}));
    EXPECT_EQ(board.redo_count(), 0U);
}

TEST(Board, TearsLeaveNoEdgeWherePiecesMeet) {
    for (int seed = 0; seed < 100; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Shape slab = shape_of({rectangle({-10, -10}, {10, 10})});
        Board board = must(make_board({.shapes = {&slab, 1}, .max_cuts = 6}));
        for (int step = 0; step < 6; ++step) {
            const Points line = random_points(random, 2, -4, 4);
            must(board.cut(line[0], line[1]));
            must(board.slide(step % 2 == 0 ? LineSide::left : LineSide::right, random.between(-0.5, 0.5)));
            ASSERT_TRUE(is_valid(board.outline()));
            // Slides can part a corner or shut in some air at the rim, but never leave a hairline.
            for (std::uint32_t ring = 0; ring < board.outline().ring_count(); ++ring) {
                const std::span<const Vec2d> points = board.outline().ring(ring);
                const Shape enclosed = must(make_shape({.points = points}));
                ASSERT_GT(enclosed.mass().area / length(enclosed.bounds().size()), 1e-5);
                for (const Vec2d point : points) ASSERT_GT(length(point), 6);
            }
            ASSERT_NEAR(board.outline().mass().area, 400, 1e-4);
        }
    }
}

TEST(Board, ACircleRollsAcrossATearAndStopsAtAStep) {
    Board board = level();
    must(board.cut({-3.3, 0}, {-2.1, 1.7}));
    must(board.slide(LineSide::left, 0.77));
    board.end_drag();
    must(board.slide(LineSide::right, 0.77));
    const double floor = board.regions()[0].offset.y;
    EXPECT_FALSE(must(board.cast({-8, floor + 0.5}, {8, floor + 0.5}, 0.5)).found);
    EXPECT_FALSE(must(board.cast({-8, floor - 1}, {8, floor - 1})).found);

    must(board.cut({3, 0}, {3, 1}));
    must(board.slide(LineSide::right, 1));
    const BoardHit wall = must(board.cast({0, floor + 0.5}, {5, floor + 0.5}, 0.5));
    ASSERT_TRUE(wall.found);
    EXPECT_NEAR(wall.fraction, 0.5, 1e-6);
    EXPECT_LT(distance(wall.normal, {-1, 0}), 1e-6);
    const BoardHit corner = must(board.cast({0, floor + 1.3}, {5, floor + 1.3}, 0.5));
    ASSERT_TRUE(corner.found);
    EXPECT_LT(distance(corner.normal, {-0.8, 0.6}), 1e-5);
    EXPECT_NEAR(must(board.cast({0, floor + 3}, {0, floor - 1})).fraction, 0.75, 1e-6);

    EXPECT_FALSE(must(board.overlap({0, floor + 0.6}, 0.5)).found);
    for (const double height : {0.25, -0.25}) {
        const BoardHit sunk = must(board.overlap({0, floor + height}, 0.5));
        ASSERT_TRUE(sunk.found);
        EXPECT_NEAR(sunk.depth, 0.5 - height, 1e-6);
        EXPECT_LT(distance(sunk.normal, {0, 1}), 1e-6);
    }
}

TEST(Board, AFailedAllocationChangesNothing) {
    const Shape slab = shape_of({rectangle({-1, -1}, {1, 1})});
    fail_each_allocation_without_leaks([&] { return make_board({.shapes = {&slab, 1}}); });
    const std::function<Error(Board&)> moves[] = {
        [](Board& board) { return board.add_rider({0, 1}).error(); },
        [](Board& board) { return board.cut({0, 0}, {1, 3}).error(); },
        [](Board& board) { return board.slide(LineSide::left, 1).error(); },
        [](Board& board) { return board.undo().error(); },
        [](Board& board) { return board.redo().error(); },
    };
    const auto state_of = [](const Board& board) {
        const Result<Vec2d> rider = board.rider_position(0);
        return std::tuple(board_digest(board), board.events().size(), board.undo_count(), board.redo_count(),
                          board.cuts_left(), rider ? std::optional(*rider) : std::nullopt);
    };
    for (std::size_t next = 0; next < std::size(moves); ++next) {
        const auto play_so_far = [&] {
            Board board = must(make_board({.shapes = {&slab, 1}}));
            for (std::size_t i = 0; i < next; ++i) require_ok(moves[i](board));
            return board;
        };
        fail_each_allocation_afresh(play_so_far, moves[next], state_of);
    }
}

TEST(Board, RidersAndQueriesNeedNoMemory) {
    Board board = level();
    const std::uint32_t rider = must(board.add_rider({7, 0}));
    must(board.cut({5, 0}, {5, 1}));
    must(board.slide(LineSide::right, 1));
    const auto run = [&] {
        EXPECT_TRUE(must(board.cast({0, 3}, {0, -3}, 0.5)).found && must(board.overlap({}, 0.5)).found);
        EXPECT_NE(board.piece_at({0, -1}), no_index);
        EXPECT_NE(board.region_at({0, -1}), no_index);
        board.end_drag();
        must(board.move_rider(rider, {}));
        must(board.remove_rider(rider));
    };
    EXPECT_EQ(count_allocations(run), 0U);
}

TEST(Board, ASteadyDragAllocatesNothing) {
    Board board = level();
    must(board.cut({1, 0}, {2, 3}));
    const auto drag = [&] {
        for (int frame = 0; frame < 4; ++frame) must(board.slide(LineSide::left, 0.01));
        board.clear_events();
    };
    drag();
    EXPECT_EQ(count_allocations(drag), 0U);
}

}  // namespace
}  // namespace sunder::test
