#include "cli/cli_test.h"
#include "sunder/io/file.h"
#include "sunder/primitives.h"
#include "support/measure.h"

namespace sunder::test {
namespace {

class HitCommand : public CliTest {
protected:
    [[nodiscard]] std::string cube() const {
        must(io::write_model(path("cube.obj"), {.parts = {{"cube", must(make_box_mesh())}}}));
        return path("cube.obj");
    }

    [[nodiscard]] std::string queries(const std::string& text) const {
        must(io::write_file(path("queries.csv"), text));
        return path("queries.csv");
    }
};

TEST_F(HitCommand, ReportsASphereThatStrikes) {
    const Printed hit = json({"hit", cube(), "--from", "0.1,2,0.2", "--to", "0.1,0,0.2", "--radius", "0.5"});
    EXPECT_TRUE(hit.flag("hit"));
    EXPECT_EQ(hit.number("fraction"), 0.5);
    EXPECT_TRUE(is_near(hit.vec3("point"), {0.1F, 0.5F, 0.2F}, 1e-6));
    EXPECT_EQ(hit.vec3("normal"), (Vec3{0, 1, 0}));
}

TEST_F(HitCommand, AnswersEachLineOfAFile) {
    const auto answers =
        json_lines({"hit", cube(), "--queries", queries("# a remark\n0,2,0,0,0,0,0\n\n3,2,0,3,0,0")});
    ASSERT_EQ(answers.size(), 2U);
    EXPECT_EQ(answers[0].number("fraction"), 0.75);
    EXPECT_FALSE(answers[1].flag("hit"));
}

TEST_F(HitCommand, ReadsQueriesAsSpreadsheetsSaveThem) {
    for (const char* text :
         {"0;2,5;0;0;0;0;0,25\n;;;;;;\n", R"("0","2.5","0","0","0","0","0.25")",
          "#x,y,z\n#Why? Because\n0,2.5,0,0,0,0,0.25,,\n,,,\n", "0\t2.5\t0\t0\t0\t0\t0.25\t"}) {
        const auto answers = json_lines({"hit", cube(), "--queries", queries(text)});
        ASSERT_EQ(answers.size(), 1U) << text;
        EXPECT_NEAR(answers[0].number("fraction"), 0.7, 1e-6) << text;
    }
    for (const auto& [text, cause] : {std::pair{"#N/A,2,0,0,0,0", "'#N/A' is not"},
                                      {"#DIV/0!;2;0;0;0;0", "'#DIV/0!' is not"},
                                      {"0\t2,5\t0\t0\t0\t0", "has a comma"},
                                      {R"(0,"2,5",0,0,0,0)", "has a comma"}})
        EXPECT_TRUE(refuses(1, cause, {"hit", cube(), "--queries", queries(text)}));
}

TEST_F(HitCommand, RefusesBadQueries) {
    EXPECT_TRUE(refuses(1, "line 2", {"hit", cube(), "--queries", queries("0,2,0,0,0,0,0\n0,2,0,0,0,0,-1")}));
    EXPECT_TRUE(refuses(2, "--to", {"hit", cube(), "--from", "0,0,0"}));
    EXPECT_TRUE(refuses(2, "radius", {"hit", cube(), "--from", "0,0,0", "--to", "1,0,0", "--radius=-1"}));
}

TEST_F(HitCommand, DentKeepsACubeClosed) {
    Words words{"dent",        cube(),       "--at=0,0.5,0",      "--radius=0.4",
                "--depth=0.1", "--detail=8", "--direction=0,-1,0"};
    const Mesh mesh = parts(words).at(0).mesh;
    EXPECT_EQ(count_edges(mesh).open, 0U);
    // A bell fills a third of the cylinder around it.
    EXPECT_NEAR(volume_of(mesh), 1 - detail::pi * 0.16 * 0.1 / 3, 2e-4);
    words.back() = "--direction=0,0,0";
    EXPECT_TRUE(refuses(2, "direction", words));
}

}  // namespace
}  // namespace sunder::test
