#include <fmt/format.h>

#include "command.h"
#include "input.h"
#include "solid_input.h"
#include "sunder/carve.h"

namespace sunder::cli {
namespace {

struct ToolUse {
    const Argument* option = nullptr;
    CarveTool tool;
    CarveMode mode = CarveMode::subtract;
    Vec3d position;  ///< Of the tool's origin, in the file's coordinates.
    Transform turn;
};

float length_of(const Argument& option, double value) {
    if (!(static_cast<float>(value) > 0)) option.refuse("its sizes must be above 0");
    return static_cast<float>(value);
}

/// A tool along Y that reaches from one place to another.
ToolUse use_of_rod(const Argument& option, ToolDef def) {
    const std::vector<double> n = option.coordinates(7);
    const Vec3d from{n[0], n[1], n[2]}, to{n[3], n[4], n[5]};
    if (from == to) option.refuse("its two ends must differ");
    def.radius = length_of(option, n[6]);
    def.height = length_of(option, distance(from, to));
    const Vec3 y = normalized(to - from).as<float>();
    const Vec3 x = normalized(cross(y, std::abs(y.z) < 0.9F ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
    return {
        &option, option.must(make_tool(def)), CarveMode::subtract, (from + to) / 2, {x, y, cross(x, y), {}}};
}

ToolUse use_of_model(const Argument& option, CarveMode mode, const Arguments& arguments) {
    const io::Model model = load_still_model(option.text, arguments);
    const Solid solid =
        must(make_solid(model.parts[0].mesh, {.double_sided = is_double_sided(model)}), option.text);
    return {&option, must(make_solid_tool(solid), option.text), mode, model.origin};
}

std::vector<ToolUse> read_tool_uses(const Arguments& arguments) {
    ToolDef round;
    if (const Argument* const segments = arguments.find("segments"))
        round.segments = static_cast<std::uint32_t>(segments->integer(3, 256));
    if (const Argument* const seed = arguments.find("seed")) round.seed = seed->integer();
    std::vector<ToolUse> uses;
    for (const Argument& option : arguments.options) {
        ToolDef def = round;
        if (option.name == "box") {
            const std::vector<double> n = option.coordinates(6);
            def.size = {length_of(option, n[3]), length_of(option, n[4]), length_of(option, n[5])};
            uses.push_back({&option, option.must(make_tool(def)), CarveMode::subtract, {n[0], n[1], n[2]}});
        } else if (option.name == "ball" || option.name == "rough-ball") {
            const std::vector<double> n = option.coordinates(4);
            def.shape = option.name == "ball" ? ToolShape::ball : ToolShape::rough_ball;
            def.radius = length_of(option, n[3]);
            def.seed += uses.size();
            uses.push_back({&option, option.must(make_tool(def)), CarveMode::subtract, {n[0], n[1], n[2]}});
        } else if (option.name == "cylinder" || option.name == "capsule" || option.name == "cone") {
            def.shape = option.name == "cone"      ? ToolShape::cone
                        : option.name == "capsule" ? ToolShape::capsule
                                                   : ToolShape::cylinder;
            uses.push_back(use_of_rod(option, def));
        } else if (option.name == "subtract") {
            uses.push_back(use_of_model(option, CarveMode::subtract, arguments));
        } else if (option.name == "intersect") {
            uses.push_back(use_of_model(option, CarveMode::intersect, arguments));
        } else if (option.name == "unite") {
            uses.push_back(use_of_model(option, CarveMode::unite, arguments));
        }
    }
    return uses;
}

/// The model, and the pieces that have come loose from it. Later tools carve those too.
class Carving {
public:
    explicit Carving(const SolidInput& input) : input_(input), solids_{input.solid()} {}

    /// Returns whether it cut anything.
    bool apply(const ToolUse& use) {
        CarveDef def{
            .transform = use.turn, .mode = use.mode, .pose = input_.pose(), .pieces = input_.piece_def()};
        def.transform.position = to_local(use.position, input_.origin());
        def.pieces.skin = SkinMode::keep;
        def.pieces.mass = def.pieces.collider = false;
        bool is_cut = false;
        for (std::size_t i = 0, count = use.mode == CarveMode::unite ? 1 : solids_.size(); i < count; ++i) {
            use.option->must(carve_solid(solids_[i], use.tool, def, carved_, workspace_));
            is_cut |= carved_.cut;
            for (const SolidPiece& piece : carved_.loose) solids_.push_back(piece.solid);
            severed_joints.insert(severed_joints.end(), carved_.severed_joints.begin(),
                                  carved_.severed_joints.end());
        }
        return is_cut;
    }

    std::vector<SolidPiece> finish(const std::string& path) {
        std::ranges::sort(severed_joints);
        std::vector<SolidPiece> pieces;
        for (const Solid& solid : solids_) {
            if (!solid.mesh().indices.empty())
                pieces.push_back(must(make_piece(solid, input_.piece_def(), input_.pose()), path));
        }
        return pieces;
    }

    std::vector<std::uint32_t> severed_joints;

private:
    const SolidInput& input_;
    std::vector<Solid> solids_;
    Carved carved_;
    Workspace workspace_;
};

void run_carve(const Arguments& arguments, Report& report) {
    const std::vector<ToolUse> uses = read_tool_uses(arguments);
    if (uses.empty()) fail("carve", "it needs a tool, such as --box, --ball or --subtract", Exit::bad_option);
    SolidInput input(arguments);
    Carving carving(input);
    std::size_t misses = 0;
    for (const ToolUse& use : uses) misses += carving.apply(use) ? 0 : 1;
    const std::vector<SolidPiece> pieces = carving.finish(arguments.input);
    if (pieces.empty()) fail(arguments.input, "the tools leave nothing of it");
    report.set("misses", misses);
    if (misses > 0) report.say(fmt::format("{} of {} changed nothing", misses, counted(uses.size(), "tool")));
    input.write(pieces, carving.severed_joints, report);
}

}  // namespace

Command carve_command() {
    const char* const rod = "X0,Y0,Z0,X1,Y1,Z1,R";
    return {.name = "carve",
            .help = "Take holes and bites out of a model, or combine it with another",
            .input = "MODEL",
            .input_help = "A .glb, .gltf, .obj or .stl file",
            .options = with_solid_options(
                {{"box", "CX,CY,CZ,SX,SY,SZ", "Take out a box, by its centre and its sides", Use::repeated},
                 {"ball", "X,Y,Z,R", "Take out a ball", Use::repeated},
                 {"rough-ball", "X,Y,Z,R", "Take out a faceted lump", Use::repeated},
                 {"cylinder", rod, "Take out a cylinder between two places", Use::repeated},
                 {"capsule", rod, "The same with round ends", Use::repeated},
                 {"cone", rod, "Take out a cone, from its base to its tip", Use::repeated},
                 {"subtract", "MODEL", "Take out another model", Use::repeated},
                 {"intersect", "MODEL", "Keep only what is inside another model", Use::repeated},
                 {"unite", "MODEL", "Add another model", Use::repeated},
                 {"segments", "N", "Flat sides around a round tool; 16 by default"},
                 {"seed", "S", "Chooses the lumps; 0 by default"}}),
            .poses = true,
            .writes = Writes::meshes,
            .run = run_carve};
}

}  // namespace sunder::cli
