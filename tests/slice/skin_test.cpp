#include <array>

#include "solids.h"
#include "sunder/shatter.h"

namespace sunder::test {
namespace {

class Skin : public testing::Test {
protected:
    [[nodiscard]] Slices cut_as(SkinMode mode) const {
        return must(slice_solid(
            limb, {.plane = plane, .pose = pose, .pieces = {.skin = mode, .bone_parents = parents}}));
    }

    const Solid limb = solid_of(limb_mesh());
    const std::vector<Transform> bones = bent_bones(1);
    const std::array<float, 1> bulge{0.5F};
    const Pose pose{bones, bulge};
    /// Bones 2 and 3 move no vertex: one is the root, and the other hangs from the upper bone.
    const std::array<std::uint32_t, 4> parents{2, 0, no_index, 1};
    const Plane plane{{0, 0.05F, 0}, normalized(Vec3{-0.4F, 1, 0.2F})};
};

TEST_F(Skin, NothingJumpsAtTheMomentOfTheCut) {
    const Slices expected = cut(must(pose_mesh(limb.mesh(), pose)), plane);
    for (const SkinMode mode : {SkinMode::keep, SkinMode::rebind, SkinMode::freeze}) {
        const Slices slices = cut_as(mode);
        ASSERT_EQ(slices.pieces.size(), 2U);
        for (std::size_t i = 0; i < 2; ++i) {
            const Mesh& mesh = slices.pieces[i].mesh();
            EXPECT_EQ(mesh.bones_per_vertex == 0 && mesh.morphs.empty(), mode == SkinMode::freeze);
            const Mesh posed = mode == SkinMode::freeze ? mesh : must(pose_mesh(mesh, pose));
            const Mesh& rigid = expected.pieces[i].mesh();
            ASSERT_EQ(posed.vertex_count(), rigid.vertex_count());
            for (std::uint32_t v = 0; v < posed.vertex_count(); ++v) {
                EXPECT_TRUE(is_near(posed.positions[v], rigid.positions[v], 1e-6));
                EXPECT_TRUE(is_near(posed.normals[v], rigid.normals[v], 1e-5));
            }
            EXPECT_NEAR(slices.pieces[i].mass.volume, expected.pieces[i].mass.volume, 1e-6);
            EXPECT_NEAR(volume_of(slices.pieces[i].collider), volume_of(expected.pieces[i].collider), 1e-4);
        }
    }
}

TEST_F(Skin, BothHalvesGoOnAnimatingAndStayClosed) {
    const Slices slices = cut_as(SkinMode::keep);
    for (const float angle : {0.0F, -0.7F}) {
        const std::vector<Transform> later = bent_bones(angle);
        const std::array weights{1.0F};
        double volume = 0;
        for (const SolidPiece& piece : slices.pieces) {
            const Mesh posed = must(pose_mesh(piece.mesh(), {later, weights}));
            EXPECT_EQ(count_edges(posed).open, 0U);
            volume += volume_of(posed);
        }
        EXPECT_NEAR(volume / volume_of(must(pose_mesh(limb.mesh(), {later, weights}))), 1, 0.01);
    }
}

TEST_F(Skin, BonesAreSharedOutOnce) {
    const Slices slices = cut_as(SkinMode::keep);
    EXPECT_TRUE(slices.pieces[0].bones == Array<std::uint32_t>({1, 3}));
    EXPECT_TRUE(slices.pieces[1].bones == Array<std::uint32_t>({0, 2}));
    EXPECT_TRUE(slices.severed_joints == Array<std::uint32_t>({1}));

    const SliceDef lower{.plane = {{0, -0.3F, 0}}, .pose = pose, .pieces = {.bone_parents = parents}};
    const Slices again = must(slice_solid(slices.pieces[1].solid, lower));
    EXPECT_TRUE(again.pieces[0].bones.empty() && again.severed_joints.empty());
    EXPECT_TRUE(again.pieces[1].bones == Array<std::uint32_t>({0, 2}));
}

TEST_F(Skin, AReboundPieceIgnoresTheBonesOfOthers) {
    const Slices slices = cut_as(SkinMode::rebind);
    for (std::size_t i = 0; i < 2; ++i) {
        std::vector<Transform> flung = bones;
        flung[i].position = {50, 0, 0};
        const Mesh& mesh = slices.pieces[i].mesh();
        EXPECT_TRUE(must(pose_mesh(mesh, {flung, bulge})) == must(pose_mesh(mesh, pose)));
        EXPECT_EQ(count_edges(must(pose_mesh(mesh, pose))).open, 0U);
    }
}

TEST_F(Skin, ShattersInItsPose) {
    const Shards shards =
        must(shatter_solid(limb, {.count = 20, .pose = pose, .pieces = {.skin = SkinMode::freeze}}));
    EXPECT_TRUE(are_closed(shards.pieces));
    EXPECT_NEAR(total_volume(shards.pieces), volume_of(must(pose_mesh(limb.mesh(), pose))), 1e-5);
}

TEST_F(Skin, VerticesThatAPoseWillPartAreNotWelded) {
    Mesh stack = joined(box_mesh({}, {1, 1, 1}), box_mesh({0, 1, 0}, {1, 2, 1}));
    stack.bones_per_vertex = 1;
    stack.weights.assign(48, 1);
    stack.bones.assign(24, 0);
    stack.bones.resize(48, 1);
    const Slices slices =
        must(slice_solid(solid_of(stack), {.plane = {{0, 0, 0.5F}, {0.1F, 0, 1}}, .pose = {bones}}));
    for (const SolidPiece& piece : slices.pieces) {
        EXPECT_EQ(count_edges(must(pose_mesh(piece.mesh(), {bones}))).open, 0U);
    }
}

TEST_F(Skin, APointIsCarriedToItsPlaceOnItsPiece) {
    Random random(8);
    const auto place = [&](const Mesh& mesh, std::uint32_t t, float u, float v) {
        const Mesh posed = mesh.morphs.empty() ? mesh : must(pose_mesh(mesh, pose));
        return posed.corner(t, 0) * (1 - u - v) + posed.corner(t, 1) * u + posed.corner(t, 2) * v;
    };
    for (const SkinMode mode : {SkinMode::keep, SkinMode::freeze}) {
        const Slices slices = cut_as(mode);
        for (std::uint32_t t = 0; t < limb.mesh().triangle_count(); ++t) {
            const Vec2 uv{random.between(0.0F, 0.5F), random.between(0.0F, 0.5F)};
            const Vec3 before = place(limb.mesh(), t, uv.x, uv.y);
            const PiecePoint found =
                must(carry_point(limb, t, {1 - uv.x - uv.y, uv.x, uv.y}, slices.pieces, pose));
            EXPECT_EQ(found.piece, dot(before - plane.point, plane.normal) > 0 ? 0U : 1U);
            EXPECT_TRUE(is_near(place(slices.pieces[found.piece].mesh(), found.triangle, found.barycentrics.y,
                                      found.barycentrics.z),
                                before, 1e-6));
        }
    }
    EXPECT_TRUE(
        fails(carry_point(limb, 9999, {1, 0, 0}, {}), ErrorCode::invalid_argument, "no triangle 9999"));
    EXPECT_TRUE(
        fails(carry_point(limb, 0, {1, 0, 0}, {}), ErrorCode::invalid_argument, "none of the pieces"));
}

TEST_F(Skin, ASteadyRunAllocatesNothingInAnyMode) {
    for (const SkinMode mode : {SkinMode::keep, SkinMode::rebind, SkinMode::freeze}) {
        Slices slices;
        Workspace workspace;
        const SliceDef def{.plane = plane, .pose = pose, .pieces = {.skin = mode, .bone_parents = parents}};
        must(slice_solid(limb, def, slices, workspace));
        EXPECT_EQ(count_allocations([&] { must(slice_solid(limb, def, slices, workspace)); }), 0U);
    }
}

TEST_F(Skin, BadPosesAndSkeletonsAreRefused) {
    const auto with_parents = [&](std::vector<std::uint32_t> list) {
        return slice_solid(limb, {.pieces = {.bone_parents = list}});
    };
    EXPECT_TRUE(fails(slice_solid(limb, {.pose = {std::span(bones).first(1)}}), ErrorCode::invalid_argument,
                      "needs 2"));
    EXPECT_TRUE(fails(with_parents({no_index}), ErrorCode::invalid_argument, "has 2 bones"));
    EXPECT_TRUE(fails(with_parents({no_index, 7}), ErrorCode::invalid_argument, "parent of bone 1"));
    EXPECT_TRUE(fails(with_parents({1, 0}), ErrorCode::limit_exceeded, "loop"));

    std::vector<std::uint32_t> chain{no_index};
    for (std::uint32_t bone = 0; bone < 256; ++bone) chain.push_back(bone);
    must(with_parents(chain));
    chain.push_back(256);
    EXPECT_TRUE(fails(with_parents(chain), ErrorCode::limit_exceeded, "limit of 256"));
}

}  // namespace
}  // namespace sunder::test
