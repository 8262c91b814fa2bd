#include "image/png/expander.hpp"

#include <algorithm>
#include <cstring>

namespace hitchless::detail::image {
namespace {

constexpr std::uint8_t opaque = 255;
constexpr std::uint8_t transparent = 0;

std::uint8_t low_byte(std::size_t value) {
    return static_cast<std::uint8_t>(value);
}

void undo_apple_conversion(std::uint8_t* pixel, std::size_t width) {
    for (; width > 0; --width, pixel += 4) {
        std::swap(pixel[0], pixel[2]);
        const unsigned alpha = pixel[3];
        if (alpha == transparent || alpha == opaque) continue;
        for (int i = 0; i < 3; ++i) {
            pixel[i] = low_byte(std::min((pixel[i] * 255U + alpha / 2) / alpha, 255U));
        }
    }
}

}  // namespace

Expander::Expander(const Png& png) : png_(png) {
    if (png.colour_type == ColourType::palette) {
        table_size_ = png.palette.size() / 3;
        for (std::size_t i = 0; i < table_size_; ++i) {
            table_[i] = {png.palette[3 * i], png.palette[3 * i + 1], png.palette[3 * i + 2],
                         i < png.transparency.size() ? png.transparency[i] : opaque};
        }
        return;
    }

    const unsigned max_sample = (1U << png.depth) - 1;
    const bool has_alpha = png.channels % 2 == 0;
    if (!has_alpha && png.transparency.size() == std::size_t{2} * png.channels) {
        ByteReader reader(png.transparency);
        auto& key = key_.emplace();
        for (unsigned i = 0; i < 3; ++i) {
            key[i] = i < png.channels ? reader.big_endian(2) & max_sample : key[0];
        }
        opaque_key_ = {low_byte(key[0]), low_byte(key[1]), low_byte(key[2]), opaque};
    }
    if (png.depth < 8) {
        table_size_ = max_sample + 1;
        for (std::size_t i = 0; i < table_size_; ++i) {
            const std::uint8_t grey = low_byte(i * 255 / max_sample);
            table_[i] = {grey, grey, grey, key_ && (*key_)[0] == i ? transparent : opaque};
        }
    }
}

bool Expander::expand(const std::uint8_t* samples, std::size_t width, std::uint8_t* target) const {
    if (table_size_ > 0) {
        switch (png_.depth) {
            case 1: return look_up<1>(samples, width, target);
            case 2: return look_up<2>(samples, width, target);
            case 4: return look_up<4>(samples, width, target);
            default: return look_up<8>(samples, width, target);
        }
    }
    if (png_.depth == 8 && png_.channels == 4) {
        std::memcpy(target, samples, width * 4);
    } else {
        const std::size_t done =
            kernels_ && png_.depth == 8
                ? kernels_->widen(samples, png_.channels, opaque_key_.data(), target, width)
                : 0;
        convert(samples + done * png_.channels, width - done, target + done * 4);
    }
    if (png_.apple && png_.channels >= 3) undo_apple_conversion(target, width);
    return true;
}

template <unsigned depth>
bool Expander::look_up(const std::uint8_t* samples, std::size_t width, std::uint8_t* target) const {
    if (table_size_ < 1U << depth) {
        std::uint8_t highest = 0;
        for (std::size_t x = 0; x < width; ++x) {
            highest = std::max(highest, low_byte(packed_sample(samples, x, depth)));
        }
        if (highest >= table_size_) return false;
    }
    const auto copy = [&](const std::uint8_t* from, std::size_t x, std::uint8_t* to) {
        std::memcpy(to + x * 4, table_[packed_sample(from, x, depth)].data(), 4);
    };
    // Eight pixels start on a byte at any depth, so the shifts within them are constants.
    for (; width >= 8; width -= 8, samples += depth, target += 32) {
        for (std::size_t x = 0; x < 8; ++x) copy(samples, x, target);
    }
    for (std::size_t x = 0; x < width; ++x) copy(samples, x, target);
    return true;
}

/// Any pixels of 8 or 16 bits, one at a time. A 16-bit sample keeps its high byte.
void Expander::convert(const std::uint8_t* samples, std::size_t width, std::uint8_t* target) const {
    const std::size_t sample_size = png_.depth / 8;
    const std::size_t pixel_size = png_.pixel_size();
    const std::size_t colour_step = png_.channels >= 3 ? sample_size : 0;
    const bool has_alpha = png_.channels % 2 == 0;
    const auto is_key = [&](const std::uint8_t* pixel) {
        for (std::size_t i = 0; i < 3; ++i) {
            ByteReader sample({pixel + i * colour_step, sample_size});
            if (sample.big_endian(sample_size) != (*key_)[i]) return false;
        }
        return true;
    };
    for (; width > 0; --width, samples += pixel_size, target += 4) {
        for (std::size_t i = 0; i < 3; ++i) target[i] = samples[i * colour_step];
        target[3] = has_alpha ? samples[pixel_size - sample_size] : opaque;
        if (key_ && is_key(samples)) target[3] = transparent;
    }
}

}  // namespace hitchless::detail::image
