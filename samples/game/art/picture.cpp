#include "art/picture.hpp"

#include <cstdlib>
#include <memory>
#include <new>

#include <libdeflate.h>

namespace {

/// Stands in for stb's own compressor, which would take a minute over the world.
unsigned char* compress_quickly(const unsigned char* data, int size, int* written,
                                int /*quality*/) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const auto bytes = static_cast<std::size_t>(size);
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), bytes);
    auto* output = static_cast<unsigned char*>(std::malloc(room));  // stb frees it.
    if (output == nullptr) return nullptr;
    *written =
        static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, bytes, output, room));
    return output;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBIW_ZLIB_COMPRESS compress_quickly
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, static_cast<std::size_t>(size))
#include <stb_image_write.h>

namespace windward {

std::string encode_png(const std::vector<std::uint8_t>& pixels, int width, int height) {
    // Set once, since workers share it. Otherwise stb tries all five filters on each row.
    [[maybe_unused]] static const int up_filter = stbi_write_force_png_filter = 2;

    std::string file;
    const auto append = [](void* context, void* data, int size) {
        static_cast<std::string*>(context)->append(static_cast<char*>(data),
                                                   static_cast<std::size_t>(size));
    };
    const int channels = static_cast<int>(pixels.size()) / (width * height);
    if (stbi_write_png_to_func(append, &file, width, height, channels, pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return file;
}

}  // namespace windward
