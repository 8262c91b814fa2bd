#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace images_page {

void log(std::string_view message);
void upload(int first_row, std::span<const std::byte> rows);

void intro(std::span<const std::byte> file_bytes) {
#include "images/intro.inc"
}

}  // namespace images_page
