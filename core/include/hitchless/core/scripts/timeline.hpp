#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <hitchless/core/error.hpp>
#include <hitchless/core/scripts/script.hpp>

namespace hitchless {

struct Beat {
    Duration at{};  ///< From the start of the timeline.
    std::string action{};
    /// For the action to use as it likes.
    double value = 0;
    std::string text{};
};

struct TimelineOptions {
    static constexpr std::uint64_t forever = UINT64_MAX;

    /// Where the timeline ends or loops. 0 means at its last beat.
    Duration length{};

    /// How often the part from `loop_start` to the end is played.
    std::uint64_t plays = 1;

    /// Beats before this are an introduction, played once.
    Duration loop_start{};
};

namespace detail {

using BeatAction = std::function<void(void* context, const Beat& beat)>;

struct NamedAction {
    std::string name;
    BeatAction action;
};

/// A timeline that has been checked, sorted and bound.
struct CueSheet {
    struct Cue {
        Beat beat;
        std::size_t action;
        std::size_t listed;  ///< Its place before sorting.
    };

    std::vector<NamedAction> actions;
    std::vector<Cue> cues;
    std::size_t first_looped = 0;
    TimelineOptions options;
};

Result<std::shared_ptr<const CueSheet>> make_cue_sheet(std::vector<Beat> beats,
                                                       std::vector<NamedAction> actions,
                                                       TimelineOptions options);

/// `SomeCueSheet` is `CueSheet`, as a parameter so that the body is compiled only where it is used.
template <class Context, class SomeCueSheet>
Script<Context, void> play_cue_sheet(std::shared_ptr<const SomeCueSheet> sheet) {
    const TimelineOptions& options = sheet->options;
    decltype(sheet->options.plays) play = 0;
    Checkpoint each_play(play);
    for (; play < options.plays; ++play) {
        co_await each_play;
        Duration time = play == 0 ? Duration::zero() : options.loop_start;
        for (std::size_t index = play == 0 ? 0 : sheet->first_looped; index < sheet->cues.size();
             ++index) {
            const Beat* const beat = &sheet->cues[index].beat;
            const BeatAction* const action = &sheet->actions[sheet->cues[index].action].action;
            co_await steady_delay(beat->at - time);
            time = beat->at;
            co_await act(beat->action, [beat, action](Context& context) {
                (*action)(std::addressof(context), *beat);
            });
        }
        co_await steady_delay(options.length - time);
    }
}

}  // namespace detail

/// Timed beats, bound to named actions. Immutable and cheap to copy. Main thread only.
template <class Context>
class Timeline {
public:
    /// What a beat can name: `function(context)` or `function(context, beat)`.
    struct Action : detail::NamedAction {
        template <class Function>
        Action(std::string_view action_name, Function function)
            : NamedAction{std::string(action_name),
                          [function = std::move(function)](void* context, const Beat& beat) {
                              if constexpr (std::is_invocable_v<const Function&, Context&>) {
                                  std::invoke(function, *static_cast<Context*>(context));
                              } else {
                                  std::invoke(function, *static_cast<Context*>(context), beat);
                              }
                          }} {}
    };

    /// `beats` may be in any order; those at the same time keep theirs. The error names a beat that
    /// has no action or lies outside the timeline, or an option that makes no sense.
    static Result<Timeline> make(std::vector<Beat> beats, const std::vector<Action>& actions,
                                 TimelineOptions options = {}) {
        auto sheet =
            detail::make_cue_sheet(std::move(beats), {actions.begin(), actions.end()}, options);
        if (!sheet) return fail(sheet.error());
        return Timeline(std::move(*sheet));
    }

    /// A sub-script that performs each beat in the first tick that reaches its time. After a long
    /// frame it performs all that are due, in order, and so never drifts.
    Script<Context, void> play() const { return detail::play_cue_sheet<Context>(sheet_); }

private:
    explicit Timeline(std::shared_ptr<const detail::CueSheet> sheet) : sheet_(std::move(sheet)) {}

    std::shared_ptr<const detail::CueSheet> sheet_;
};

}  // namespace hitchless
