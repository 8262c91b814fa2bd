#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <utility>

#include <hitchless/core/detail/dispatch.hpp>
#include <hitchless/core/profiler.hpp>

#include "platform/doorbell.hpp"
#include "queue/bell_latch.hpp"
#include "queue/inbox.hpp"
#include "queue/main_queue.hpp"

namespace hitchless::detail {

class Dispatcher {
public:
    explicit Dispatcher(std::shared_ptr<ProfilerHook> profiler) : profiler_(std::move(profiler)) {}

    /// Any thread. Null if there is none; else it lives as long as the dispatcher.
    ProfilerHook* profiler() const noexcept { return profiler_.get(); }

    /// Any thread. Some worker will look for a job after this call.
    void wake_worker() noexcept {
        if (latch_.press()) doorbell.ring();
    }

    /// A worker, before it looks for jobs.
    void answer_doorbell() noexcept { latch_.answer(); }

    /// Whether jobs are waiting that no worker has been free to look at. Only a hint.
    bool workers_busy() const noexcept { return latch_.ringing(); }

    MainQueue to_main;
    Inbox<Job> to_workers;
    Inbox<Job> to_network;
    platform::Doorbell doorbell;
    platform::Doorbell network_doorbell;
    LogHook log_hook;                  ///< Main thread.
    std::atomic<bool> stopped{false};  ///< The runtime is being destroyed.

    /// Relaxed: a thread only compares it with its own id.
    std::atomic<std::thread::id> main_thread;

private:
    std::shared_ptr<ProfilerHook> profiler_;
    BellLatch<> latch_;
};

}  // namespace hitchless::detail
