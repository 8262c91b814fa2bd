#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <hitchless/core/scripts/detail/recordable.hpp>

namespace hitchless {

/// Keeps the record of a long loop as short as one pass. Declare it just before the loop, naming
/// every local that one pass hands on to the next, and await it in one place, at the loop's top:
///
///     std::size_t waypoint = 0;
///     Checkpoint lap(waypoint);
///     for (;;) {
///         co_await lap;
///
/// Each await forgets the passes before and records the variables. A restore goes straight to the
/// latest pass, so a local that is not named here comes back as it was in the first.
template <class... Variables>
class Checkpoint {
    static_assert((!std::is_const_v<Variables> && ...), "Name only the locals that change.");

public:
    explicit Checkpoint(Variables&... variables) noexcept : variables_(variables...) {}

    /// For the library: where it is being awaited. The line is compared, and never recorded.
    void note_line(int line) noexcept {
        awaited_elsewhere_ = line_ != 0 && line_ != line;
        line_ = line;
    }

    /// For the library. False if the script must suspend.
    bool pass(detail::Playhead& playhead) {
        if (awaited_elsewhere_) {
            // A restore would go on from the first place, whichever was passed last.
            playhead.fail_for_misuse("a Checkpoint was awaited in two places; give each its own");
            return false;
        }
        if (!playhead.step(tag)) return false;
        playhead.pass(mark_);
        return std::apply([&](auto&... each) { return (carry(playhead, each) && ...); },
                          variables_);
    }

private:
    static constexpr detail::StepTag tag = [] {
        std::uint64_t shape = 0;
        ((shape = detail::mixed(shape, detail::shape_of<Variables>())), ...);
        return detail::tag_of(detail::StepKind::checkpoint, shape);
    }();

    template <class Variable>
    static bool carry(detail::Playhead& playhead, Variable& variable) {
        if (!playhead.replaying) {
            detail::record_answer(playhead, tag, variable);
            return true;
        }
        std::optional<Variable> saved = detail::recall_answer<Variable>(playhead, tag);
        if (saved) variable = std::move(*saved);
        return saved.has_value();
    }

    std::tuple<Variables&...> variables_;
    detail::LoopMark mark_;
    int line_ = 0;
    bool awaited_elsewhere_ = false;
};

}  // namespace hitchless
