// Cuts a solid into one mesh whose shells no longer join across the cut.
#pragma once

#include <cstdint>
#include <span>

#include "slice/section.h"
#include "sunder/slice.h"

namespace sunder::detail::slice {

struct Knife {
    UnitPlane plane;
    std::span<const Blade> sweep;
    /// Sections that these first places of the sweep cover have been cut already, and are spared.
    std::size_t spent = 0;
    Pose pose;  ///< From `pose_for`.
    CapDef cap;
    std::uint32_t cap_source = no_index;  ///< What the caps get in `SolidData::sources`.
    Sides kept = both_sides;              ///< Or `behind`, which drops the triangles in front.
};

/// What became of a shell.
struct Fragment {
    std::uint32_t origin = 0;  ///< The shell that it was a part of.
    Sides surface = 0;         ///< Where it has vertices that are off the plane.
    Sides rims = 0;            ///< The sides of the cut that it has.
    bool is_dust = false;      ///< It is only a speck that lies in the plane, closed by its own cap.
};

struct Division {
    /// Two points of one shell: the walls of a hollow stay together even with no cap between them.
    struct Tie {
        std::uint32_t hole = 0, outline = 0;
    };

    SolidData whole;
    Array<Sides> sides;  ///< For each vertex. A copy of a rim vertex has its side as well as `on_plane`.
    Array<Tie> ties;
    bool is_capped = true;
    /// The cut has left no dust, joined no shells and opened none, so `whole` can be cut again unlabelled.
    bool can_skip_labels = false;
    Array<Fragment> fragments;  ///< Only after `label_fragments`.
};

/// Returns `both_sides` after a cut, whose vertices still name the shells that they came from. After a miss
/// it returns the side on which all of the solid lies, or 0 if there is none, and `out` is as it was.
/// `places` has the vertices in the knife's pose. `solid` may be `out.whole`, which spares copying its
/// vertices.
Sides divide(const SolidData& solid, std::span<const Vec3> places, const Knife& knife, Division& out,
             Workspace& workspace);

/// Makes the fragments the shells of `whole`. A vertex that no triangle uses gets the shell `no_index`.
void label_fragments(Division& division, Workspace& workspace);

}  // namespace sunder::detail::slice
