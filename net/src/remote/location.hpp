#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hitchless::detail::remote {

/// The URL of a folder or a pack, and the names in the cache of what lies there.
class Location {
public:
    Location(std::string_view url, std::string cache_key);

    /// Without credentials or query.
    const std::string& name() const noexcept { return name_; }
    bool is_folder() const noexcept { return is_folder_; }

    /// Of a file in the folder, or of the pack if `path` is empty.
    std::string url_of(std::string_view path) const;
    std::string key_of(std::string_view path) const;

    /// All of a server's packs share their ranges, so a new version brings only what has changed.
    /// Servers do not, since a digest can be forged.
    std::string key_of_range(std::uint64_t digest, std::uint64_t size) const;

private:
    std::string base_;
    std::string query_;  ///< With its question mark.
    std::string name_;
    std::string origin_;
    std::string key_;
    bool is_folder_;
};

}  // namespace hitchless::detail::remote
