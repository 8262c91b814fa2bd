#pragma once

#include <memory>
#include <utility>

#include <hitchless/core/future.hpp>

namespace hitchless::detail {

/// The only producing end of a future, which is cancelled if this is dropped unset. Unlike a
/// `Promise`, it can be made after the runtime has gone. Any thread.
template <class T = void>
class Answer {
public:
    explicit Answer(FutureState<T>& state) noexcept : state_(&state) {}
    explicit Answer(const std::shared_ptr<Dispatcher>& dispatcher)
        : Answer(*new FutureState<T>(dispatcher)) {}

    Answer(Answer&& other) noexcept = default;
    Answer& operator=(Answer&& other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~Answer() {
        if (state_) state_->set(fail(ErrorCode::cancelled));
    }

    Future<T> future() const noexcept { return Future<T>(*state_); }
    void set(Result<T> result) const noexcept { state_->set(std::move(result)); }
    bool wanted() const noexcept { return state_->wanted(); }

private:
    Ref<FutureState<T>> state_;
};

/// A future that ends with `result` in the next tick.
template <class T>
Future<T> answered(const std::shared_ptr<Dispatcher>& dispatcher, Result<T> result) {
    const Answer<T> answer(dispatcher);
    Future<T> future = answer.future();
    answer.set(std::move(result));
    return future;
}

}  // namespace hitchless::detail
