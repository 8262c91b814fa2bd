#pragma once

#include <string>

#include <hitchless/loaders/asset_file.hpp>

namespace hitchless::test {

/// What a file gives as `Json`.
struct ParsedJson {
    static Result<ParsedJson> decode(AssetFile& file);

    std::string compact;  ///< The tree, written out again.
    std::size_t tree_size;
};

}  // namespace hitchless::test
