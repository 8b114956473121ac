// Each allocation of each operation fails in turn.
#include "hit/fixtures.h"
#include "sunder/physics.h"
#include "support/exhaust.h"

namespace sunder::test {
namespace {

const auto itself = [](const Mesh& mesh) { return mesh; };

TEST(Memory, MakingMeshes) {
    const Mesh source = creature(2, 4, 3);
    const Strided<Vec2> uvs[] = {source.uvs[0].data()};
    const Array<Vec4> white(source.vertex_count(), {1, 1, 1, 1});
    const Strided<Vec4> colors[] = {white.data()};
    const MorphDef morphs[] = {{source.normals.data(), source.normals.data()}};
    const ChannelDef channels[] = {{2, source.weights.data()}};
    const Submesh submeshes[] = {{0, source.triangle_count(), 3}};
    const MeshDef def{.vertex_count = source.vertex_count(),
                      .positions = source.positions.data(),
                      .indices = source.indices,
                      .submeshes = submeshes,
                      .normals = source.normals.data(),
                      .uvs = uvs,
                      .colors = colors,
                      .bones_per_vertex = 2,
                      .bones = source.bones.data(),
                      .weights = source.weights.data(),
                      .morphs = morphs,
                      .channels = channels};
    fail_each_allocation_without_leaks([&] { return make_mesh(def); });
    fail_each_allocation_without_leaks([] { return make_box_mesh(); });
    fail_each_allocation_without_leaks([] { return make_sphere_mesh(); });
    fail_each_allocation_without_leaks([] { return make_cylinder_mesh(); });
    fail_each_allocation_without_leaks([] { return make_torus_mesh(); });

    Random random(1);
    const OwnedPose pose = wild_pose(random);
    fail_each_allocation_without_leaks([&] { return pose_mesh(source, pose); });
}

TEST(Memory, NormalsThatDivideVertices) {
    fail_each_allocation_afresh([] { return creature(2, 4, 3); },
                                [](Mesh& mesh) { return compute_normals(mesh, {0.1F}).error(); }, itself);
}

TEST(Memory, AHull) {
    const Mesh torus = must(make_torus_mesh({.segments = 12, .rings = 6}));
    using Storage = std::pair<Mesh, Workspace>;
    fail_each_allocation_afresh(
        [] { return Storage(); },
        [&](Storage& out) { return convex_hull(torus.positions, {}, out.first, out.second).error(); },
        [](const Storage& out) { return out.first; });
    fail_each_allocation_without_leaks([&] { return convex_hull(torus.positions, {20}); });
}

TEST(Memory, CheckingMovingAndWeighingNeedNone) {
    Mesh mesh = creature(2);
    const auto run = [&] {
        must(check_mesh(mesh));
        must(transform_mesh(mesh, Transform::from({1, 2, 3}, {}, {-1, 2, 1})));
        must(mass_properties(mesh));
    };
    EXPECT_EQ(count_allocations(run), 0U);
}

}  // namespace
}  // namespace sunder::test
