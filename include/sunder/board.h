// A flat world that the player tears and shifts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "sunder/cut.h"

namespace sunder {

namespace detail::cut {
class BoardData;
}

struct BoardDef {
    std::span<const Shape> shapes;  ///< They may touch and overlap.
    /// The rectangle that the regions tile at first. It grows to hold the shapes.
    Bounds2d bounds;
    std::uint32_t max_cuts = 3;
    /// How far the two sides of a cut may shift against each other, either way. None means no limit.
    std::optional<double> max_slide;
};

/// A convex part of the world that moves as one, air included. It stands at `polygon` plus `offset`.
struct BoardRegion {
    Shape polygon;  ///< Where it lay at first, so also the part of a background that it shows.
    Vec2d offset;
};

/// A connected part of one of the shapes. It stands at `shape` plus its region's offset.
struct BoardPiece {
    Shape shape;               ///< Its `parent` is the `id` of the shape given.
    std::uint32_t source = 0;  ///< Into `BoardDef::shapes`.
    std::uint32_t region = 0;
};

/// One change, whether done, undone or redone.
struct BoardEvent {
    enum class Action : std::uint8_t { cut, slide };
    enum class Cause : std::uint8_t { play, undo, redo };

    Action action = Action::cut;
    Cause cause = Cause::play;
    Vec2d from, to;                  ///< The cut, or the one that was slid along.
    LineSide side = LineSide::left;  ///< Of a slide: what moved,
    Vec2d move;                      ///< and by how much.
};

struct BoardHit {
    bool found = false;   ///< If not, the other fields mean nothing.
    double fraction = 0;  ///< Along a cast's move.
    double depth = 0;     ///< How far along `normal` an overlapping circle must go to clear this point.
    Vec2d point;          ///< On the merged outline.
    Vec2d normal;         ///< Unit, out of the solid.
};

/// A cut tears every shape and region along an endless line. One side may then slide along it.
/// Each cut and each whole drag is a step, which can be undone.
///
/// A call that fails changes nothing. Spans last until the next change. The const methods are safe from
/// many threads. A board that was moved from may only be assigned to or destroyed.
class Board {
public:
    Board(Board&&) noexcept;
    Board& operator=(Board&&) noexcept;
    ~Board();

    /// Fails with `limit_exceeded` when no cut is left, and with `invalid_argument` if the line divides
    /// no region. Neither uses up a cut.
    [[nodiscard]] Result<void> cut(Vec2d from, Vec2d to) noexcept;
    /// Moves one side of the latest cut, with its riders, a further `distance` in the cut's direction.
    /// Returns how far it went within `max_slide`. Slides of one side add up to one step until `end_drag`.
    [[nodiscard]] Result<double> slide(LineSide side, double distance) noexcept;
    void end_drag() noexcept;

    /// These restore shapes and regions bit for bit, and move each rider with the side that it is on now.
    /// They return whether there was a step to take.
    [[nodiscard]] Result<bool> undo() noexcept;
    [[nodiscard]] Result<bool> redo() noexcept;
    [[nodiscard]] std::uint32_t undo_count() const noexcept;
    [[nodiscard]] std::uint32_t redo_count() const noexcept;
    [[nodiscard]] std::uint32_t cuts_left() const noexcept;

    /// What has happened since `clear_events`, in order.
    [[nodiscard]] std::span<const BoardEvent> events() const noexcept;
    void clear_events() noexcept;

    /// A rider is a point that slides carry along. One exactly on a cut goes with the left side.
    /// Returns its id, which is never used again.
    [[nodiscard]] Result<std::uint32_t> add_rider(Vec2d position) noexcept;
    /// These three fail with `invalid_argument` if there is no such rider.
    [[nodiscard]] Result<void> move_rider(std::uint32_t rider, Vec2d position) noexcept;
    [[nodiscard]] Result<void> remove_rider(std::uint32_t rider) noexcept;
    [[nodiscard]] Result<Vec2d> rider_position(std::uint32_t rider) const noexcept;

    [[nodiscard]] std::span<const BoardRegion> regions() const noexcept;
    [[nodiscard]] std::span<const BoardPiece> pieces() const noexcept;
    /// All pieces as they stand, with no edge where two meet. The casts and overlaps use it.
    [[nodiscard]] const Shape& outline() const noexcept;

    /// The first that holds a point, or `no_index`.
    [[nodiscard]] std::uint32_t region_at(Vec2d point) const noexcept;
    [[nodiscard]] std::uint32_t piece_at(Vec2d point) const noexcept;
    /// Where a moving circle, or with no radius a ray, first runs into the outline from outside.
    /// One that starts touching and moves along or away is free.
    [[nodiscard]] Result<BoardHit> cast(Vec2d from, Vec2d to, double radius = 0) const noexcept;
    /// The nearest point of the outline, if a circle overlaps the solid.
    [[nodiscard]] Result<BoardHit> overlap(Vec2d center, double radius) const noexcept;

private:
    friend Result<Board> make_board(const BoardDef& def) noexcept;
    explicit Board(std::unique_ptr<detail::cut::BoardData> data) noexcept;

    std::unique_ptr<detail::cut::BoardData> data_;
};

[[nodiscard]] Result<Board> make_board(const BoardDef& def) noexcept;

}  // namespace sunder
