#include "slice/shell_index.h"

#include "base/numbers.h"

namespace sunder::detail::slice {

void build_triangle_tree(std::span<const Vec3> positions, std::span<const std::uint32_t> indices,
                         std::span<const std::uint32_t> triangles, BoxTree& tree) {
    tree.build(triangles.size(), [&](std::uint32_t i) {
        const std::uint32_t* const corners = &indices[std::size_t{3} * triangles[i]];
        return box_of(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    });
}

void ShellIndex::build(const SolidData& solid) {
    solid_ = &solid;
    const Mesh& mesh = solid.mesh;
    const std::size_t count = solid.shell_kinds.size();
    groups_.build(mesh.triangle_count(), count,
                  [&](std::size_t triangle) { return solid.shells[mesh.indices[3 * triangle]]; });
    boxes_.assign(count, {});
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (solid.shells[vertex] != no_index) boxes_[solid.shells[vertex]].include(mesh.positions[vertex]);
    }
    trees_.clear();
    tree_of_shell_.assign(count, no_index);
}

const BoxTree& ShellIndex::tree_of(std::uint32_t shell) {
    if (tree_of_shell_[shell] == no_index) {
        build_triangle_tree(solid_->mesh.positions, solid_->mesh.indices, groups_[shell], trees_.add());
        tree_of_shell_[shell] = count_of(trees_) - 1;
    }
    return trees_[tree_of_shell_[shell]];
}

bool ShellIndex::surrounds(std::uint32_t shell, Vec3 point) {
    if (!boxes_[shell].contains(point)) return false;
    int winding = 0;
    tree_of(shell).each([&](const Bounds& box) { return box.max.x >= point.x && is_on_line(box, point, 0); },
                        [&](std::uint32_t i) {
                            const auto hit = pierce(triangle(groups_[shell][i]), point.as<double>(), 0);
                            if (hit && hit->distance > 0) winding += hit->leaves ? 1 : -1;
                        });
    return winding != 0;
}

}  // namespace sunder::detail::slice
