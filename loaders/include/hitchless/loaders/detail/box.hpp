#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <hitchless/core/detail/counted.hpp>
#include <hitchless/core/detail/dispatch.hpp>

namespace hitchless::detail {

/// The live values of one asset type. Relaxed: these are statistics, and guard nothing.
struct Tally {
    std::atomic<std::size_t> count{0};
    std::atomic<std::size_t> bytes{0};
};

/// A value that a loader made. Whichever thread drops the last reference, the value is destroyed
/// on the kind of thread that made it: as a budgeted step, or as a job.
class Box : MainWork, Job {
public:
    enum class Home : bool { worker, main_thread };

    virtual ~Box();

    /// Puts a new box under reference counting. `estimate` stands in for its size if the value
    /// cannot tell, and `tally` may be null.
    static Ref<Box> share(std::unique_ptr<Box> box, Home home, std::size_t estimate,
                          std::shared_ptr<Dispatcher> dispatcher, std::shared_ptr<Tally> tally);

    /// Main thread. Drops `box`, and if no other reference is left, destroys it here and now.
    static void drop_now(Ref<Box> box) noexcept;

    void retain() noexcept { references_.add(); }
    void release() noexcept;

    Home home() const noexcept { return home_; }
    std::size_t bytes() const noexcept { return bytes_; }

private:
    virtual std::optional<std::size_t> measure() = 0;

    void run_on_main() override { delete this; }
    void abandon_on_main() noexcept override { delete this; }
    void run_on_worker() noexcept override { delete this; }
    void abandon_on_worker() noexcept override { delete this; }

    Count references_;
    Home home_ = Home::worker;
    std::size_t bytes_ = 0;
    std::shared_ptr<Dispatcher> dispatcher_;
    std::shared_ptr<Tally> tally_;
};

template <class T>
class BoxOf final : public Box {
public:
    explicit BoxOf(T&& made) : value(std::move(made)) {}

    T value;

private:
    std::optional<std::size_t> measure() override {
        if constexpr (requires { value.memory_size(); }) {
            return static_cast<std::size_t>(value.memory_size());
        } else {
            return std::nullopt;
        }
    }
};

template <class T>
T& unbox(Box& box) noexcept {
    return static_cast<BoxOf<T>&>(box).value;
}

}  // namespace hitchless::detail
