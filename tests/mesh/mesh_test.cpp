#include "sunder/mesh.h"

#include "mesh/attributes.h"
#include "mesh/check.h"
#include "mesh/weld.h"
#include "sunder/primitives.h"
#include "support/measure.h"
#include "support/support.h"

namespace sunder::test {
namespace {

constexpr auto quarter_turn = static_cast<float>(detail::pi / 2);

/// A triangle with every kind of attribute, from interleaved vertices as an engine keeps them.
Mesh rich_triangle() {
    struct Vertex {
        Vec3 position, normal, delta;
        Vec2 uv;
        Vec4 color;
        std::uint16_t bones[2];
        float weights[2];
        float heat[2];
    };
    const Vertex vertices[] = {
        {{1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0}, {1, 0, 0, 1}, {0, 999}, {0.2F, 0}, {0, 10}},
        {{3, 0, 0}, {1, 0, 0}, {0, 0, 0}, {1, 0}, {0, 1, 0, 1}, {1, 2}, {3, 1}, {4, 20}},
        {{1, 2, 0}, {0, 0, 1}, {0, 0, 0}, {0, 1}, {0, 0, 1, 1}, {2, 1}, {0, 0}, {8, 30}},
    };
    constexpr std::size_t stride = sizeof(Vertex);
    const std::uint16_t indices[] = {0, 1, 2};
    const Strided<Vec2> uvs[] = {{&vertices->uv, stride}};
    const Strided<Vec4> colors[] = {{&vertices->color, stride}};
    const MorphDef morphs[] = {{.positions = {&vertices->delta, stride}}};
    const ChannelDef channels[] = {{2, {vertices->heat, stride}}};
    return must(make_mesh({.vertex_count = 3,
                           .positions = {&vertices->position, stride},
                           .indices16 = indices,
                           .normals = {&vertices->normal, stride},
                           .uvs = uvs,
                           .colors = colors,
                           .bones_per_vertex = 2,
                           .bones = {vertices->bones, stride},
                           .weights = {vertices->weights, stride},
                           .morphs = morphs,
                           .channels = channels}));
}

TEST(MakeMesh, ReadsStridedViewsAndNormalizesWeights) {
    const Mesh mesh = rich_triangle();
    EXPECT_EQ(mesh.corner(0, 2), (Vec3{1, 2, 0}));
    EXPECT_EQ(mesh.channels[0].values, (Array<float>{0, 10, 4, 20, 8, 30}));
    EXPECT_EQ(mesh.weights, (Array<float>{1, 0, 0.75F, 0.25F, 1, 0}));
    EXPECT_EQ(mesh.bone_count(), 3U);
}

TEST(MakeMesh, NumbersVerticesThatHaveNoIndices) {
    const Vec3 points[6] = {};
    EXPECT_EQ(must(make_mesh({.vertex_count = 6, .positions = points})).indices,
              (Array<std::uint32_t>{0, 1, 2, 3, 4, 5}));
    EXPECT_TRUE(
        fails(make_mesh({.vertex_count = 5, .positions = points}), ErrorCode::invalid_argument, "5 indices"));
    EXPECT_TRUE(fails(make_mesh({.vertex_count = 3}), ErrorCode::invalid_argument, "no positions"));
    EXPECT_TRUE(fails(make_mesh({.vertex_count = 1U << 31, .positions = points}), ErrorCode::limit_exceeded,
                      "33554432"));
}

TEST(CheckMesh, NamesTheFault) {
    const auto spoiled = [](const std::function<void(Mesh&)>& spoil, const char* words) {
        Mesh mesh = rich_triangle();
        spoil(mesh);
        return fails(check_mesh(mesh), ErrorCode::invalid_argument, words);
    };
    EXPECT_TRUE(spoiled([](Mesh& m) { m.indices[1] = 3; }, "index 3"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.positions[2].y = NAN; }, "position of vertex 2"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.uvs[0].pop_back(); }, "2 UV"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.weights[2] = 0.5F; }, "sum to 0.75"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.bones.pop_back(); }, "bone indices"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.submeshes = {{0, 2, 0}}; }, "cover 2"));
    EXPECT_TRUE(spoiled([](Mesh& m) { m.morphs[0].positions[0].x = INFINITY; }, "morph position"));
}

TEST(Attributes, AreAllInterpolated) {
    Mesh mesh = rich_triangle();
    const detail::VertexBlend blend{0, 1, 2, 0.5F, 0.25F};
    detail::append_blends(mesh, {&blend, 1}, mesh);
    must(check_mesh(mesh));
    EXPECT_EQ(mesh.positions[3], (Vec3{2, 0.5F, 0}));
    EXPECT_EQ(mesh.uvs[0][3], (Vec2{0.5F, 0.25F}));
    EXPECT_EQ(mesh.colors[0][3], (Vec4{0.25F, 0.5F, 0.25F, 1}));
    EXPECT_EQ(mesh.morphs[0].positions[3], (Vec3{0.25F, 0, 0}));
    EXPECT_EQ(mesh.channels[0].values[7], 20);
    EXPECT_TRUE(is_near(mesh.normals[3], normalized(Vec3{1, 0, 1}), 1e-6));
    // Bones 1 and 2 have 3/8 each, and bone 0, with 1/4, does not fit.
    EXPECT_EQ(mesh.bones, (Array<std::uint16_t>{0, 0, 1, 2, 2, 2, 1, 2}));
    EXPECT_EQ(mesh.weights[6], 0.5F);
}

