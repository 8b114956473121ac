// tinygltf takes an optional member of the wrong type as absent, and 12.0 as of the wrong type for 12.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sunder::io::gltf {

/// Fails if a member that Sunder reads has the wrong type. If a whole number is spelt with a point or an
/// exponent, as glTF allows, returns the JSON with it spelt plainly. Bad syntax is left for tinygltf to name.
std::optional<std::string> check_json_types(std::string_view json);

}  // namespace sunder::io::gltf
