#include "slice/surface_tree.h"

#include <algorithm>

#include "base/numbers.h"
#include "slice/shell_index.h"

namespace sunder::detail::slice {

void SurfaceTree::build(const SolidData& solid, std::span<const std::uint32_t> triangles) {
    constexpr float third = 0.3333F;  // A little less, so that the sum cannot overflow.
    solid_ = &solid;
    const Mesh& mesh = solid.mesh;
    entries_.resize_for_overwrite(triangles.size());
    SurfaceEntry* entry = entries_.data();
    for (const std::uint32_t t : triangles) {
        const Vec3 a = mesh.corner(t, 0), b = mesh.corner(t, 1), c = mesh.corner(t, 2);
        *entry++ = {box_of(a, b, c), a * third + b * third + c * third, t,
                    solid.shells[mesh.indices[std::size_t{3} * t]]};
    }
    nodes_.clear();
    padded_.clear();
    add_node(0, count_of(entries_), 0);
}

void SurfaceTree::add_node(std::uint32_t first, std::uint32_t count, int depth) {
    nodes_.push_back({spread_of(std::span(entries_.data() + first, count)), first, count, depth});
}

std::uint32_t SurfaceTree::split_node(std::uint32_t node) {
    if (nodes_[node].children != 0) return nodes_[node].children;
    const Node whole = nodes_[node];
    const std::uint32_t low =
        halve(std::span(entries_.data() + whole.first, whole.count), whole.spread.centers, whole.depth);
    add_node(whole.first, low, whole.depth + 1);
    add_node(whole.first + low, whole.count - low, whole.depth + 1);
    return nodes_[node].children = count_of(nodes_) - 2;
}

PaddedTriangle SurfaceTree::padded(std::uint32_t node) {
    if (nodes_[node].padded != no_index) return padded_[nodes_[node].padded];
    const auto all = entries(node);
    const auto is_smaller = [](const SurfaceEntry& a, const SurfaceEntry& b) {
        return length_squared(a.box.size()) < length_squared(b.box.size());
    };
    PaddedTriangle bound(triangle(std::max_element(all.begin(), all.end(), is_smaller)->triangle));
    for (const SurfaceEntry& entry : all) {
        for (const Vec3d corner : triangle(entry.triangle)) bound.include(corner);
    }
    nodes_[node].padded = count_of(padded_);
    return padded_.push_back(bound);
}

bool SurfaceTree::may_touch(std::uint32_t a, std::uint32_t b, float margin) {
    constexpr std::uint32_t crowded = 16;  // The finer test pays only for nodes that meet many others.
    if (!are_near(box(a), box(b), margin)) return false;
    if (std::min(++nodes_[a].visits, ++nodes_[b].visits) < crowded) return true;
    const PaddedTriangle first = padded(a);
    return first.may_touch(padded(b), static_cast<double>(margin));
}

void SurfaceTree::trace(Ray& ray, std::uint32_t node) {
    if (box(node).max.x <= ray.origin.x || !is_on_line(box(node), ray.origin, 0)) return;
    const Vec3d origin = ray.origin.as<double>();
    if (is_leaf(node)) {
        for (const SurfaceEntry& entry : entries(node)) {
            if (entry.box.max.x <= ray.origin.x) continue;
            const auto hit = pierce(triangle(entry.triangle), origin, 0);
            if (hit && hit->distance > 0 && hit->distance < ray.distance)
                ray = {ray.origin, hit->distance, entry.shell};
        }
        return;
    }
    // Stopping a little short passes over the copies of a triangle that has been met.
    const Vec3d end = origin + Vec3d{0.999999 * ray.distance, 0, 0};
    if (!padded(node).may_touch(PaddedTriangle({origin, end, end}), 0)) return;
    const std::uint32_t child = split_node(node);
    const double first_gap = padded(child).least_distance(origin);
    const std::uint32_t nearer = padded(child + 1).least_distance(origin) < first_gap ? 1 : 0;
    trace(ray, child + nearer);
    trace(ray, child + 1 - nearer);
}

std::uint32_t SurfaceTree::first_along_x(Vec3 origin) {
    Ray ray{origin, 2 * diagonal_of(box(0))};
    trace(ray, 0);
    return ray.shell;
}

}  // namespace sunder::detail::slice
