#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <hitchless/core/error.hpp>

#include "sources/range_reader.hpp"

namespace hitchless::detail {

/// What a zip's directory claims of an entry.
struct ZipEntry {
    static constexpr std::uint16_t stored = 0;
    static constexpr std::uint16_t deflated = 8;

    enum class Obstacle : std::uint8_t { none, encrypted, unknown_method, link };

    std::uint64_t index = 0;
    std::uint64_t size = 0;
    std::uint64_t stored_size = 0;
    std::uint32_t crc = 0;
    std::uint16_t method = stored;
    Obstacle obstacle = Obstacle::none;
};

struct NamedZipEntry {
    std::string name;  ///< As UTF-8.
    ZipEntry entry;
};

/// libzip's view of an archive, which one thread at a time may use. It has a position of its own
/// and no descriptor.
class ZipHandle {
public:
    enum class Form : bool { as_stored, decompressed };

    /// `reader` must outlive the handle.
    static Result<std::unique_ptr<ZipHandle>> open(const RangeReader& reader);

    virtual ~ZipHandle() = default;

    virtual Result<std::vector<NamedZipEntry>> directory() = 0;

    /// Fails unless the entry fills `destination` exactly.
    virtual Result<> read(const ZipEntry& entry, Form form, std::span<std::byte> destination) = 0;
};

/// Lends each reading thread a handle, opening another only when all are in use.
class ZipHandles {
public:
    ZipHandles(const RangeReader& reader, std::unique_ptr<ZipHandle> first, std::size_t limit);

    /// `ZipHandle::read`, for any thread. Waits while `limit` other reads are under way.
    Result<> read(const ZipEntry& entry, ZipHandle::Form form, std::span<std::byte> destination);

private:
    class Loan;

    const RangeReader& reader_;
    std::mutex mutex_;
    std::condition_variable returned_;

    /// A null one has yet to be opened. Those lie at the front, and so are lent last.
    std::vector<std::unique_ptr<ZipHandle>> idle_;
};

}  // namespace hitchless::detail
