#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <hitchless/core/scripts/machine.hpp>

#include "scripts/answer_log.hpp"

/// The bytes of a snapshot, as docs/snapshot-format.md lays them out.
namespace hitchless::detail {

struct SavedMachine {
    enum class Phase : std::uint8_t {
        stopped = 0,
        finished = 1,
        entering = 2,
        resting = 3,
        waiting = 4,
    };

    std::string_view state;
    Phase phase = Phase::stopped;

    /// While `entering`: the state whose exit hooks have yet to run, if any.
    std::string_view leaving{};

    /// While `waiting`. The last of the steps is the wait.
    std::uint64_t steps = 0;
    std::uint64_t fingerprint = 0;

    /// Frames or nanoseconds: what is left while `waiting`, and the lateness while `entering`.
    std::int64_t amount = 0;
};

Snapshot encode_snapshot(const SavedMachine& saved, const AnswerLog& answers);

/// The names point into `bytes`.
Result<SavedMachine> decode_snapshot(std::span<const std::byte> bytes, AnswerLog& answers);

}  // namespace hitchless::detail
