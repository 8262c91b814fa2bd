#include <algorithm>
#include <string>
#include <unordered_map>

#include <hitchless/core/scripts/timeline.hpp>

#include "scripts/state_table.hpp"

namespace hitchless::detail {
namespace {

Failure refuse(const std::string& cause) {
    return fail(ErrorCode::invalid_argument, "timeline: " + cause);
}

Result<> check_loop(const TimelineOptions& options) {
    if (options.plays == 0) return refuse("plays is 0; use TimelineOptions::forever for no end");
    if (options.loop_start < Duration::zero() || options.loop_start > options.length) {
        return refuse("loop_start must lie between 0 and its length");
    }
    if (options.plays > 1 && options.loop_start == options.length) {
        return refuse("its loop takes no time; set TimelineOptions::length");
    }
    return {};
}

}  // namespace

Result<std::shared_ptr<const CueSheet>> make_cue_sheet(std::vector<Beat> beats,
                                                       std::vector<NamedAction> actions,
                                                       TimelineOptions options) {
    auto sheet = std::make_shared<CueSheet>();
    sheet->actions = std::move(actions);
    std::unordered_map<std::string_view, std::size_t> action_named;
    for (const NamedAction& action : sheet->actions) {
        if (!action_named.emplace(action.name, action_named.size()).second) {
            return refuse("two actions are named " + quoted(action.name));
        }
    }

    if (options.length == Duration::zero()) {
        for (const Beat& beat : beats) options.length = std::max(options.length, beat.at);
    }
    if (Result<> checked = check_loop(options); !checked) return fail(checked.error());
    sheet->options = options;

    for (Beat& beat : beats) {
        const auto subject = [&] {
            return "beats[" + std::to_string(sheet->cues.size()) + "], " + quoted(beat.action);
        };
        const auto action = action_named.find(beat.action);
        if (action == action_named.end()) return refuse(subject() + ", names no action");
        if (beat.at < Duration::zero() || beat.at > options.length) {
            return refuse(subject() + ", must lie between 0 and its length");
        }
        if (beat.at < options.loop_start) ++sheet->first_looped;
        sheet->cues.push_back({std::move(beat), action->second, sheet->cues.size()});
    }
    std::ranges::sort(sheet->cues, {},
                      [](const CueSheet::Cue& cue) { return std::pair(cue.beat.at, cue.listed); });
    return sheet;
}

}  // namespace hitchless::detail
