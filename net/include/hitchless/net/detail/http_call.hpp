#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/future_state.hpp>
#include <hitchless/net/http_message.hpp>

namespace hitchless {
class Http;
}

namespace hitchless::detail {

/// Steers a request that has been started. Dropping it changes nothing. Any thread; takes no lock.
class HttpCall {
public:
    class Target : public Shared {
    public:
        virtual void cancel() noexcept = 0;
        virtual void resume() noexcept = 0;
    };

    HttpCall() = default;
    explicit HttpCall(Target& target) noexcept : target_(&target) {}

    /// The request soon ends as cancelled, unless it has ended or ends first.
    void cancel() const noexcept {
        if (target_) target_->cancel();
    }

    /// Lets a body flow again that its receiver has paused.
    void resume() const noexcept {
        if (target_) target_->resume();
    }

private:
    Ref<Target> target_;
};

/// Starts `request` and gathers its body. `done` is called exactly once, on the network thread,
/// and must not block or throw. Once the runtime is shutting down it is called with `cancelled` on
/// any thread, perhaps inside this call. Any thread; needs no tick.
HttpCall fetch_http(const Http& http, HttpRequest request,
                    std::function<void(Result<HttpResponse>)> done);

template <class Parser>
using ParsedValue =
    ValueOf<std::remove_cvref_t<std::invoke_result_t<std::decay_t<Parser>&, HttpResponse>>>;

/// Takes a response from the network thread to a worker, and is the state of the future for what
/// the parser makes of it.
template <class Parser>
class ParsedResponse final : public FutureState<ParsedValue<Parser>>, Job {
public:
    ParsedResponse(std::shared_ptr<Dispatcher> dispatcher, Parser parser)
        : FutureState<ParsedValue<Parser>>(std::move(dispatcher)), parser_(std::move(parser)) {}

    void start(const Http& http, HttpRequest request) {
        this->main_priority = job_priority = request.priority;
        this->retain();
        call_ = fetch_http(http, std::move(request), [this](Result<HttpResponse> response) {
            if (!response) return finish(fail(response.error()));
            response_.emplace(std::move(*response));
            submit(this->dispatcher(), *this);
        });
    }

private:
    void stop_work() noexcept override { call_.cancel(); }

    void run_on_worker() noexcept override {
        if (!this->wanted()) return abandon_on_worker();
        auto value = guarded([this] { return (*parser_)(std::move(*response_)); });
        // An unwanted value is destroyed here rather than on the main thread.
        if (!this->wanted()) return abandon_on_worker();
        finish(std::move(value));
    }

    void abandon_on_worker() noexcept override { finish(fail(ErrorCode::cancelled)); }

    void finish(Result<ParsedValue<Parser>>&& result) noexcept {
        parser_.reset();
        response_.reset();
        this->set(std::move(result));
        this->release();
    }

    std::optional<Parser> parser_;
    std::optional<HttpResponse> response_;
    HttpCall call_;
};

}  // namespace hitchless::detail
