#pragma once

#include <chrono>
#include <future>
#include <type_traits>
#include <utility>

#include <hitchless/core/runtime.hpp>

namespace asio {
class io_context;
}

/// Opt-in, because <future> is slow to compile.
namespace hitchless {
namespace detail {

/// Something that gives no notice when it ends. The network thread asks it once a millisecond.
class Polled : public Job {
public:
    /// Any thread.
    void start_polling(Runtime& runtime) noexcept;

    /// Once this is true, `finish` is called. If the runtime goes first, `abandon_on_worker` is.
    virtual bool ready() const noexcept = 0;
    virtual void finish() noexcept = 0;

protected:
    ~Polled() = default;

private:
    void run_on_worker() noexcept final;

    asio::io_context* network_ = nullptr;
};

template <class Source>
std::future_status status_of(const Source& source) {
    return source.wait_for(std::chrono::seconds::zero());
}

/// The error for what `get()` threw: a broken promise is a cancellation.
Error error_from_std_future(const std::exception_ptr& exception);

/// Takes the result of a source that is ready or deferred.
template <class T, class Source>
Result<T> get_result(Source& source) {
    return guarded([&] { return source.get(); }, error_from_std_future);
}

/// Keeps `source` until it is ready, wanted or not, since destroying it sooner may block.
template <class T, class Source>
class StdFutureState final : public FutureState<T>, public Polled {
public:
    StdFutureState(Runtime& runtime, Source source)
        : FutureState<T>(runtime.dispatcher()), source_(std::move(source)) {
        this->retain();
    }

private:
    bool ready() const noexcept override { return status_of(source_) == std::future_status::ready; }
    void finish() noexcept override { end(get_result<T>(source_)); }
    void abandon_on_worker() noexcept override { end(fail(ErrorCode::cancelled)); }

    void end(Result<T>&& result) noexcept {
        source_ = Source();
        this->set(std::move(result));
        this->release();
    }

    Source source_;
};

template <class T, class Source>
Future<T> bridge_std_future(Runtime& runtime, Source source) {
    if (!source.valid()) misuse("this std::future is empty: it was moved, read or never assigned");
    if (status_of(source) == std::future_status::deferred) {
        return runtime.run(
            [source = std::move(source)]() mutable { return get_result<T>(source); });
    }
    auto* state = new StdFutureState<T, Source>(runtime, std::move(source));
    Future<T> future(*state);
    state->start_polling(runtime);
    return future;
}

template <class T>
using StdFutureValue = ValueOf<std::remove_cvref_t<T>>;

}  // namespace detail

/// A future for the result of `source`. What it throws becomes an error, and a broken promise
/// counts as cancelled. Waiting holds no thread, and a deferred function runs on a worker.
///
/// Cancelling never blocks: work from `std::async` runs on, and its result is dropped. Destroying
/// the runtime waits for such work, as destroying `source` would. Any thread.
template <class T>
[[nodiscard("await the future, or the result is lost")]]
Future<detail::StdFutureValue<T>> from_std_future(Runtime& runtime, std::future<T> source) {
    return detail::bridge_std_future<detail::StdFutureValue<T>>(runtime, std::move(source));
}

template <class T>
[[nodiscard("await the future, or the result is lost")]]
Future<detail::StdFutureValue<T>> from_std_future(Runtime& runtime, std::shared_future<T> source) {
    return detail::bridge_std_future<detail::StdFutureValue<T>>(runtime, std::move(source));
}

}  // namespace hitchless
