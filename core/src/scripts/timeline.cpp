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

Result<std::shared_ptr<const Score>> make_score(std::vector<Beat> beats,
                                                std::vector<NamedAction> actions,
                                                TimelineOptions options) {
    auto score = std::make_shared<Score>();
    score->actions = std::move(actions);
    std::unordered_map<std::string_view, std::size_t> action_named;
    for (const NamedAction& action : score->actions) {
        if (!action_named.emplace(action.name, action_named.size()).second) {
            return refuse("two actions are named " + quoted(action.name));
        }
    }

    if (options.length == Duration::zero()) {
        for (const Beat& beat : beats) options.length = std::max(options.length, beat.at);
    }
    if (Result<> checked = check_loop(options); !checked) return fail(checked.error());
    score->options = options;

    for (Beat& beat : beats) {
        const auto subject = [&] {
            return "beats[" + std::to_string(score->cues.size()) + "], " + quoted(beat.action);
        };
        const auto action = action_named.find(beat.action);
        if (action == action_named.end()) return refuse(subject() + ", names no action");
        if (beat.at < Duration::zero() || beat.at > options.length) {
            return refuse(subject() + ", must lie between 0 and its length");
        }
        if (beat.at < options.loop_start) ++score->first_looped;
        score->cues.push_back({std::move(beat), action->second, score->cues.size()});
    }
    std::ranges::sort(score->cues, {},
                      [](const Score::Cue& cue) { return std::pair(cue.beat.at, cue.listed); });
    return score;
}

}  // namespace hitchless::detail
