#pragma once

#include <coroutine>
#include <cstdint>
#include <string>
#include <utility>

#include <hitchless/core/detail/suspend.hpp>
#include <hitchless/loaders/detail/entry.hpp>

namespace hitchless {

/// Awaiting it resumes after the asset's next reload, or gives `cancelled` if its `Assets` is
/// destroyed first.
class [[nodiscard("co_await it")]] AssetChange {
public:
    explicit AssetChange(detail::Demand entry) noexcept
        : entry_(std::move(entry)), version_(entry_->version()) {}

    class Awaiter;
    Awaiter awaiter(detail::Strand& strand) const noexcept;

private:
    detail::Demand entry_;
    std::uint32_t version_;
};

class AssetChange::Awaiter {
public:
    Awaiter(detail::Strand& strand, AssetChange change) noexcept
        : strand_(strand), change_(std::move(change)) {}

    bool await_ready() const noexcept { return changed() || change_.entry_->orphaned(); }
    void await_suspend(std::coroutine_handle<> /*task*/) const noexcept {
        detail::wait_in(strand_, change_.entry_->change_waiters, "an asset to change");
    }
    Result<> await_resume() const { return changed() ? Result<>() : fail(ErrorCode::cancelled); }

private:
    bool changed() const noexcept { return change_.entry_->version() != change_.version_; }

    detail::Strand& strand_;
    AssetChange change_;
};

inline AssetChange::Awaiter AssetChange::awaiter(detail::Strand& strand) const noexcept {
    return {strand, *this};
}

/// A counted handle to a loaded asset, which stays in memory while any handle does. It may outlive
/// its `Assets`. Any thread may read, copy and drop a handle of its own.
template <class T>
class Asset {
public:
    /// No asset: it converts to false, and may only be assigned to.
    Asset() = default;

    /// For the library. `entry` must have a value.
    explicit Asset(detail::Demand entry) noexcept
        : entry_(std::move(entry)), value_(entry_->value()) {}

    Asset(const Asset& other) noexcept : entry_(other.entry_), value_(other.value_) {
        if (entry_) entry_->refresh(value_);
    }
    Asset(Asset&& other) noexcept = default;
    Asset& operator=(Asset other) noexcept {
        std::swap(entry_, other.entry_);
        std::swap(value_, other.value_);
        return *this;
    }

    explicit operator bool() const noexcept { return static_cast<bool>(entry_); }

    /// On the main thread, the newest version; on others, the one that this handle last saw. The
    /// reference is valid until this handle is destroyed, or is read again after a reload.
    const T& operator*() const noexcept {
        entry().refresh(value_);
        return detail::unbox<T>(*value_);
    }
    const T* operator->() const noexcept { return &**this; }

    const std::string& path() const noexcept { return entry().path(); }

    /// 1 when first loaded, and one more after each reload. Main thread.
    std::uint32_t version() const noexcept { return entry().version(); }

    /// Main thread.
    AssetChange changed() const noexcept { return AssetChange(detail::Demand(&entry())); }

    bool operator==(const Asset& other) const noexcept { return entry_ == other.entry_; }

private:
    detail::Entry& entry() const noexcept {
        if (!entry_) detail::misuse("this asset handle is empty");
        return *entry_;
    }

    detail::Demand entry_;
    // Declared last and so dropped first: the entry's review then finds no other holder.
    mutable detail::Ref<detail::Box> value_;
};

}  // namespace hitchless
