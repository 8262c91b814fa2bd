#pragma once

#include <memory>

namespace hitchless::platform {

#ifdef _WIN32

/// A pointer for each thread, or for each fiber where a game uses them. Never destroyed.
class ThreadSlot {
public:
    /// `release` is given each pointer that is not null, when its thread ends.
    explicit ThreadSlot(void(__stdcall* release)(void*)) noexcept;

    void* get() const noexcept;

    /// Throws `std::bad_alloc` if the system has no room for it.
    void set(void* value) const;

private:
    unsigned long index_;
};

/// Stands in for a `thread_local T`, whose storage MinGW frees before it runs the destructor.
template <class T>
class PerThread {
public:
    static T& get() {
        if (T* found = find()) return *found;
        auto made = std::make_unique<T>();
        slot().set(made.get());
        return *made.release();
    }

    /// Null before this thread's first `get`, and once the thread is ending.
    static T* find() noexcept { return static_cast<T*>(slot().get()); }

private:
    static const ThreadSlot& slot() noexcept {
        static const ThreadSlot slot(release);
        return slot;
    }

    static void __stdcall release(void* value) {
        // One fiber may be deleting another.
        if (value == find()) slot().set(nullptr);
        delete static_cast<T*>(value);
    }
};

#else

/// Each thread's own `T`, made on first use and destroyed when the thread ends.
template <class T>
class PerThread {
public:
    static T& get() {
        thread_local T value;
        return value;
    }
};

#endif

}  // namespace hitchless::platform
