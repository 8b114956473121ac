#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "command.h"
#include "solid_input.h"

namespace sunder::cli {
namespace {

struct Cut {
    const Argument* argument = nullptr;
    Plane plane;
    std::vector<Blade> sweep;
};

Cut read_plane(const Argument& argument) {
    const std::vector<float> n = argument.floats(6);
    const Plane plane{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    if (plane.normal == Vec3{}) argument.refuse("the normal must not be zero");
    return {&argument, plane, {}};
}

Cut read_blade(const Argument& argument) {
    const std::vector<float> n = argument.floats(12);
    const Blade from{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    const Blade to{{n[6], n[7], n[8]}, {n[9], n[10], n[11]}};
    const Vec3 normal = normalized(cross(to.tip - from.hilt, to.hilt - from.tip));
    if (normal == Vec3{}) argument.refuse("the blade must sweep some area");
    return {&argument, {(from.hilt + from.tip + to.hilt + to.tip) / 4, normal}, {from, to}};
}

std::vector<Cut> read_cuts(const Arguments& arguments) {
    std::vector<Cut> cuts;
    for (const Argument& argument : arguments.options) {
        if (argument.name == "plane") cuts.push_back(read_plane(argument));
        if (argument.name == "blade") cuts.push_back(read_blade(argument));
    }
    return cuts;
}

void run_slice(const Arguments& arguments, Report& report) {
    const std::vector<Cut> cuts = read_cuts(arguments);
    SliceDef def;
    if (const Argument* const split = arguments.find("split"))
        def.split = static_cast<SplitMode>(split->choice({"islands", "sides"}));
    SolidInput input(arguments);
    def.pose = input.pose();
    def.pieces = input.piece_def();

    // A plane past the range of the model misses, which measures and finishes it as one piece.
    SliceDef miss = def;
    miss.plane.point.y = std::numeric_limits<float>::max();
    std::vector<SolidPiece> pieces{{input.solid(), {}, {}, PlaneSide::both, {}}};
    if (cuts.empty()) pieces[0] = must(slice_solid(input.solid(), miss), arguments.input).pieces[0];

    std::vector<std::uint32_t> severed;
    bool any_cut = false;
    Slices slices;
    Workspace workspace;
    Progress progress("Slicing", cuts.size());
    for (const Cut& cut : cuts) {
        def.plane = cut.plane;
        def.sweep = cut.sweep;
        for (const SolidPiece& piece : std::exchange(pieces, {})) {
            cut.argument->must(slice_solid(piece.solid, def, slices, workspace));
            any_cut = any_cut || slices.cut;
            severed.insert(severed.end(), slices.severed_joints.begin(), slices.severed_joints.end());
            std::move(slices.pieces.begin(), slices.pieces.end(), std::back_inserter(pieces));
        }
        progress.advance();
    }
    std::sort(severed.begin(), severed.end());
    report.set("cut", any_cut);
    if (!any_cut && !cuts.empty()) report.say("Nothing was cut");
    input.write(pieces, severed, report);
}

}  // namespace

Command slice_command() {
    return {.name = "slice",
            .help = "Cut a model with planes or blades, and cap the cuts",
            .input = "MODEL",
            .input_help = "A .glb, .gltf, .obj or .stl file",
            .options = with_solid_options(
                {{"plane", "PX,PY,PZ,NX,NY,NZ", "Cut with the plane through a point, with a normal",
                  Use::repeated},
                 {"blade", "HILT,TIP,HILT,TIP",
                  "Cut only what a blade passes right through between two places; four times X,Y,Z",
                  Use::repeated},
                 {"split", "islands|sides",
                  "Make a piece of each connected body (the default), or of each side"}}),
            .poses = true,
            .writes = Writes::meshes,
            .run = run_slice};
}

}  // namespace sunder::cli
