#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <hitchless/core/detail/unique.hpp>
#include <hitchless/core/error.hpp>
#include <hitchless/core/scripts/states.hpp>
#include <hitchless/core/task.hpp>

namespace hitchless {

/// A machine's place in its script, as bytes that any process can restore.
using Snapshot = std::vector<std::byte>;

/// The state that `snapshot` was taken in, pointing into it; empty if the machine was not running.
/// It has its own checksum, so it can usually be read from a snapshot that `restore` has refused.
/// Any thread.
Result<std::string_view> saved_state(std::span<const std::byte> snapshot);

namespace detail {

class MachineCore;
class GroupCore;

/// Stops and lets go. The core lives on until a tick that is using it has ended.
struct CloseCore {
    void operator()(MachineCore* core) const noexcept;
    void operator()(GroupCore* core) const noexcept;
};

}  // namespace detail

/// All of `MachineGroup` that does not depend on the context's type.
class AnyMachineGroup {
public:
    /// Asks the guards of all machines, and then gives each machine that has something to do its
    /// turn, in the order in which they were made. Not from inside the group's own tick.
    template <class Rep, class Period>
    void tick(std::chrono::duration<Rep, Period> delta) {
        run_tick(to_duration(delta));
    }

    /// A task that ticks the group each frame at the pace of its scope, until the group is
    /// destroyed. Cancelling it stops all the machines.
    Task<Result<>> run();

protected:
    explicit AnyMachineGroup(std::shared_ptr<detail::StateTable> table);

private:
    friend class AnyMachine;

    void run_tick(Duration delta);
    detail::GroupCore& core() const noexcept;

    detail::Unique<detail::GroupCore, detail::CloseCore> core_;
};

/// Ticks many machines of one definition far faster than they tick one by one. Destroying it stops
/// them. Main thread only.
template <class Context>
class MachineGroup : public AnyMachineGroup {
public:
    explicit MachineGroup(const States<Context>& states) : AnyMachineGroup(states.table()) {}
};

/// All of `Machine` that does not depend on the context's type.
class AnyMachine {
public:
    /// Has the machine leave its state, if it is in one, and run `state` from its top at its next
    /// turn. An unknown name is an error, and changes nothing.
    [[nodiscard("the name may be unknown")]] Result<> start(std::string_view state);

    /// Abandons the script. No hook runs. `start` and `restore` make the machine run again.
    void stop() noexcept;

    /// Asks the guards, and runs the script up to its next wait if the last is over. Not from
    /// inside the machine's own tick, and not for a machine in a group.
    template <class Rep, class Period>
    void tick(std::chrono::duration<Rep, Period> delta) {
        run_tick(to_duration(delta));
    }

    /// A task that ticks the machine each frame at the pace of its scope, and gives `result()`.
    /// Cancelling it stops the machine. Not for a machine in a group.
    Task<Result<>> run();

    /// A task that gives `result()` once the machine is done, whatever ticks it.
    Task<Result<>> finished() const;

    /// The name of the state that the machine is in or about to enter. Empty if it is done.
    std::string_view state() const noexcept;

    /// Whether the machine has finished, failed, been stopped or not been started.
    bool done() const noexcept;

    /// Needs `done()`. An error unless a state returned `finish()`.
    Result<> result() const;

    /// Save the context along with it. Fails inside a tick of the machine or its group, and for a
    /// record past `StatesOptions::longest_record`.
    Result<Snapshot> snapshot() const;

    /// Continues from `snapshot` at the next tick. Runs no callback and no hook, and does not touch
    /// the context. A snapshot that is damaged, or that the script no longer matches, gives an
    /// error and leaves the machine stopped. Refused inside a tick of the machine or its group.
    [[nodiscard("the snapshot may be refused")]] Result<> restore(
        std::span<const std::byte> snapshot);

protected:
    AnyMachine(std::shared_ptr<detail::StateTable> table, void* context);
    AnyMachine(AnyMachineGroup& group, void* context);

private:
    void run_tick(Duration delta);
    detail::MachineCore& core() const noexcept;

    detail::Unique<detail::MachineCore, detail::CloseCore> core_;
};

/// Runs `States` for one `context`, which must stay where it is for as long as the machine runs.
/// It may be moved, and destroyed at any time, even by its own script. Main thread only.
template <class Context>
class Machine : public AnyMachine {
public:
    Machine(const States<Context>& states, Context& context)
        : AnyMachine(states.table(), std::addressof(context)) {}

    /// A machine that `group` ticks.
    Machine(MachineGroup<Context>& group, Context& context)
        : AnyMachine(group, std::addressof(context)) {}
};

}  // namespace hitchless
