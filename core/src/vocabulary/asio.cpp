#include <asio/bind_cancellation_slot.hpp>
#include <asio/co_spawn.hpp>
#include <asio/error.hpp>
#include <asio/io_context.hpp>
#include <asio/system_error.hpp>

#include <hitchless/core/asio.hpp>

#include "runtime_parts.hpp"

namespace hitchless {

asio::any_io_executor network_executor(Runtime& runtime) {
    return runtime.parts().network.get_executor();
}

namespace detail {
namespace {

Error error_from_network(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const asio::system_error& error) {
        const ErrorCode code = error.code() == asio::error::operation_aborted ? ErrorCode::cancelled
                               : error.code() == asio::error::timed_out       ? ErrorCode::timed_out
                                                                              : ErrorCode::io;
        return {code, error.what()};
    } catch (...) {
        return error_from(exception);
    }
}

}  // namespace

/// Lives as long as the coroutine, and ends the future if shutdown destroys it uncalled.
class NetworkCall::Handler {
public:
    explicit Handler(NetworkCall& call) noexcept : call_(call), future_(&call.future_) {
        call_.running_ = true;
    }
    Handler(Handler&&) noexcept = default;
    ~Handler() {
        if (!future_) return;
        call_.running_ = false;
        call_.fail_future(Error(ErrorCode::cancelled));
    }

    void operator()(const std::exception_ptr& exception) const {
        if (exception) call_.fail_future(error_from_network(exception));
    }

private:
    NetworkCall& call_;
    Ref<FutureCore> future_;
};

void NetworkCall::start(Runtime& runtime, asio::awaitable<void> body) noexcept {
    network_ = &runtime.parts().network;
    unstarted_.emplace(std::move(body));
    spawn_.send();
}

void NetworkCall::interrupt() noexcept {
    cancel_.send();
}

void NetworkCall::spawn() noexcept {
    if (!future_.wanted()) return drop_unstarted();
    asio::co_spawn(*network_, *std::exchange(unstarted_, std::nullopt),
                   asio::bind_cancellation_slot(cancellation_.slot(), Handler(*this)));
}

void NetworkCall::emit_cancellation() noexcept {
    if (running_) cancellation_.emit(asio::cancellation_type::terminal);
}

void NetworkCall::drop_unstarted() noexcept {
    unstarted_.reset();
    fail_future(Error(ErrorCode::cancelled));
}

void NetworkCall::Message::send() noexcept {
    call_.future_.retain();
    submit_to_network(call_.future_.dispatcher(), *this);
}

void NetworkCall::Message::run_on_worker() noexcept {
    (call_.*action_)();
    call_.future_.release();
}

void NetworkCall::Message::abandon_on_worker() noexcept {
    if (this == &call_.spawn_) call_.drop_unstarted();
    call_.future_.release();
}

}  // namespace detail
}  // namespace hitchless
