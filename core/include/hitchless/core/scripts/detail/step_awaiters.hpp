#pragma once

#include <coroutine>
#include <functional>
#include <optional>
#include <type_traits>

#include <hitchless/core/scripts/checkpoint.hpp>
#include <hitchless/core/scripts/detail/isolation.hpp>
#include <hitchless/core/scripts/steps.hpp>
#include <hitchless/core/waits.hpp>

/// `awaiter_for<Context>(playhead, step)` exists for each step that can be saved. A step that does
/// not wait is taken right there, and its awaiter suspends only if the script must go no further.
namespace hitchless::detail {

template <class Context>
Context& context_of(const Playhead& playhead) noexcept {
    return *static_cast<Context*>(playhead.context);
}

struct StepTaken {
    bool await_ready() const noexcept { return go_on; }
    void await_suspend(std::coroutine_handle<> /*script*/) const noexcept {}
    void await_resume() const noexcept {}

    bool go_on;
};

template <class Context, class Callback>
StepTaken awaiter_for(Playhead& playhead, const Act<Callback>& act) noexcept {
    check_callback<Callback, Context&>();
    const auto call = [&] { std::invoke(act.callback, context_of<Context>(playhead)); };
    return {playhead.step(tag_of(StepKind::act, 0, act.label)) &&
            (playhead.replaying || playhead.perform(call))};
}

template <class Context, class... Variables>
StepTaken awaiter_for(Playhead& playhead, Checkpoint<Variables...>& checkpoint) {
    return {checkpoint.pass(playhead)};
}

template <class Answer>
class Answered : public std::suspend_always {
public:
    template <class Question>
    Answered(Playhead& playhead, StepTag tag, const Question& question) {
        if (!playhead.step(tag)) return;
        if (playhead.replaying) {
            if (auto saved = recall_answer<Answer>(playhead, tag))
                answer_.emplace(std::move(*saved));
        } else if (!playhead.perform(
                       [&] { record_answer(playhead, tag, answer_.emplace(question())); })) {
            answer_.reset();
        }
    }

    bool await_ready() const noexcept { return answer_.has_value(); }
    Answer await_resume() { return std::move(*answer_); }

private:
    std::optional<Answer> answer_;
};

template <class Context, class Callback>
auto awaiter_for(Playhead& playhead, const Ask<Callback>& ask) {
    check_callback<Callback, Context&>();
    using Answer = std::remove_cvref_t<std::invoke_result_t<const Callback&, Context&>>;
    return Answered<Answer>(playhead, tag_of(StepKind::ask, shape_of<Answer>(), ask.label), [&] {
        return std::invoke(ask.callback, context_of<Context>(playhead));
    });
}

inline StepTaken wait_for(Playhead& playhead, ScriptWait kind, std::int64_t amount) noexcept {
    playhead.begin_wait(kind, amount);
    return {false};
}

template <class Context>
StepTaken awaiter_for(Playhead& playhead, Delay delay) noexcept {
    if (playhead.waited_before(tag_of(StepKind::delay))) return {true};
    return wait_for(playhead, ScriptWait::time, delay.duration.count());
}

template <class Context>
StepTaken awaiter_for(Playhead& playhead, SteadyDelay delay) noexcept {
    const bool counted = playhead.step(tag_of(StepKind::delay));
    if (counted && playhead.replaying) return {true};
    if (counted && playhead.lateness >= delay.duration) {
        playhead.lateness -= delay.duration;
        return {true};
    }
    return wait_for(playhead, ScriptWait::time, (delay.duration - playhead.lateness).count());
}

template <class Context>
StepTaken awaiter_for(Playhead& playhead, Frames frames) noexcept {
    if (playhead.step(tag_of(StepKind::frames)) && (playhead.replaying || frames.count <= 0)) {
        return {true};
    }
    return wait_for(playhead, ScriptWait::frames, frames.count);
}

template <class Context>
StepTaken awaiter_for(Playhead& playhead, NextFrame /*wait*/) noexcept {
    return awaiter_for<Context>(playhead, Frames{1});
}

/// The waits that poll: `Kind` is `until`, `until_or_after` or `each_tick`.
template <class Context, class Callback, StepKind Kind>
class Polling final : ScriptCondition {
public:
    Polling(Playhead& playhead, const Callback& callback, Duration limit = {}) noexcept
        : playhead_(playhead), callback_(callback), limit_(limit) {}

    bool await_ready() {
        if (!playhead_.step(tag)) return false;
        if (playhead_.replaying) {
            if constexpr (timed) recalled_ = recall_answer<bool>(playhead_, tag);
            return !timed || recalled_;
        }
        playhead_.timed_out = false;
        bool met = false;
        return Kind != StepKind::each_tick && playhead_.perform([&] { met = holds({}); }) && met;
    }

    void await_suspend(std::coroutine_handle<> /*script*/) noexcept {
        playhead_.condition = this;
        playhead_.begin_wait(timed ? ScriptWait::condition_or_time : ScriptWait::condition,
                             limit_.count());
    }

    auto await_resume() {
        if constexpr (timed) {
            if (recalled_) return *recalled_;
            record_answer(playhead_, tag, !playhead_.timed_out);
            return !playhead_.timed_out;
        }
    }

private:
    static constexpr StepTag tag = tag_of(Kind);
    static constexpr bool timed = Kind == StepKind::until_or_after;

    bool holds([[maybe_unused]] Duration delta) override {
        if constexpr (Kind == StepKind::each_tick) {
            check_callback<Callback, Context&, Duration>();
            return std::invoke(callback_, context_of<Context>(playhead_), delta);
        } else {
            check_callback<Callback, Context&>();
            return static_cast<bool>(std::invoke(callback_, context_of<Context>(playhead_)));
        }
    }

    Playhead& playhead_;
    const Callback& callback_;
    Duration limit_;
    std::optional<bool> recalled_;
};

template <class Context, class Predicate>
auto awaiter_for(Playhead& playhead, const ScriptUntil<Predicate>& until) noexcept {
    return Polling<Context, Predicate, StepKind::until>(playhead, until.predicate);
}

template <class Context, class Predicate>
auto awaiter_for(Playhead& playhead, const UntilOrAfter<Predicate>& until) noexcept {
    return Polling<Context, Predicate, StepKind::until_or_after>(playhead, until.predicate,
                                                                 until.limit);
}

template <class Context, class Callback>
auto awaiter_for(Playhead& playhead, const EachTick<Callback>& each) noexcept {
    return Polling<Context, Callback, StepKind::each_tick>(playhead, each.callback);
}

}  // namespace hitchless::detail
