#include "slice/neighbors.h"

#include <algorithm>
#include <utility>

namespace sunder::detail::slice {
namespace {

/// Listing more than this for each shell would make a deep nest quadratic.
constexpr std::size_t most_listed = 16;

constexpr std::uint32_t unknown_parent = no_index - 1;

}  // namespace

void Neighbors::build(ShellIndex& index, std::span<const std::uint32_t> shells) {
    index_ = &index;
    shells_.assign(shells);
    tree_.build(shells.size(), [&](std::uint32_t i) { return index.box(shells[i]); });
    parents_.clear();
}

/// Lists the other shells whose boxes it `accepts`. Returns true if it gave up, since they are many.
template <class Accepts>
bool Neighbors::list_some(std::uint32_t shell, const Accepts& accepts) {
    listed_.clear();
    return tree_.any(accepts, [&](std::uint32_t i) {
        if (shells_[i] != shell) listed_.push_back(shells_[i]);
        return listed_.size() > most_listed;
    });
}

void Neighbors::list_near_triangles(std::uint32_t shell, float margin, Array<std::uint32_t>& triangles) {
    const bool is_crowded =
        list_some(shell, [&](const Bounds& box) { return are_near(box, index_->box(shell), margin); });
    if (listed_.empty()) return;
    const Mesh& mesh = index_->solid().mesh;
    for (const std::uint32_t t : index_->triangles_of(shell)) {
        const Bounds box = box_of(mesh.corner(t, 0), mesh.corner(t, 1), mesh.corner(t, 2));
        const auto is_near = [&](std::uint32_t other) { return are_near(box, index_->box(other), margin); };
        if (is_crowded || std::any_of(listed_.begin(), listed_.end(), is_near)) triangles.push_back(t);
    }
}

std::span<const std::uint32_t> Neighbors::maybe_around(std::uint32_t shell) {
    const auto holds_box = [&](const Bounds& box) { return encloses(box, index_->box(shell)); };
    const bool is_deep = list_some(shell, holds_box);
    std::uint32_t outer = shell;
    for (std::size_t level = 0; is_deep && level < 4; ++level) {
        outer = innermost_around(outer);
        if (outer == no_index) break;
        const bool is_listed = std::find(listed_.begin(), listed_.end(), outer) != listed_.end();
        if (!is_listed && holds_box(index_->box(outer))) listed_.push_back(outer);
    }
    return listed_;
}

void Neighbors::prepare_rays() {
    triangles_.clear();
    for (const std::uint32_t shell : shells_) triangles_.append(index_->triangles_of(shell));
    surfaces_.build(index_->solid(), triangles_);
    parents_.assign(index_->solid().shell_kinds.size(), unknown_parent);
}

/// The corner with the greatest x.
Vec3 Neighbors::tip_of(std::uint32_t shell) const {
    Vec3 tip = index_->box(shell).min;
    for (const std::uint32_t triangle : index_->triangles_of(shell)) {
        for (const Vec3d corner : index_->triangle(triangle)) {
            if (corner.as<float>().x >= tip.x) tip = corner.as<float>();
        }
    }
    return tip;
}

/// The first shell that a ray from the tip meets is either the parent, or a sibling that reaches further.
std::uint32_t Neighbors::innermost_around(std::uint32_t shell) {
    if (parents_.empty()) prepare_rays();
    siblings_.clear();
    while (parents_[shell] == unknown_parent) {
        const Vec3 tip = tip_of(shell);
        const std::uint32_t met = surfaces_.first_along_x(tip);
        if (met == no_index || index_->surrounds(met, tip)) {
            parents_[shell] = met;
        } else {
            siblings_.push_back(std::exchange(shell, met));
        }
    }
    for (const std::uint32_t sibling : siblings_) parents_[sibling] = parents_[shell];
    return parents_[shell];
}

}  // namespace sunder::detail::slice
