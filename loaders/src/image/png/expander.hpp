#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "image/png/chunks.hpp"
#include "image/png/vector_kernels.hpp"

namespace hitchless::detail::image {

/// Turns unfiltered rows of any colour type and depth into RGBA8.
class Expander {
public:
    explicit Expander(const Png& png);

    /// `samples` is followed by a margin. False if an index is outside the palette.
    [[nodiscard]] bool expand(const std::uint8_t* samples, std::size_t width,
                              std::uint8_t* target) const;

private:
    using Rgba = std::array<std::uint8_t, 4>;

    template <unsigned depth>
    bool look_up(const std::uint8_t* samples, std::size_t width, std::uint8_t* target) const;
    void convert(const std::uint8_t* samples, std::size_t width, std::uint8_t* target) const;

    const Png& png_;
    std::optional<VectorKernels> kernels_ = vector_kernels();
    std::array<Rgba, 256> table_;  ///< For a palette, and for grey of fewer than eight bits.
    std::size_t table_size_ = 0;
    std::optional<std::array<unsigned, 3>> key_;  ///< The one colour that is transparent.
    Rgba opaque_key_{};                           ///< Without a key, equal to no opaque pixel.
};

}  // namespace hitchless::detail::image
