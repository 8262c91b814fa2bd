#pragma once

#include <string>

#include "platform/file_system.hpp"

namespace hitchless::detail {

/// A path in `folder` that no other thread or process will choose.
std::string temporary_path_in(const std::string& folder);

/// Removes the files with such a path that are no longer in use. One that stays only wastes space,
/// so failures are passed over.
void remove_abandoned_temporaries(platform::FileSystem& files, const std::string& folder);

}  // namespace hitchless::detail
