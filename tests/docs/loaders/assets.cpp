#include <hitchless/core/fetches.hpp>
#include <hitchless/loaders.hpp>

#include "page.hpp"

namespace assets_page {

struct Bar {
    float progress;
};
void show(std::string_view message);
void draw(std::span<const std::byte> pixels);
void use(const hl::Result<hl::Asset<hl::Image>>& image);

hl::Task<> intro(hl::Runtime& runtime) {
#include "assets/intro.inc"
}

hl::Task<> batches(hl::Assets& assets, std::vector<std::string> paths, Bar& bar) {
#include "assets/batches.inc"
#include "assets/batches-2.inc"
}

struct Parcel {};
hl::Future<Parcel> order_from_depot(const std::string& path, hl::Priority priority);
hl::Result<hl::StoredFile> copy_file_from(const Parcel& parcel, std::size_t max_bytes,
                                          hl::BufferAllocator& allocator);

#include "assets/your-own-source.inc"

}  // namespace assets_page
