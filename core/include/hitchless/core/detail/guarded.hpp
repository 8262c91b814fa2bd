#pragma once

#include <exception>
#include <optional>
#include <type_traits>

#include <hitchless/core/error.hpp>

namespace hitchless::detail {

/// Borrows a callable for the length of a call.
class CallRef {
public:
    template <class Callable>
        requires(!std::is_same_v<Callable, CallRef>)
    CallRef(const Callable& callable) noexcept
        : callable_(&callable),
          call_([](const void* erased) { (*static_cast<const Callable*>(erased))(); }) {}

    void operator()() const { call_(callable_); }

private:
    const void* callable_;
    void (*call_)(const void*);
};

Error error_from(const std::exception_ptr& exception);

/// What `call` threw, if anything. Compiled in the library, so headers need no `try`.
std::exception_ptr exception_from(CallRef call) noexcept;

/// The result of calling `function`, whether it returns `T`, `Result<T>` or throws.
template <class Function>
auto guarded(Function&& function, Error (*to_error)(const std::exception_ptr&) = error_from) {
    using Returned = std::remove_cvref_t<std::invoke_result_t<Function&>>;
    using Outcome = Result<ValueOf<Returned>>;
    std::optional<Outcome> outcome;
    const std::exception_ptr exception = exception_from([&] {
        if constexpr (std::is_void_v<Returned>) {
            function();
            outcome.emplace();
        } else {
            outcome.emplace(function());
        }
    });
    return exception ? Outcome(fail(to_error(exception))) : std::move(*outcome);
}

}  // namespace hitchless::detail
