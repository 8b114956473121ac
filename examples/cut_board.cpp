// A ledge is too high to reach. The player tears the level, slides the ledge down, and walks across.
#include <cstdio>
#include <cstdlib>

#include "sunder/board.h"

using namespace sunder;

namespace {

template <class T>
T must(Result<T>&& result) {
    if (!result) {
        std::fprintf(stderr, "%s\n", result.error().message());
        std::exit(1);
    }
    if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace

int main() {
    const Vec2d ground[] = {{0, -5}, {20, -5}, {20, 3}, {10, 3}, {10, 0}, {0, 0}};
    const Shape shapes[] = {must(make_shape({.points = ground}))};
    Board board = must(make_board({.shapes = shapes, .bounds = {{0, -5}, {20, 10}}, .max_slide = 4}));
    const std::uint32_t key = must(board.add_rider({18, 3.5}));
    const auto is_way_clear = [&] { return !must(board.cast({2, 0.5}, {18, 0.5}, 0.5)).found; };
    if (is_way_clear()) return 1;

    must(board.cut({10, 0}, {10, 1}));
    for (int frame = 0; frame < 12; ++frame) must(board.slide(LineSide::right, -0.25));
    board.end_drag();
    std::printf("The key is at height %g, and %u cuts are left\n", must(board.rider_position(key)).y,
                board.cuts_left());
    if (!is_way_clear()) return 1;

    must(board.undo());
    std::printf("Undone: the key is back at %g\n", must(board.rider_position(key)).y);
    return is_way_clear() ? 1 : 0;
}
