#include <cstddef>
#include <iterator>

#include "texture/reading.hpp"

namespace hitchless {
namespace {

/// A graphics API's numbers for a format, with 0 where it has none.
struct Codes {
    std::uint32_t linear;
    std::uint32_t srgb;

    std::uint32_t pick(bool wants_srgb) const { return wants_srgb && srgb != 0 ? srgb : linear; }
};

struct Facts {
    std::string_view name;
    PixelFormat format;
    PixelBlock block;
    Codes vulkan;
    Codes dxgi;
};

using enum PixelFormat;

constexpr Facts all_facts[] = {
    {"r8", r8, {1, 1, 1}, {9, 15}, {61, 0}},
    {"r8_signed", r8_signed, {1, 1, 1}, {10, 0}, {63, 0}},
    {"rg8", rg8, {1, 1, 2}, {16, 22}, {49, 0}},
    {"rg8_signed", rg8_signed, {1, 1, 2}, {17, 0}, {51, 0}},
    {"rgb8", rgb8, {1, 1, 3}, {23, 29}, {0, 0}},
    {"bgr8", bgr8, {1, 1, 3}, {30, 36}, {0, 0}},
    {"rgba8", rgba8, {1, 1, 4}, {37, 43}, {28, 29}},
    {"rgba8_signed", rgba8_signed, {1, 1, 4}, {38, 0}, {31, 0}},
    {"bgra8", bgra8, {1, 1, 4}, {44, 50}, {87, 91}},
    {"r16", r16, {1, 1, 2}, {70, 0}, {56, 0}},
    {"rg16", rg16, {1, 1, 4}, {77, 0}, {35, 0}},
    {"rg16_signed", rg16_signed, {1, 1, 4}, {78, 0}, {37, 0}},
    {"rgba16", rgba16, {1, 1, 8}, {91, 0}, {11, 0}},
    {"rgba16_signed", rgba16_signed, {1, 1, 8}, {92, 0}, {13, 0}},
    {"r16_float", r16_float, {1, 1, 2}, {76, 0}, {54, 0}},
    {"rg16_float", rg16_float, {1, 1, 4}, {83, 0}, {34, 0}},
    {"rgb16_float", rgb16_float, {1, 1, 6}, {90, 0}, {0, 0}},
    {"rgba16_float", rgba16_float, {1, 1, 8}, {97, 0}, {10, 0}},
    {"r32_float", r32_float, {1, 1, 4}, {100, 0}, {41, 0}},
    {"rg32_float", rg32_float, {1, 1, 8}, {103, 0}, {16, 0}},
    {"rgb32_float", rgb32_float, {1, 1, 12}, {106, 0}, {6, 0}},
    {"rgba32_float", rgba32_float, {1, 1, 16}, {109, 0}, {2, 0}},
    {"b5g6r5", b5g6r5, {1, 1, 2}, {4, 0}, {85, 0}},
    {"bgr5a1", bgr5a1, {1, 1, 2}, {8, 0}, {86, 0}},
    {"bgra4", bgra4, {1, 1, 2}, {1000340000, 0}, {115, 0}},
    {"abgr4", abgr4, {1, 1, 2}, {2, 0}, {191, 0}},
    {"rgb10a2", rgb10a2, {1, 1, 4}, {64, 0}, {24, 0}},
    {"rg11b10_float", rg11b10_float, {1, 1, 4}, {122, 0}, {26, 0}},
    {"rgb9e5_float", rgb9e5_float, {1, 1, 4}, {123, 0}, {67, 0}},
    {"bc1", bc1, {4, 4, 8}, {133, 134}, {71, 72}},
    {"bc1_opaque", bc1_opaque, {4, 4, 8}, {131, 132}, {71, 72}},
    {"bc2", bc2, {4, 4, 16}, {135, 136}, {74, 75}},
    {"bc3", bc3, {4, 4, 16}, {137, 138}, {77, 78}},
    {"bc4", bc4, {4, 4, 8}, {139, 0}, {80, 0}},
    {"bc4_signed", bc4_signed, {4, 4, 8}, {140, 0}, {81, 0}},
    {"bc5", bc5, {4, 4, 16}, {141, 0}, {83, 0}},
    {"bc5_signed", bc5_signed, {4, 4, 16}, {142, 0}, {84, 0}},
    {"bc6h", bc6h, {4, 4, 16}, {143, 0}, {95, 0}},
    {"bc6h_signed", bc6h_signed, {4, 4, 16}, {144, 0}, {96, 0}},
    {"bc7", bc7, {4, 4, 16}, {145, 146}, {98, 99}},
    {"etc2_rgb8", etc2_rgb8, {4, 4, 8}, {147, 148}, {0, 0}},
    {"etc2_rgb8a1", etc2_rgb8a1, {4, 4, 8}, {149, 150}, {0, 0}},
    {"etc2_rgba8", etc2_rgba8, {4, 4, 16}, {151, 152}, {0, 0}},
    {"eac_r11", eac_r11, {4, 4, 8}, {153, 0}, {0, 0}},
    {"eac_r11_signed", eac_r11_signed, {4, 4, 8}, {154, 0}, {0, 0}},
    {"eac_rg11", eac_rg11, {4, 4, 16}, {155, 0}, {0, 0}},
    {"eac_rg11_signed", eac_rg11_signed, {4, 4, 16}, {156, 0}, {0, 0}},
    {"astc_4x4", astc_4x4, {4, 4, 16}, {157, 158}, {0, 0}},
    {"astc_5x4", astc_5x4, {5, 4, 16}, {159, 160}, {0, 0}},
    {"astc_5x5", astc_5x5, {5, 5, 16}, {161, 162}, {0, 0}},
    {"astc_6x5", astc_6x5, {6, 5, 16}, {163, 164}, {0, 0}},
    {"astc_6x6", astc_6x6, {6, 6, 16}, {165, 166}, {0, 0}},
    {"astc_8x5", astc_8x5, {8, 5, 16}, {167, 168}, {0, 0}},
    {"astc_8x6", astc_8x6, {8, 6, 16}, {169, 170}, {0, 0}},
    {"astc_8x8", astc_8x8, {8, 8, 16}, {171, 172}, {0, 0}},
    {"astc_10x5", astc_10x5, {10, 5, 16}, {173, 174}, {0, 0}},
    {"astc_10x6", astc_10x6, {10, 6, 16}, {175, 176}, {0, 0}},
    {"astc_10x8", astc_10x8, {10, 8, 16}, {177, 178}, {0, 0}},
    {"astc_10x10", astc_10x10, {10, 10, 16}, {179, 180}, {0, 0}},
    {"astc_12x10", astc_12x10, {12, 10, 16}, {181, 182}, {0, 0}},
    {"astc_12x12", astc_12x12, {12, 12, 16}, {183, 184}, {0, 0}},
};

static_assert(
    [] {
        std::size_t index = 0;
        for (const Facts& facts : all_facts) {
            if (static_cast<std::size_t>(facts.format) != index++) return false;
        }
        return true;
    }(),
    "List the formats in the order of PixelFormat.");

const Facts& facts_of(PixelFormat format) {
    const auto index = static_cast<std::size_t>(format);
    if (index >= std::size(all_facts)) detail::misuse("this value is not a PixelFormat");
    return all_facts[index];
}

std::optional<TextureLayout> layout_with(Codes Facts::* api, std::uint32_t code) {
    if (code == 0) return std::nullopt;
    for (const Facts& facts : all_facts) {
        const Codes codes = facts.*api;
        if (code == codes.linear || code == codes.srgb) {
            return TextureLayout{.format = facts.format, .srgb = code == codes.srgb};
        }
    }
    return std::nullopt;
}

}  // namespace

PixelBlock block_of(PixelFormat format) noexcept {
    return facts_of(format).block;
}

std::string_view to_string(PixelFormat format) noexcept {
    return facts_of(format).name;
}

std::uint32_t vulkan_format(PixelFormat format, bool srgb) noexcept {
    return facts_of(format).vulkan.pick(srgb);
}

std::uint32_t dxgi_format(PixelFormat format, bool srgb) noexcept {
    return facts_of(format).dxgi.pick(srgb);
}

std::optional<TextureLayout> detail::texture::from_vulkan_format(std::uint32_t code) {
    return layout_with(&Facts::vulkan, code);
}

std::optional<TextureLayout> detail::texture::from_dxgi_format(std::uint32_t code) {
    return layout_with(&Facts::dxgi, code);
}

}  // namespace hitchless
