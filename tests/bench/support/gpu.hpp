#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include <hitchless/loaders.hpp>

namespace bench {

namespace hl = hitchless;

/// Stands in for a graphics driver: an upload copies the pixels and keeps the calling thread busy
/// at the rate of glTexSubImage2D on a discrete card, about 2 GB/s.
class Gpu {
public:
    void upload(std::span<const std::byte> pixels) {
        const auto end =
            std::chrono::steady_clock::now() + std::chrono::nanoseconds(pixels.size() / 2);
        uploaded_ += pixels.size();
        while (!pixels.empty()) {
            const std::span<const std::byte> part =
                pixels.first(std::min(pixels.size(), staging_.size()));
            std::ranges::copy(part, staging_.begin());
            pixels = pixels.subspan(part.size());
        }
        while (std::chrono::steady_clock::now() < end) continue;
    }

    std::size_t uploaded() const noexcept { return uploaded_; }

private:
    std::vector<std::byte> staging_ = std::vector<std::byte>(std::size_t{4} << 20);
    std::size_t uploaded_ = 0;
};

struct Texture {
    int width;
    int height;
};

/// Uploads in bands of about 128 KiB, giving up the main thread whenever the budget is spent.
inline hl::Task<Texture> upload_in_bands(Gpu& gpu, const hl::Image& image) {
    const int band = std::max(1, 32'768 / image.width());
    for (int row = 0; row < image.height(); row += band) {
        co_await hl::yield_if_over_budget();
        gpu.upload(image.rows(row, band));
    }
    co_return Texture{image.width(), image.height()};
}

inline void add_texture_loader(hl::Assets& assets, Gpu& gpu) {
    assets.add_loader<Texture>(
        hl::Image::decode, [&gpu](const hl::Image& image) { return upload_in_bands(gpu, image); });
}

}  // namespace bench
