#pragma once

#include <memory>
#include <string>

#include <hitchless/core/source.hpp>

namespace hitchless {

/// The folder, zip or pack at `path`, told apart by content when it is opened. Making it touches
/// no disk. Links inside a folder are followed. Any thread.
std::shared_ptr<Source> source_at(std::string path);

}  // namespace hitchless