TEST(Submeshes, GiveEachTriangleItsMaterial) {
    Mesh mesh;
    EXPECT_EQ(mesh.material_of(0), 0U);
    for (const std::uint32_t material : {7U, 7U, 4U}) detail::extend_submeshes(mesh.submeshes, material, 2);
    EXPECT_EQ(mesh.submeshes, (Array<Submesh>{{0, 4, 7}, {4, 2, 4}}));
    EXPECT_EQ(mesh.material_of(3), 7U);
    EXPECT_EQ(mesh.material_of(4), 4U);
}

TEST(PoseMesh, MorphsAndThenSkins) {
    const Transform bones[] = {
        Transform::from({}, Quat::from_axis_angle({0, 0, 1}, quarter_turn)), {}, Transform::from({0, 0, 4})};
    const float morph_weights[] = {1};
    const Mesh posed = must(pose_mesh(rich_triangle(), {bones, morph_weights}));
    EXPECT_TRUE(is_near(posed.positions[0], {0, 2, 0}, 1e-6));
    EXPECT_EQ(posed.positions[1], (Vec3{3, 0, 1}));
    EXPECT_EQ(posed.bones_per_vertex, 0U);
    EXPECT_TRUE(fails(pose_mesh(rich_triangle(), {{bones, 2}}), ErrorCode::invalid_argument, "needs 3"));
}

TEST(TransformMesh, KeepsAMirroredMeshFacingOutward) {
    Mesh box = must(make_box_mesh());
    must(transform_mesh(box, Transform::from({5, 0, 0}, {}, {-2, 1, 3})));
    EXPECT_NEAR(volume_of(box), 6, 1e-9);
    for (std::uint32_t t = 0; t < box.triangle_count(); ++t) {
        EXPECT_EQ(box.normals[box.indices[3 * t]], normalized(normal_of(box, t)).as<float>());
    }
}

TEST(ComputeNormals, KeepsCreasesAndSmoothsSeams) {
    const Mesh ball = must(make_sphere_mesh());
    Mesh renewed = ball;
    must(compute_normals(renewed));
    ASSERT_EQ(renewed.vertex_count(), ball.vertex_count());
    for (const std::uint32_t v : ball.indices)
        EXPECT_TRUE(is_near(renewed.normals[v], ball.normals[v], 0.01));

    const Mesh corner{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                      .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};
    Mesh faceted = corner;
    must(compute_normals(faceted));
    EXPECT_EQ(faceted.vertex_count(), 12U);
    for (std::uint32_t i = 0; i < 12; ++i) {
        EXPECT_TRUE(is_near(faceted.normals[faceted.indices[i]],
                            normalized(normal_of(corner, i / 3)).as<float>(), 1e-6));
    }
    must(compute_normals(faceted, {.crease_angle = 4}));
    EXPECT_TRUE(is_near(faceted.normals[0], normalized(Vec3{-1, -1, -1}), 1e-6));
}

// Dents, slices and `split_mesh` put their results to this check too.
TEST(MakeMesh, TheLimitsHoldToTheLastTriangleAndVertex) {
    constexpr std::uint64_t most = 1U << 25;
    must(detail::check_mesh_size(3 * most, most));
    EXPECT_TRUE(fails(detail::check_mesh_size(3, most + 1), ErrorCode::limit_exceeded, "33554433 triangles"));
    EXPECT_TRUE(fails(detail::check_mesh_size(3 * most + 1, 1), ErrorCode::limit_exceeded, "100663296"));
    Mesh mesh = rich_triangle();
    mesh.bones_per_vertex = 9;
    EXPECT_TRUE(fails(check_mesh(mesh), ErrorCode::limit_exceeded, "limit of 8"));
}

TEST(Weld, JoinsEqualPositionsIntoIslands) {
    const Array<Vec3> positions{{0, 0, 0}, {1, 0, 0},     {0, 1, 0}, {5, 0, 0}, {6, 0, 0},
                                {5, 1, 0}, {-0.0F, 0, 0}, {0, 0, 1}, {0, 0, 2}};
    const Array<std::uint32_t> indices{3, 4, 5, 0, 1, 2, 6, 7, 8};
    Workspace workspace;
    Array<std::uint32_t> ids;
    Array<std::uint32_t> islands;
    EXPECT_EQ(detail::weld_positions(positions, ids, workspace), 8U);
    EXPECT_EQ(ids, (Array<std::uint32_t>{0, 1, 2, 3, 4, 5, 0, 6, 7}));
    EXPECT_EQ(detail::label_islands(indices, ids, 8, islands, workspace), 2U);
    EXPECT_EQ(islands, (Array<std::uint32_t>{0, 1, 1}));
}

}  // namespace
}  // namespace sunder::test
