#include <algorithm>
#include <atomic>
#include <list>

#include <asio/io_context.hpp>
#include <asio/windows/overlapped_ptr.hpp>

#include "platform/doorbell.hpp"

namespace hitchless::platform {

/// The listener leaves a completion ready, and the first to ring posts it to the context's port.
/// That is one system call, with no lock and no use of the heap.
struct Doorbell::State {
    struct Completion {
        void post() noexcept {
            operation.complete({}, 0);
            // Release: the listener may use this again once it has seen that.
            taken.store(false, std::memory_order_release);
        }

        asio::windows::overlapped_ptr operation;
        std::atomic<bool> taken{false};
    };

    /// Only the listener calls this. A ringer may still be inside `post` of the last one.
    Completion& take_completion() {
        // Acquire: pairs with `post`.
        const auto idle = std::ranges::find_if(completions, [](const Completion& completion) {
            return !completion.taken.load(std::memory_order_acquire);
        });
        Completion& completion = idle != completions.end() ? *idle : completions.emplace_back();
        completion.taken = true;
        return completion;
    }

    /// Null, `&rung` or the completion that is ready. Sequentially consistent, since the cost is
    /// nothing beside the system call.
    std::atomic<Completion*> ready{nullptr};
    Completion rung;  // Only its address is used.
    std::list<Completion> completions;
};

Doorbell::Doorbell() : state_(std::make_unique<State>()) {}

Doorbell::~Doorbell() = default;

void Doorbell::ring() const noexcept {
    State::Completion* ready = state_->ready.exchange(&state_->rung);
    if (ready != nullptr && ready != &state_->rung) ready->post();
}

struct Doorbell::Listener::Native {
    void listen() {
        State::Completion& next = state.take_completion();
        next.operation.reset(context, [this](const asio::error_code&, std::size_t) {
            state.ready.exchange(nullptr);
            listen();
            on_ring();
        });
        State::Completion* silent = nullptr;
        if (!state.ready.compare_exchange_strong(silent, &next)) next.post();
    }

    State& state;
    asio::io_context& context;
    std::function<void()> on_ring;
};

Doorbell::Listener::Listener(const Doorbell& doorbell, asio::io_context& context,
                             std::function<void()> on_ring)
    : native_(new Native{*doorbell.state_, context, std::move(on_ring)}) {
    native_->listen();
}

Doorbell::Listener::~Listener() {
    // If a ringer has the completion instead, the context's destructor waits for it to arrive.
    State::Completion* ready = native_->state.ready.exchange(nullptr);
    if (ready != nullptr) ready->operation.reset();
}

}  // namespace hitchless::platform
