#include "command.h"
#include "solid_input.h"
#include "sunder/limits.h"
#include "sunder/shatter.h"
#include "threads.h"

namespace sunder::cli {
namespace {

ShatterSolidDef read_pattern(const Arguments& arguments) {
    ShatterSolidDef def;
    def.count = static_cast<std::uint32_t>(arguments.get("pieces").integer(1, limits::shatter_pieces));
    if (const Argument* const seed = arguments.find("seed")) def.seed = seed->integer();
    if (const Argument* const at = arguments.find("at")) def.impact = at->vec3();
    if (const Argument* const radius = arguments.find("impact-radius")) {
        def.impact_radius = radius->number();
        if (def.impact_radius <= 0) radius->refuse("the radius must be above zero");
        if (!def.impact) radius->refuse("it needs --at");
    }
    if (const Argument* const through = arguments.find("through")) {
        def.through = through->vec3();
        if (def.through == Vec3{}) through->refuse("the direction must not be zero");
    }
    return def;
}

void run_shatter(const Arguments& arguments, Report& report) {
    ShatterSolidDef def = read_pattern(arguments);
    SolidInput input(arguments);
    def.pose = input.pose();
    def.pieces = input.piece_def();
    def.executor = executor();
    const Shards shards = must(shatter_solid(input.solid(), def), arguments.input);

    std::vector<Json> contacts;
    for (const PieceContact& contact : shards.contacts) {
        contacts.push_back(Json::object({{"pieces", std::vector<Json>{contact.first, contact.second}},
                                         {"area", contact.area},
                                         {"center", contact.center},
                                         {"normal", contact.normal}}));
    }
    report.set("contacts", contacts);
    input.write(shards.pieces, shards.severed_joints, report);
}

}  // namespace

Command shatter_command() {
    return {
        .name = "shatter",
        .help = "Break a model into Voronoi pieces",
        .input = "MODEL",
        .input_help = "A .glb, .gltf, .obj or .stl file",
        .options = with_solid_options(
            {{"pieces", "N", "How many sites to draw; a cell that falls apart gives several pieces",
              Use::required},
             {"seed", "S", "The same seed gives the same pieces; 0 by default"},
             {"at", "X,Y,Z", "Gather small pieces about an impact"},
             {"impact-radius", "R", "How far from the impact they reach; a quarter of the model by default"},
             {"through", "X,Y,Z", "Break a pane: every crack runs through it in this direction"}}),
        .poses = true,
        .writes = Writes::meshes,
        .run = run_shatter};
}

}  // namespace sunder::cli
