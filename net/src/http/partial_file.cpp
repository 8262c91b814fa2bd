#include "http/partial_file.hpp"

#include <vector>

#include <hitchless/core/files.hpp>

#include "bytes/byte_reader.hpp"
#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"
#include "platform/file_system.hpp"
#include "platform/paths.hpp"

namespace hitchless::detail {
namespace {

constexpr std::uint32_t record_magic = 0x4c44'4c48;  // "HLDL"
constexpr std::uint32_t record_version = 1;

/// What one job checks, and how much is written before the disk is asked to start on it.
constexpr std::uint64_t download_stride = std::uint64_t{16} << 20;

std::string data_path_of(const DownloadTarget& target) {
    return target.path + ".part";
}

std::uint64_t source_id_of(const DownloadTarget& target) {
    return checksum(std::as_bytes(std::span(target.source)));
}

}  // namespace

Result<std::unique_ptr<PartialFile>> PartialFile::try_open(const DownloadTarget& target) {
    platform::FileSystem& files = platform::native_file_system();
    // A folder in the way would otherwise be found only after the last byte.
    if (const auto old = files.open(target.path); !old && old.error().code() == ErrorCode::io) {
        return fail(old.error());
    }
    return files.make_folders(std::string(platform::parent_of(target.path)))
        .and_then([&] { return platform::ClaimedFile::try_open(data_path_of(target)); })
        .map([&](std::unique_ptr<platform::ClaimedFile> data) {
            return data ? std::make_unique<PartialFile>(target, std::move(data)) : nullptr;
        });
}

PartialFile::PartialFile(const DownloadTarget& target, std::unique_ptr<platform::ClaimedFile> data)
    : target_(target),
      data_path_(data_path_of(target)),
      record_path_(data_path_ + "-info"),
      data_(std::move(data)),
      inherited_(read_record()),
      worth_keeping_(inherited_.size > 0) {
    if (!target.sha256.empty()) hash_.emplace();
}

PartialFile::~PartialFile() {
    record_.reset();
    if (worth_keeping_ || published_) return;
    // What cannot be removed is taken over by the next download to this path.
    static_cast<void>(platform::native_file_system().remove(record_path_));
    static_cast<void>(platform::native_file_system().remove(data_path_));
}

/// An empty record, unless there is a sound one for this source.
PartialFile::Record PartialFile::read_record() const {
    const Result<Buffer> bytes = read_file_blocking(record_path_, {.max_bytes = 1 << 20});
    if (!bytes) return {};
    ByteReader reader(bytes->bytes());
    const bool known = reader.fixed<std::uint32_t>() == record_magic &&
                       reader.fixed<std::uint32_t>() == record_version &&
                       reader.fixed<std::uint64_t>() == source_id_of(target_);
    Record record{reader.fixed<std::uint64_t>(), reader.fixed<std::uint64_t>(),
                  std::string(reader.text())};
    const std::uint64_t sum = checksum(bytes->bytes().first(bytes->size() - reader.rest().size()));
    const bool sound = reader.fixed<std::uint64_t>() == sum && !reader.failed() &&
                       record.size % download_block_size == 0;
    return known && sound ? record : Record();
}

Result<bool> PartialFile::recover() {
    const auto start_afresh = [&] { return restart({}).map([] { return true; }); };
    if (inherited_.size == 0) return start_afresh();
    const Result<platform::ReadableFile> file = platform::ReadableFile::open(data_path_);
    std::vector<std::byte> block(download_block_size);
    for (const auto stop = std::min(size() + download_stride, inherited_.size); size() < stop;) {
        if (!file || !file->read(size(), block)) return start_afresh();
        account_for(block);
    }
    if (size() < inherited_.size) return false;
    if (written_.checksum != inherited_.checksum) return start_afresh();
    written_.validator = inherited_.validator;
    return data_->truncate(size()).map([] { return true; });
}

Result<> PartialFile::restart(std::string validator) {
    written_ = {.validator = std::move(validator)};
    syncing_up_to_ = 0;
    worth_keeping_ = false;
    if (hash_) hash_.emplace();
    // The old record may stay, since its checksum fits only its own bytes.
    return data_->truncate(0);
}

void PartialFile::account_for(std::span<const std::byte> block) {
    written_.size += block.size();
    written_.checksum = checksum(block, written_.checksum);
    if (hash_) hash_->add(block);
}

Result<> PartialFile::append(std::span<const std::byte> block) {
    const std::uint64_t offset = size();
    account_for(block);
    if (offset - syncing_up_to_ >= download_stride) {
        data_->start_sync();
        syncing_up_to_ = offset;
    }
    return data_->write(offset, block);
}

Result<> PartialFile::checkpoint() {
    if (validator().empty() || size() == 0 || size() % download_block_size != 0) return {};
    if (!record_) {
        auto opened = platform::ClaimedFile::try_open(record_path_);
        if (!opened) return fail(opened.error());
        record_ = std::move(*opened);
        if (!record_) return {};  // Some other program has it open. The next call tries again.
    }
    std::vector<std::byte> bytes;
    ByteWriter writer(bytes);
    writer.fixed(record_magic);
    writer.fixed(record_version);
    writer.fixed(source_id_of(target_));
    writer.fixed(written_.size);
    writer.fixed(written_.checksum);
    writer.text(validator());
    writer.fixed(checksum(bytes));
    worth_keeping_ = true;
    return record_->write(0, bytes);
}

Result<> PartialFile::publish() {
    if (hash_) {
        const Result<std::string> actual = hash_->finish();
        if (!actual) return fail(actual.error());
        if (*actual != target_.sha256) {
            return fail(ErrorCode::corrupt,
                        "the SHA-256 of what came is " + *actual + ", not " + target_.sha256);
        }
    }
    platform::FileSystem& files = platform::native_file_system();
    record_.reset();
    // The record goes first: once the data has moved, both names are the next download's.
    return (target_.sync ? data_->sync() : Result<>())
        .and_then([&] { return files.remove(record_path_); })
        .and_then([&] { return files.rename(data_path_, target_.path); })
        .and_then([&] {
            published_ = true;
            if (!target_.sync) return Result<>();
            return files.sync_folder(std::string(platform::parent_of(target_.path)));
        });
}

}  // namespace hitchless::detail
