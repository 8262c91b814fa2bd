#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "assets/library.hpp"

namespace hitchless::detail {

/// Work on the mounts that is not a load. Like one, it runs on a worker, and runs again after each
/// fetch that it had to wait for.
template <class T>
class Errand final : StageSupervisor {
public:
    using Work = std::function<Result<T>(Visit&)>;
    using Finish = std::function<void(Result<T>)>;

    /// Main thread, where `finish` runs too. It is dropped uncalled if the library closes while
    /// the errand waits for a fetch, or the runtime shuts down.
    static void start(Library& library, Priority priority, Work work, Finish finish) {
        run(std::make_shared<Errand>(library, priority, std::move(work), std::move(finish)),
            library);
    }

    Errand(Library& library, Priority priority, Work work, Finish finish)
        : library_(library.weak_from_this()),
          priority_(priority),
          work_(std::move(work)),
          finish_(std::move(finish)),
          visit_(library.in_flight_limit()) {}

private:
    static void run(const std::shared_ptr<Errand>& self, Library& library) {
        auto work = [self] {
            self->visit_.fetches.resume(self->priority_);
            return self->work_(self->visit_);
        };
        library.runtime().run(std::move(work), self->priority_).then([self](Result<T> result) {
            if (!self->visit_.fetches.waiting()) return self->finish_(std::move(result));
            const std::shared_ptr<Library> owner = self->library_.lock();
            if (!owner || owner->closed()) return;
            owner->stages().start_supervised(park(self, *owner).unnamed(), "mount", *self);
        });
    }

    static Task<> park(std::shared_ptr<Errand> self, Library& library) {
        const Fetches& fetches = self->visit_.fetches;
        co_await fetches;
        run(self, library);
    }

    Priority priority() const noexcept override { return priority_; }

    std::weak_ptr<Library> library_;
    Priority priority_;
    Work work_;
    Finish finish_;
    Visit visit_;
};

}  // namespace hitchless::detail
