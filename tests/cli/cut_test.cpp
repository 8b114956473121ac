#include "cli/cli_test.h"
#include "sunder/io/shape_file.h"
#include "support/measure.h"

namespace sunder::test {
namespace {

class CutCommand : public CliTest {
protected:
    CutCommand() {
        write("square.wkt", "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))");
        write("tool.wkt", "POLYGON ((8 2, 12 2, 12 4, 8 4))");
    }

    void expect_pieces(Words options, std::size_t count, double area) const {
        options.insert(options.begin(), {"cut", "square.wkt"});
        const Printed printed = json(options);
        EXPECT_EQ(printed.size("pieces"), count) << options[2];
        EXPECT_NEAR(printed.number("area"), area, 1e-5) << options[2];
    }
};

TEST_F(CutCommand, AppliesEachEditInOrder) {
    expect_pieces({"--line", "-1,2,11,5", "--line=5,0,5,1"}, 4, 100);
    expect_pieces({"--segment=-1,5,6,5", "--width=0.5"}, 1, 97);
    expect_pieces({"--path=2,2,7,3,5,8,2,2"}, 2, 100);
    expect_pieces({"--bezier=0,0,3,7,7,7,10,0", "--catmull-rom=-1,9,5,8,11,9"}, 3, 100);
    expect_pieces({"--subtract=tool.wkt"}, 1, 96);
    expect_pieces({"--intersect=tool.wkt"}, 1, 4);
    expect_pieces({"--line=0,3,1,3", "--line=0,8,1,8", "--unite=tool.wkt"}, 2, 104);
    expect_pieces({"--unite=tool.wkt", "--subtract=tool.wkt"}, 1, 96);
    write("far.wkt", "POLYGON ((20 0, 22 0, 22 3, 20 3))");
    expect_pieces({"--unite=far.wkt"}, 2, 106);
    expect_pieces({"--bite=5,5,100"}, 0, 0);
    expect_pieces({"--shatter=20", "--seed=3", "--at=2,2"}, 20, 100);
    expect_pieces({"--shatter=5", "--pattern=radial"}, 5, 100);
}

TEST_F(CutCommand, ASpriteKeepsItsTextureThroughAModelFile) {
    io::Image image{8, 4, std::vector<std::uint8_t>(8 * 4 * 4, 255)};
    must(io::write_png(path("sprite.png"), image));
    EXPECT_EQ(json({"info", "sprite.png"}).number("area"), 32);
    succeeds({"convert", "sprite.png", "-o", "sprite.glb"});
    succeeds({"cut", "sprite.glb", "--line=1,0,6,4", "-o", "halves.glb"});
    const io::Model model = must(io::read_model(path("halves.glb")));
    const Mesh& mesh = model.parts[0].mesh;
    EXPECT_EQ(must(io::decode_image(model.images.at(0))), image);
    EXPECT_NEAR(area_of(mesh), 32, 1e-4);
    for (std::uint32_t v = 0; v < mesh.vertex_count(); ++v) {
        EXPECT_LT(distance(mesh.uvs[0][v], {mesh.positions[v].x / 8, 1 - mesh.positions[v].y / 4}), 1e-6);
    }
    succeeds({"convert", "sprite.glb", "-o", "sprite.geojson"});
    EXPECT_EQ(must(io::read_outlines(path("sprite.geojson"))).at(0).at(0).size(), 4U);
}

TEST_F(CutCommand, RefusesBadOptionsAndSolids) {
    for (const char* bad :
         {"--line=1,1,1,1", "--path=0,0,1", "--bezier=0,0,1,1", "--bite=0,0,0", "--shatter=0", "--seed=1",
          "--fill-rule=both", "--pattern=radial", "--sprite-tolerance=-1"}) {
        const std::string option = bad;
        EXPECT_TRUE(refuses(2, option.substr(0, option.find('=')), {"cut", "square.wkt", option}));
    }
    EXPECT_TRUE(refuses(1, "gone.wkt", {"cut", "square.wkt", "--subtract=gone.wkt"}));
    write("cube.obj", cube_obj);
    EXPECT_TRUE(refuses(1, "not flat", {"cut", "cube.obj"}));
}

}  // namespace
}  // namespace sunder::test
