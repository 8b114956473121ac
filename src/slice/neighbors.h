// Which of some shells lie near a shell, around it, or in its way.
#pragma once

#include <cstdint>
#include <span>

#include "slice/shell_index.h"
#include "slice/surface_tree.h"

namespace sunder::detail::slice {

class Neighbors {
public:
    /// Comparing each shell with more others than this would make a crowd quadratic.
    static constexpr std::size_t few = 16;

    /// The index must last as long as this is used.
    void build(const ShellIndex& index, std::span<const std::uint32_t> shells);

    /// Appends the triangles of a shell that are within `margin` of another's box, and maybe more.
    void list_near_triangles(std::uint32_t shell, float margin, Array<std::uint32_t>& triangles);

    /// The shells whose boxes enclose this one's, until the next call. It stops at one more than `most`.
    std::span<const std::uint32_t> boxes_around(std::uint32_t shell, std::size_t most);

    /// The first shell that a ray along +x meets from this one's furthest corner that way, or `no_index`.
    std::uint32_t first_beyond(std::uint32_t shell);

private:
    template <class Accepts>
    void list(std::uint32_t shell, std::size_t most, const Accepts& accepts);

    const ShellIndex* index_ = nullptr;
    Array<std::uint32_t> shells_, listed_;
    BoxTree tree_;  ///< Its items are places in `shells_`.
    // Empty until the first ray:
    Array<std::uint32_t> triangles_;
    SurfaceTree surfaces_;
};

}  // namespace sunder::detail::slice
