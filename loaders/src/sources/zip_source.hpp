#pragma once

#include <optional>
#include <vector>

#include "sources/archive.hpp"
#include "sources/zip_handle.hpp"

namespace hitchless::detail {

/// A zip. libzip finds each entry's data; libdeflate, which is faster, inflates and checks it.
class ZipSource final : public Archive {
public:
    ZipSource(std::string name, std::unique_ptr<RangeReader> reader)
        : Archive(std::move(name), std::move(reader)) {}

    Result<> open() override;

private:
    Result<StoredFile> read_entry(std::size_t number, std::size_t max_bytes,
                                  BufferAllocator& allocator) override;
    ListedFile describe(std::size_t number) const override;
    bool is_listed(std::string_view path) const override;

    Result<> inflate(const ZipEntry& entry, std::span<std::byte> destination,
                     BufferAllocator& allocator);

    std::vector<ZipEntry> entries_;
    std::optional<ZipHandles> handles_;
};

}  // namespace hitchless::detail
