#pragma once

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/frame_handle.hpp>
#include <hitchless/core/detail/frame_pool.hpp>
#include <hitchless/core/scripts/detail/step_awaiters.hpp>
#include <hitchless/core/scripts/next.hpp>

namespace hitchless {

template <class Context, class T = Next>
class Script;

namespace detail {

/// Stands for the value of a script that has none.
struct NoValue {};

template <class T>
using ScriptValue = std::conditional_t<std::is_void_v<T>, NoValue, T>;

template <class T>
struct ScriptOutput : ScriptFrame {
    std::optional<ScriptValue<T>>* destination = nullptr;
    bool isolated = false;  ///< Its value is all that its caller can see of it.
};

template <class T>
struct ScriptReturn : ScriptOutput<T> {
    template <class Value = T>
        requires std::is_convertible_v<Value, T>
    void return_value(Value&& value) {
        this->destination->emplace(std::forward<Value>(value));
    }
};

template <>
struct ScriptReturn<void> : ScriptOutput<void> {
    void return_void() const noexcept { destination->emplace(); }
};

/// Runs a sub-script. When an isolated one returns, its steps leave the record and its value takes
/// their place, so a replay does not enter it.
template <class T>
class SubScriptAwaiter {
    using Value = ScriptValue<T>;

public:
    SubScriptAwaiter(Playhead& playhead, ScriptOutput<T>*& script) noexcept
        : playhead_(playhead), script_(script) {}

    bool await_ready() {
        if (script_ == nullptr) misuse("this script was already awaited or moved");
        if (!playhead_.step(tag)) return false;
        collapses_ = Recordable<Value> && script_->isolated;
        start_ = playhead_.mark();
        if (!playhead_.replaying) {
            playhead_.record(entered);
            entering_ = true;
            return false;
        }
        std::byte saved{};
        if (!playhead_.recall(saved)) return false;
        entering_ = saved == entered;
        if constexpr (Recordable<Value>) {
            if (collapses_ && saved == check_byte(tag)) {
                if (auto value = Recording<Value>::recall(playhead_))
                    value_.emplace(std::move(*value));
            }
        }
        return value_.has_value();
    }

    void await_suspend(std::coroutine_handle<> /*caller*/) noexcept {
        if (!entering_) return;
        ScriptOutput<T>* const frame = std::exchange(script_, nullptr);
        frame->destination = &value_;
        frame->playhead = &playhead_;
        frame->caller = playhead_.innermost;
        playhead_.transfer_to(frame);
    }

    T await_resume() {
        if (!value_) misuse("a script ended without co_return; make it a Script<Context, void>");
        if constexpr (Recordable<Value>) {
            if (collapses_ && !playhead_.replaying) {
                playhead_.rewind(start_);
                record_answer(playhead_, tag, *value_);
            }
        }
        if constexpr (!std::is_void_v<T>) return std::move(*value_);
    }

private:
    static constexpr StepTag tag = [] {
        if constexpr (Recordable<Value>) return tag_of(StepKind::call, Recording<Value>::shape);
        return tag_of(StepKind::call);
    }();
    static constexpr std::byte entered = ~check_byte(tag);

    Playhead& playhead_;
    ScriptOutput<T>*& script_;
    RecordMark start_;
    std::optional<Value> value_;
    bool entering_ = false;
    bool collapses_ = false;
};

template <class Context, class T>
SubScriptAwaiter<T> awaiter_for(Playhead& playhead, Script<Context, T>& script) noexcept {
    return {playhead, script.frame()};
}

template <class Context, class T, bool Isolated>
struct ScriptPromise : ScriptReturn<T>, Pooled {
    ~ScriptPromise() { retire_handle(this->handle); }

    Script<Context, T> get_return_object() noexcept {
        this->handle = std::coroutine_handle<ScriptPromise>::from_promise(*this);
        this->isolated = Isolated;
        return Script<Context, T>(this);
    }

    SuspendAtStart initial_suspend() noexcept { return SuspendAtStart(this->handle); }

    std::suspend_never final_suspend() const noexcept {
        this->playhead->transfer_to(this->caller);
        return {};
    }

    void unhandled_exception() const noexcept { this->playhead->fail_with_current_exception(); }

    template <class Awaited>
    auto await_transform(Awaited&& awaited, [[maybe_unused]] int line = __builtin_LINE()) const {
        static_assert(
            requires { awaiter_for<Context>(*this->playhead, awaited); },
            "A script awaits only what can be saved: act, ask, delay, steady_delay, "
            "frames, next_frame, each_tick, until or until_or_after with a predicate that "
            "takes the context, a Checkpoint, or a Script of the same context. Start "
            "anything else inside act, and wait for its outcome with until.");
        refuse_fragile_temporary<Awaited>();
        if constexpr (requires { awaited.note_line(line); }) awaited.note_line(line);
        return awaiter_for<Context>(*this->playhead, awaited);
    }
};

}  // namespace detail

/// A coroutine that can be saved while it waits. It reaches the game, a `Context`, only through
/// steps, and between them must depend on nothing but its arguments and the steps' answers.
///
/// `Script<Context>` is a machine's state, and ends in `co_return go_to(...)`, `stay()` or
/// `finish()`. Any script may await another, which costs no tick and gives its `T`.
template <class Context, class T>
class [[nodiscard("a script does nothing until it is awaited")]] Script {
    static_assert(!std::is_reference_v<T>, "Return a value.");

public:
    Script(Script&& other) noexcept : frame_(std::exchange(other.frame_, nullptr)) {}
    Script& operator=(Script other) noexcept {
        std::swap(frame_, other.frame_);
        return *this;
    }
    ~Script() {
        if (frame_ != nullptr) frame_->handle.destroy();
    }

    /// For the library. Whoever runs the frame takes it from here.
    explicit Script(detail::ScriptOutput<T>* frame) noexcept : frame_(frame) {}
    detail::ScriptOutput<T>*& frame() noexcept { return frame_; }

private:
    detail::ScriptOutput<T>* frame_;
};

}  // namespace hitchless

template <class Context, class T, class... Parameters>
struct std::coroutine_traits<hitchless::Script<Context, T>, Parameters...> {
    using promise_type =
        hitchless::detail::ScriptPromise<Context, T,
                                         (hitchless::detail::is_isolated<Parameters> && ...)>;
};
