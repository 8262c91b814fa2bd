#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nakama/api.hpp"

/// How saves lie in Nakama's storage, and the calls that move them. docs/nakama.md has the format.
namespace hitchless::detail::nakama {

/// As base64 and beside a manifest, this fits in one request.
inline constexpr std::size_t part_bytes = std::size_t{186} << 10;
inline constexpr std::size_t max_save_bytes = std::size_t{64} << 20;

constexpr std::size_t parts_in(std::uint64_t size) {
    return size == 0 ? 1 : static_cast<std::size_t>((size + part_bytes - 1) / part_bytes);
}

struct Manifest {
    /// Its version is `api::no_object` if the slot was never written.
    RemoteSaveInfo info;

    /// False also for what a removal leaves, which keeps the slot's versions from ever repeating.
    bool has_save = false;

    bool known_format = true;
    std::string checksum{};
    std::string upload{};  ///< Names the parts after the first.
};

/// A save on its way up.
struct Upload {
    /// The same for a repeat of a write, so that it goes on where it stopped.
    std::string id() const;

    SaveUpload save;
    std::string checksum;
    std::string replaces;  ///< The stored version, which for a removed save is not `save.base`.
};

/// Written and deleted together with a part. Listing the parts themselves would download them.
struct Receipt {
    std::string part;
    std::string manifest_key;
    std::string upload;
    std::string replaces;
};

/// A save on its way down.
struct Transfer {
    Manifest manifest;
    std::shared_ptr<Buffer> data{};
};

template <class Item>
struct Page {
    std::vector<Item> items;
    std::string next;
};

std::string manifest_key(const std::string& slot);
std::string part_key(const std::string& upload, std::size_t index);

Result<Upload> plan_upload(const SaveUpload& save);

/// For parts after the first.
Call<std::string> write_part(const Upload& upload, std::size_t index);

/// Writes the manifest and the first part. These two give the new version.
Call<std::string> commit_upload(const Upload& upload);
Call<std::string> commit_removal(const std::string& slot, const std::string& replaces);

Call<Manifest> read_manifest(const std::string& key, const std::string& user);
Call<Page<Manifest>> list_manifests(const std::string& user, const std::string& cursor);

/// Reads the manifest and the first part. `buffers` must last as long as the workers.
Call<Transfer> begin_transfer(const std::string& slot, const std::string& user,
                              BufferAllocator* buffers);

/// Copies a later part into its place, and gives whether it exists.
Call<bool> read_part(const Transfer& transfer, std::size_t index, const std::string& user);
Result<RemoteSave> finish_transfer(const Transfer& transfer);

/// Leaves out those of other formats.
Call<Page<Receipt>> list_receipts(const std::string& user, const std::string& cursor);
Call<> delete_parts(const std::vector<std::string>& keys);

}  // namespace hitchless::detail::nakama
