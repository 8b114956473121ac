// The material files that go with OBJ.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "sunder/io/model.h"

namespace sunder::io {

/// The materials of all the files that one OBJ names.
class MaterialLibrary {
public:
    explicit MaterialLibrary(std::string folder) : folder_(std::move(folder)) {}

    /// Takes what follows `mtllib`: one name, perhaps with spaces, or several.
    void load(std::string_view names, Model& model);

    /// Fills in each of the model's materials by its name, and loads their textures.
    void resolve(Model& model) const;

private:
    struct Entry {
        Material material;
        std::string folder, texture;
    };

    Result<void> load_file(const std::string& name, Model& model);

    std::string folder_;
    std::set<std::string> loaded_;
    std::map<std::string, Entry> entries_;
};

/// `texture` names the file of the material's colour texture, if it has one.
std::string format_mtl(const Material& material, const std::string& name, const std::string& texture);

}  // namespace sunder::io
