#include "mesh/skinning.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/guard.h"
#include "base/numbers.h"

#define SUNDER_KERNELS "mesh/skinning.inl"
#include "base/simd/for_each_path.h"

namespace sunder {
namespace detail {
namespace {

Vec3 add_morphs(Vec3 value, const Mesh& mesh, Array<Vec3> Morph::* deltas, std::span<const float> weights,
                std::uint32_t vertex) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const Array<Vec3>& delta = mesh.morphs[i].*deltas;
        if (weights[i] != 0 && !delta.empty()) value += delta[vertex] * weights[i];
    }
    return value;
}

Transform weighted(const Transform& t, float weight) {
    return {t.x * weight, t.y * weight, t.z * weight, t.position * weight};
}

void apply_morphs(const Mesh& mesh, std::span<const float> weights, std::uint32_t vertex, Mesh& posed) {
    posed.positions[vertex] = morphed_position(mesh, weights, vertex);
    if (!mesh.normals.empty()) {
        const Vec3 normal = mesh.normals[vertex];
        posed.normals[vertex] =
            normalized(add_morphs(normal, mesh, &Morph::normals, weights, vertex), normal);
    }
    if (!mesh.tangents.empty()) {
        const Vec4 tangent = mesh.tangents[vertex];
        const Vec3 along =
            normalized(add_morphs(tangent.xyz(), mesh, &Morph::tangents, weights, vertex), tangent.xyz());
        posed.tangents[vertex] = {along.x, along.y, along.z, tangent.w};
    }
}

/// Morphs of a direction hold differences, so each is moved by way of the direction that it leads to.
template <class Move>
Vec3 move_direction(Vec3 direction, Mesh& mesh, Array<Vec3> Morph::* deltas, std::uint32_t vertex,
                    Move move) {
    const Vec3 moved = move(direction);
    for (Morph& morph : mesh.morphs) {
        if ((morph.*deltas).empty()) continue;
        Vec3& delta = (morph.*deltas)[vertex];
        delta = move(direction + delta) * length(direction + delta) - moved * length(direction);
    }
    return moved;
}

}  // namespace

Result<void> check_pose(const Pose& pose, std::uint32_t bone_count, std::size_t morph_count) {
    if (pose.bones.size() < bone_count) {
        return Error(ErrorCode::invalid_argument, "the pose has %u bones, but the mesh needs %u",
                     count_of(pose.bones), bone_count);
    }
    if (!pose.morph_weights.empty() && pose.morph_weights.size() != morph_count) {
        return Error(ErrorCode::invalid_argument, "the pose has %u morph weights, but the mesh has %u morphs",
                     count_of(pose.morph_weights), static_cast<unsigned>(morph_count));
    }
    if (const std::size_t bone = find_non_finite(pose.bones); bone < pose.bones.size()) {
        return Error(ErrorCode::invalid_argument, "the matrix of bone %u is not finite",
                     static_cast<unsigned>(bone));
    }
    if (const std::size_t morph = find_non_finite(pose.morph_weights); morph < pose.morph_weights.size()) {
        return Error(ErrorCode::invalid_argument, "morph weight %u is not finite",
                     static_cast<unsigned>(morph));
    }
    return {};
}

Transform skin_matrix(const Mesh& mesh, std::span<const Transform> bones, std::uint32_t vertex) {
    if (mesh.bones_per_vertex == 0 || bones.empty()) return {};
    const std::size_t first = std::size_t{vertex} * mesh.bones_per_vertex;
    Transform sum = weighted(bones[mesh.bones[first]], mesh.weights[first]);
    for (std::size_t i = first + 1; i < first + mesh.bones_per_vertex; ++i) {
        const Transform term = weighted(bones[mesh.bones[i]], mesh.weights[i]);
        sum = {sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.position + term.position};
    }
    return sum;
}

