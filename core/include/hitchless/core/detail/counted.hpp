#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace hitchless::detail {

/// A count of handles that any thread may change.
class Count {
public:
    /// Relaxed: the caller's own handle already keeps the object alive.
    void add() noexcept { value_.fetch_add(1, std::memory_order_relaxed); }

    /// True for the last one. Acquire-release: the last holder sees what all others wrote.
    bool remove() noexcept { return value_.fetch_sub(1, std::memory_order_acq_rel) == 1; }

    /// Acquire: pairs with `remove`, so a holder that finds itself alone may take the contents.
    std::uint32_t value() const noexcept { return value_.load(std::memory_order_acquire); }

private:
    std::atomic<std::uint32_t> value_{0};
};

/// Deletes itself when the last reference is released, on whichever thread that happens.
class Shared {
public:
    void retain() noexcept { references_.add(); }
    void release() noexcept {
        if (references_.remove()) delete this;
    }

protected:
    virtual ~Shared() = default;

private:
    Count references_;
};

/// Holds by `retain` and `release`.
struct KeepAlive {
    static void acquire(auto& object) noexcept { object.retain(); }
    static void release(auto& object) noexcept { object.release(); }
};

/// Also says that the result is still wanted.
struct KeepWanted {
    static void acquire(auto& object) noexcept { object.add_demand(); }
    static void release(auto& object) noexcept { object.remove_demand(); }
};

/// A pointer that holds its target in the manner of `Hold`.
template <class T, class Hold = KeepAlive>
class Ref {
public:
    Ref() = default;
    explicit Ref(T* object) noexcept : object_(object) {
        if (object_ != nullptr) Hold::acquire(*object_);
    }
    Ref(const Ref& other) noexcept : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~Ref() {
        if (object_ != nullptr) Hold::release(*object_);
    }

    T* get() const noexcept { return object_; }
    T* operator->() const noexcept { return object_; }
    T& operator*() const noexcept { return *object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }
    bool operator==(const Ref&) const = default;

private:
    T* object_ = nullptr;
};

}  // namespace hitchless::detail
