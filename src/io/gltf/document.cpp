#include "io/gltf/document.h"

#include <algorithm>
#include <cstring>

#include "io/gltf/json_types.h"
#include "io/neighbor_file.h"
#include "io/text.h"
#include "sunder/limits.h"

namespace sunder::io::gltf {
namespace {

constexpr std::string_view known_extensions[] = {
    "EXT_mesh_gpu_instancing", "KHR_lights_punctual",   "KHR_materials_emissive_strength",
    "KHR_materials_unlit",     "KHR_mesh_quantization", "KHR_materials_pbrSpecularGlossiness",
    "KHR_texture_transform"};

bool is_known(const std::string& extension) { return std::ranges::count(known_extensions, extension) > 0; }

constexpr std::size_t file_header = 12;
constexpr std::size_t chunk_header = 8;

/// Checks the sizes of a GLB's chunks, and returns its JSON.
std::string_view json_chunk(std::string_view glb) {
    const auto word = [&](std::size_t at) {
        std::uint32_t value = 0;
        if (at + sizeof(value) > glb.size()) fail(ErrorCode::bad_data, "the file is cut short in a header");
        std::memcpy(&value, &glb[at], sizeof(value));
        return std::size_t{value};
    };
    if (word(4) != 2)
        fail(ErrorCode::unsupported, "this is glTF %zu, and only version 2 can be read", word(4));
    const std::size_t size = word(8);
    if (size > glb.size())
        fail(ErrorCode::bad_data, "the file is cut short: it has %zu of its %zu bytes", glb.size(), size);
    for (std::size_t at = file_header; at == file_header || at < size; at += chunk_header + word(at)) {
        if (at + chunk_header + word(at) > size)
            fail(ErrorCode::bad_data, "a chunk runs past the end of the file");
    }
    return glb.substr(file_header + chunk_header, word(file_header));
}

/// Puts `json` in the place of a GLB's first chunk, which has `old_size` bytes.
void replace_json_chunk(std::string& glb, std::size_t old_size, std::string json) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    glb.replace(file_header + chunk_header, old_size, json);
    std::uint32_t sizes[2];  // The file's and the chunk's, which stand side by side.
    char* const stored = &glb[file_header - sizeof(sizes[0])];
    std::memcpy(sizes, stored, sizeof(sizes));
    for (std::uint32_t& size : sizes) size += static_cast<std::uint32_t>(json.size() - old_size);
    std::memcpy(stored, sizes, sizeof(sizes));
}

/// Stands between tinygltf and the disk, which it would otherwise search from the working folder too.
struct Neighbors {
    std::string folder;
    std::uint64_t bytes_left = limits::file_bytes;

    [[nodiscard]] Result<std::string> fetch(const std::string& name) const {
        Result<std::string> bytes = read_neighbor(folder, name, bytes_left);
        if (bytes.error().code() != ErrorCode::limit_exceeded) return bytes;
        fail(ErrorCode::limit_exceeded, "with %s, the model's buffers and images are over the limit of 1 GiB",
             quote(name).c_str());
    }

    static bool read(std::vector<unsigned char>* out, std::string* error, const std::string& name,
                     void* self) {
        auto& neighbors = *static_cast<Neighbors*>(self);
        Result<std::string> bytes = neighbors.fetch(name);
        if (!bytes) {
            // tinygltf decodes a URI as if it were a form, in which "+" is a space.
            std::string with_plus = name;
            std::ranges::replace(with_plus, ' ', '+');
            if (Result<std::string> other = neighbors.fetch(with_plus)) bytes = std::move(other);
        }
        if (!bytes) {
            *error = bytes.error().message();
            return false;
        }
        neighbors.bytes_left -= bytes->size();
        out->assign(bytes->begin(), bytes->end());
        return true;
    }

