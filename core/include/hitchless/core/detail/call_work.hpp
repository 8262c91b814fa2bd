#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <hitchless/core/detail/future_state.hpp>

/// Queue nodes that carry a game's callable.
namespace hitchless::detail {

template <class Function>
using RunValue = ValueOf<std::remove_cvref_t<std::invoke_result_t<std::decay_t<Function>&>>>;

/// Calls a function on a worker, and is the state of the future for its result.
template <class Function>
class WorkerCall final : public FutureState<RunValue<Function>>, public Job {
public:
    WorkerCall(std::shared_ptr<Dispatcher> dispatcher, Function function, Priority priority)
        : FutureState<RunValue<Function>>(std::move(dispatcher)), function_(std::move(function)) {
        this->main_priority = job_priority = priority;
        this->retain();
    }

private:
    void run_on_worker() noexcept override {
        if (!this->wanted()) return abandon_on_worker();
        auto result = guarded(*function_);
        // An unwanted value is destroyed here rather than on the main thread.
        if (!this->wanted()) return abandon_on_worker();
        finish(std::move(result));
    }

    void abandon_on_worker() noexcept override { finish(fail(ErrorCode::cancelled)); }

    void finish(Result<RunValue<Function>>&& result) noexcept {
        function_.reset();
        this->set(std::move(result));
        this->release();
    }

    std::optional<Function> function_;
};

/// Calls a function on the main thread, then deletes itself.
template <class Function>
class PostedCall final : public MainWork {
public:
    explicit PostedCall(Function function) : function_(std::move(function)) {}

private:
    void run_on_main() override {
        const std::unique_ptr<PostedCall> self(this);
        function_();
    }
    void abandon_on_main() noexcept override { delete this; }

    Function function_;
};

}  // namespace hitchless::detail
