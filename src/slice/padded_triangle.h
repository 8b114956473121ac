// A bound that is not aligned with the axes. Slanting plates and needles that lie side by side have such
// bounds apart, though their boxes overlap by the thousand.
#pragma once

#include "slice/geometry.h"

namespace sunder::detail::slice {

/// Holds the points that are near a triangle, and in a slab parallel to it.
class PaddedTriangle {
public:
    explicit PaddedTriangle(const Triangle& core);

    void include(Vec3d point);

    /// False only if nothing in the one is within `margin` of anything in the other.
    [[nodiscard]] bool may_touch(const PaddedTriangle& other, double margin) const;
    /// Nothing in it is nearer to the point than this, which may be negative.
    [[nodiscard]] double least_distance(Vec3d point) const;

private:
    /// Far more than rounding can take away.
    [[nodiscard]] double slack() const;
    [[nodiscard]] bool is_beyond_slab(const PaddedTriangle& other, double margin) const;

    Triangle core_;
    Vec3d normal_;  ///< Zero if the core is flat.
    double radius_ = 0;
    double low_ = 0, high_ = 0;  ///< Along the normal, from the first corner.
};

}  // namespace sunder::detail::slice
