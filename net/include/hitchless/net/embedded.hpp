#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <hitchless/core/runtime.hpp>
#include <hitchless/net/backend.hpp>

namespace hitchless {

/// How one of the embedded back end's boards ranks and keeps scores.
struct BoardRules {
    enum class Order : std::uint8_t { highest_first, lowest_first };
    enum class Keep : std::uint8_t {
        best,
        latest,
        sum,  ///< Values and subscores each add up.
    };

    std::string board;
    Order order = Order::highest_first;
    Keep keep = Keep::best;
};

struct EmbeddedOptions {
    /// An SQLite file, made with its folders when first needed. Players and processes may share it.
    std::string file;

    /// Every name is a board. Those that are not listed keep each player's highest score.
    std::vector<BoardRules> boards{};
};

/// A back end with no server: everything stays in one file on this machine. Making it touches no
/// disk, and its work runs on workers. Main thread.
std::shared_ptr<Backend> embedded_backend(Runtime& runtime, EmbeddedOptions options);

}  // namespace hitchless
