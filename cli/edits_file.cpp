// The file that `--edits` names.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "sunder/io/file.h"
#include "world_file.h"

namespace sunder::cli {
namespace {

/// Reads the words of one line: a kind, a shape, its numbers, then any `name=value`.
class EditLine {
public:
    EditLine(std::string where, const std::string& line) : where_(std::move(where)), words_(line) {}

    TerrainEdit parse() {
        TerrainEdit edit;
        edit.kind = static_cast<EditKind>(choose({"dig", "fill", "paint", "smooth"}));
        edit.brush.shape = static_cast<BrushShape>(choose({"sphere", "capsule", "box", "rough_sphere"}));
        std::string numbers;
        std::vector<std::string> settings;
        for (std::string word; words_ >> word;) {
            if (word.find('=') != std::string::npos) {
                settings.push_back(word);
            } else {
                numbers += word + " ";
            }
        }
        place(numbers, edit.brush);
        for (const std::string& setting : settings) apply(setting, edit);
        return edit;
    }

private:
    std::size_t choose(std::initializer_list<std::string_view> choices) {
        std::string word, known;
        words_ >> word;
        const auto* const found = std::find(choices.begin(), choices.end(), word);
        if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
        for (const std::string_view choice : choices) known.append(known.empty() ? "" : ", ").append(choice);
        fail(where_, fmt::format("'{:.40}' is not one of {}", word, known));
    }

    [[nodiscard]] std::vector<float> floats(std::string_view text, std::size_t count) const {
        const std::vector<double> numbers = must(parse_numbers(text), where_);
        if (numbers.size() != count)
            fail(where_, fmt::format("expected {} numbers, not {}", count, numbers.size()));
        return {numbers.begin(), numbers.end()};
    }

    template <class Whole>
    [[nodiscard]] Whole whole(std::string_view text) const {
        const std::vector<double> numbers = must(parse_numbers(text), where_);
        constexpr Whole most = std::numeric_limits<Whole>::max();
        if (numbers.size() != 1 || numbers[0] < 0 || numbers[0] > most ||
            numbers[0] != std::floor(numbers[0])) {
            fail(where_, fmt::format("expected a whole number from 0 to {}", most));
        }
        return static_cast<Whole>(numbers[0]);
    }

    void place(std::string_view text, Brush& brush) const {
        const bool is_box = brush.shape == BrushShape::box, is_capsule = brush.shape == BrushShape::capsule;
        const std::vector<float> n = floats(text, is_box ? 6 : is_capsule ? 7 : 4);
        brush.center = {n[0], n[1], n[2]};
        if (is_box || is_capsule) (is_box ? brush.size : brush.end) = {n[3], n[4], n[5]};
        if (!is_box) brush.radius = n.back();
    }

    void apply(std::string_view setting, TerrainEdit& edit) const {
        const std::string_view name = setting.substr(0, setting.find('=')),
                               value = setting.substr(name.size() + 1);
        if (name == "entry") {
            edit.entry = whole<std::uint8_t>(value);
        } else if (name == "seed") {
            edit.brush.seed = whole<std::uint32_t>(value);
        } else if (name == "strength") {
            edit.strength = floats(value, 1)[0];
        } else if (name == "roughness") {
            edit.brush.roughness = floats(value, 1)[0];
        } else if (name == "rotation") {
            const std::vector<float> q = floats(value, 4);
            edit.brush.rotation = {q[0], q[1], q[2], q[3]};
        } else {
            fail(where_,
                 fmt::format("'{:.40}' is not one of entry, strength, rotation, roughness, seed", name));
        }
    }

    std::string where_;
    std::istringstream words_;
};

}  // namespace

std::vector<TerrainEdit> load_edits(const std::string& path) {
    if (const std::string content = must(io::read_file(path), path); content.starts_with('\xED')) {
        const Array<TerrainEdit> edits = must(read_edits(bytes_of(content)), path);
        return {edits.begin(), edits.end()};
    }
    std::vector<TerrainEdit> edits;
    std::istringstream lines(must(io::read_text_file(path), path));
    std::size_t number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        line.resize(std::min(line.size(), line.find('#')));
        if (line.find_first_not_of(" \t") == std::string::npos) continue;
        edits.push_back(EditLine(fmt::format("{}, line {}", path, number), line).parse());
    }
    return edits;
}

}  // namespace sunder::cli
