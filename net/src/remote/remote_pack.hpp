#pragma once

#include <memory>

#include <hitchless/core/ranged_file.hpp>

#include "remote/site.hpp"

namespace hitchless::detail::remote {

/// The pack that `site` has now, or had when it was last reached. On a worker.
Result<std::shared_ptr<RangedFile>> open_pack(const std::shared_ptr<Site>& site,
                                              std::size_t max_whole_bytes, Fetches& fetches);

}  // namespace hitchless::detail::remote
