#include "io/model/mtl.h"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/failure.h"
#include "io/model/formats.h"
#include "io/neighbor_file.h"
#include "io/text.h"

namespace sunder::io {
namespace {

/// Roughness and the shininess `Ns` are related as in Blender, which writes most of these files.
constexpr float most_shininess = 1000;

/// The numbers of a statement. A colour may be given as one grey.
std::string take_numbers(Scanner& scanner, bool color) {
    std::string numbers;
    std::string_view word = scanner.word_on_line();
    if (word == "-halo") word = scanner.word_on_line();
    const bool grey = Scanner(scanner).word_on_line().empty();
    for (int i = 0; i < (color ? 3 : 1); ++i) {
        if (i > 0 && !grey) word = scanner.word_on_line();
        append_number(numbers += ' ', scanner.to_float(word));
    }
    return numbers;
}

/// The statements that Sunder reads, spelt as tinyobjloader needs them. It would take a damaged number for
/// zero, a grey for a red, and a material with no colour for black.
std::string plain_statements(std::string_view text, std::string_view file, Model& model) {
    constexpr std::string_view keywords[] = {"newmtl", "map_Kd", "map_d", "Kd", "Ke",
                                             "d",      "Tr",     "Ns",    "Pr", "Pm"};
    std::string plain;
    for (Scanner scanner(text); !scanner.peek().empty(); scanner.rest_of_line()) {
        const auto* const found = std::ranges::find(keywords, lower_case(scanner.word()), lower_case);
        if (found == std::end(keywords)) continue;
        const std::string keyword(*found);
        if (keyword == "newmtl") {
            plain += fmt::format("newmtl {}\nKd 1 1 1\n", scanner.rest_of_line());
        } else if (keyword.starts_with("map_")) {
            std::string rest(scanner.rest_of_line());
            std::erase(rest, '"');
            plain += fmt::format("{} {}\n", keyword, rest);
        } else if (const auto numbers = reported([&] { return take_numbers(scanner, keyword[0] == 'K'); })) {
            plain += keyword + *numbers + '\n';
        } else {
            warn(model, fmt::format("{} is left out of the material file {}: {}", keyword, quote(file),
                                    numbers.error().message()));
        }
    }
    return plain;
}

Material convert(const tinyobj::material_t& source) {
    Material material;
    material.color = {source.diffuse[0], source.diffuse[1], source.diffuse[2], source.dissolve};
    material.emission = {source.emission[0], source.emission[1], source.emission[2]};
    material.metallic = source.metallic;
    material.roughness = source.roughness > 0
                             ? source.roughness
                             : 1 - std::sqrt(std::clamp(source.shininess / most_shininess, 0.0F, 1.0F));
    // Exporters that mean "not transparent" often write 0, and nobody means an invisible surface.
    if (material.color.w <= 0) material.color.w = 1;
    if (material.color.w < 1) material.alpha_mode = AlphaMode::blend;
    if (source.diffuse_texname.empty()) return material;

    // Modelling programs show the texture in place of the colour, and so leave any colour beside it.
    material.color = {1, 1, 1, material.color.w};
    if (!source.alpha_texname.empty() && material.color.w == 1) material.alpha_mode = AlphaMode::mask;
    const tinyobj::texture_option_t& options = source.diffuse_texopt;
    Texture& texture = material.color_texture;
    texture.wrap_u = texture.wrap_v = options.clamp ? Wrap::clamp : Wrap::repeat;
    texture.scale = {options.scale[0], options.scale[1]};
    texture.offset = {options.origin_offset[0], 1 - options.scale[1] - options.origin_offset[1]};
    return material;
}

std::string format_texture(const Texture& texture, const std::string& file) {
    std::string text = texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::clamp ? "-clamp on " : "";
    if (texture.scale != Vec2{1, 1} || texture.offset != Vec2{}) {
        text += fmt::format("-s {} {} 1 -o {} {} 0 ", texture.scale.x, texture.scale.y, texture.offset.x,
                            1 - texture.scale.y - texture.offset.y);
    }
    return text + file + "\n";
}

}  // namespace

Result<void> MaterialLibrary::load_file(const std::string& name, Model& model) {
    if (loaded_.contains(name)) return {};
    Result<std::string> bytes = read_neighbor(folder_, name);
    if (!bytes) return bytes.error();
    loaded_.insert(name);

    std::istringstream text(plain_statements(plain_text(*std::move(bytes)), name, model));
    std::map<std::string, int> ids;
    std::vector<tinyobj::material_t> materials;
    std::string remarks;
    tinyobj::LoadMtl(&ids, &materials, &text, &remarks, &remarks);
    for (const tinyobj::material_t& material : materials) {
        entries_.try_emplace(std::string(Scanner(material.name).rest_of_line()), convert(material),
                             folder_of(name), material.diffuse_texname);
    }
    return {};
}

void MaterialLibrary::load(std::string_view names, Model& model) {
    const Result<void> whole = load_file(std::string(names), model);
    if (whole) return;
    bool found = false;
    Scanner scanner(names);
    while (!scanner.peek().empty()) found = load_file(std::string(scanner.word()), model) || found;
    if (!found) warn(model, "the material file " + quote(names) + " is left out: " + whole.error().message());
}

void MaterialLibrary::resolve(Model& model) const {
    std::map<std::string, std::uint32_t> images;
    for (Material& material : model.materials) {
        const auto found = entries_.find(material.name);
        if (found == entries_.end()) {
            if (!loaded_.empty() && !material.name.empty()) {
                warn(model, "the material " + quote(material.name) + " is in no material file");
            }
            continue;
        }
        const auto& [name, entry] = *found;
        material = entry.material;
        material.name = name;
        if (entry.texture.empty()) continue;
        const std::string file = entry.folder + entry.texture;
        if (!images.contains(file))
            images[file] = store_image(model, read_neighbor(folder_, file), entry.texture);
        material.color_texture.image = images[file];
    }
}

std::string format_mtl(const Material& material, const std::string& name, const std::string& texture) {
    const Vec4 color = material.color;
    const Vec3 emission = material.emission;
    const float smoothness = 1 - material.roughness;
    std::string text = fmt::format(
        "newmtl {}\nKd {} {} {}\nKe {} {} {}\nd {}\nNs {}\nPr {}\nPm {}\n", name, color.x, color.y, color.z,
        emission.x, emission.y, emission.z, material.alpha_mode == AlphaMode::opaque ? 1 : color.w,
        most_shininess * smoothness * smoothness, material.roughness, material.metallic);
    if (!texture.empty()) {
        text += "map_Kd " + format_texture(material.color_texture, texture);
        if (material.alpha_mode != AlphaMode::opaque)
            text += "map_d " + format_texture(material.color_texture, texture);
    }
    return text + "\n";
}

}  // namespace sunder::io
