// Sequences of 2D edits. GEOS must find every piece valid, and areas must add up to within a step along each
// edge.
#include <cmath>

#include "cut/shapes.h"
#include "sunder/board.h"
#include "support/fuzz.h"
#include "support/measure.h"

namespace sunder::fuzz {
namespace {

using test::Points;
using test::total_area;

/// The area that may change if every edge moves by a step on each axis.
double slack_of(std::span<const Shape> shapes) {
    double slack = 0;
    for (const Shape& shape : shapes) {
        for (std::uint32_t ring = 0; ring < shape.ring_count(); ++ring) {
            Vec2d last = shape.ring(ring).back();
            for (const Vec2d point : shape.ring(ring))
                slack += 1.5 * shape.grid_step() *
                         (distance(std::exchange(last, point), point) + shape.grid_step());
        }
    }
    return slack;
}

void check_valid(const testing::AssertionResult& valid,
                 std::source_location place = std::source_location::current()) {
    check(valid, valid.message(), place);
}

class Cuts {
public:
    explicit Cuts(std::string_view input) : draw_(input) {
        unit_ = draw_.one_of({1.0, 1.0, 0.1, 1e-9, 3e11});
        origin_ = Vec2d{1, -3} * (unit_ * draw_.one_of({0.0, 0.0, 1125.0}));
        keep(draw_shape());
    }

    void run() {
        for (int step = 0; step < 24 && !draw_.empty() && !shape_.empty(); ++step)
            (this->*draw_.one_of(
                        {&Cuts::cut, &Cuts::cut, &Cuts::stamp, &Cuts::shatter, &Cuts::mesh, &Cuts::tear}))();
    }

private:
    /// Mostly a point of a coarse lattice or of the shape, or a few steps from one: those are the hard cases.
    Vec2d draw_point() {
        const std::uint32_t kind = draw_.below(8);
        if (kind == 0) return origin_ + Vec2d{draw_.between(-9, 9), draw_.between(-9, 9)} * unit_;
        if (kind == 1) return origin_ + Vec2d{draw_.between(-1, 1), draw_.between(-1, 1)} * (unit_ * 1e4);
        Vec2d point = origin_ + Vec2i{draw_.whole(-4, 4), draw_.whole(-4, 4)}.as<double>() * unit_;
        if (kind >= 6 && !shape_.empty()) {
            const auto ring = shape_.ring(draw_.below(shape_.ring_count()));
            const std::uint32_t at = draw_.below(ring.size());
            point = lerp(ring[at], ring[(at + 1) % ring.size()], draw_.one_of({0.0, 0.0, 0.5, 0.3}));
        }
        if (kind % 2 == 0) return point;
        return point + Vec2i{draw_.whole(-8, 8), draw_.whole(-8, 8)}.as<double>() * (unit_ * 0x1p-26);
    }

    Points draw_points(std::size_t count) {
        Points points(count);
        for (Vec2d& point : points) point = draw_point();
        return points;
    }

    Shape draw_shape() {
        std::vector<Points> rings(draw_.whole(1, 3));
        for (Points& ring : rings) ring = draw_points(draw_.whole(3, 8));
        const Shape shape = test::shape_of(rings, draw_.one_of({FillRule::even_odd, FillRule::non_zero}));
        check_valid(test::is_valid(shape));
        return draw_.flag() ? shape : must(make_shape(must(triangulate_shape(shape))));
    }

    void keep(const Shape& shape) {
        check_valid(test::is_valid(shape));
        shape_ = shape;
    }

    /// Checks `pieces_`, whose area must lie between two bounds, and goes on with one of them.
    void settle(double least, double most, double more_slack = 0) {
        check_valid(test::are_valid(pieces_));
        const double slack = slack_of({&shape_, 1}) + slack_of(pieces_) + more_slack;
        check(total_area(pieces_) >= least - slack, "no area is lost");
        check(total_area(pieces_) <= most + slack, "no area is gained");
        if (!pieces_.empty()) shape_ = pieces_[draw_.below(pieces_.size())];
    }

    void cut() {
        CutDef def{static_cast<Knife>(draw_.below(5))};
        const int count = def.knife == Knife::bezier ? 4 : draw_.whole(2, 6);
        const Points points = draw_points(def.knife <= Knife::segment ? 2 : count);
        def.points = points;
        def.width = unit_ * draw_.one_of({0.0, 0.0, 0.0, 0.0, 1e-8, 2e-7, 0.1, 2.0});
        if (std::ranges::count(points, points[0]) == std::ssize(points)) return;

        const Array<Crossing> crossings = must(find_crossings(shape_, def));
        for (std::size_t i = 1; i < crossings.size(); ++i)
            check(crossings[i].entering != crossings[i - 1].entering, "crossings alternate");
        must(cut_shape(shape_, def, pieces_, workspace_));
        check(test::digest_of(pieces_) == test::digest_of(must(cut_shape(shape_, def))),
              "a used workspace changes nothing");
        settle(def.width > 0 ? 0 : shape_.mass().area, shape_.mass().area);
    }

