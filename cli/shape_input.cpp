#include "shape_input.h"

#include <fmt/core.h>

#include <algorithm>

#include "input.h"
#include "sunder/io/file.h"
#include "sunder/io/shape_file.h"

namespace sunder::cli {
namespace {

ShapeInput load_outlines(const std::string& path, FillRule rule) {
    std::vector<Vec2d> points;
    std::vector<std::uint32_t> sizes;
    for (const io::Outline& outline : must(io::read_outlines(path), path)) {
        for (const io::Ring& ring : outline) {
            points.insert(points.end(), ring.begin(), ring.end());
            sizes.push_back(static_cast<std::uint32_t>(ring.size()));
        }
    }
    return {must(make_shape({.points = points, .ring_sizes = sizes, .fill_rule = rule}), path), {}};
}

ShapeInput load_sprite(const std::string& path, double tolerance) {
    const io::Image image = must(io::read_image(path), path);
    ShapeInput input;
    input.shape = must(
        trace_sprite(
            {.width = image.width, .height = image.height, .pixels = image.pixels, .tolerance = tolerance}),
        path);
    io::Material material{
        .name = "sprite", .alpha_mode = io::AlphaMode::blend, .double_sided = true, .unlit = true};
    material.color_texture = must(io::add_texture(input.look, image), path);
    material.color_texture.wrap_u = material.color_texture.wrap_v = io::Wrap::clamp;
    io::add_material(input.look, material);
    return input;
}

ShapeInput load_flat_model(const std::string& path) {
    ShapeInput input{{}, load_still_model(path)};
    const Mesh& mesh = input.look.parts[0].mesh;
    const Vec3 size = mesh.bounds().size();
    if (size.z > std::max(size.x, size.y) / 4) {
        fail(path, fmt::format("the model is not flat in x and y: its size is {}; `slice` cuts solids",
                               to_text(size)));
    }
    input.shape = must(make_shape(mesh), path);
    input.look.parts.clear();
    return input;
}

}  // namespace

bool is_shape_file(const std::string& path) {
    const std::string extension = io::extension_of(path);
    return extension == ".wkt" || extension == ".geojson" || extension == ".png";
}

ShapeInput load_shape(const std::string& path, const Arguments& arguments) {
    const Argument* const rule = arguments.find("fill-rule");
    const bool non_zero = rule != nullptr && rule->choice({"even-odd", "non-zero"}) == 1;
    const Argument* const given = arguments.find("sprite-tolerance");
    const double tolerance = given != nullptr ? given->number() : SpriteDef{}.tolerance;
    if (given != nullptr && tolerance < 0) given->refuse("the distance must not be negative");

    if (is_model_file(path)) return load_flat_model(path);
    if (!is_shape_file(path))
        fail(path, "the name must end in .wkt, .geojson, .png, .glb, .gltf, .obj or .stl");
    if (io::extension_of(path) == ".png") return load_sprite(path, tolerance);
    return load_outlines(path, non_zero ? FillRule::non_zero : FillRule::even_odd);
}

void describe_shape(const Shape& shape, Report& report) {
    std::uint32_t holes = 0;
    for (std::uint32_t ring = 0; ring < shape.ring_count(); ++ring) holes += shape.is_hole(ring) ? 1 : 0;
    const ShapeMass mass = shape.mass();
    report.set("islands", shape.ring_count() - holes);
    report.set("holes", holes);
    report.set("area", mass.area);
    report.set("center", mass.center);
    report.say(fmt::format("{} with {}, area {:.6g}, centroid {}",
                           counted(shape.ring_count() - holes, "island"), counted(holes, "hole"), mass.area,
                           to_text(mass.center)));
}

}  // namespace sunder::cli
