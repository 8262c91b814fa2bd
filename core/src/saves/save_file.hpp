#pragma once

#include <span>

#include <hitchless/core/atomic_file.hpp>
#include <hitchless/core/save_slots.hpp>

#include "platform/readable_file.hpp"

/// The format of one copy of a save, which docs/saves.md lays out. Damage is `corrupt`, and a newer
/// version is `unsupported`.
namespace hitchless::detail {

/// `SaveInfo::checksum`.
std::uint64_t checksum_of_save(std::span<const std::byte> data);

Result<> append_save(AtomicFile& file, std::span<const std::byte> data, SaveTime time);

/// Checks the header and the file's size, but not the data.
Result<SaveInfo> read_save_header(const platform::ReadableFile& file);

/// Checks the whole file, in little memory.
Result<SaveInfo> verify_save(const platform::ReadableFile& file, BufferAllocator& allocator);

Result<Save> read_save(const platform::ReadableFile& file, BufferAllocator& allocator);

}  // namespace hitchless::detail
