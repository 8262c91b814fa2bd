#include "sources/zip_handle.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <zip.h>

namespace hitchless::detail {
namespace {

/// libzip calls mktime for each entry of a directory. The C library guards that with a lock that
/// ThreadSanitizer cannot see, so this one stands in front of it. It is never held during a read.
std::mutex time_zone_mutex;

class LibzipHandle final : public ZipHandle {
public:
    explicit LibzipHandle(const RangeReader& reader) : reader_(reader) { zip_error_init(&error_); }
    LibzipHandle(const LibzipHandle&) = delete;
    LibzipHandle& operator=(const LibzipHandle&) = delete;
    ~LibzipHandle() override {
        if (archive_ != nullptr) zip_discard(archive_);
        zip_error_fini(&error_);
    }

    Result<> open() {
        zip_source_t* source = zip_source_function_create(serve, this, &error_);
        if (source == nullptr) return explain(&error_);
        time_zone_lock_.lock();
        archive_ = zip_open_from_source(source, ZIP_RDONLY, &error_);
        time_zone_lock_.unlock();
        if (archive_ != nullptr) return {};
        zip_source_free(source);
        return explain(&error_);
    }

    Result<std::vector<NamedZipEntry>> directory() override {
        const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive_, 0));
        std::vector<NamedZipEntry> entries;
        entries.reserve(count);
        const std::scoped_lock lock(time_zone_mutex);
        for (std::uint64_t index = 0; index < count; ++index) {
            // A name that is neither marked as UTF-8 nor valid as such is taken as CP437.
            zip_stat_t claims;
            if (zip_stat_index(archive_, index, ZIP_FL_ENC_GUESS, &claims) != 0) {
                return explain(zip_get_error(archive_));
            }
            entries.push_back({claims.name,
                               {index, claims.size, claims.comp_size, claims.crc,
                                claims.comp_method, obstacle_of(claims)}});
        }
        return entries;
    }

    Result<> read(const ZipEntry& entry, Form form, std::span<std::byte> destination) override {
        last_read_size_ = 0;
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
            zip_fopen_index(archive_, entry.index, form == Form::as_stored ? ZIP_FL_COMPRESSED : 0),
            zip_fclose);
        if (!file) return explain(zip_get_error(archive_));
        if (Result<> named = check_name(entry); !named) return named;

        const zip_int64_t count = zip_fread(file.get(), destination.data(), destination.size());
        std::byte spare{};
        const zip_int64_t excess = count < 0 ? count : zip_fread(file.get(), &spare, 1);
        if (excess < 0) return explain(zip_file_get_error(file.get()));
        if (excess > 0 || std::cmp_not_equal(count, destination.size())) {
            return fail(ErrorCode::corrupt, "the entry is not of the size that the zip claims");
        }
        return {};
    }

