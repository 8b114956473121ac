// `sunder structure`: bonds a model's parts, takes some away, and lets the rest settle or fall.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "colliders.h"
#include "command.h"
#include "input.h"
#include "output.h"
#include "sunder/io/file.h"
#include "sunder/structure.h"

namespace sunder::cli {
namespace {

StructureMaterial read_material(const Arguments& arguments) {
    StructureMaterial material{.tension = unbreakable, .compression = unbreakable, .shear = unbreakable};
    if (const Argument* const preset = arguments.find("material")) {
        const std::size_t choice = preset->choice({"stone", "wood", "glass", "steel"});
        material = preset->must(structure_material(static_cast<MaterialPreset>(choice)));
    }
    if (const Argument* const density = arguments.find("density")) material.density = density->positive();
    if (const Argument* const strength = arguments.find("strength")) {
        const Vec3 given = strength->vec3();
        if (std::min({given.x, given.y, given.z}) <= 0) strength->refuse("each strength must be above zero");
        material = {material.density, given.x, given.y, given.z};
    }
    return material;
}

/// With no `--anchor`, the model stands on a floor at its lowest point.
std::vector<Bounds> read_anchors(const Arguments& arguments, const io::Model& model) {
    std::vector<Bounds> anchors;
    for (const Argument& option : arguments.options) {
        if (option.name != "anchor") continue;
        const std::vector<double> at = option.coordinates(6);
        if (at[0] > at[3] || at[1] > at[4] || at[2] > at[5])
            option.refuse("the least corner must come first");
        anchors.push_back(
            {to_local({at[0], at[1], at[2]}, model.origin), to_local({at[3], at[4], at[5]}, model.origin)});
    }
    if (!anchors.empty()) return anchors;
    Bounds floor;
    for (const io::Part& part : model.parts) floor.include(part.mesh.bounds());
    floor.max.y = floor.min.y + floor.size().y / 1000;
    return {floor};
}

Structure structure_of(const Arguments& arguments, const StructureMaterial& material,
                       const io::Model& model) {
    const std::vector<Bounds> anchors = read_anchors(arguments, model);
    StructureDef def{.materials = {&material, 1}, .anchors = anchors, .colliders = false};
    def.split = model.parts.size() == 1 || arguments.has("split");
    if (const Argument* const gravity = arguments.find("gravity")) def.gravity = {0, -gravity->number(), 0};
    if (const Argument* const touch = arguments.find("touch-distance"))
        def.touch_distance = touch->not_negative();
    std::vector<Solid> solids;
    solids.reserve(model.parts.size());
    const SolidDef solid_def{.double_sided = is_double_sided(model)};
    for (const io::Part& part : model.parts)
        solids.push_back(must(make_solid(part.mesh, solid_def), arguments.input));
    def.solids = solids;
    return must(make_structure(def), arguments.input);
}

void remove_pieces(const Arguments& arguments, Vec3d origin, Structure& structure) {
    Array<std::uint32_t> pieces;
    for (const Argument& option : arguments.options) {
        if (option.name != "remove") continue;
        const std::vector<double> ball = option.coordinates(4);
        option.must(structure.find_pieces(to_local({ball[0], ball[1], ball[2]}, origin),
                                          static_cast<float>(ball[3]), pieces));
        if (pieces.empty()) warn("--remove " + option.text, "no piece reaches into this ball");
        for (const std::uint32_t piece : pieces) option.must(structure.remove(piece));
    }
}

using Indices = std::vector<std::uint32_t>;

struct Collapse {
    Indices removed;
    std::vector<Indices> loose;
    std::vector<BrokenBond> overloaded;
};

Collapse settle(Structure& structure, const std::string& subject) {
    const Progress progress("Solving");
    Collapse collapse;
    for (StructureChanges changes; !structure.at_rest();) {
        must(structure.step({.meshes = false, .colliders = false}, changes), subject);
        collapse.removed.insert(collapse.removed.end(), changes.removed.begin(), changes.removed.end());
        for (const LooseGroup& group : changes.loose)
            collapse.loose.emplace_back(group.pieces.begin(), group.pieces.end());
        for (const BrokenBond& bond : changes.broken) {
            if (bond.cause == BreakCause::stress) collapse.overloaded.push_back(bond);
        }
    }
    return collapse;
}

void report_bonds(const Structure& structure, Vec3d origin, Report& report) {
    std::vector<Json> bonds;
    StructureBond worst;
    for (std::uint32_t i = 0; i < structure.bond_count(); ++i) {
        const StructureBond bond = *structure.bond(i);
        if (bond.health == 0) continue;
        bonds.push_back(Json::object({{"pieces", Indices{bond.first, bond.second}},
                                      {"center", to_world(bond.center, origin)},
                                      {"normal", bond.normal},
                                      {"area", bond.area},
                                      {"force", bond.force},
                                      {"moment", bond.moment},
                                      {"tension", bond.tension},
                                      {"compression", bond.compression},
                                      {"shear", bond.shear},
                                      {"usage", bond.usage}}));
        worst.tension = std::max(worst.tension, bond.tension);
        worst.compression = std::max(worst.compression, bond.compression);
        worst.shear = std::max(worst.shear, bond.shear);
    }
    report.say(fmt::format("{} and {} stand", counted(structure.present_count(), "piece"),
                           counted(bonds.size(), "bond")));
    report.say(fmt::format("Greatest stresses: tension {:.4g}, compression {:.4g}, shear {:.4g}",
                           worst.tension, worst.compression, worst.shear));
    report.set("bonds", bonds);
}

void report_collapse(const Collapse& collapse, Vec3d origin, Report& report) {
    std::vector<Json> broken;
    broken.reserve(collapse.overloaded.size());
    for (const BrokenBond& bond : collapse.overloaded) {
        broken.push_back(Json::object(
            {{"pieces", Indices{bond.first, bond.second}}, {"center", to_world(bond.center, origin)}}));
    }
    report.set("removed", collapse.removed);
    report.set("broken", broken);
    report.set("loose", collapse.loose);
    std::size_t fallen = 0;
    for (const Indices& group : collapse.loose) fallen += group.size();
    report.say(fmt::format("{} removed, {} overloaded, {} loose in {}",
                           counted(collapse.removed.size(), "piece"), counted(broken.size(), "bond"),
                           counted(fallen, "piece"), counted(collapse.loose.size(), "group")));
}

void report_pieces(const Structure& whole, const io::Model& model, Report& report) {
    std::vector<Json> pieces;
    for (std::uint32_t i = 0; i < whole.piece_count(); ++i) {
        const StructurePiece piece = *whole.piece(i);
        pieces.push_back(Json::object({{"name", model.parts[piece.source].name},
                                       {"mass", piece.mass},
                                       {"center", to_world(piece.center, model.origin)},
                                       {"anchored", piece.anchored}}));
    }
    report.set("pieces", pieces);
}

Mesh mesh_of_pieces(const Structure& structure, std::span<const std::uint32_t> pieces,
                    std::uint32_t patch_material = no_index) {
    MergedPieces merged;
    must(structure.merge({.pieces = pieces, .colliders = false, .patch_material = patch_material}, merged),
         "the structure");
    return std::move(merged.mesh);
}

/// Blue at 0, then green and yellow, and red at 1. Linear RGB.
Vec4 heat_color(float share) {
    constexpr Vec4 stops[] = {
        {0.04F, 0.14F, 0.7F, 1}, {0.05F, 0.55F, 0.3F, 1}, {0.95F, 0.7F, 0.03F, 1}, {0.85F, 0.02F, 0.01F, 1}};
    const float place = 3 * std::sqrt(std::min(share, 1.0F));
    const std::size_t stop = std::min(static_cast<std::size_t>(place), std::size_t{2});
    return lerp(stops[stop], stops[stop + 1], place - static_cast<float>(stop));
}

/// Colours each piece by its worst bond: against its strength, or where nothing can break, against the worst
/// stress of all. Anchors are dark, and what falls is white.
io::Model stress_picture(const Structure& whole, const Structure& standing, const Collapse& collapse,
                         bool can_break) {
    std::vector<StructurePiece> pieces;
    float greatest = std::numeric_limits<float>::min();
    for (std::uint32_t i = 0; i < standing.piece_count(); ++i)
        greatest = std::max(greatest, pieces.emplace_back(*standing.piece(i)).stress);
    io::Model picture;
    const auto add = [&](std::span<const std::uint32_t> indices, Vec4 color) {
        Mesh mesh = mesh_of_pieces(whole, indices);
        mesh.submeshes.clear();
        mesh.colors = {Array<Vec4>(mesh.positions.size(), color)};
        picture.parts.push_back({"piece", std::move(mesh)});
    };
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
        if (!pieces[i].present) continue;
        const float share = can_break ? pieces[i].usage : pieces[i].stress / greatest;
        add({&i, 1}, pieces[i].anchored ? Vec4{0.06F, 0.06F, 0.07F, 1} : heat_color(share));
    }
    for (const Indices& group : collapse.loose) add(group, {0.8F, 0.8F, 0.8F, 1});
    return picture;
}

/// Gives the model a part for each piece that stands, and one for each loose group.
void replace_parts(const Structure& whole, const Structure& standing, const Collapse& collapse,
                   bool with_patches, io::Model& model) {
    const std::uint32_t patch = io::add_material(model, {.name = "patch", .color = {0.3F, 0.3F, 0.3F, 1}});
    bool has_patches = false;
    const auto add = [&](std::string name, std::span<const std::uint32_t> pieces) {
        Mesh mesh = mesh_of_pieces(whole, pieces, with_patches ? patch : no_index);
        has_patches |= !mesh.submeshes.empty() && mesh.submeshes.back().material == patch;
        model.parts.push_back({std::move(name), std::move(mesh)});
    };
    model.parts.clear();
    for (std::uint32_t i = 0; i < standing.piece_count(); ++i) {
        if (standing.piece(i)->present) add(fmt::format("piece_{}", i), {&i, 1});
    }
    for (std::size_t i = 0; i < collapse.loose.size(); ++i)
        add(fmt::format("loose_{}", i), collapse.loose[i]);
    if (!has_patches) model.materials.pop_back();
}

void run_structure(const Arguments& arguments, Report& report) {
    const StructureMaterial material = read_material(arguments);
    io::Model model = load_still_model(arguments.input, arguments, Objects::apart);
    const Structure whole = structure_of(arguments, material, model);
    Structure standing = must(whole.clone(), arguments.input);
    remove_pieces(arguments, model.origin, standing);
    const Collapse collapse = settle(standing, arguments.input);
    report_pieces(whole, model, report);
    report_bonds(standing, model.origin, report);
    report_collapse(collapse, model.origin, report);

    const Argument* const output = arguments.find("output");
    if (output == nullptr && !arguments.has("colliders")) return;
    const std::string extension = output_extension(arguments);
    replace_parts(whole, standing, collapse, extension != ".glb", model);
    write_colliders(arguments, model.parts, {}, model.origin, report);
    if (extension == ".png") {
        model = stress_picture(whole, standing, collapse, material.tension != unbreakable);
        // As one part, it stays together.
        if (!arguments.has("explode"))
            model.parts = {{"structure", must(io::merge_parts(model.parts), output->text)}};
    }
    write_output(arguments, std::move(model), report);
}

}  // namespace

Command structure_command() {
    return {.name = "structure",
            .help = "Find the stress in a model of many parts, and what falls",
            .input = "MODEL",
            .input_help =
                "A .glb, .gltf, .obj or .stl file. Each object is a piece; if there is only one, each shell",
            .options = with_collider_options(
                {{"material", "stone|wood|glass|steel", "A density and strengths, in kilograms and metres"},
                 {"density", "D", "By default the material's, or 2400"},
                 {"strength", "TENSION,COMPRESSION,SHEAR",
                  "The stresses that break a bond; with no material, nothing breaks"},
                 {"gravity", "G", "Along -y; 9.81 by default"},
                 {"anchor", "MINX,MINY,MINZ,MAXX,MAXY,MAXZ",
                  "Fix the pieces that touch this box; by default those at the very bottom", Use::repeated},
                 {"remove", "X,Y,Z,R", "Take away the pieces that reach into this ball", Use::repeated},
                 {"split", "", "Make a piece of each shell of each object"},
                 {"touch-distance", "D", "Pieces this close are bonded; a 200th of the smaller by default"}}),
            .poses = true,
            .writes = Writes::meshes,
            .run = run_structure};
}

}  // namespace sunder::cli
