#include <utility>

#include <hitchless/core/detail/branches.hpp>
#include <hitchless/core/scripts/machine.hpp>
#include <hitchless/core/waits.hpp>

#include "runner/stepper.hpp"
#include "scripts/machine_core.hpp"

namespace hitchless {
namespace detail {
namespace {

struct MachineEnd {
    static bool ready() noexcept { return false; }
    void begin(Strand& strand) const noexcept {
        wait_in(strand, machine->end_waiters(), "a machine's end");
    }
    PlainAwaiter<MachineEnd> awaiter(Strand& strand) const noexcept { return {*this, strand}; }

    MachineCore* machine;
};

/// A task's right to tick a machine or a group, which stops when the right is given up. As the
/// task's parameter, it is given up even if the task is cancelled before it starts.
template <class Core>
class Lease {
public:
    explicit Lease(Core& core) noexcept
        : core_(std::exchange(core.own_clock().driven, true) ? nullptr : &core) {}
    Lease(Lease&&) noexcept = default;
    ~Lease() {
        if (!core_) return;
        core_->own_clock().driven = false;
        core_->own_clock().dispatcher = nullptr;
        core_->stop();
    }

    /// Null if another task has the right.
    Core* core() const noexcept { return core_.get(); }

private:
    Ref<Core> core_;
};

template <class Core>
Task<Result<>> run_script(Lease<Core> lease) {
    Core* const core = lease.core();
    if (core == nullptr) {
        co_return fail(ErrorCode::invalid_argument, "another run() task already ticks it");
    }
    const Strand& strand = co_await ThisStrand();
    core->own_clock().dispatcher = &Stepper::of(strand).dispatcher();
    for (;;) {
        core->tick(frame_delta(strand));
        if (core->done()) co_return core->result();
        co_await next_frame();
    }
}

Task<Result<>> script_end(Ref<MachineCore> machine) {
    while (!machine->done()) co_await MachineEnd{machine.get()};
    co_return machine->result();
}

}  // namespace

void CloseCore::operator()(MachineCore* core) const noexcept {
    core->stop();
    core->release();
}

void CloseCore::operator()(GroupCore* core) const noexcept {
    core->close();
    core->release();
}

}  // namespace detail

AnyMachineGroup::AnyMachineGroup(std::shared_ptr<detail::StateTable> table)
    : core_(new detail::GroupCore(std::move(table))) {}

void AnyMachineGroup::run_tick(Duration delta) {
    core().tick(delta);
}

Task<Result<>> AnyMachineGroup::run() {
    return detail::run_script(detail::Lease(core()));
}

detail::GroupCore& AnyMachineGroup::core() const noexcept {
    if (!core_) detail::misuse("this group was moved from");
    return *core_;
}

AnyMachine::AnyMachine(std::shared_ptr<detail::StateTable> table, void* context)
    : core_(new detail::MachineCore(std::move(table), nullptr, context)) {}

AnyMachine::AnyMachine(AnyMachineGroup& group, void* context)
    : core_(new detail::MachineCore(group.core().table(), &group.core(), context)) {}

Result<> AnyMachine::start(std::string_view state) {
    return core().start(state);
}

void AnyMachine::stop() noexcept {
    core().stop();
}

void AnyMachine::run_tick(Duration delta) {
    core().tick(delta);
}

Task<Result<>> AnyMachine::run() {
    return detail::run_script(detail::Lease(core()));
}

Task<Result<>> AnyMachine::finished() const {
    return detail::script_end(detail::Ref(&core()));
}

std::string_view AnyMachine::state() const noexcept {
    return core().state();
}

bool AnyMachine::done() const noexcept {
    return core().done();
}

Result<> AnyMachine::result() const {
    return core().result();
}

Result<Snapshot> AnyMachine::snapshot() const {
    return core().snapshot();
}

Result<> AnyMachine::restore(std::span<const std::byte> snapshot) {
    return core().restore(snapshot);
}

detail::MachineCore& AnyMachine::core() const noexcept {
    if (!core_) detail::misuse("this machine was moved from");
    return *core_;
}

}  // namespace hitchless
