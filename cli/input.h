// The model that a command works on, and its pose.
#pragma once

#include <string>
#include <vector>

#include "command.h"
#include "sunder/io/model.h"

namespace sunder::cli {

/// By the extension.
bool is_model_file(const std::string& path);
bool is_world_file(const std::string& path);

/// For a command that takes every kind of file.
[[noreturn]] void refuse_unknown_file(const std::string& path);

/// Enters a model or a shape in the ledger. `-o` may update it if it is the command's own input, in the same
/// format, and not a sprite: `-o` would put a lit picture in that one's place.
void note_source(const std::string& path, const Arguments& arguments);

/// Whether a model's mesh is `parts[0].mesh`, or it has a part for each of its objects.
enum class Objects : bool { merged, apart };

/// Reads a model, and prints its warnings. `--only` and `--without` act on the command's own input.
io::Model load_model(const std::string& path, const Arguments& arguments, Objects objects = Objects::merged);

/// Whether any of its materials draws back faces.
bool is_double_sided(const io::Model& model);

/// The options that `load_model` reads.
std::vector<Option> model_options();

std::vector<Option> pose_options();

/// The pose of `--clip` and `--time`, or else the rest pose. For a model with no rig it is empty.
io::SampledPose chosen_pose(const Arguments& arguments, const io::Rig& rig);

/// Reads a model and freezes it in its `chosen_pose`, for a command that has no use for a skin.
io::Model load_still_model(const std::string& path, const Arguments& arguments,
                           Objects objects = Objects::merged);

}  // namespace sunder::cli
