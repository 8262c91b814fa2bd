#include <fstream>
#include <string>

#include <hitchless/loaders.hpp>

#include "parts.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#include <stb/stb_image.h>

namespace hl = hitchless;

/// Hitchless reads TGA files with its own stb, which must not feel this game's settings.
bool keeps_its_own_stb() {
    const std::string grey_1_by_2(
        "\0\0\3\0\0\0\0\0\0\0\0\0\1\0\2\0\x08\x20"
        "AB",
        20);
    std::ofstream("column.tga", std::ios::binary) << grey_1_by_2;

    stbi_set_flip_vertically_on_load(1);
    int width = 0;
    int height = 0;
    stbi_uc* flipped = stbi_load("column.tga", &width, &height, nullptr, 1);
    const bool own_is_flipped = flipped != nullptr && flipped[0] == 'B';
    stbi_image_free(flipped);

    const hl::Result<hl::Image> image = hl::decode_image(std::as_bytes(std::span(grey_1_by_2)));
    return own_is_flipped && image && image->pixels()[0] == std::byte{'A'};
}
