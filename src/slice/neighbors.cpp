#include "slice/neighbors.h"

#include <algorithm>

namespace sunder::detail::slice {

void Neighbors::build(const ShellIndex& index, std::span<const std::uint32_t> shells) {
    index_ = &index;
    shells_.assign(shells);
    tree_.build(shells.size(), [&](std::uint32_t i) { return index.box(shells[i]); });
    triangles_.clear();
}

/// Lists the other shells whose boxes it `accepts`.
template <class Accepts>
void Neighbors::list(std::uint32_t shell, std::size_t most, const Accepts& accepts) {
    listed_.clear();
    tree_.any(accepts, [&](std::uint32_t i) {
        if (shells_[i] != shell) listed_.push_back(shells_[i]);
        return listed_.size() > most;
    });
}

void Neighbors::list_near_triangles(std::uint32_t shell, float margin, Array<std::uint32_t>& triangles) {
    list(shell, few, [&](const Bounds& box) { return are_near(box, index_->box(shell), margin); });
    if (listed_.empty()) return;
    const Mesh& mesh = index_->solid().mesh;
    for (const std::uint32_t t : index_->triangles_of(shell)) {
        const Bounds box = box_of(mesh.corner(t, 0), mesh.corner(t, 1), mesh.corner(t, 2));
        const auto is_near = [&](std::uint32_t other) { return are_near(box, index_->box(other), margin); };
        if (listed_.size() > few || std::any_of(listed_.begin(), listed_.end(), is_near))
            triangles.push_back(t);
    }
}

std::span<const std::uint32_t> Neighbors::boxes_around(std::uint32_t shell, std::size_t most) {
    list(shell, most, [&](const Bounds& box) { return encloses(box, index_->box(shell)); });
    return listed_;
}

std::uint32_t Neighbors::first_beyond(std::uint32_t shell) {
    if (triangles_.empty()) {
        for (const std::uint32_t other : shells_) triangles_.append(index_->triangles_of(other));
        surfaces_.build(index_->solid(), triangles_);
    }
    Vec3 tip = index_->box(shell).min;
    for (const std::uint32_t triangle : index_->triangles_of(shell)) {
        for (const Vec3d corner : index_->triangle(triangle)) {
            if (corner.as<float>().x >= tip.x) tip = corner.as<float>();
        }
    }
    return surfaces_.first_along_x(tip);
}

}  // namespace sunder::detail::slice