    tinygltf::FsCallbacks callbacks() {
        return {.FileExists = [](const std::string&, void*) { return true; },
                .ExpandFilePath = [](const std::string& name, void*) { return name; },
                .ReadWholeFile = read,
                .user_data = this};
    }
};

/// Keeps an image encoded. One in a buffer view is fetched later, as tinygltf has not checked its range.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

/// The last of tinygltf's complaints, which is the one that stopped it.
std::string last_line(std::string text) {
    while (text.ends_with('\n')) text.pop_back();
    text.erase(0, text.rfind('\n') + 1);
    if (text.find("Failed to decode 'uri'") != std::string::npos)
        return "embedded data is damaged or of the wrong length";
    if (text.starts_with("\"asset\"")) return "it states no version, and only version 2 can be read";
    return without_json_id(text.c_str());
}

}  // namespace

const tinygltf::Value& member(const tinygltf::Value& object, const char* name) {
    static const tinygltf::Value absent;
    return object.Has(name) ? object.Get(name) : absent;
}

const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* name) {
    static const tinygltf::Value absent;
    const auto found = extensions.find(name);
    return found != extensions.end() ? found->second : absent;
}

Document::Document(std::string bytes, const std::string& folder) {
    const bool binary = bytes.starts_with("glTF");
    if (!binary) bytes = plain_text(std::move(bytes));
    const std::string_view json = binary ? json_chunk(bytes) : bytes;
    if (Scanner(json, "{").word() != "{")
        fail(ErrorCode::bad_data, "the file is neither a GLB nor glTF's JSON");
    check_json_nesting(json);
    if (std::optional<std::string> respelt = check_json_types(json)) {
        if (binary) {
            replace_json_chunk(bytes, json.size(), *std::move(respelt));
        } else {
            bytes = *std::move(respelt);
        }
    }

    Neighbors neighbors{folder};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(neighbors.callbacks());
    loader.SetImageLoader(keep_image, nullptr);
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool loaded =
        binary ? loader.LoadBinaryFromMemory(&file_, &error, &warning,
                                             reinterpret_cast<const unsigned char*>(bytes.data()), size)
               : loader.LoadASCIIFromString(&file_, &error, &warning, bytes.data(), size, "");

    // These two are read first, and explain a failure better than its symptom does.
    if (!file_.asset.version.starts_with('2')) {
        fail(ErrorCode::unsupported, "this is glTF %s, and only version 2 can be read",
             quote(file_.asset.version).c_str());
    }
    for (const std::string& extension : file_.extensionsRequired) {
        if (is_known(extension)) continue;
        fail(ErrorCode::unsupported,
             "the file requires the extension %s, which cannot be read; export it without",
             quote(extension).c_str());
    }
    if (!loaded) fail(ErrorCode::bad_data, "not valid glTF: %s", last_line(error).c_str());
    // tinygltf would go on without such a primitive.
    if (error.find("'attributes'") != std::string::npos) {
        fail(ErrorCode::bad_data, "a primitive's attributes are missing");
    }
    for (const tinygltf::Buffer& buffer : file_.buffers) buffer_bytes_ += buffer.data.size();
}

std::string_view Document::view_bytes(int index) const {
    const tinygltf::BufferView& view = item_at(file_.bufferViews, index, "buffer view");
    const std::vector<unsigned char>& data = item_at(file_.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
        fail(ErrorCode::bad_data, "buffer view %d runs past the end of its buffer", index);
    }
    return {reinterpret_cast<const char*>(data.data()) + view.byteOffset, view.byteLength};
}

Result<std::string> Document::image_bytes(int index) const {
    const tinygltf::Image& image = item_at(file_.images, index, "image");
    if (image.bufferView != -1) return std::string(view_bytes(image.bufferView));
    if (image.image.empty())
        return Error(ErrorCode::file_error, "its file is not beside the model, or cannot be read");
    return std::string(image.image.begin(), image.image.end());
}

std::vector<std::string> Document::ignored_extensions() const {
    std::vector<std::string> ignored = file_.extensionsUsed;
    std::erase_if(ignored, is_known);
    return ignored;
}

}  // namespace sunder::io::gltf
