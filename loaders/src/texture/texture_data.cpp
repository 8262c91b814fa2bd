#include <algorithm>
#include <string_view>
#include <utility>

#include <hitchless/loaders/asset_file.hpp>

#include "texture/reading.hpp"

namespace hitchless {

using detail::texture::level_size;

namespace {

auto about(std::string_view format) {
    return [format](const Error& error) { return error.about(format); };
}

/// Counts on, and says whether that was possible without going back to 0.
bool step(int& index, int count) {
    index = (index + 1) % count;
    return index != 0;
}

}  // namespace

TextureData::TextureData(TextureLayout layout, std::vector<Level> levels, Buffer bytes,
                         std::optional<Image> image) noexcept
    : layout_(std::move(layout)),
      levels_(std::move(levels)),
      bytes_(std::move(bytes)),
      image_(std::move(image)) {}

TextureRegion TextureData::region(int level, int layer, int face, int z) const noexcept {
    const auto within = [](int index, auto count) {
        return index >= 0 && std::cmp_less(index, count);
    };
    if (!within(level, levels_.size()) || !within(layer, layout_.layers) ||
        !within(face, layout_.faces) || !within(z, std::max(layout_.depth >> level, 1))) {
        detail::misuse("this texture has no such level, layer, face or slice; see its layout()");
    }
    const auto count = [](auto number) { return static_cast<std::size_t>(number); };
    const auto size = level_size(layout_, level);
    const Level& images = levels_[count(level)];
    const std::size_t image = count(layer) * count(layout_.faces) + count(face);
    const std::size_t slice_bytes = count(size.slice_bytes());
    return {.level = level,
            .layer = layer,
            .face = face,
            .z = z,
            .width = size.width,
            .height = size.height,
            .row_bytes = count(size.row_bytes),
            .bytes = {images.first + image * images.stride + count(z) * slice_bytes, slice_bytes}};
}

TextureData::Bands TextureData::bands(std::size_t max_bytes) const noexcept {
    return {*this, max_bytes};
}

std::size_t TextureData::memory_size() const noexcept {
    return bytes_.memory_size() + (image_ ? image_->memory_size() : 0);
}

TextureData::Bands::Bands(const TextureData& texture, std::size_t max_bytes) noexcept
    : texture_(&texture), max_bytes_(max_bytes) {
    cut();
}

TextureData::Bands& TextureData::Bands::operator++() noexcept {
    const TextureLayout& layout = texture_->layout();
    const auto size = level_size(layout, band_.level);
    band_.y = (band_.y + band_.height) % size.height;
    if (band_.y != 0 || step(band_.z, size.depth) || step(band_.face, layout.faces) ||
        step(band_.layer, layout.layers) || step(band_.level, layout.levels)) {
        cut();
    } else {
        band_ = {};
    }
    return *this;
}

void TextureData::Bands::cut() noexcept {
    const int y = band_.y;
    band_ = texture_->region(band_.level, band_.layer, band_.face, band_.z);
    const int block_height = block_of(texture_->layout().format).height;
    const auto rest =
        band_.bytes.subspan(static_cast<std::size_t>(y / block_height) * band_.row_bytes);
    const std::size_t rows = std::max<std::size_t>(max_bytes_ / band_.row_bytes, 1);
    band_.y = y;
    band_.bytes = rest.first(std::min(rows * band_.row_bytes, rest.size()));
    band_.height = band_.bytes.size() == rest.size() ? band_.height - y
                                                     : static_cast<int>(rows) * block_height;
}

Result<TextureData> TextureData::decode(AssetFile& file, const TextureOptions& options) {
    if (std::optional<StoredFile> stored = file.take_cooked_image()) {
        Image image(stored->cooked->width, stored->cooked->height, std::move(stored->bytes));
        return make_mipmaps(std::move(image), options, file);
    }
    return decode_texture(file.take_bytes(), options, file);
}

Result<LinearTextureData> LinearTextureData::decode(AssetFile& file) {
    Result<TextureData> texture =
        TextureData::decode(file, {.srgb = false, .alpha_is_opacity = false});
    if (!texture) return fail(texture.error());
    return LinearTextureData{std::move(*texture)};
}

Result<TextureData> decode_texture(Buffer file, const TextureOptions& options,
                                   BufferAllocator& allocator) {
    if (file.text().starts_with("DDS ")) {
        return detail::texture::read_dds(std::move(file), options).map_error(about("DDS"));
    }
    if (file.text().starts_with("\xabKTX ")) {
        return detail::texture::read_ktx2(std::move(file), options.limits, allocator)
            .map_error(about("KTX"));
    }
    Result<Image> image = decode_image(file.bytes(), allocator, options.limits);
    if (!image) return fail(image.error());
    file = Buffer();
    return make_mipmaps(std::move(*image), options, allocator);
}

}  // namespace hitchless
