#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <hitchless/loaders/asset_file.hpp>

namespace hitchless::command {

/// What `check` says of an asset that loaded.
struct Description {
    using Fact = std::pair<const char*, std::variant<std::int64_t, std::string>>;

    /// Loads `file` as the kind that its name or its content suggests, and drops the asset.
    static Result<Description> decode(AssetFile& file);

    const char* kind;
    std::size_t bytes;  ///< In memory.
    std::vector<Fact> facts{};
};

}  // namespace hitchless::command
