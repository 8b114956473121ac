#include "sunder/board.h"
#include "c_api/flat_twins.h"
#include "c_api/handles.h"
#include "c_api/options.h"

namespace sunder::detail::c_api {

SUNDER_HANDLE(sunder_board, Board);
SUNDER_STRUCT(sunder_board_event, BoardEvent,
              SUNDER_SAME(cause) && SUNDER_SAME(from) && SUNDER_SAME(to) && SUNDER_SAME(side) &&
                  SUNDER_SAME(move));
SUNDER_STRUCT(sunder_board_hit, BoardHit,
              SUNDER_SAME(fraction) && SUNDER_SAME(depth) && SUNDER_SAME(point) && SUNDER_SAME(normal));

void connect(Link& link, sunder_board_def& c, BoardDef& def) {
    link(c.max_cuts, def.max_cuts);
    link(c.bounds, def.bounds);
    link.optional(c.has_max_slide, c.max_slide, def.max_slide);
}

}  // namespace sunder::detail::c_api

using namespace sunder;
using namespace sunder::detail::c_api;

sunder_status sunder_board_def_init(sunder_board_def* def, size_t size) {
    return init_options<BoardDef>(def, size);
}

sunder_status sunder_make_board(const sunder_shape* const* shapes, uint32_t shape_count,
                                const sunder_board_def* optional_def, sunder_board** out_board) {
    SUNDER_NEED(out_board);
    SUNDER_NEED_ARRAY(shapes, shape_count);
    SUNDER_READ(BoardDef, options, optional_def);
    return with_memory([&] {
        Array<Shape> copies;
        for (const sunder_shape* const shape : std::span(shapes, shape_count)) {
            SUNDER_NEED(shape);
            copies.push_back(cpp(shape));
        }
        options.shapes = copies;
        return hand_over(out_board, make_board(options));
    });
}

void sunder_board_destroy(sunder_board* board) { destroy(board); }

sunder_status sunder_board_cut(sunder_board* board, const sunder_vec2d* from, const sunder_vec2d* to) {
    SUNDER_NEED(board, from, to);
    return report(cpp(board).cut(cpp(from), cpp(to)));
}

sunder_status sunder_board_slide(sunder_board* board, sunder_line_side side, double distance,
                                 double* out_moved) {
    SUNDER_NEED(board, out_moved);
    SUNDER_NEED_BELOW(side, SUNDER_LINE_SIDE_RIGHT + 1);
    return give(out_moved, cpp(board).slide(static_cast<LineSide>(side), distance));
}

sunder_status sunder_board_end_drag(sunder_board* board) {
    SUNDER_NEED(board);
    cpp(board).end_drag();
    return SUNDER_OK;
}

sunder_status sunder_board_undo(sunder_board* board, bool* out_done) {
    SUNDER_NEED(board, out_done);
    return give(out_done, cpp(board).undo());
}

sunder_status sunder_board_redo(sunder_board* board, bool* out_done) {
    SUNDER_NEED(board, out_done);
    return give(out_done, cpp(board).redo());
}

sunder_status sunder_board_describe(const sunder_board* board, sunder_board_info* out_info) {
    SUNDER_NEED(board, out_info);
    const Board& source = cpp(board);
    *out_info = {.region_count = static_cast<uint32_t>(source.regions().size()),
                 .piece_count = static_cast<uint32_t>(source.pieces().size()),
                 .cuts_left = source.cuts_left(),
                 .undo_count = source.undo_count(),
                 .redo_count = source.redo_count()};
    return SUNDER_OK;
}

sunder_status sunder_board_region(const sunder_board* board, uint32_t index,
                                  sunder_board_region_view* out_region) {
    SUNDER_NEED(board, out_region);
    SUNDER_NEED_BELOW(index, cpp(board).regions().size());
    const BoardRegion& region = cpp(board).regions()[index];
    *out_region = {c_pointer<sunder_shape>(&region.polygon), c_value<sunder_vec2d>(region.offset)};
    return SUNDER_OK;
}

sunder_status sunder_board_piece(const sunder_board* board, uint32_t index,
                                 sunder_board_piece_view* out_piece) {
    SUNDER_NEED(board, out_piece);
    SUNDER_NEED_BELOW(index, cpp(board).pieces().size());
    const BoardPiece& piece = cpp(board).pieces()[index];
    *out_piece = {c_pointer<sunder_shape>(&piece.shape), piece.source, piece.region};
    return SUNDER_OK;
}

sunder_status sunder_board_outline(const sunder_board* board, const sunder_shape** out_outline) {
    SUNDER_NEED(board, out_outline);
    return lend(out_outline, &cpp(board).outline());
}

sunder_status sunder_board_events(const sunder_board* board, const sunder_board_event** out_events,
                                  uint32_t* out_count) {
    SUNDER_NEED(board, out_events, out_count);
    return lend(out_events, out_count, cpp(board).events());
}

sunder_status sunder_board_clear_events(sunder_board* board) {
    SUNDER_NEED(board);
    cpp(board).clear_events();
    return SUNDER_OK;
}

sunder_status sunder_board_add_rider(sunder_board* board, const sunder_vec2d* position, uint32_t* out_rider) {
    SUNDER_NEED(board, position, out_rider);
    return give(out_rider, cpp(board).add_rider(cpp(position)));
}

sunder_status sunder_board_move_rider(sunder_board* board, uint32_t rider, const sunder_vec2d* position) {
    SUNDER_NEED(board, position);
    return report(cpp(board).move_rider(rider, cpp(position)));
}

sunder_status sunder_board_remove_rider(sunder_board* board, uint32_t rider) {
    SUNDER_NEED(board);
    return report(cpp(board).remove_rider(rider));
}

sunder_status sunder_board_rider_position(const sunder_board* board, uint32_t rider,
                                          sunder_vec2d* out_position) {
    SUNDER_NEED(board, out_position);
    return give(out_position, cpp(board).rider_position(rider));
}

sunder_status sunder_board_region_at(const sunder_board* board, const sunder_vec2d* point,
                                     uint32_t* out_region) {
    SUNDER_NEED(board, point, out_region);
    return give(out_region, cpp(board).region_at(cpp(point)));
}

sunder_status sunder_board_piece_at(const sunder_board* board, const sunder_vec2d* point,
                                    uint32_t* out_piece) {
    SUNDER_NEED(board, point, out_piece);
    return give(out_piece, cpp(board).piece_at(cpp(point)));
}

sunder_status sunder_board_cast(const sunder_board* board, const sunder_vec2d* from, const sunder_vec2d* to,
                                double radius, sunder_board_hit* out_hit) {
    SUNDER_NEED(board, from, to, out_hit);
    return give(out_hit, cpp(board).cast(cpp(from), cpp(to), radius));
}

sunder_status sunder_board_overlap(const sunder_board* board, const sunder_vec2d* center, double radius,
                                   sunder_board_hit* out_hit) {
    SUNDER_NEED(board, center, out_hit);
    return give(out_hit, cpp(board).overlap(cpp(center), radius));
}
