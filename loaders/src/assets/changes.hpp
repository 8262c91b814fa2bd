#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "paths.hpp"

namespace hitchless::detail {

/// The normal paths of files and folders that have changed.
class Changes {
public:
    void add(std::string path) { paths_.insert(std::move(path)); }

    /// Whether the file at `path`, or a folder above it, is among them.
    bool reach(std::string_view path) const {
        while (!paths_.contains(path)) {
            if (path.empty()) return false;
            path = folder_of(path);
        }
        return true;
    }

    bool reach_any(const std::vector<std::string>& paths) const {
        return std::ranges::any_of(paths, [this](const std::string& path) { return reach(path); });
    }

private:
    std::set<std::string, std::less<>> paths_;
};

}  // namespace hitchless::detail