    void stamp() {
        const Shape tool = draw_shape();
        const List<Shape> common = must(stamp_shape(shape_, {.mode = StampMode::intersect, .tool = &tool}));
        check_valid(test::are_valid(common));
        const StampMode mode = draw_.one_of({StampMode::subtract, StampMode::unite});
        must(stamp_shape(shape_, {.mode = mode, .tool = &tool}, pieces_, workspace_));
        double area = shape_.mass().area - total_area(common);
        double slack = slack_of(common);
        if (mode == StampMode::unite) {
            // A union may move to a coarser grid, on which thin parts of either vanish.
            const double step = pieces_.empty() ? 1e-3 * unit_ : pieces_[0].grid_step();
            area += tool.mass().area;
            for (const Shape& part : {shape_, tool}) slack += slack_of({&part, 1}) * step / part.grid_step();
        }
        settle(area, area, slack);
    }

    void shatter() {
        ShatterShapeDef def{static_cast<ShatterPattern>(draw_.below(2)), 1 + draw_.below(12),
                            draw_.below(256)};
        if (draw_.flag()) def.impact = draw_point();
        must(shatter_shape(shape_, def, pieces_, workspace_));
        settle(shape_.mass().area, shape_.mass().area);
    }

    void mesh() {
        const ShapeMass mass = shape_.mass();
        const Mesh mesh = must(triangulate_shape(shape_, {mass.center}));
        must(check_mesh(mesh));
        check(test::count_flat_triangles(mesh) == 0, "no triangle is flat");
        const ShapeCollider collider = must(make_shape_collider(shape_, {.min_width = 0}));
        double part_area = 0;
        for (const auto* parts : {&collider.parts, &collider.slivers}) {
            for (const ConvexPart& part : *parts) {
                for (std::uint32_t i = 0; i < part.count; ++i)
                    part_area +=
                        cross(part.points[i].as<double>(), part.points[(i + 1) % part.count].as<double>()) /
                        2;
            }
        }
        // Floats are coarser than the grid.
        const double slack = 64 * slack_of({&shape_, 1});
        check(std::abs(test::area_of(mesh) - mass.area) <= slack, "the triangles cover the shape");
        // A part also loses up to five corners that stand out by less than 2^-20 of their chord.
        const double flat_corner = 0x1p-21 * length_squared(shape_.bounds().size());
        check(std::abs(part_area - mass.area) <=
                  slack + 5 * flat_corner * static_cast<double>(collider.parts.size()),
              "the convex parts cover the shape");

        const SplitMeshDef def{draw_point() - mass.center, draw_point() - mass.center};
        if (def.from == def.to) return;
        double side_area = 0;
        for (const MeshSide& side : must(split_mesh(mesh, def))) {
            check(test::count_flat_triangles(side.mesh) == 0, "no split triangle is flat");
            side_area += test::area_of(side.mesh);
        }
        check(std::abs(side_area - mass.area) <= 2 * slack, "the sides cover the mesh");
    }

    void tear() {
        Result<Board> board = make_board({.shapes = {&shape_, 1}});
        if (!board)
            return check(board.error().code() == ErrorCode::invalid_argument, board.error().message());
        const std::uint64_t digest = test::digest_of({&board->outline(), 1});
        for (int cuts = draw_.whole(1, 3); cuts > 0; --cuts) {
            const Points line = draw_points(2);
            if (!board->cut(line[0], line[1])) continue;
            must(board->slide(LineSide::left, unit_ * draw_.one_of({1.0, -2.0, 0.37, 1e-7})));
            check_valid(test::is_valid(board->outline()));
        }
        pieces_.clear();
        for (const BoardPiece& piece : board->pieces()) pieces_.add() = piece.shape;
        while (must(board->undo())) {
        }
        check(test::digest_of({&board->outline(), 1}) == digest, "undoing restores every bit");
        settle(shape_.mass().area, shape_.mass().area, 2 * slack_of(pieces_));
    }

    Draw draw_;
    double unit_;
    Vec2d origin_;
    Shape shape_;
    List<Shape> pieces_;
    Workspace workspace_;
};

}  // namespace

std::vector<std::string> seeds() { return random_seeds(32, 200); }

void run(std::string_view input) { Cuts(input).run(); }

}  // namespace sunder::fuzz
