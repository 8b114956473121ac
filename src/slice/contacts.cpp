// Two cells meet in a face, which each has capped by itself. Every connected patch of the face belongs to
// one shard on each side, so a cap triangle's middle tells which shard lies against all of it.
#include <algorithm>
#include <tuple>
#include <utility>

#include "base/index_table.h"
#include "base/numbers.h"
#include "base/scratch.h"
#include "base/sort.h"
#include "slice/geometry.h"
#include "slice/voronoi.h"

namespace sunder::detail::slice {
namespace {

struct CapTriangle {
    std::uint64_t face = 0;  ///< The `edge_key` of the two sites.
    std::uint32_t shard = 0, triangle = 0;
};

struct ContactSum {
    std::uint32_t first = 0, second = 0;
    Vec3d normal;
    double area = 0;
    Vec3d moment;
};

class ContactFinder {
public:
    void run(std::span<const Ref<const SolidData>> shards, std::span<const std::uint32_t> owners,
             std::span<const Vec3> sites, const Pose& pose, Array<PieceContact>& contacts) {
        shards_ = shards;
        pose_ = pose;
        list_caps(owners, count_of(sites));
        sums_.clear();
        table_.reset(8 * shards.size());
        for (const CapTriangle *first = caps_.begin(), *end = first; first != caps_.end(); first = end) {
            const CapTriangle* const last = caps_.end();
            end = std::find_if(first, last, [&](const CapTriangle& cap) { return cap.face != first->face; });
            const std::uint32_t site = owners[first->shard];
            const auto* const middle =
                std::find_if(first, end, [&](const CapTriangle& cap) { return owners[cap.shard] != site; });
            if (middle == end) continue;
            match({first, middle}, {middle, end}, bisector(sites[site], sites[owners[middle->shard]]).normal);
        }

        sort(sums_, [](const ContactSum& a, const ContactSum& b) {
            return std::tie(a.first, a.second) < std::tie(b.first, b.second);
        });
        for (const ContactSum& sum : sums_) {
            if (sum.area <= 0) continue;
            contacts.push_back({sum.first, sum.second, static_cast<float>(sum.area),
                                (sum.moment / sum.area).as<float>(), sum.normal.as<float>()});
        }
    }

private:
    [[nodiscard]] Triangle triangle(const CapTriangle& cap) const {
        return posed_triangle(shards_[cap.shard]->mesh, pose_, cap.triangle);
    }

    void list_caps(std::span<const std::uint32_t> owners, std::uint32_t site_count) {
        caps_.clear();
        for (std::uint32_t shard = 0; shard < shards_.size(); ++shard) {
            const Array<std::uint32_t>& sources = shards_[shard]->sources;
            for (std::uint32_t t = 0; t < sources.size(); ++t) {
                if (sources[t] < first_cell_source || sources[t] - first_cell_source >= site_count) continue;
                caps_.push_back({edge_key(owners[shard], sources[t] - first_cell_source), shard, t});
            }
        }
        sort(caps_, [](const CapTriangle& a, const CapTriangle& b) {
            return std::tie(a.face, a.shard, a.triangle) < std::tie(b.face, b.shard, b.triangle);
        });
    }

    void index_corners(std::span<const CapTriangle> far) {
        corners_.clear();
        for (const CapTriangle& cap : far) {
            for (const Vec3d corner : triangle(cap)) corners_.push_back(corner.as<float>());
        }
        corner_tree_.build(corners_.size(),
                           [&](std::uint32_t i) { return Bounds{corners_[i], corners_[i]}; });
        const Bounds box = box_of(corners_);
        rounding_ = 0x1p-21 * length(highest(-box.min, box.max).as<double>());
        has_triangle_tree_ = false;
    }

    /// The shard with a corner at this place, or `no_index`.
    [[nodiscard]] std::uint32_t shard_at_corner(Vec3d place, std::span<const CapTriangle> far) const {
        const auto gap_to = [&](std::uint32_t i) { return length_squared(corners_[i].as<double>() - place); };
        const std::uint32_t corner =
            corner_tree_.nearest(place, gap_to, {no_index, rounding_ * rounding_}).item;
        return corner == no_index ? no_index : far[corner / 3].shard;
    }

    /// The two caps mostly have the same corners. Those are tried first, since among long slanting triangles
    /// a search for the middle meets thousands of boxes.
    std::uint32_t shard_against(const Triangle& t, std::span<const CapTriangle> far) {
        const std::uint32_t shard = shard_at_corner(t[0], far);
        if (shard != no_index && shard == shard_at_corner(t[1], far) && shard == shard_at_corner(t[2], far))
            return shard;
        if (!std::exchange(has_triangle_tree_, true)) {
            triangle_tree_.build(far.size(), [&](std::size_t i) {
                return box_of(corners_[3 * i], corners_[3 * i + 1], corners_[3 * i + 2]);
            });
        }
        const Vec3d center = center_of(t);
        const auto gap_to = [&](std::uint32_t i) { return squared_distance(triangle(far[i]), center); };
        return far[triangle_tree_.nearest(center, gap_to).item].shard;
    }

    void match(std::span<const CapTriangle> near, std::span<const CapTriangle> far, Vec3d normal) {
        const bool has_choice = far.front().shard != far.back().shard;
        if (has_choice) index_corners(far);
        for (const CapTriangle& cap : near) {
            const Triangle t = triangle(cap);
            const std::uint32_t other = has_choice ? shard_against(t, far) : far.front().shard;
            const std::uint32_t index = table_.find_or_insert(edge_key(cap.shard, other), count_of(sums_));
            if (index == sums_.size()) sums_.push_back({cap.shard, other, normal, 0, {}});
            const double area = dot(normal_of(t), normal) / 2;
            sums_[index].area += area;
            sums_[index].moment += center_of(t) * area;
        }
    }

    std::span<const Ref<const SolidData>> shards_;
    Pose pose_;
    Array<CapTriangle> caps_;
    Array<ContactSum> sums_;
    IndexTable table_;
    // Of the far side of one face:
    Array<Vec3> corners_;
    BoxTree corner_tree_, triangle_tree_;
    bool has_triangle_tree_ = false;
    double rounding_ = 0;
};

}  // namespace

void find_contacts(std::span<const Ref<const SolidData>> shards, std::span<const std::uint32_t> owners,
                   std::span<const Vec3> sites, const Pose& pose, Array<PieceContact>& contacts,
                   Workspace& workspace) {
    scratch_of<ContactFinder>(workspace).run(shards, owners, sites, pose, contacts);
}

}  // namespace sunder::detail::slice
