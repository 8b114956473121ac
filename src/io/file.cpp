#include "sunder/io/file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "io/failure.h"
#include "io/neighbor_file.h"
#include "io/text.h"
#include "sunder/limits.h"

namespace sunder::io {
namespace {

namespace fs = std::filesystem;

fs::path native(const std::string& path) { return std::u8string(path.begin(), path.end()); }

std::string_view name_of(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string read_at_most(const std::string& path, std::uint64_t most_bytes) {
    const auto check_size = [&](std::uintmax_t size) {
        if (size > most_bytes) fail(ErrorCode::limit_exceeded, "the file is over the limit of 1 GiB");
    };
    std::ifstream file(native(path), std::ios::binary);
    if (!file) fail(ErrorCode::file_error, "cannot open the file: %s", std::strerror(errno));

    // A pipe has no size, so the size is only a hint.
    std::string bytes;
    std::error_code sizeless;
    if (const std::uintmax_t size = fs::file_size(native(path), sizeless); !sizeless) {
        check_size(size);
        bytes.reserve(size);
    }
    char block[1 << 14];
    while (file.read(block, sizeof(block)).gcount() > 0) {
        check_size(bytes.size() + static_cast<std::size_t>(file.gcount()));
        bytes.append(block, static_cast<std::size_t>(file.gcount()));
    }
    if (file.bad()) fail(ErrorCode::file_error, "cannot read the file: %s", std::strerror(errno));
    return bytes;
}

/// Returns the system's error, if any.
std::error_code write_in_place(const fs::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (file.is_open()) file.close();
    return file ? std::error_code() : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
}

/// A link stays a link, and the file keeps its permissions.
std::error_code replace_file(const fs::path& path, fs::file_status old, std::string_view bytes) {
    std::error_code error;
    const fs::path target = fs::exists(old) ? fs::canonical(path, error) : path;
    if (error) return error;
    const fs::path aside = target.parent_path() / (".sunder-" + std::to_string(std::random_device()()));

    std::error_code ignored;
    error = write_in_place(aside, bytes);
    if (!error && fs::exists(old)) fs::permissions(aside, old.permissions(), ignored);
    if (!error) fs::rename(aside, target, error);
    if (error) fs::remove(aside, ignored);
    return error;
}

}  // namespace

Result<std::string> read_file(const std::string& path) noexcept {
    return reported([&] { return read_at_most(path, limits::file_bytes); });
}

Result<std::string> read_text_file(const std::string& path) noexcept {
    return reported([&] { return plain_text(value_of(read_file(path))); });
}

Result<void> write_file(const std::string& path, std::string_view bytes) noexcept {
    return reported([&] {
        std::error_code error;
        const fs::file_status old = fs::status(native(path), error);
        // Renaming over a pipe or a device would destroy it.
        error =
            fs::is_other(old) ? write_in_place(native(path), bytes) : replace_file(native(path), old, bytes);
        if (error) fail(ErrorCode::file_error, "cannot write the file: %s", error.message().c_str());
    });
}

std::string extension_of(std::string_view path) {
    const std::string_view name = name_of(path);
    return lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

std::string stem_of(std::string_view path) {
    const std::string_view name = name_of(path);
    return std::string(name.substr(0, name.rfind('.')));
}

std::string folder_of(std::string_view path) {
    return std::string(path.substr(0, path.size() - name_of(path).size()));
}

Result<std::string> read_neighbor(const std::string& folder, std::string name, std::uint64_t most_bytes) {
    std::replace(name.begin(), name.end(), '\\', '/');
    const bool relative = !name.starts_with('/') && name.find(':') == std::string::npos;
    const std::string bare(name_of(name));
    for (const std::string& path : {folder + (relative ? name : bare), folder + bare}) {
        std::error_code ignored;
        if (!fs::is_regular_file(native(path), ignored)) continue;
        // Lack of memory passes on, or the model would be read without a file that is there.
        try {
            return read_at_most(path, most_bytes);
        } catch (const Failure& failure) {
            return failure.error;
        }
    }
    return Error(ErrorCode::file_error, "there is no such file beside the model");
}

}  // namespace sunder::io
