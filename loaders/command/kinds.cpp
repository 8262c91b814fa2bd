#include "kinds.hpp"

#include <array>
#include <cstdio>

#include <libdeflate.h>

#include <hitchless/loaders/image.hpp>

namespace hitchless::command {
namespace {

std::string crc32_of(std::span<const std::byte> bytes) {
    std::array<char, 9> digits{};
    std::snprintf(digits.data(), digits.size(), "%08x",
                  libdeflate_crc32(0, bytes.data(), bytes.size()));
    return digits.data();
}

Description describe(const Image& image) {
    return {"image",
            image.pixels().size(),
            {{"width", image.width()},
             {"height", image.height()},
             {"crc32", crc32_of(image.pixels())}}};
}

template <class T>
Result<Description> load_as(AssetFile& file) {
    return T::decode(file).map([](const T& asset) { return describe(asset); });
}

struct Kind {
    bool (*claims)(std::string_view path);
    Result<Description> (*load)(AssetFile& file);
};

/// The first that claims a path loads it, and must succeed.
constexpr std::array kinds{
    Kind{has_image_extension, load_as<Image>},
};

}  // namespace

Result<Description> Description::decode(AssetFile& file) {
    for (const Kind& kind : kinds) {
        if (kind.claims(file.path())) return kind.load(file);
    }
    // Images are told by content, so one may have any name.
    if (Result<Description> image = load_as<Image>(file)) return image;
    return Description{"bytes", file.bytes().size()};
}

}  // namespace hitchless::command
