// Which of some shells are near a shell, and which may be around it.
#pragma once

#include <cstdint>
#include <span>

#include "slice/shell_index.h"
#include "slice/surface_tree.h"

namespace sunder::detail::slice {

class Neighbors {
public:
    /// The index must last as long as this is used.
    void build(ShellIndex& index, std::span<const std::uint32_t> shells);

    /// Appends the triangles of a shell that are within `margin` of another's box, and maybe more.
    void list_near_triangles(std::uint32_t shell, float margin, Array<std::uint32_t>& triangles);

    /// The shells whose boxes enclose this one's, until the next call. Where there are many, it lists only
    /// some. The innermost shells around it are among those, unless surfaces there pass through each other.
    std::span<const std::uint32_t> maybe_around(std::uint32_t shell);

private:
    template <class Accepts>
    bool list_some(std::uint32_t shell, const Accepts& accepts);
    void prepare_rays();
    [[nodiscard]] Vec3 tip_of(std::uint32_t shell) const;
    std::uint32_t innermost_around(std::uint32_t shell);

    ShellIndex* index_ = nullptr;
    Array<std::uint32_t> shells_, listed_;
    BoxTree tree_;  ///< Its items are places in `shells_`.
    // Only for deep nests:
    Array<std::uint32_t> parents_, triangles_, siblings_;
    SurfaceTree surfaces_;
};

}  // namespace sunder::detail::slice
