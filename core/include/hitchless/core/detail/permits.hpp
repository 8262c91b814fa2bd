#pragma once

#include <coroutine>
#include <cstddef>
#include <utility>

#include <hitchless/core/detail/strand.hpp>

namespace hitchless::detail {

/// A counting semaphore between tasks, first come first served. Main thread only.
class Permits {
public:
    /// The waiting half of an awaiter. A permit that it was given but did not `use` goes to the
    /// next in line, so a task that is cancelled between waking and resuming loses nothing.
    class Claim : public ListNode<Claim> {
    public:
        Claim(Permits& permits, Strand& strand, const char* awaited) noexcept
            : permits_(permits), strand_(strand), awaited_(awaited) {}
        ~Claim();

        bool await_ready() noexcept;
        void await_suspend(std::coroutine_handle<> task) noexcept;

    protected:
        /// False if the permits were closed before one came.
        bool use() noexcept { return std::exchange(granted_, false); }

    private:
        friend Permits;

        Permits& permits_;
        Strand& strand_;
        const char* awaited_;
        WaitList parked_;
        bool granted_ = false;
    };

    explicit Permits(std::size_t count) noexcept : free_(count) {}

    bool try_take() noexcept;
    void give() noexcept;

    /// From now on nothing waits. Permits that are free can still be taken.
    void close() noexcept;

private:
    std::size_t free_;
    bool closed_ = false;
    IntrusiveList<Claim> line_;
};

}  // namespace hitchless::detail
