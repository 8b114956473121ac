#include "cli/cli_test.h"
#include "support/measure.h"
#include "voxel/vox_writer.h"

namespace sunder::test {
namespace {

class TerrainCommand : public CliTest {
protected:
    /// A slab of 20 by 20 by 4, and on it a pillar of 4 by 4 by 16. With Y up, it spans -10 to 10.
    TerrainCommand() {
        std::vector<VoxCell> cells;
        for (int i = 0; i < 8000; ++i) {
            const VoxCell cell = {i % 20, i / 20 % 20, i / 400, 1 + i / 4000};
            if (cell.z < 4 || (cell.x / 4 == 2 && cell.y / 4 == 2)) cells.push_back(cell);
        }
        write("pillar.vox", vox_file(vox_model({20, 20, 20}, cells)));
    }
};

TEST_F(TerrainCommand, InfoCountsTheVoxels) {
    const Printed info = json({"info", "pillar.vox"});
    EXPECT_EQ(info.number("voxels"), 1600 + 256);
    EXPECT_EQ(info.vec3("min"), (Vec3{-10, -10, -10}));
    EXPECT_EQ(info.vec3("max"), (Vec3{9, 9, 9}));
}

TEST_F(TerrainCommand, DetachesAndTears) {
    const std::vector<io::Part> pieces =
        parts({"terrain", "pillar.vox", "--dig=0,0,0,4", "--detach", "--tear=6,-6,6,3"});
    ASSERT_EQ(pieces.size(), 3U);
    EXPECT_EQ(pieces[1].name, "debris_1");
    EXPECT_GT(pieces[1].mesh.bounds().min.y, 2);
    for (const io::Part& piece : pieces) EXPECT_EQ(count_edges(piece.mesh).open, 0U);
    succeeds({"terrain", "pillar.vox", "--dig=0,0,0,4", "--detach", "-o", "out.glb"});
    EXPECT_TRUE(is_valid_glb("out.glb"));
}

TEST_F(TerrainCommand, EditsSavesAndRecordsAllLeadToOneChecksum) {
    write(
        "edits.txt",
        "# A comment\r\ndig sphere 0,0,0,3\n\nfill capsule -5,-5,0 5,-5,0 2 entry=9\n"
        "paint box 0 -8 0 9 9 9 rotation=0,0.6,0,0.8 entry=4  # Another\nsmooth rough_sphere 5,-6,5,4 seed=3 "
        "roughness=0.5\n");
    const Printed edited = json(
        {"terrain", "pillar.vox", "--edits", "edits.txt", "--record", "edits.bin", "--save", "whole.sunder"});
    const std::string checksum = edited.text("checksum");
    EXPECT_TRUE(edited.number("removed") > 50 && edited.number("added") > 50);
    EXPECT_EQ(json({"info", "whole.sunder"}).text("checksum"), checksum);
    EXPECT_EQ(json({"terrain", "pillar.vox", "--edits", "edits.bin", "--save", "part.sunder", "--difference"})
                  .text("checksum"),
              checksum);
    EXPECT_EQ(json({"terrain", "pillar.vox", "--load", "part.sunder"}).text("checksum"), checksum);
    EXPECT_EQ(json({"terrain", "pillar.vox", "--edits", "edits.txt", "--reset"}).text("checksum"),
              json({"terrain", "pillar.vox"}).text("checksum"));
}

TEST_F(TerrainCommand, VoxelizesAModel) {
    write("cube.obj", cube_obj);
    EXPECT_EQ(json({"terrain", "cube.obj", "--voxel-size=0.0625"}).number("voxels"), 4096);
}

TEST_F(TerrainCommand, NamesTheCauseOfARefusal) {
    write("edits.txt", "dig sphere 0,0,0,3\ndig cone 1,2,3\n");
    write("bad.sunder", "SNDR");
    EXPECT_TRUE(refuses(2, "radius", {"terrain", "pillar.vox", "--dig=0,0,0,-1"}));
    EXPECT_TRUE(refuses(2, "1 model", {"terrain", "pillar.vox", "--model=1"}));
    EXPECT_TRUE(refuses(2, "voxel size", {"terrain", "pillar.vox", "--voxel-size=0"}));
    EXPECT_TRUE(refuses(2, "needs --save", {"terrain", "pillar.vox", "--difference"}));
    EXPECT_TRUE(refuses(1, "line 2: 'cone'", {"terrain", "pillar.vox", "--edits", "edits.txt"}));
    EXPECT_TRUE(refuses(1, "cut short", {"terrain", "bad.sunder"}));
}

}  // namespace
}  // namespace sunder::test