Vec3 morphed_position(const Mesh& mesh, std::span<const float> morph_weights, std::uint32_t vertex) {
    return add_morphs(mesh.positions[vertex], mesh, &Morph::positions, morph_weights, vertex);
}

Vec3 posed_position(const Mesh& mesh, const Pose& pose, std::uint32_t vertex) {
    const Vec3 morphed = morphed_position(mesh, pose.morph_weights, vertex);
    if (mesh.bones_per_vertex == 0 || pose.bones.empty()) return morphed;
    return skin_matrix(mesh, pose.bones, vertex).point(morphed);
}

void Skinner::set_pose(const Pose& pose) {
    bones_.reserve(pose.bones.size());
    morph_weights_.reserve(pose.morph_weights.size());
    matrices_.resize_for_overwrite(pose.bones.size());
    bones_.assign(pose.bones);
    morph_weights_.assign(pose.morph_weights);
    std::transform(bones_.begin(), bones_.end(), matrices_.begin(), [](const Transform& t) {
        return BoneMatrix{{t.x.x, t.x.y, t.x.z, 0, t.y.x, t.y.y, t.y.z, 0, t.z.x, t.z.y, t.z.z, 0,
                           t.position.x, t.position.y, t.position.z, 0}};
    });
    is_morphed_ = std::any_of(morph_weights_.begin(), morph_weights_.end(), [](float w) { return w != 0; });
}

void Skinner::skin(const Mesh& mesh, std::uint32_t first, Array<Vec3>& places) const {
    // Each vertex writes a fourth float, which the next one overwrites. The last needs room for it.
    places.reserve(mesh.positions.size() + 1);
    places.resize_for_overwrite(mesh.positions.size());
    SUNDER_DISPATCH(detail, skin_range)(mesh, *this, first, reinterpret_cast<float*>(places.data()), 3);
}

void transform_vertex(Mesh& mesh, std::uint32_t vertex, const Transform& transform) {
    mesh.positions[vertex] = transform.point(mesh.positions[vertex]);
    for (Morph& morph : mesh.morphs) {
        if (!morph.positions.empty()) morph.positions[vertex] = transform.direction(morph.positions[vertex]);
    }
    if (!mesh.normals.empty()) {
        mesh.normals[vertex] = move_direction(mesh.normals[vertex], mesh, &Morph::normals, vertex,
                                              [&](Vec3 n) { return transform.normal(n); });
    }
    if (!mesh.tangents.empty()) {
        Vec4& tangent = mesh.tangents[vertex];
        const Vec3 along = move_direction(tangent.xyz(), mesh, &Morph::tangents, vertex,
                                          [&](Vec3 t) { return normalized(transform.direction(t), t); });
        tangent = {along.x, along.y, along.z, transform.determinant() < 0 ? -tangent.w : tangent.w};
    }
}

bool have_same_skin(const Mesh& mesh, std::size_t a, std::size_t b) {
    const auto agree = [&](std::size_t width) {
        return std::memcmp(&mesh.weights[a * width], &mesh.weights[b * width], width * sizeof(float)) == 0 &&
               std::memcmp(&mesh.bones[a * width], &mesh.bones[b * width], width * sizeof(std::uint16_t)) ==
                   0;
    };
    if (mesh.bones_per_vertex == 4) return agree(4);  // The usual width, with no call.
    return mesh.bones_per_vertex == 0 || agree(mesh.bones_per_vertex);
}

void copy_skin(const Mesh& from, std::size_t vertex, Mesh& to, std::size_t target) {
    const std::size_t width = from.bones_per_vertex;
    for (std::size_t i = 0; i < width; ++i) {
        to.bones[target * width + i] = from.bones[vertex * width + i];
        to.weights[target * width + i] = from.weights[vertex * width + i];
    }
}

