#pragma once

#include <concepts>
#include <coroutine>
#include <string>
#include <utility>

#include <hitchless/core/detail/future_state.hpp>
#include <hitchless/loaders/asset.hpp>

namespace hitchless {

/// A counted handle to an asset that may still be loading. Dropping the last handle cancels the
/// load. Any thread may copy and drop one; all else is for the main thread.
///
/// `co_await` gives a `Result<Asset<T>>`.
template <class T>
class Load {
public:
    /// No load: only `valid()` and assignment may be used.
    Load() = default;

    /// For the library.
    explicit Load(detail::Demand entry) noexcept : entry_(std::move(entry)) {}

    bool valid() const noexcept { return static_cast<bool>(entry_); }
    bool done() const noexcept { return entry().done(); }
    const std::string& path() const noexcept { return entry().path(); }

    /// Needs `done()`. With hot reload, an error turns into the asset once the file is repaired.
    Result<Asset<T>> result() const {
        if (!done()) detail::misuse("a load has no result until done() is true");
        if (!entry_->value()) return fail(entry_->error());
        return Asset<T>(entry_);
    }

    /// `result()`, which leaves this load not `valid()`.
    Result<Asset<T>> take() { return Load(std::move(*this)).result(); }

    /// The asset if it has loaded, or else its type's placeholder, or else null. For drawing: the
    /// pointer is valid while this load lives, until the next tick begins.
    const T* get() const noexcept {
        detail::Box* box = entry().value() ? entry_->value().get() : entry_->placeholder();
        return box != nullptr ? &detail::unbox<T>(*box) : nullptr;
    }

    /// Raises or lowers the load, wherever it is waiting, and the loads that it depends on.
    void set_priority(Priority priority) const { entry().set_priority(priority); }

    /// Calls `callback(result())` inside the tick that ends the load, or the next if it has ended.
    /// The load stays wanted until then. No callback runs once the `Assets` is destroyed.
    template <std::invocable<Result<Asset<T>>> Function>
    void then(Function callback) const {
        auto call = [self = *this, callback = std::move(callback)]() mutable {
            if (!self.entry_->orphaned()) callback(self.result());
        };
        detail::Callback<decltype(call)>::attach(entry().dispatcher(), done(), entry_->waiters,
                                                 std::move(call));
    }

    /// For the next value, whether it is the first, a reload or the repair of a failed load.
    AssetChange changed() const noexcept { return AssetChange(detail::Demand(&entry())); }

    class Awaiter;
    Awaiter awaiter(detail::Strand& strand) const noexcept { return {strand, *this}; }

private:
    detail::Entry& entry() const noexcept {
        if (!entry_) detail::misuse("this load is empty: it was moved, taken or never assigned");
        return *entry_;
    }

    detail::Demand entry_;
};

template <class T>
class Load<T>::Awaiter {
public:
    Awaiter(detail::Strand& strand, Load load) noexcept : strand_(strand), load_(std::move(load)) {}

    bool await_ready() const noexcept { return load_.done(); }
    void await_suspend(std::coroutine_handle<> /*task*/) const noexcept {
        detail::wait_in(strand_, load_.entry_->waiters, load_.path().c_str());
    }
    Result<Asset<T>> await_resume() const { return load_.result(); }

private:
    detail::Strand& strand_;
    Load load_;
};

}  // namespace hitchless
