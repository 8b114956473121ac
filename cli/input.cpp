#include "input.h"

#include <fmt/core.h>

#include <algorithm>

#include "file_ledger.h"
#include "sunder/io/file.h"

namespace sunder::cli {
namespace {

/// A name comes before an index, since a clip may be called "1".
std::uint32_t find_clip(const Argument& option, const std::vector<io::Clip>& clips) {
    if (clips.empty()) option.refuse("the model has no clips");
    const auto named = std::ranges::find(clips, option.text, &io::Clip::name);
    if (named != clips.end()) return static_cast<std::uint32_t>(named - clips.begin());
    if (option.text.find_first_not_of("0123456789") == std::string::npos) {
        return static_cast<std::uint32_t>(option.integer(0, clips.size() - 1));
    }
    option.refuse(fmt::format("the model has no clip of this name; `sunder info` lists its {}",
                              counted(clips.size(), "clip")));
}

io::Model read_with_progress(const std::string& path, const Arguments& arguments, Objects objects) {
    const Progress progress("Reading");
    io::ReadModelDef def{.keep_objects = objects == Objects::apart};
    if (const Argument* const root = arguments.find("asset-root")) def.asset_root = root->text;
    for (const Argument& option : arguments.options) {
        if (path != arguments.input || (option.name != "only" && option.name != "without")) continue;
        (option.name == "only" ? def.only : def.without).push_back(option.text);
    }
    Result<io::Model> model = io::read_model(path, def);
    if (model.error().code() == ErrorCode::invalid_argument)
        fail(path, model.error().message(), Exit::bad_option);
    return must(std::move(model), path);
}

/// Whether `-o` names the model at `path` by the same name in the same folder. Through a link of another
/// name, the materials and textures that go beside it would not be the model's own.
bool is_updated_in_place(const std::string& path, const Arguments& arguments) {
    const Argument* const output = arguments.find("output");
    if (output == nullptr || path != arguments.input) return false;
    const auto folder = [](const std::string& file) {
        return file.substr(0, file.find_last_of("/\\") + 1) + ".";
    };
    return io::is_same_file(path, output->text) && io::is_same_file(folder(path), folder(output->text)) &&
           in_lower_case(io::stem_of(path)) == in_lower_case(io::stem_of(output->text));
}

}  // namespace

bool is_model_file(const std::string& path) {
    const std::string extension = io::extension_of(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".obj" || extension == ".stl";
}

bool is_world_file(const std::string& path) {
    const std::string extension = io::extension_of(path);
    return extension == ".vox" || extension == ".sunder";
}

void refuse_unknown_file(const std::string& path) {
    fail(path, "the name must end in .glb, .gltf, .obj, .stl, .wkt, .geojson, .png, .vox or .sunder");
}

void note_source(const std::string& path, const Arguments& arguments) {
    const Argument* const output = arguments.find("output");
    const std::string format = io::extension_of(path);
    const bool may_update = path == arguments.input && output != nullptr && format != ".png" &&
                            format == io::extension_of(output->text);
    arguments.files.note_read(path, may_update ? Writer::output : Writer::none);
}

bool is_double_sided(const io::Model& model) {
    return std::any_of(model.materials.begin(), model.materials.end(),
                       [](const io::Material& material) { return material.double_sided; });
}

io::Model load_model(const std::string& path, const Arguments& arguments, Objects objects) {
    note_source(path, arguments);
    io::Model model = read_with_progress(path, arguments, objects);
    const Writer updater = is_updated_in_place(path, arguments) ? Writer::side_file : Writer::none;
    // The first file is the model's own.
    for (const std::string& file : std::span(model.files).subspan(1))
        arguments.files.note_read(file, updater);
    for (const std::string& warning : model.warnings) warn(path, warning);
    return model;
}

std::vector<Option> model_options() {
    return {{"asset-root", "DIR", "Let a model name files anywhere in this folder, as well as in its own"},
            {"only", "NAME", "Read only the model's objects of this name, in which * stands for any text",
             Use::repeated},
            {"without", "NAME", "Leave out the model's objects of this name", Use::repeated}};
}

std::vector<Option> pose_options() {
    return {{"clip", "NAME_OR_INDEX", "Pose the model by this animation clip; without it, the rest pose"},
            {"time", "SECONDS", "The moment of the clip; 0 by default"}};
}

io::SampledPose chosen_pose(const Arguments& arguments, const io::Rig& rig) {
    const Argument* const clip = arguments.find("clip");
    const Argument* const time = arguments.find("time");
    arguments.refuse_without("clip", {"time"});
    return must(io::sample_pose(rig, clip != nullptr ? find_clip(*clip, rig.clips) : no_index,
                                time != nullptr ? time->number() : 0),
                arguments.input);
}

io::Model load_still_model(const std::string& path, const Arguments& arguments, Objects objects) {
    io::Model model = load_model(path, arguments, objects);
    must(io::freeze(model, chosen_pose(arguments, model.rig)), path);
    return model;
}

}  // namespace sunder::cli
