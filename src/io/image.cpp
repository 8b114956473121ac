#include "sunder/io/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>

#include "io/failure.h"
#include "io/image_file.h"
#include "sunder/io/file.h"
#include "sunder/limits.h"

namespace sunder::io {
namespace {

constexpr int channels = 4;

void check_sides(std::uint32_t width, std::uint32_t height) {
    if (width <= limits::picture_side && height <= limits::picture_side) return;
    fail(ErrorCode::limit_exceeded, "a picture of %u by %u is over the limit of %u pixels a side", width,
         height, limits::picture_side);
}

/// Refuses by the header alone, before the decoder sets memory aside for the pixels.
void check_header(std::string_view bytes) {
    if (bytes.size() > limits::file_bytes)
        fail(ErrorCode::limit_exceeded, "the picture is over the limit of 1 GiB");
    const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
    if (is_png(bytes) && bytes.size() >= 24 && bytes.substr(12, 4) == "IHDR") {
        // stb calls a vast PNG "unknown", which hides the cause.
        const auto word = [&](int at) {
            return std::uint32_t{data[at]} << 24 | data[at + 1] << 16 | data[at + 2] << 8 | data[at + 3];
        };
        check_sides(word(16), word(20));
        return;
    }
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(data, static_cast<int>(bytes.size()), &width, &height, nullptr) == 0) {
        if (is_png(bytes)) fail(ErrorCode::bad_data, "the PNG's header is damaged or cut short");
        fail(ErrorCode::bad_data, "not a PNG, JPEG, BMP or TGA picture");
    }
    check_sides(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(std::abs(height)));
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Result<std::string> as_png_or_jpeg(std::string bytes) noexcept {
    return reported([&] {
        check_header(bytes);
        if (is_png(bytes) || bytes.starts_with("\xFF\xD8")) return std::move(bytes);
        return value_of(encode_png(value_of(decode_image(bytes))));
    });
}

Result<Image> decode_image(std::string_view bytes) noexcept {
    return reported([&] {
        check_header(bytes);
        int width = 0;
        int height = 0;
        int stored_channels = 0;
        const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
            stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                  static_cast<int>(bytes.size()), &width, &height, &stored_channels,
                                  channels),
            stbi_image_free);
        if (!pixels) {
            const char* const reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
            if (std::string_view(reason) == "outofmem") throw std::bad_alloc();
            fail(ErrorCode::bad_data, "the picture is damaged or cut short (%s)", reason);
        }
        Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
        image.pixels.assign(pixels.get(), pixels.get() + std::size_t{channels} * image.width * image.height);
        return image;
    });
}

Result<Image> read_image(const std::string& path) noexcept {
    const Result<std::string> bytes = read_file(path);
    return bytes ? decode_image(*bytes) : bytes.error();
}

Result<std::string> encode_png(const Image& image) noexcept {
    return reported([&] {
        check_sides(image.width, image.height);
        if (image.pixels.empty() ||
            image.pixels.size() != std::size_t{channels} * image.width * image.height) {
            fail(ErrorCode::invalid_argument, "a picture of %u by %u cannot have %zu bytes of pixels",
                 image.width, image.height, image.pixels.size());
        }
        // stb hands the file over in one call. It is C, so no exception may pass through it.
        const auto keep = [](void* target, void* data, int size) {
            (void)reported([&] {
                static_cast<std::string*>(target)->append(static_cast<char*>(data),
                                                          static_cast<std::size_t>(size));
            });
        };
        std::string bytes;
        stbi_write_png_to_func(keep, &bytes, static_cast<int>(image.width), static_cast<int>(image.height),
                               channels, image.pixels.data(), 0);
        if (bytes.empty()) throw std::bad_alloc();
        return bytes;
    });
}

Result<void> write_png(const std::string& path, const Image& image) noexcept {
    const Result<std::string> bytes = encode_png(image);
    return bytes ? write_file(path, *bytes) : bytes.error();
}

}  // namespace sunder::io