private:
    /// No CRC covers a name, but the entry's own header repeats it. libzip does not say where that
    /// is, but opening an entry reads only the two sizes that come just before the name.
    Result<> check_name(const ZipEntry& entry) {
        const char* raw = zip_get_name(archive_, entry.index, ZIP_FL_ENC_RAW);
        if (raw == nullptr) return explain(zip_get_error(archive_));
        std::string listed = raw;
        // The two may be in different encodings, which agree only on ASCII.
        const bool is_ascii =
            std::ranges::none_of(listed, [](char letter) { return (letter & 0x80) != 0; });
        if (!is_ascii || last_read_size_ != 4) return {};
        std::string own(std::min<std::uint64_t>(listed.size(), reader_.size() - last_read_end_), 0);
        Result<> fetched = reader_.read(last_read_end_, std::as_writable_bytes(std::span(own)));
        if (!fetched) return fetched;
        std::ranges::replace(listed, '\\', '/');
        std::ranges::replace(own, '\\', '/');
        if (own == listed) return {};
        return fail(ErrorCode::corrupt, "the zip is damaged: the entry's two names differ");
    }

    ZipEntry::Obstacle obstacle_of(const zip_stat_t& claims) {
        using enum ZipEntry::Obstacle;
        if (claims.encryption_method != ZIP_EM_NONE) return encrypted;
        if (zip_compression_method_supported(claims.comp_method, 0) == 0) return unknown_method;
        zip_uint8_t system = 0;
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(archive_, claims.index, 0, &system, &attributes);
        const bool has_link_mode = attributes >> 28 == 0xA;
        return system == ZIP_OPSYS_UNIX && has_link_mode ? link : none;
    }

    Failure explain(zip_error_t* error) {
        if (read_error_) return fail(*std::exchange(read_error_, std::nullopt));
        switch (zip_error_code_zip(error)) {
            case ZIP_ER_MEMORY: return fail(ErrorCode::too_large, "out of memory");
            case ZIP_ER_MULTIDISK:
                return fail(ErrorCode::unsupported, "a zip split into parts is not supported");
            case ZIP_ER_NOZIP:
                return fail(ErrorCode::corrupt, "the zip is truncated or its directory is damaged");
            default:
                return fail(ErrorCode::corrupt,
                            std::string("the zip is damaged: ") + zip_error_strerror(error));
        }
    }

    /// libzip's callback for a seekable source.
    static zip_int64_t serve(void* handle, void* data, zip_uint64_t size,
                             zip_source_cmd_t command) {
        auto& self = *static_cast<LibzipHandle*>(handle);
        switch (command) {
            case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
            case ZIP_SOURCE_OPEN: self.position_ = 0; return 0;
            case ZIP_SOURCE_READ: return self.serve_read(static_cast<std::byte*>(data), size);
            case ZIP_SOURCE_SEEK: return self.serve_seek(data, size);
            case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(self.position_);
            case ZIP_SOURCE_STAT: return self.serve_stat(*static_cast<zip_stat_t*>(data));
            case ZIP_SOURCE_ERROR: return zip_error_to_data(&self.error_, data, size);
            case ZIP_SOURCE_CLOSE:
            case ZIP_SOURCE_FREE: return 0;
            default: zip_error_set(&self.error_, ZIP_ER_OPNOTSUPP, 0); return -1;
        }
    }

    zip_int64_t serve_read(std::byte* destination, std::uint64_t wanted) {
        const auto size = static_cast<std::size_t>(std::min(wanted, reader_.size() - position_));
        const bool is_opening = time_zone_lock_.owns_lock();
        if (is_opening) time_zone_lock_.unlock();
        const Result<> read = reader_.read(position_, {destination, size});
        if (is_opening) time_zone_lock_.lock();
        if (!read) {
            read_error_ = read.error();
            zip_error_set(&error_, ZIP_ER_READ, 0);
            return -1;
        }
        position_ += size;
        last_read_end_ = position_;
        last_read_size_ = size;
        return static_cast<zip_int64_t>(size);
    }

    zip_int64_t serve_seek(void* arguments, std::uint64_t size) {
        const zip_int64_t target =
            zip_source_seek_compute_offset(position_, reader_.size(), arguments, size, &error_);
        if (target < 0) return -1;
        position_ = static_cast<std::uint64_t>(target);
        return 0;
    }

    zip_int64_t serve_stat(zip_stat_t& status) const {
        zip_stat_init(&status);
        status.valid = ZIP_STAT_SIZE;
        status.size = reader_.size();
        return sizeof status;
    }

    const RangeReader& reader_;
    std::uint64_t position_ = 0;
    std::uint64_t last_read_end_ = 0;
    std::uint64_t last_read_size_ = 0;
    std::optional<Error> read_error_;
    std::unique_lock<std::mutex> time_zone_lock_{time_zone_mutex, std::defer_lock};
    zip_error_t error_{};
    zip_t* archive_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<ZipHandle>> ZipHandle::open(const RangeReader& reader) {
    auto handle = std::make_unique<LibzipHandle>(reader);
    if (const Result<> opened = handle->open(); !opened) return fail(opened.error());
    return handle;
}

class ZipHandles::Loan {
public:
    explicit Loan(ZipHandles& lender) : lender_(lender) {
        std::unique_lock lock(lender_.mutex_);
        lender_.returned_.wait(lock, [this] { return !lender_.idle_.empty(); });
        handle = std::move(lender_.idle_.back());
        lender_.idle_.pop_back();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
        const std::scoped_lock lock(lender_.mutex_);
        const auto place = handle ? lender_.idle_.end() : lender_.idle_.begin();
        lender_.idle_.insert(place, std::move(handle));
        lender_.returned_.notify_one();
    }

    std::unique_ptr<ZipHandle> handle;

private:
    ZipHandles& lender_;
};

ZipHandles::ZipHandles(const RangeReader& reader, std::unique_ptr<ZipHandle> first,
                       std::size_t limit)
    : reader_(reader), idle_(limit) {
    idle_.back() = std::move(first);
}

Result<> ZipHandles::read(const ZipEntry& entry, ZipHandle::Form form,
                          std::span<std::byte> destination) {
    Loan loan(*this);
    if (!loan.handle) {
        Result<std::unique_ptr<ZipHandle>> opened = ZipHandle::open(reader_);
        if (!opened) return fail(opened.error());
        loan.handle = std::move(*opened);
    }
    return loan.handle->read(entry, form, destination);
}

}  // namespace hitchless::detail
