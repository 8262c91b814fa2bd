#include <hitchless/loaders/asset_file.hpp>
#include <hitchless/loaders/image.hpp>

namespace hitchless {

Result<Image> Image::decode(AssetFile& file) {
    if (std::optional<StoredFile> stored = file.take_cooked_image()) {
        return Image(stored->cooked->width, stored->cooked->height, std::move(stored->bytes));
    }
    return decode_image(file.bytes(), file);
}

}  // namespace hitchless
