#pragma once

#include <cstddef>
#include <memory>

#include <hitchless/loaders/detail/box.hpp>
#include <hitchless/loaders/detail/loader.hpp>

namespace hitchless::detail {

/// What one `Assets` knows about one asset type.
struct Kind {
    Loader* loader = nullptr;
    bool loader_was_added = false;  ///< It is then destroyed with the `Assets`.
    Ref<Box> placeholder;
    std::shared_ptr<Tally> tally = std::make_shared<Tally>();
    std::size_t cached_bytes = 0;
};

}  // namespace hitchless::detail
