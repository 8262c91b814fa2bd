#pragma once

#include <utility>

#include <hitchless/core/future.hpp>

namespace hitchless {

/// The two steps of a score, a save or an event on its way to the server. It goes on its way
/// whether or not this object and its futures are kept, and a failure is also logged.
class Delivery {
public:
    /// For the library.
    Delivery(Future<> queued, Future<> delivered) noexcept
        : queued_(std::move(queued)), delivered_(std::move(delivered)) {}

    /// Succeeds once it is on this device's disk. From then on it outlasts a crash.
    Future<> queued() const noexcept { return queued_; }

    /// Succeeds once the server has it, so offline it waits. It fails as `queued` does, or with
    /// `rejected`, or for a save with `conflict`. `cancelled` means that the `Online` went first,
    /// and that a later run takes over.
    Future<> delivered() const noexcept { return delivered_; }

private:
    Future<> queued_;
    Future<> delivered_;
};

}  // namespace hitchless
