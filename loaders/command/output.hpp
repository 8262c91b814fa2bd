#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <hitchless/core/error.hpp>

#include "commands.hpp"

namespace hitchless::command {

/// `text` with control characters written out, so that a file's name cannot steer the terminal.
std::string printable(std::string_view text);

/// Prints `error` to standard error, and returns `Exit::failure`.
Exit report(const Error& error);

/// Whether replacing `output` would destroy a device, or a file that is neither empty nor begins
/// with `signature`.
bool holds_something_else(const std::string& output, std::string_view signature);

/// To standard output. Bytes that are not UTF-8, as in some file names, become U+FFFD.
void print_json(const nlohmann::ordered_json& json);

/// Drawn on standard error if that is a terminal, and erased when destroyed.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Cheap to call often.
    void show(std::size_t done, std::size_t total);

private:
    bool visible_;
    std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace hitchless::command
