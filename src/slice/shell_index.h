// The shells of a mesh, each with its triangles and its box. It looks at the mesh unposed, so that a hand
// that merely rests on a hip does not stick to it.
#pragma once

#include <cstdint>
#include <span>

#include "base/groups.h"
#include "slice/box_tree.h"
#include "slice/geometry.h"
#include "slice/solid_data.h"

namespace sunder::detail::slice {

/// Builds a tree over some triangles; its items are places in the list.
void build_triangle_tree(std::span<const Vec3> positions, std::span<const std::uint32_t> indices,
                         std::span<const std::uint32_t> triangles, BoxTree& tree);

/// Whether a box meets the line through `point` along an axis.
inline bool is_on_line(const Bounds& box, Vec3 point, std::size_t axis) {
    point[axis] = box.min[axis];
    return are_near(box, {point, point}, 0);
}

class ShellIndex {
public:
    /// The solid must last as long as the index is used. Every shell needs a triangle.
    void build(const SolidData& solid);

    [[nodiscard]] const SolidData& solid() const { return *solid_; }
    [[nodiscard]] std::span<const std::uint32_t> triangles_of(std::uint32_t shell) const {
        return groups_[shell];
    }
    [[nodiscard]] const Bounds& box(std::uint32_t shell) const { return boxes_[shell]; }
    [[nodiscard]] Triangle triangle(std::uint32_t index) const {
        return triangle_of(solid_->mesh.positions, solid_->mesh.indices, index);
    }

    /// Whether a closed shell is around a point, whichever way it faces.
    bool surrounds(std::uint32_t shell, Vec3 point);

private:
    const BoxTree& tree_of(std::uint32_t shell);

    const SolidData* solid_ = nullptr;
    Groups groups_;
    Array<Bounds> boxes_;
    List<BoxTree> trees_;  ///< Built on demand.
    Array<std::uint32_t> tree_of_shell_;
};

}  // namespace sunder::detail::slice
