#include "io/gltf/json_types.h"

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "io/failure.h"
#include "io/text.h"

namespace sunder::io::gltf {
namespace {

enum class Type : std::uint8_t { index, size, number, boolean, string };

/// In a path, `#` is each element of an array and `*` each member of an object.
struct Rule {
    Type type;
    std::string_view parent;
    std::string_view paths;  ///< From `parent`, with spaces between.
};

constexpr Rule rules[] = {
    {Type::index, "", "scene scenes/#/nodes/# images/#/bufferView"},
    {Type::size, "buffers/#", "byteLength"},
    {Type::index, "bufferViews/#", "buffer"},
    {Type::size, "bufferViews/#", "byteOffset byteLength byteStride"},
    {Type::index, "accessors/#", "bufferView componentType"},
    {Type::size, "accessors/#", "byteOffset count"},
    {Type::boolean, "accessors/#", "normalized"},
    {Type::index, "accessors/#/sparse", "count indices/componentType"},
    {Type::index, "accessors/#/sparse", "indices/bufferView indices/byteOffset"},
    {Type::index, "accessors/#/sparse", "values/bufferView values/byteOffset"},
    {Type::index, "nodes/#", "mesh skin children/# extensions/EXT_mesh_gpu_instancing/attributes/*"},
    {Type::number, "nodes/#", "matrix/# translation/# rotation/# scale/# weights/#"},
    {Type::index, "meshes/#/primitives/#", "attributes/* targets/#/* indices material mode"},
    {Type::number, "meshes/#", "weights/#"},
    {Type::index, "skins/#", "inverseBindMatrices joints/#"},
    {Type::index, "animations/#", "samplers/#/input samplers/#/output"},
    {Type::index, "animations/#", "channels/#/sampler channels/#/target/node"},
    {Type::string, "animations/#", "samplers/#/interpolation"},
    {Type::index, "textures/#", "source sampler"},
    {Type::index, "samplers/#", "wrapS wrapT magFilter"},
    {Type::number, "materials/#", "emissiveFactor/# alphaCutoff"},
    {Type::number, "materials/#", "normalTexture/scale occlusionTexture/strength"},
    {Type::index, "materials/#/normalTexture", "index texCoord"},
    {Type::index, "materials/#/occlusionTexture", "index texCoord"},
    {Type::index, "materials/#/emissiveTexture", "index texCoord"},
    {Type::boolean, "materials/#", "doubleSided"},
    {Type::string, "materials/#", "alphaMode"},
    {Type::number, "materials/#/pbrMetallicRoughness", "baseColorFactor/# metallicFactor roughnessFactor"},
    {Type::index, "materials/#/pbrMetallicRoughness/baseColorTexture", "index texCoord"},
    {Type::index, "materials/#/pbrMetallicRoughness/metallicRoughnessTexture", "index texCoord"},
};

class TypeChecker {
public:
    /// Checks all that `path` leads to from `value`, which stands at `place` in the file.
    void check(nlohmann::json& value, const std::string& place, std::string_view path, Type type) {
        if (path.starts_with('/')) path.remove_prefix(1);
        if (path.empty()) {
            check_leaf(value, place, type);
            return;
        }
        const std::string step(path.substr(0, path.find('/')));
        path.remove_prefix(step.size());
        if (step == "#" ? !value.is_array() : !value.is_object())
            refuse(value, place, step == "#" ? "an array" : "an object");
        if (step == "#" || step == "*") {
            for (const auto& item : value.items()) check(item.value(), place + '/' + item.key(), path, type);
            return;
        }
        // Some exporters write null for a member that they mean to leave out.
        const auto found = value.find(step);
        if (found != value.end() && !found->is_null()) check(*found, place + '/' + step, path, type);
    }

    [[nodiscard]] bool respelt() const { return respelt_; }

private:
    [[noreturn]] static void refuse(const nlohmann::json& value, const std::string& place,
                                    const char* wanted) {
        fail(ErrorCode::bad_data, "not valid glTF: %s should be %s, but is %s", quote(place).c_str(), wanted,
             quote(value.dump()).c_str());
    }

    void check_leaf(nlohmann::json& value, const std::string& place, Type type) {
        if (type == Type::boolean && !value.is_boolean()) refuse(value, place, "true or false");
        if (type == Type::string && !value.is_string()) refuse(value, place, "a string");
        if (type == Type::number && !value.is_number()) refuse(value, place, "a number");
        if (type != Type::index && type != Type::size) return;
        if (type == Type::size && value.is_number_unsigned()) return;

        // Others write -1 for no index. tinygltf would cut a large one down to an `int`.
        const double number = value.is_number() ? value.get<double>() : NAN;
        if (number != std::floor(number) || number < (type == Type::index ? -1 : 0) || number > INT32_MAX)
            refuse(value, place, "a whole number from 0 to 2^31 - 1");
        if (!value.is_number_float()) return;
        value = static_cast<int>(number);
        respelt_ = true;
    }

    bool respelt_ = false;
};

}  // namespace

std::optional<std::string> check_json_types(std::string_view json) {
    nlohmann::json file = nlohmann::json::parse(json, nullptr, false);
    // glTF 1 has another layout, and is refused by its version.
    const nlohmann::json::json_pointer where("/asset/version");
    if (!file.contains(where) || !file[where].dump().starts_with("\"2")) return std::nullopt;

    TypeChecker checker;
    for (const Rule& rule : rules) {
        for (Scanner paths(rule.paths); !paths.peek().empty();)
            checker.check(file, "", std::string(rule.parent).append("/").append(paths.word()), rule.type);
    }
    return checker.respelt() ? std::optional(file.dump()) : std::nullopt;
}

}  // namespace sunder::io::gltf
