#pragma once

#include <utility>

namespace hitchless::detail {

struct Delete {
    template <class T>
    void operator()(T* object) const noexcept {
        static_assert(sizeof(T) != 0, "Define the owner's destructor where the type is complete.");
        delete object;
    }
};

/// Owns a public class's hidden state. Each `std::unique_ptr` member would have every file that
/// includes the header instantiate a tuple.
template <class T, class Dispose = Delete>
class Unique {
public:
    explicit Unique(T* object) noexcept : object_(object) {}
    Unique(Unique&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    Unique& operator=(Unique&& other) noexcept {
        Unique taken(std::move(other));
        std::swap(object_, taken.object_);
        return *this;
    }
    ~Unique() {
        if (object_ != nullptr) Dispose()(object_);
    }

    T* operator->() const noexcept { return object_; }
    T& operator*() const noexcept { return *object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }

private:
    T* object_;
};

}  // namespace hitchless::detail
