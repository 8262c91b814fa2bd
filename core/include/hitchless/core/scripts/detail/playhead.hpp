#pragma once

#include <bit>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <hitchless/core/detail/guarded.hpp>
#include <hitchless/core/detail/intrusive_list.hpp>
#include <hitchless/core/time.hpp>

namespace hitchless::detail {

struct Playhead;

/// The part of a script's promise that its machine sees.
struct ScriptFrame {
    Playhead* playhead = nullptr;
    ScriptFrame* caller = nullptr;
    std::coroutine_handle<> handle;
};

/// The numbers are part of the snapshot format.
enum class StepKind : std::uint8_t {
    act = 1,
    ask = 2,
    delay = 3,
    frames = 4,
    until = 5,
    until_or_after = 6,
    each_tick = 7,
    call = 8,
    checkpoint = 9,
};

/// What the fingerprint knows of a step: its kind, its label and the shape of what it records.
using StepTag = std::uint64_t;

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) noexcept {
    return (std::rotl(hash, 23) ^ value) * 0x9e3779b97f4a7c15;
}

constexpr StepTag tag_of(StepKind kind, std::uint64_t shape = 0,
                         std::string_view label = {}) noexcept {
    StepTag tag = mixed(mixed(0, static_cast<std::uint64_t>(kind)), shape);
    for (const char letter : label) tag = mixed(tag, static_cast<unsigned char>(letter));
    return tag;
}

/// Precedes each recorded value, so that a changed script is not handed another step's answer.
constexpr std::byte check_byte(StepTag tag) noexcept {
    return static_cast<std::byte>(tag >> 56);
}

/// A place in a machine's recorded answers.
struct AnswerPosition {
    std::uint32_t literals = 0;
    std::uint32_t runs = 0;
    std::uint64_t last_run_length = 0;
};

/// A point that the record can be cut back to.
struct RecordMark {
    std::uint64_t steps = 0;
    std::uint64_t fingerprint = 0;
    AnswerPosition answers;
};

/// In its machine's list while the record still contains the point that it marks.
struct LoopMark : RecordMark, ListNode<LoopMark> {};

/// Asked once per tick whether a wait is over.
class ScriptCondition {
public:
    virtual bool holds(Duration delta) = 0;

protected:
    ~ScriptCondition() = default;
};

enum class ScriptWait : std::uint8_t {
    none,
    transfer,  ///< To a sub-script or back, through the machine, which keeps the stack flat.
    frames,
    time,
    condition,
    condition_or_time,
};

/// The part of a machine that steps touch. A script runs live or in replay, where each step is
/// counted but skipped, and gives the answer that it gave before. Main thread only.
struct Playhead {
    /// Counts a step. False if the script must suspend here instead of taking it.
    bool step(StepTag tag) noexcept {
        ++steps;
        fingerprint = mixed(fingerprint, tag);
        return --fuel != 0;
    }

    /// Counts a step that waits. True if it is in the past, and so must not suspend.
    bool waited_before(StepTag tag) noexcept { return step(tag) && replaying; }

    void begin_wait(ScriptWait kind, std::int64_t amount) noexcept {
        wait = kind;
        wait_amount = amount;
    }

    void transfer_to(ScriptFrame* frame) noexcept {
        innermost = frame;
        wait = ScriptWait::transfer;
    }

    /// Calls the game. False if the script must go no further, as when the call throws: a script
    /// that caught the exception would take a path that no replay could find again.
    bool perform(CallRef call) noexcept;

    /// Fails the machine with the exception that is being handled.
    void fail_with_current_exception() noexcept;
    void fail_for_misuse(const char* message);

    void record(std::span<const std::byte> bytes);
    void record(std::byte byte);
    /// False if the record has fewer bytes left.
    bool recall(std::span<std::byte> bytes) noexcept;
    bool recall(std::byte& byte) noexcept;
    bool recall_text(std::string& text, std::uint32_t size);

    RecordMark mark() const noexcept;
    void rewind(const RecordMark& earlier) noexcept;
    /// Sets `loop` here the first time, and rewinds to it after that.
    void pass(LoopMark& loop) noexcept;

    void* context = nullptr;
    ScriptFrame* innermost = nullptr;
    std::uint64_t steps = 0;
    std::uint64_t fingerprint = 0;
    std::uint64_t fuel = 0;  ///< The step that uses it up is the last.
    /// Frames left, or nanoseconds: as the step begins a length, and from then on a deadline.
    std::int64_t wait_amount = 0;
    Duration lateness{};  ///< How long ago the timed wait that has just ended was due.
    ScriptCondition* condition = nullptr;
    ScriptWait wait = ScriptWait::none;
    bool replaying = false;
    bool timed_out = false;
};

}  // namespace hitchless::detail
