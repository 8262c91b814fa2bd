#pragma once

#include <memory>
#include <utility>

#include <hitchless/core/runtime.hpp>

namespace hitchless::detail {

/// Like `make_shared`, for an object whose destructor blocks, as closing a database does. Whichever
/// thread drops it last, a worker destroys it; once the runtime has gone, that thread does.
template <class T, class... Arguments>
std::shared_ptr<T> make_closed_on_worker(Runtime& runtime, Arguments&&... arguments) {
    struct Holder final : Job {
        explicit Holder(Arguments&&... given) : value(std::forward<Arguments>(given)...) {}
        void run_on_worker() noexcept override { delete this; }
        void abandon_on_worker() noexcept override { delete this; }
        T value;
    };
    auto* holder = new Holder(std::forward<Arguments>(arguments)...);
    return {&holder->value,
            [holder, dispatcher = runtime.dispatcher()](T*) { submit(*dispatcher, *holder); }};
}

}  // namespace hitchless::detail
