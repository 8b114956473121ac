// Linear blend skinning. `Skinner` poses positions in bulk, with SIMD. `skin_matrix` gives one vertex's
// blend by the same sums, for code that also has to turn a normal, or to undo the pose.
#pragma once

#include <cstdint>
#include <span>

#include "base/numbers.h"
#include "sunder/limits.h"
#include "sunder/mesh.h"

namespace sunder::detail {

inline bool is_posable(const Mesh& mesh) { return mesh.bones_per_vertex > 0 || !mesh.morphs.empty(); }
inline bool is_empty(const Pose& pose) { return pose.bones.empty() && pose.morph_weights.empty(); }

/// The part of a pose that acts on a mesh. A frozen piece, say, ignores all of it.
inline Pose pose_for(const Mesh& mesh, const Pose& pose) {
    return {mesh.bones_per_vertex > 0 ? pose.bones : std::span<const Transform>(),
            mesh.morphs.empty() ? std::span<const float>() : pose.morph_weights};
}

/// Checks that a pose has enough bones, the right number of morph weights, and only finite numbers.
Result<void> check_pose(const Pose& pose, std::uint32_t bone_count, std::size_t morph_count);

/// The sum of a vertex's bone matrices, each times its weight, in the order stored.
/// For a mesh with no skin, or with no bones given, it is the identity.
Transform skin_matrix(const Mesh& mesh, std::span<const Transform> bones, std::uint32_t vertex);

/// A vertex's position with each morph of non-zero weight added in turn.
Vec3 morphed_position(const Mesh& mesh, std::span<const float> morph_weights, std::uint32_t vertex);

/// The morphed position under the vertex's `skin_matrix`.
Vec3 posed_position(const Mesh& mesh, const Pose& pose, std::uint32_t vertex);

/// A bone's four columns, each padded to four floats.
struct alignas(64) BoneMatrix {
    float floats[16];
};

/// A copy of a pose, laid out for SIMD. With no bones, it leaves vertices where the morphs put them.
class Skinner {
public:
    /// Allocates only if the pose has more bones or morphs than any before it.
    void set_pose(const Pose& pose);

    [[nodiscard]] Pose pose() const { return {bones_, morph_weights_}; }
    [[nodiscard]] std::span<const Transform> bones() const { return bones_; }
    [[nodiscard]] std::span<const BoneMatrix> matrices() const { return matrices_; }
    /// The morphs' weights, or none if all are zero.
    [[nodiscard]] std::span<const float> acting_morphs() const {
        return {morph_weights_.data(), is_morphed_ ? morph_weights_.size() : 0};
    }

    /// Gives `places` an entry for each vertex, and poses those from `first` on.
    void skin(const Mesh& mesh, std::uint32_t first, Array<Vec3>& places) const;

private:
    Array<Transform> bones_;
    Array<BoneMatrix> matrices_;
    Array<float> morph_weights_;
    bool is_morphed_ = false;
};

/// Moves one vertex with its normal, tangent and morphs.
void transform_vertex(Mesh& mesh, std::uint32_t vertex, const Transform& transform);

/// Whether two vertices have the same bones and weights, in the same order.
bool have_same_skin(const Mesh& mesh, std::size_t a, std::size_t b);

void copy_skin(const Mesh& from, std::size_t vertex, Mesh& to, std::size_t target);

/// `pose_mesh` of a mesh and a pose that are known to be sound, reusing the storage of `posed`.
/// A pose with no bones leaves the vertices where the morphs put them.
void freeze_mesh(const Mesh& mesh, const Pose& pose, Mesh& posed);

/// Scales one vertex's weights to sum to one. If all are zero, the first becomes one.
void normalize_weights(std::span<float> weights);

/// The weights of up to three vertices, merged by bone.
class Influences {
public:
    void add_vertex(const Mesh& mesh, std::uint32_t vertex, float share);

    /// The first that `write_heaviest` would write.
    [[nodiscard]] std::uint16_t heaviest_bone() const;
    /// Writes as many as fit, heaviest first and summing to one, and pads with zero weights.
    void write_heaviest(std::span<std::uint16_t> bones, std::span<float> weights);

private:
    struct Influence {
        std::uint16_t bone;
        float weight;

        /// Greater for a heavier one, and among equals for the lower bone. The bits of positive floats sort
        /// as integers, which can be compared with no branch.
        [[nodiscard]] std::uint64_t rank() const {
            return std::uint64_t{bit_cast<std::uint32_t>(weight)} << 16 | (bone ^ 0xFFFFU);
        }
    };
    Influence items_[3 * limits::bones_per_vertex];
    std::size_t count_ = 0;
};

}  // namespace sunder::detail
