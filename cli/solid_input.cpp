#include "solid_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "colliders.h"
#include "input.h"
#include "output.h"
#include "sunder/io/file.h"

namespace sunder::cli {
namespace {

SolidDef solid_def_of(const Arguments& arguments) {
    SolidDef def;
    if (const Argument* const open = arguments.find("open")) {
        def.open = static_cast<OpenPolicy>(open->choice({"seal", "sheet", "refuse"}));
    }
    if (const Argument* const touch = arguments.find("touch-distance"))
        def.touch_distance = touch->not_negative();
    if (const Argument* const wall = arguments.find("hollow")) def.wall_thickness = wall->positive();
    if (const Argument* const sheet = arguments.find("sheet-thickness"))
        def.sheet_thickness = sheet->positive();
    return def;
}

SolidPieceDef piece_def_of(const Arguments& arguments) {
    SolidPieceDef def;
    def.collider = false;
    def.cap.enabled = !arguments.has("no-caps");
    if (const Argument* const scale = arguments.find("cap-uv-scale")) def.cap.uv_scale = scale->number();
    if (const Argument* const uv = arguments.find("cap-uv"))
        def.cap.uv = static_cast<CapUv>(uv->choice({"auto", "flat", "rim"}));
    if (const Argument* const size = arguments.find("crumb-size")) def.crumbs.size = size->not_negative();
    if (const Argument* const skin = arguments.find("skin")) {
        def.skin = static_cast<SkinMode>(skin->choice({"keep", "rebind", "freeze"}));
    }
    return def;
}

Vec4 color_of(const Argument& given) {
    const Vec3 color = given.vec3();
    if (!Bounds{{0, 0, 0}, {1, 1, 1}}.contains(color)) given.refuse("each part must be from 0 to 1");
    return {color.x, color.y, color.z, 1};
}

/// For each of the model's materials, that of the caps under it, which this adds where `--cap-under` asks.
std::vector<std::uint32_t> cap_materials_of(const Arguments& arguments, io::Model& model) {
    std::vector<std::uint32_t> caps(model.materials.size(), no_index);
    if (arguments.has("matching-caps")) std::iota(caps.begin(), caps.end(), 0U);
    for (const Argument& argument : arguments.options) {
        if (argument.name != "cap-under") continue;
        const std::size_t equals = argument.text.rfind('=');
        if (equals == std::string::npos) argument.refuse("it must be a material's name, '=' and a colour");
        const std::string name = argument.text.substr(0, equals);
        Argument color = argument;
        color.text.erase(0, equals + 1);
        const std::uint32_t cap = io::add_material(model, {.name = "cap_" + name, .color = color_of(color)});
        for (std::size_t i = 0; i < caps.size(); ++i)
            caps[i] = model.materials[i].name == name ? cap : caps[i];
        if (std::ranges::find(caps, cap) == caps.end())
            argument.refuse("the model has no material of that name");
    }
    if (std::ranges::all_of(caps, [](std::uint32_t cap) { return cap == no_index; })) caps.clear();
    return caps;
}

/// Formats that are for looking at leave patches out. The others keep each piece closed.
bool hides_patches(const Arguments& arguments) {
    const std::string extension = output_extension(arguments);
    return extension == ".glb" || extension == ".png";
}

Json describe(const SolidPiece& piece, Vec3d origin) {
    const char* const sides[] = {"front", "back", "both"};
    return Json::object({{"triangles", piece.mesh().triangle_count()},
                         {"volume", piece.mass.volume},
                         {"inertia", piece.mass.principal_inertia},
                         {"center", origin + piece.mass.center},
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
         {"cap-under", "MATERIAL=R,G,B", "The colour of the caps under one material", Use::repeated},
         {"matching-caps", "", "Give each cap the material of the surface around it"},
         {"cap-uv", "auto|flat|rim",
          "Lay a texture flat over the caps, or give them the UV of their rim; by default that is for an "
          "atlas"},
         {"show-lids", "", "Draw the lids that close the model's holes"},
         {"hollow", "THICKNESS", "Make the model hollow, with walls of this thickness"},
         {"sheet-thickness", "T",
          "What leaves and capes weigh for their area; a thousandth of the model by default"},
         {"crumb-size", "D", "A piece with a shorter diagonal joins its neighbour; 0 keeps every piece"},
         {"cap-uv-scale", "SCALE", "Repeats of a texture on the caps in a unit of length; 1 by default"},
         {"skin", "keep|rebind|freeze",
          "Pieces go on animating (the default), follow only their own bones, or are rigid"}});
    return with_collider_options(std::move(own));
}

SolidInput::SolidInput(const Arguments& arguments)
    : arguments_(arguments), piece_def_(piece_def_of(arguments)) {
    SolidDef def = solid_def_of(arguments);
    const Argument* const given_color = arguments.find("cap-color");
    const Vec4 cap_color = given_color != nullptr ? color_of(*given_color) : Vec4{0.8F, 0.12F, 0.08F, 1};
    model_ = load_model(arguments.input, arguments);
    def.double_sided = is_double_sided(model_);
    pose_ = chosen_pose(arguments, model_.rig);
    bone_parents_ = io::bone_parents(model_.rig);
    bone_joints_ = io::bone_joints(model_.rig);
    piece_def_.bone_parents = bone_parents_;
    piece_def_.bone_joints = bone_joints_;
    cap_materials_ = cap_materials_of(arguments, model_);
    piece_def_.cap.materials = cap_materials_;
    piece_def_.cap.material = io::add_material(model_, {.name = "cap", .color = cap_color});
    if (!arguments.has("matching-caps")) piece_def_.cap.color = Vec4{1, 1, 1, 1};
    if (arguments.has("show-lids"))
        def.lid_material = io::add_material(model_, {.name = "lid", .color = {0.3F, 0.3F, 0.3F, 1}});
    def.patch_material = io::add_material(model_, {.name = "patch", .color = {0.3F, 0.3F, 0.3F, 1}});
    solid_ = must(make_solid(model_.parts[0].mesh, def), arguments.input);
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
    bool has_patches = false;
    model_.parts.clear();
    for (const SolidPiece& piece : pieces) {
        Mesh mesh =
            hides_patches(arguments_) ? must(visible_mesh(piece.solid), arguments_.input) : piece.mesh();
        has_patches |= std::ranges::any_of(mesh.submeshes, [&](const Submesh& submesh) {
            return submesh.material == solid_.patch_material();
        });
        model_.parts.push_back({fmt::format("piece_{}", model_.parts.size()), std::move(mesh)});
        described.push_back(describe(piece, origin()));
        triangles += piece.mesh().triangle_count();
        volume += piece.mass.volume;
    }
    if (!has_patches) model_.materials.pop_back();
    report.set("pieces", described);
    report.say(fmt::format("{}, {}{}", counted(pieces.size(), "piece"), counted(triangles, "triangle"),
                           piece_def_.cap.enabled ? fmt::format(", volume {:.6g}", volume) : ""));
    report_joints(severed_joints, report);

    write_colliders(arguments_, solid_, pieces, pose_, origin(), report);
    if (piece_def_.skin == SkinMode::freeze) model_.rig = {};
    write_output(arguments_, std::move(model_), report);
}

}  // namespace sunder::cli
