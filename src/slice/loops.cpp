#include "slice/loops.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/numbers.h"
#include "base/sort.h"

namespace sunder::detail::slice {

void EdgeTally::add(std::uint32_t from, std::uint32_t to, std::uint32_t triangle) {
    if (from == to) return;
    const std::uint32_t index = table_.find_or_insert(edge_key(from, to), count_of(edges_));
    if (index == edges_.size()) edges_.push_back({from, to, 0, 0, triangle});
    Edge& edge = edges_[index];
    ++(edge.from == from ? edge.forward : edge.backward);
}

void EdgeTally::count_triangles(std::span<const std::uint32_t> indices,
                                std::span<const std::uint32_t> points) {
    reset(indices.size() / 2);
    for (std::uint32_t triangle = 0; triangle < indices.size() / 3; ++triangle) {
        const std::uint32_t a = points[indices[3 * triangle]];
        const std::uint32_t b = points[indices[3 * triangle + 1]];
        const std::uint32_t c = points[indices[3 * triangle + 2]];
        if (a == b || b == c || c == a) continue;
        add(a, b, triangle);
        add(b, c, triangle);
        add(c, a, triangle);
    }
}

void Loops::chain(const EdgeTally& tally, std::uint32_t point_count, std::span<const Vec2> places) {
    links_.clear();
    for (const EdgeTally::Edge& edge : tally.edges()) {
        for (std::uint32_t use = edge.backward; use < edge.forward; ++use)
            links_.push_back({edge.from, edge.to});
        for (std::uint32_t use = edge.forward; use < edge.backward; ++use)
            links_.push_back({edge.to, edge.from});
    }
    point_of_node_.resize_for_overwrite(point_count);
    std::iota(point_of_node_.begin(), point_of_node_.end(), std::uint32_t{0});
    list_spokes(places);
    for (Spoke *first = spokes_.begin(), *end = first; first != spokes_.end(); first = end) {
        end = std::find_if(first, spokes_.end(),
                           [&](const Spoke& spoke) { return spoke.point != first->point; });
        part_wedges({first, end});
    }

    first_link_.assign(point_of_node_.size(), no_index);
    for (std::uint32_t i = 0; i < links_.size(); ++i)
        links_[i].next = std::exchange(first_link_[links_[i].from], i);
    points_.clear();
    starts_.assign(1, 0);
    place_in_path_.assign(point_of_node_.size(), no_index);
    for (std::uint32_t node = 0; node < point_of_node_.size(); ++node) {
        if (first_link_[node] != no_index) walk_from(node);
    }
}

void Loops::list_spokes(std::span<const Vec2> places) {
    spokes_.clear();
    if (places.empty()) return;
    degrees_.assign(places.size(), 0);
    for (const Link& link : links_) ++degrees_[link.from];
    const auto angle = [&](std::uint32_t from, std::uint32_t to) {
        return turns_of(places[to].as<double>() - places[from].as<double>());
    };
    for (std::uint32_t i = 0; i < links_.size(); ++i) {
        const Link& link = links_[i];
        if (degrees_[link.from] > 1) spokes_.push_back({link.from, angle(link.from, link.to), i, true});
        if (degrees_[link.to] > 1) spokes_.push_back({link.to, angle(link.to, link.from), i, false});
    }
    sort(spokes_, [](const Spoke& a, const Spoke& b) {
        return std::tie(a.point, a.angle, a.link) < std::tie(b.point, b.angle, b.link);
    });
}

// Counter-clockwise about a point, a wedge of area begins at a link that leaves and ends at one that
// arrives. Where the two kinds do not alternate, areas overlap, and the point is left whole.
void Loops::part_wedges(std::span<const Spoke> spokes) {
    const auto alike = [](const Spoke& a, const Spoke& b) { return a.leaves == b.leaves; };
    if (std::adjacent_find(spokes.begin(), spokes.end(), alike) != spokes.end()) return;
    for (std::size_t i = spokes[0].leaves ? 0 : 1; i < spokes.size(); i += 2) {
        links_[spokes[i].link].from = links_[spokes[(i + 1) % spokes.size()].link].to =
            count_of(point_of_node_);
        point_of_node_.push_back(spokes[i].point);
    }
}

// As many links leave a node of a boundary as reach it, so a walk can only stop where it began.
void Loops::walk_from(std::uint32_t node) {
    path_.clear();
    while (first_link_[node] != no_index) {
        place_in_path_[node] = count_of(path_);
        path_.push_back(node);
        const Link link = links_[first_link_[node]];
        first_link_[node] = link.next;
        node = link.to;
        if (const std::uint32_t start = place_in_path_[node]; start != no_index) {
            for (const std::uint32_t passed : std::span(path_).subspan(start)) {
                place_in_path_[passed] = no_index;
                points_.push_back(point_of_node_[passed]);
            }
            starts_.push_back(count_of(points_));
            path_.truncate(start);
        }
    }
    assert(path_.empty());
}

}  // namespace sunder::detail::slice
