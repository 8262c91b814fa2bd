#pragma once

#include <coroutine>

#include <hitchless/core/detail/frame_pool.hpp>

/// When a coroutine's outermost block has no variable and a condition in it awaits, as in
/// `while (co_await event) ...`, GCC 12.2 puts that condition at the start of the frame. No handle
/// then works: one from the promise finds the frame's functions but passes them the wrong address,
/// and the compiler's own has the right address but no functions at it.
namespace hitchless::detail {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13

/// Looks like a frame to `resume` and `destroy`, and passes each on with the right address.
class FrameRelay : public Pooled {
public:
    /// Points `handle`, which came from the promise, at a relay if `frame` starts elsewhere.
    static void insert_if_needed(std::coroutine_handle<>& handle, void* frame) {
        if (handle.address() == frame) return;
        handle =
            std::coroutine_handle<>::from_address(new FrameRelay(*functions_of(handle), frame));
    }

    static void remove_if_inserted(std::coroutine_handle<> handle) noexcept {
        if (functions_of(handle)->destroy == &destroy) {
            delete static_cast<FrameRelay*>(handle.address());
        }
    }

private:
    /// How GCC starts a frame.
    struct [[gnu::may_alias]] Functions {
        void (*resume)(void*);
        void (*destroy)(void*);
    };

    FrameRelay(const Functions& real, void* frame) noexcept : real_(real), frame_(frame) {}

    static const Functions* functions_of(std::coroutine_handle<> handle) noexcept {
        return static_cast<const Functions*>(handle.address());
    }
    static void resume(void* relay) {
        const auto& self = *static_cast<FrameRelay*>(relay);
        self.real_.resume(self.frame_);
    }
    static void destroy(void* relay) {
        const auto& self = *static_cast<FrameRelay*>(relay);
        self.real_.destroy(self.frame_);
    }

    Functions own_{&resume, &destroy};
    Functions real_;
    void* frame_;
};

/// What a promise's `initial_suspend` returns, given its handle to its own frame.
struct SuspendAtStart : std::suspend_always {
    explicit SuspendAtStart(std::coroutine_handle<>& own) noexcept : handle(own) {}
    void await_suspend(std::coroutine_handle<> frame) const noexcept {
        FrameRelay::insert_if_needed(handle, frame.address());
    }

    std::coroutine_handle<>& handle;
};

/// What that promise's destructor calls.
inline void retire_handle(std::coroutine_handle<> handle) noexcept {
    FrameRelay::remove_if_inserted(handle);
}

#else

struct SuspendAtStart : std::suspend_always {
    explicit SuspendAtStart(std::coroutine_handle<>& /*own*/) noexcept {}
};

inline void retire_handle(std::coroutine_handle<> /*handle*/) noexcept {}

#endif

}  // namespace hitchless::detail
