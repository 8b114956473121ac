// The files that a model names: buffers, materials and textures.
#pragma once

#include <string>
#include <string_view>

#include "sunder/limits.h"
#include "sunder/result.h"

namespace sunder::io {

/// With its last separator; empty for a bare name.
std::string folder_of(std::string_view path);

/// Reads an ordinary file by its path from `folder`, or failing that by its bare name there. An absolute
/// path or a URL is from its author's machine, and only its bare name is tried. A file of more than
/// `most_bytes`, which is what is left of the limit, is refused unread.
Result<std::string> read_neighbor(const std::string& folder, std::string name,
                                  std::uint64_t most_bytes = limits::file_bytes);

}  // namespace sunder::io
