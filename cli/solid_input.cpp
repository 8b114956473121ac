#include "solid_input.h"

#include <fmt/core.h>

#include "input.h"
#include "output.h"

namespace sunder::cli {
namespace {

SolidDef solid_def_of(const Arguments& arguments) {
    SolidDef def;
    if (const Argument* const open = arguments.find("open")) {
        def.open = static_cast<OpenPolicy>(open->choice({"seal", "sheet", "refuse"}));
    }
    if (const Argument* const touch = arguments.find("touch-distance")) {
        def.touch_distance = touch->number();
        if (*def.touch_distance < 0) touch->refuse("the distance must not be negative");
    }
    return def;
}

SolidPieceDef piece_def_of(const Arguments& arguments) {
    SolidPieceDef def;
    def.collider = false;
    def.cap.enabled = !arguments.has("no-caps");
    if (const Argument* const scale = arguments.find("cap-uv-scale")) def.cap.uv_scale = scale->number();
    if (const Argument* const skin = arguments.find("skin")) {
        def.skin = static_cast<SkinMode>(skin->choice({"keep", "rebind", "freeze"}));
    }
    return def;
}

Vec4 cap_color_of(const Arguments& arguments) {
    const Argument* const given = arguments.find("cap-color");
    if (given == nullptr) return {0.8F, 0.12F, 0.08F, 1};
    const Vec3 color = given->vec3();
    if (!Bounds{{0, 0, 0}, {1, 1, 1}}.contains(color)) given->refuse("each part must be from 0 to 1");
    return {color.x, color.y, color.z, 1};
}

/// A bone's parent is the nearest node above its own that has a bone.
std::vector<std::uint32_t> bone_parents_of(const io::Rig& rig) {
    std::vector<std::uint32_t> bone_of_node(rig.nodes.size(), no_index);
    for (auto bone = static_cast<std::uint32_t>(rig.bones.size()); bone-- > 0;) {
        bone_of_node[rig.bones[bone].node] = bone;
    }
    std::vector<std::uint32_t> parents;
    for (const io::Bone& bone : rig.bones) {
        std::uint32_t node = rig.nodes[bone.node].parent;
        while (node != no_index && bone_of_node[node] == no_index) node = rig.nodes[node].parent;
        parents.push_back(node == no_index ? no_index : bone_of_node[node]);
    }
    return parents;
}

Json describe(const SolidPiece& piece) {
    const char* const sides[] = {"front", "back", "both"};
    return Json::object({{"triangles", piece.mesh().triangle_count()},
                         {"volume", piece.mass.volume},
                         {"center", piece.mass.center},
                         {"side", sides[static_cast<std::size_t>(piece.side)]},
                         {"bones", std::vector<Json>(piece.bones.begin(), piece.bones.end())}});
}

}  // namespace

std::vector<Option> with_solid_options(std::vector<Option> own) {
    own.insert(
        own.end(),
        {{"open", "seal|sheet|refuse", "Patch holes (the default), cut open parts without caps, or stop"},
         {"touch-distance", "D", "Parts this close stay in one piece; a thousandth of the model by default"},
         {"no-caps", "", "Leave the cuts open"},
         {"cap-color", "R,G,B", "The colour of the caps, linear, from 0 to 1"},
         {"cap-uv-scale", "SCALE", "Repeats of a texture on the caps in a unit of length; 1 by default"},
         {"skin", "keep|rebind|freeze",
          "Pieces go on animating (the default), follow only their own bones, or are rigid"}});
    return own;
}

SolidInput::SolidInput(const Arguments& arguments)
    : arguments_(arguments), piece_def_(piece_def_of(arguments)) {
    SolidDef def = solid_def_of(arguments);
    const Vec4 cap_color = cap_color_of(arguments);
    model_ = load_model(arguments.input);
    pose_ = chosen_pose(arguments, model_.rig);
    bone_parents_ = bone_parents_of(model_.rig);
    piece_def_.bone_parents = bone_parents_;
    piece_def_.cap.material = io::add_material(model_, {.name = "cap", .color = cap_color});
    piece_def_.cap.color = Vec4{1, 1, 1, 1};
    def.patch_material = io::add_material(model_, {.name = "patch", .color = {0.3F, 0.3F, 0.3F, 1}});
    solid_ = must(make_solid(model_.parts[0].mesh, def), arguments.input);
    if (solid_.mesh().triangle_count() == model_.parts[0].mesh.triangle_count()) model_.materials.pop_back();
}

void SolidInput::report_joints(std::span<const std::uint32_t> severed_joints, Report& report) const {
    std::vector<Json> joints;
    std::string names;
    for (const std::uint32_t bone : severed_joints) {
        const std::string& name = model_.rig.nodes[model_.rig.bones[bone].node].name;
        joints.push_back(Json::object({{"bone", bone}, {"name", name}}));
        names += (names.empty() ? "" : ", ") + (name.empty() ? std::to_string(bone) : name);
    }
    report.set("severed_joints", joints);
    if (!names.empty()) report.say("Severed joints: " + names);
}

void SolidInput::write(std::span<const SolidPiece> pieces, std::span<const std::uint32_t> severed_joints,
                       Report& report) {
    std::vector<Json> described;
    std::size_t triangles = 0;
    double volume = 0;
    model_.parts.clear();
    for (const SolidPiece& piece : pieces) {
        model_.parts.push_back({fmt::format("piece_{}", model_.parts.size()), piece.mesh()});
        described.push_back(describe(piece));
        triangles += piece.mesh().triangle_count();
        volume += piece.mass.volume;
    }
    report.set("pieces", described);
    const bool is_closed = piece_def_.cap.enabled && solid_def_of(arguments_).open != OpenPolicy::sheet;
    report.say(fmt::format("{}, {}{}", counted(pieces.size(), "piece"), counted(triangles, "triangle"),
                           is_closed ? fmt::format(", volume {:.6g}", volume) : ""));
    report_joints(severed_joints, report);

    if (piece_def_.skin == SkinMode::freeze) model_.rig = {};
    write_output(arguments_, std::move(model_), report);
}

}  // namespace sunder::cli
