#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "http/sha256.hpp"
#include "platform/claimed_file.hpp"

namespace hitchless::detail {

/// Bytes reach the disk, and a later run resumes, in blocks of this size.
inline constexpr std::size_t download_block_size = std::size_t{256} << 10;

struct DownloadTarget {
    std::string path;    ///< Absolute.
    std::string source;  ///< Only a download from the same source goes on from what this one left.
    std::string sha256;  ///< In lower case, or empty.
    bool sync = true;
};

/// A download on disk: its bytes in "PATH.part", and in "PATH.part-info" the record that lets a
/// later run go on. The record has a checksum of the bytes, so neither file needs syncing, and
/// whatever a crash leaves is either right or is noticed. docs/http.md has its format.
///
/// For a worker, one at a time. Errors give the cause but not the path.
class PartialFile {
public:
    /// Null while another download has that path. `target` must outlive it.
    static Result<std::unique_ptr<PartialFile>> try_open(const DownloadTarget& target);

    PartialFile(const DownloadTarget& target, std::unique_ptr<platform::ClaimedFile> data);

    /// Removes both files, unless they are worth resuming from.
    ~PartialFile();

    /// Checks some more of what an earlier run left. Call it until it gives true, before all else.
    Result<bool> recover();

    std::uint64_t size() const noexcept { return written_.size; }

    /// The ETag or date of the bytes so far. Empty if they cannot be resumed.
    const std::string& validator() const noexcept { return written_.validator; }

    /// Empties the file.
    Result<> restart(std::string validator);

    /// Only the last block may be short.
    Result<> append(std::span<const std::byte> block);

    /// Lets a later run resume from the whole blocks so far.
    Result<> checkpoint();

    /// Checks the hash, then puts the file in its place. A wrong hash is `corrupt`.
    Result<> publish();

    void discard() noexcept { worth_keeping_ = false; }

private:
    struct Record {
        std::uint64_t size = 0;
        std::uint64_t checksum = 0;  ///< Each block's is the seed of the next.
        std::string validator;
    };

    Record read_record() const;
    void account_for(std::span<const std::byte> block);

    const DownloadTarget& target_;
    const std::string data_path_;
    const std::string record_path_;
    std::unique_ptr<platform::ClaimedFile> data_;  ///< Its claim covers the record too.
    std::unique_ptr<platform::ClaimedFile> record_;
    Record inherited_;
    Record written_;
    std::optional<Sha256> hash_;
    std::uint64_t syncing_up_to_ = 0;
    bool worth_keeping_ = false;
    bool published_ = false;
};

}  // namespace hitchless::detail
