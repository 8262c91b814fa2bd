#include "remote/location.hpp"

#include <algorithm>

#include "http/stream.hpp"

namespace hitchless::detail::remote {
namespace {

/// Where the path starts, in a URL with no query. Its size if there is none.
std::size_t path_start(std::string_view url) noexcept {
    const std::size_t slashes = url.find("//");
    const std::size_t host = slashes == std::string_view::npos ? 0 : slashes + 2;
    return std::min(url.find('/', host), url.size());
}

}  // namespace

Location::Location(std::string_view url, std::string cache_key) : name_(redacted_url(url)) {
    url = url.substr(0, url.find('#'));
    base_ = url.substr(0, url.find('?'));
    query_ = url.substr(base_.size());
    if (path_start(base_) == base_.size()) base_ += '/';
    is_folder_ = base_.ends_with('/');
    origin_ = name_.substr(0, path_start(name_));
    // No URL and no path holds a NUL, so keys cannot run into each other.
    key_ = cache_key.empty() ? base_ + query_ : name_ + '\0' + std::move(cache_key);
}

std::string Location::url_of(std::string_view path) const {
    std::string url = base_;
    for (std::size_t slash = 0; (slash = path.find('/')) != std::string_view::npos;) {
        url.append(escape_url_component(path.substr(0, slash))).append("/");
        path.remove_prefix(slash + 1);
    }
    return url.append(escape_url_component(path)).append(query_);
}

std::string Location::key_of(std::string_view path) const {
    return ("file " + key_ + '\0').append(path);
}

std::string Location::key_of_range(std::uint64_t digest, std::uint64_t size) const {
    return "range " + std::to_string(digest) + ' ' + std::to_string(size) + ' ' + origin_;
}

}  // namespace hitchless::detail::remote
