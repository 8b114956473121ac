#include <fmt/format.h>

#include <algorithm>

#include "command.h"
#include "input.h"
#include "sunder/body.h"
#include "sunder/io/file.h"

namespace sunder::cli {
namespace {

struct Shot {
    CastDef def;
    std::string source;  ///< What to blame if it is refused.
};

/// A row that starts with a spreadsheet's error, such as #N/A or #DIV/0!, only looks like a comment.
bool is_comment(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\""), line.size()));
    const std::string_view word = line.substr(0, line.find_first_of(",;\t\" "));
    const bool in_row = word.size() < line.size() && line[word.size()] != ' ';
    return word.starts_with('#') &&
           !(in_row && (word == "#N/A" || word.ends_with('!') || word.ends_with('?')));
}

/// Takes off what a spreadsheet adds: quotes, empty cells at the end, and semicolons with decimal commas.
std::string plain_row(std::string_view line, const std::string& source) {
    const auto is_digit = [&](std::size_t at) {
        return at < line.size() && line[at] >= '0' && line[at] <= '9';
    };
    const bool semicolons = line.find(';') != std::string_view::npos;
    const bool tabs = std::ranges::count(line.substr(0, line.find_last_not_of(" \t")), '\t') >= 5;
    std::string row;
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (letter == '"') {
            quoted = !quoted;
        } else if (letter == ',' && semicolons) {
            row += '.';
        } else if (letter == ',' && (quoted || (tabs && is_digit(at + 1)))) {
            fail(source, "a cell has a comma in it; write numbers as 1200.5");
        } else {
            row += letter == ';' ? ',' : letter;
        }
    }
    row.erase(row.find_last_not_of(", \t") + 1);
    return row;
}

std::vector<Shot> shots_in_file(const std::string& path) {
    const std::string text = must(io::read_text_file(path), path);
    std::vector<Shot> shots;
    std::size_t line_number = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        const std::string source = fmt::format("{}, line {}", path, ++line_number);
        const std::string row = is_comment(line) ? "" : plain_row(line, source);
        if (row.empty()) continue;

        const std::vector<double> n = must(parse_numbers(row), source);
        if (n.size() != 6 && n.size() != 7) fail(source, "expected x,y,z,x,y,z,radius");
        shots.push_back({{.from = Vec3d{n[0], n[1], n[2]}.as<float>(),
                          .to = Vec3d{n[3], n[4], n[5]}.as<float>(),
                          .radius = n.size() == 7 ? static_cast<float>(n[6]) : 0},
                         source});
    }
    return shots;
}

std::vector<Shot> chosen_shots(const Arguments& arguments) {
    const Argument* const radius = arguments.find("radius");
    if (const Argument* const queries = arguments.find("queries")) {
        if (arguments.has("from") || arguments.has("to") || radius != nullptr) {
            queries->refuse("it takes the place of --from, --to and --radius");
        }
        return shots_in_file(queries->text);
    }
    const CastDef def{.from = arguments.get("from").vec3(),
                      .to = arguments.get("to").vec3(),
                      .radius = radius != nullptr ? radius->number() : 0};
    if (def.radius < 0) radius->refuse("the radius must not be negative");
    return {{def, "--from, --to and --radius"}};
}

void describe(const Hit& hit, const io::Model& model, Report& report) {
    report.set("hit", hit.found);
    if (!hit.found) {
        report.say("no hit");
        return;
    }
    report.set("fraction", hit.fraction);
    report.set("point", hit.point);
    report.set("normal", hit.normal);
    report.set("depth", hit.depth);
    report.set("triangle", hit.triangle);
    report.set("barycentrics", hit.barycentrics);
    report.set("material", hit.material);
    if (!model.parts[0].mesh.uvs.empty()) report.set("uv", hit.uv);
    report.set("bone", hit.bone == no_index ? Json() : Json(hit.bone));

    std::string line = fmt::format("hit at {}, fraction {:.6g}, normal {}, triangle {}", to_text(hit.point),
                                   hit.fraction, to_text(hit.normal), hit.triangle);
    if (hit.bone != no_index) {
        const std::string& name = model.rig.nodes[model.rig.bones[hit.bone].node].name;
        report.set("bone_name", name);
        line += fmt::format(", bone {} {}", hit.bone, Json(name).text());
    }
    if (hit.depth > 0) line += fmt::format(", starting {:.6g} deep", hit.depth);
    report.say(line);
}

void run_hit(const Arguments& arguments, Report& report) {
    const std::vector<Shot> shots = chosen_shots(arguments);
    const io::Model model = load_model(arguments.input);
    Body body = must(make_body(model.parts[0].mesh), arguments.input);
    must(body.set_pose(chosen_pose(arguments, model.rig)), arguments.input);

    // Nothing is printed unless every query is good.
    std::vector<Hit> hits;
    for (const Shot& shot : shots) {
        const Result<Hit> hit = body.cast(shot.def);
        if (!hit)
            fail(shot.source, hit.error().message(),
                 arguments.has("queries") ? Exit::failed_job : Exit::bad_option);
        hits.push_back(*hit);
    }
    for (const Hit& hit : hits) {
        describe(hit, model, report);
        report.print();
    }
}

}  // namespace

Command hit_command() {
    return {.name = "hit",
            .help = "Find where a segment or a moving sphere first strikes a model",
            .input = "MODEL",
            .input_help = "A .glb, .gltf, .obj or .stl file",
            .options = {{"from", "X,Y,Z", "Where the move starts"},
                        {"to", "X,Y,Z", "Where it ends"},
                        {"radius", "R", "Of the sphere; without it, a segment"},
                        {"queries", "FILE", "Many moves, one a line, as x,y,z,x,y,z,radius"}},
            .poses = true,
            .run = run_hit};
}

}  // namespace sunder::cli
