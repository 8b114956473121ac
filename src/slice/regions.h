// Sorts the loops of a section into outlines and their holes, and fills them with triangles.
#pragma once

#include <cstdint>
#include <span>

#include "base/groups.h"
#include "slice/loops.h"
#include "slice/ranked_boxes.h"
#include "slice/ring.h"

namespace sunder::detail::slice {

/// A loop that runs clockwise is a hole in the smallest loop around it, of its own shell if there is one.
/// Loops that run counter-clockwise are filled each by itself, however they overlap.
class Regions {
public:
    /// `places` and `shells` are by point. All three must last as long as the regions are used.
    void build(const Loops& loops, std::span<const Vec2> places, std::span<const std::uint32_t> shells);

    /// The loop in which this one is a hole, or else itself.
    [[nodiscard]] std::uint32_t outline_of(std::uint32_t loop) const { return outlines_[loop]; }

    /// Appends triangles of points, whose boundary is exactly the outline and its holes.
    void fill(std::uint32_t outline, Array<std::uint32_t>& triangles, Workspace& workspace);

private:
    [[nodiscard]] SizedBox measure(std::uint32_t loop, std::uint32_t shell) const;
    [[nodiscard]] bool surrounds(std::uint32_t outline, std::uint32_t hole) const;
    [[nodiscard]] std::uint32_t find_outline(std::uint32_t hole) const;
    void add_ring(std::uint32_t loop);
    void fill_backward(std::size_t ring, Array<std::uint32_t>& triangles, Workspace& workspace);

    const Loops* loops_ = nullptr;
    std::span<const Vec2> places_;
    Array<SizedBox> shapes_;
    RankedBoxes by_shell_, by_area_;
    Groups members_;
    Array<std::uint32_t> outlines_, starts_, strays_;
    Array<Corner> corners_;
};

}  // namespace sunder::detail::slice
