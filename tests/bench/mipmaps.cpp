// Makes every mipmap level of a game's images, in sRGB and weighted by alpha, on one thread.
#include <cstring>
#include <ctime>

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

#include <hitchless/loaders/texture_data.hpp>

#include "support/folders.hpp"
#include "support/harness.hpp"
#include "support/stb_pool.hpp"

namespace hl = hitchless;

namespace {

/// Processor time, which other programs disturb less.
template <class Work>
double milliseconds_of(Work work) {
    const std::clock_t start = std::clock();
    work();
    return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

hl::Image copy_of(const hl::Image& image) {
    hl::Buffer pixels = hl::heap_allocator().allocate(image.pixels().size()).value();
    std::memcpy(pixels.data(), image.pixels().data(), pixels.size());
    return {image.width(), image.height(), std::move(pixels)};
}

hl::TextureData with_hitchless(hl::Image image) {
    return hl::make_mipmaps(std::move(image)).value();
}

/// Each level from the one before.
std::vector<hl::Image> with_stb(hl::Image image, stbir_filter filter) {
    std::vector<hl::Image> levels;
    levels.push_back(std::move(image));
    while (levels.back().pixels().size() > 4) {
        const hl::Image& above = levels.back();
        const int width = std::max(above.width() / 2, 1);
        const int height = std::max(above.height() / 2, 1);
        hl::Buffer pixels = hl::heap_allocator().allocate(4UL * unsigned(width * height)).value();
        const int done = stbir_resize_uint8_generic(
            reinterpret_cast<const unsigned char*>(above.pixels().data()), above.width(),
            above.height(), 0, reinterpret_cast<unsigned char*>(pixels.data()), width, height, 0, 4,
            3, 0, STBIR_EDGE_CLAMP, filter, STBIR_COLORSPACE_SRGB, nullptr);
        bench::require(done != 0, "stb_image_resize succeeds");
        levels.emplace_back(width, height, std::move(pixels));
    }
    return levels;
}

void compare_on(const std::string& title, const std::vector<hl::Image>& images) {
    std::size_t pixels = 0;
    for (const hl::Image& image : images) pixels += image.pixels().size() / 4;
    bench::heading("Mipmaps of " + title + " (" + std::to_string(pixels / 1'000'000) +
                   " million pixels)");
    const auto timed = [&](auto make) {
        return [&, make] {
            double total = 0;
            for (const hl::Image& image : images) {
                hl::Image copy = copy_of(image);
                total += milliseconds_of([&] { bench::DoNotOptimize(make(std::move(copy))); });
            }
            return total;
        };
    };
    const auto stb = [](stbir_filter filter) {
        return [filter](hl::Image image) { return with_stb(std::move(image), filter); };
    };
    const std::vector<double> cost =
        bench::compare({{"Hitchless", timed(with_hitchless)},
                        {"stb_image_resize, box filter", timed(stb(STBIR_FILTER_BOX))},
                        {"stb_image_resize, default filter", timed(stb(STBIR_FILTER_DEFAULT))}},
                       3, "ms");
    bench::at_least("times as fast as the faster filter", std::min(cost[1], cost[2]) / cost[0], 2);
}

}  // namespace

int main() {
    const std::string folder = bench::supertux_folder;
    std::vector<hl::Image> sample;
    std::vector<hl::Image> largest;
    std::size_t count = 0;
    for (const std::string& path : bench::png_files_in(folder)) {
        const std::string file = hl::test::contents_of(std::filesystem::path(folder) / path);
        hl::Image image = hl::decode_image(std::as_bytes(std::span(file))).value();
        if (count++ % 5 == 0) sample.push_back(copy_of(image));
        if (largest.empty() || image.pixels().size() > largest[0].pixels().size()) {
            largest.clear();
            largest.push_back(std::move(image));
        }
    }
    compare_on("every fifth PNG of SuperTux", sample);
    compare_on("its largest", largest);
}
