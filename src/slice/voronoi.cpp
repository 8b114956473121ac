// A cell starts as a box. Each of its corners asks for the nearest site, and if that is another, the cell
// is clipped towards it. So the work follows the size of the cell, however the sites cluster.
#include "slice/voronoi.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/numbers.h"
#include "base/scratch.h"
#include "base/sort.h"

namespace sunder::detail::slice {
namespace {

/// Faces are named by their sites, and the six of the box by the numbers from here.
constexpr std::uint32_t first_box_face = no_index - 6;

/// A corner is known by the three faces that meet there, in order around it, as in Ray et al.,
/// "Meshless Voronoi on the GPU", 2018.
struct CellCorner {
    Vec3d place;
    std::array<std::uint32_t, 3> faces{};
    bool settled = false;
    double height = 0;  ///< Over the plane that is being applied.

    [[nodiscard]] bool has_edge(std::uint32_t first, std::uint32_t second) const {
        return (faces[0] == first && faces[1] == second) || (faces[1] == first && faces[2] == second) ||
               (faces[2] == first && faces[0] == second);
    }
};

class CellFinder {
public:
    void run(std::span<const Vec3> sites, const BoxTree& tree, std::uint32_t site, const Bounds& room,
             Cell& cell) {
        start_with(room);
        tolerance_ = 1e-10 * diagonal_of(room);
        for (std::size_t i = 0; i < corners_.size();) {
            if (std::exchange(corners_[i].settled, true)) {
                ++i;
                continue;
            }
            const Vec3d place = corners_[i].place;
            const auto gap_to = [&](std::uint32_t other) {
                return length_squared(sites[other].as<double>() - place);
            };
            const std::uint32_t nearest = tree.nearest(place, gap_to, {site, gap_to(site)}).item;
            if (nearest != site && clip(bisector(sites[site], sites[nearest]), nearest)) i = 0;
        }
        describe(sites, site, cell);
    }

private:
    void start_with(const Bounds& room) {
        corners_.clear();
        for (std::uint32_t bits = 0; bits < 8; ++bits) {
            CellCorner corner;
            for (std::uint32_t axis = 0; axis < 3; ++axis) {
                const std::uint32_t high = (bits >> axis) & 1;
                corner.place[axis] = static_cast<double>((high != 0 ? room.max : room.min)[axis]);
                corner.faces[axis] = first_box_face + 2 * axis + high;
            }
            if (std::popcount(bits) % 2 == 0) std::swap(corner.faces[0], corner.faces[1]);
            corners_.push_back(corner);
        }
    }

    /// Returns whether any corner was cut off.
    bool clip(const UnitPlane& plane, std::uint32_t face) {
        removed_.clear();
        std::size_t kept = 0;
        for (CellCorner& corner : corners_) {
            corner.height = dot(corner.place - plane.point, plane.normal);
            if (corner.height > tolerance_) {
                removed_.push_back(corner);
            } else {
                corners_[kept++] = corner;
            }
        }
        corners_.truncate(kept);
        for (const CellCorner& gone : removed_) {
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint32_t first = gone.faces[i];
                const std::uint32_t second = gone.faces[(i + 1) % 3];
                const CellCorner* const end = corners_.begin() + kept;
                const CellCorner* const other =
                    std::find_if(std::as_const(corners_).begin(), end,
                                 [&](const CellCorner& c) { return c.has_edge(second, first); });
                if (other == end) continue;
                const double fraction = std::min(1.0, gone.height / (gone.height - other->height));
                corners_.push_back({lerp(gone.place, other->place, fraction), {first, second, face}});
            }
        }
        return !removed_.empty();
    }

    void describe(std::span<const Vec3> sites, std::uint32_t site, Cell& cell) const {
        cell.box = {};
        cell.neighbors.clear();
        for (const CellCorner& corner : corners_) {
            cell.box.include(corner.place.as<float>());
            for (const std::uint32_t face : corner.faces) {
                if (face < first_box_face) cell.neighbors.push_back(face);
            }
        }
        const auto rank = [&](std::uint32_t other) {
            return std::tuple(length_squared(sites[other].as<double>() - sites[site].as<double>()), other);
        };
        sort(cell.neighbors, [&](std::uint32_t a, std::uint32_t b) { return rank(a) < rank(b); });
        const auto* const end = std::unique(cell.neighbors.begin(), cell.neighbors.end());
        cell.neighbors.truncate(static_cast<std::size_t>(end - cell.neighbors.begin()));
    }

    Array<CellCorner> corners_, removed_;
    double tolerance_ = 0;
};

}  // namespace

void find_cell(std::span<const Vec3> sites, const BoxTree& tree, std::uint32_t site, const Bounds& room,
               Cell& cell, Workspace& workspace) {
    scratch_of<CellFinder>(workspace).run(sites, tree, site, room, cell);
}

}  // namespace sunder::detail::slice
