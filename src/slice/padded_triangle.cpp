#include "slice/padded_triangle.h"

#include <algorithm>

namespace sunder::detail::slice {

PaddedTriangle::PaddedTriangle(const Triangle& core) : core_(core), normal_(normalized(normal_of(core))) {
    for (const Vec3d corner : core) include(corner);  // A sliver's normal may be square to nothing.
}

void PaddedTriangle::include(Vec3d point) {
    const double height = dot(point - core_[0], normal_);
    low_ = std::min(low_, height);
    high_ = std::max(high_, height);
    const auto is_near = [&](Vec3d corner) { return length_squared(corner - point) <= radius_ * radius_; };
    if (std::none_of(core_.begin(), core_.end(), is_near))
        radius_ = std::max(radius_, std::sqrt(squared_distance(core_, point)));
}

/// A point of the other is a point of its core, plus a step along its normal, plus one square to that.
bool PaddedTriangle::is_beyond_slab(const PaddedTriangle& other, double margin) const {
    const auto height = [&](std::size_t corner) { return dot(other.core_[corner] - core_[0], normal_); };
    const Vec3d heights{height(0), height(1), height(2)};
    const double cosine = dot(normal_, other.normal_);
    margin += (other.high_ - other.low_) * std::abs(cosine) +
              other.radius_ * length(normal_ - other.normal_ * cosine);
    return least_of(heights) > high_ + margin || greatest_of(heights) < low_ - margin;
}

double PaddedTriangle::slack() const {
    const Vec3d high = highest(highest(core_[0], core_[1]), core_[2]);
    const Vec3d low = lowest(lowest(core_[0], core_[1]), core_[2]);
    return 1e-12 * (greatest_of(highest(high, -low)) + radius_);
}

bool PaddedTriangle::may_touch(const PaddedTriangle& other, double margin) const {
    margin += slack() + other.slack();
    return !is_beyond_slab(other, margin) && !other.is_beyond_slab(*this, margin) &&
           are_touching(core_, other.core_, margin + radius_ + other.radius_);
}

double PaddedTriangle::least_distance(Vec3d point) const {
    const double height = dot(point - core_[0], normal_);
    return std::max({std::sqrt(squared_distance(core_, point)) - radius_, low_ - height, height - high_});
}

}  // namespace sunder::detail::slice