void freeze_mesh(const Mesh& mesh, const Pose& pose, Mesh& posed) {
    posed.positions = mesh.positions;
    posed.indices = mesh.indices;
    posed.submeshes = mesh.submeshes;
    posed.normals = mesh.normals;
    posed.tangents = mesh.tangents;
    posed.uvs = mesh.uvs;
    posed.colors = mesh.colors;
    posed.channels = mesh.channels;
    posed.bones_per_vertex = 0;
    posed.bones.clear();
    posed.weights.clear();
    posed.morphs.clear();
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (!pose.morph_weights.empty()) apply_morphs(mesh, pose.morph_weights, vertex, posed);
        if (mesh.bones_per_vertex > 0 && !pose.bones.empty()) {
            transform_vertex(posed, vertex, skin_matrix(mesh, pose.bones, vertex));
        }
    }
}

void normalize_weights(std::span<float> weights) {
    double sum = 0;
    for (const float weight : weights) sum += static_cast<double>(weight);
    if (sum == 0) {
        weights[0] = 1;
        return;
    }
    for (float& weight : weights) weight = static_cast<float>(static_cast<double>(weight) / sum);
}

void Influences::add_vertex(const Mesh& mesh, std::uint32_t vertex, float share) {
    const std::size_t first = std::size_t{vertex} * mesh.bones_per_vertex;
    for (std::size_t i = first; i < first + mesh.bones_per_vertex; ++i) {
        const float weight = mesh.weights[i] * share;
        if (weight <= 0) continue;
        // Neighbours mostly list the same bones in the same order.
        std::size_t slot = i - first < count_ && items_[i - first].bone == mesh.bones[i] ? i - first : 0;
        while (slot < count_ && items_[slot].bone != mesh.bones[i]) ++slot;
        if (slot == count_) items_[count_++] = {mesh.bones[i], 0};
        items_[slot].weight += weight;
    }
}

std::uint16_t Influences::heaviest_bone() const {
    std::uint64_t highest = 0xFFFF;
    for (const Influence& item : std::span(items_, count_)) highest = std::max(highest, item.rank());
    return static_cast<std::uint16_t>(~highest);
}

void Influences::write_heaviest(std::span<std::uint16_t> bones, std::span<float> weights) {
    const auto heavier = [](const Influence& a, const Influence& b) { return a.rank() > b.rank(); };
    for (std::size_t i = 0; i < bones.size(); ++i) {
        if (i < count_) std::swap(items_[i], *std::min_element(items_ + i, items_ + count_, heavier));
        bones[i] = count_ == 0 ? 0 : items_[i < count_ ? i : 0].bone;
        weights[i] = i < count_ ? items_[i].weight : 0;
    }
    normalize_weights(weights);
}

}  // namespace detail

Result<Mesh> pose_mesh(const Mesh& mesh, const Pose& pose) noexcept {
    return detail::guarded([&]() -> Result<Mesh> {
        SUNDER_TRY(check_mesh(mesh));
        SUNDER_TRY(detail::check_pose(pose, mesh.bone_count(), mesh.morphs.size()));
        Mesh posed;
        detail::freeze_mesh(mesh, pose, posed);
        if (detail::find_non_finite(posed.positions) < posed.positions.size()) {
            return Error(ErrorCode::invalid_argument, "the pose moves a vertex beyond the range of a float");
        }
        return posed;
    });
}

Result<void> transform_mesh(Mesh& mesh, const Transform& transform) noexcept {
    SUNDER_TRY(check_mesh(mesh));
    if (!detail::is_finite(transform))
        return Error(ErrorCode::invalid_argument, "the transform is not finite");
    for (const Vec3 position : mesh.positions) {
        if (!detail::is_finite(transform.point(position))) {
            return Error(ErrorCode::invalid_argument,
                         "the transform moves a vertex beyond the range of a float");
        }
    }

    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        detail::transform_vertex(mesh, vertex, transform);
    }
    if (transform.determinant() < 0) {
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
            std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
    }
    return {};
}

}  // namespace sunder
