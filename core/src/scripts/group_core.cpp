#include "scripts/group_core.hpp"

#include <algorithm>
#include <bit>

#include "scripts/machine_core.hpp"

namespace hitchless::detail {
namespace {

/// Calls `visit` with the index of each bit that is set, lowest first.
template <class Visit>
void for_each_bit(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

/// Asks for the first `lines` cache lines at `address`, which may be null.
void prefetch([[maybe_unused]] const void* address, [[maybe_unused]] std::size_t lines) noexcept {
#if defined(__GNUC__)
    if (address == nullptr) return;
    for (std::size_t line = 0; line < lines; ++line) {
        __builtin_prefetch(static_cast<const char*>(address) + 64 * line);
    }
#endif
}

}  // namespace

GroupCore::GroupCore(std::shared_ptr<StateTable> table) : table_(std::move(table)) {
    table_->seal();
}

void GroupCore::tick(Duration delta) {
    const Ref<GroupCore> keep_alive(this);
    const Duration previous = clock_.now;
    clock_.begin_tick(delta);
    if (gaps_ > slots_ / 2) close_gaps();
    due_.clear();
    for (std::size_t block = 0; block < blocks_.size(); ++block) {
        ask_guards(block);
        for_each_bit(due_in(blocks_[block], previous), [&](Slot index) {
            due_.push_back(static_cast<Slot>(block) * block_size + index);
        });
    }
    give_turns();
    clock_.ticking = false;
}

void GroupCore::ask_guards(std::size_t block) noexcept {
    for (std::size_t guard = 0; guard < table_->guards.size(); ++guard) {
        Bits suspects = guarded_by(guard, block);
        if (suspects == 0) continue;
        try {
            suspects = table_->guards[guard].scan(blocks_[block].contexts.data(), suspects);
        } catch (...) {  // NOLINT(bugprone-empty-catch): asked alone, the culprit throws again
        }
        for_each_bit(suspects, [&](Slot index) {
            if (MachineCore* machine = blocks_[block].machines[index]) machine->ask_guards();
        });
    }
}

GroupCore::Bits GroupCore::due_in(const Block& block, Duration previous) const noexcept {
    const std::uint64_t first = spoke_of(previous);
    const std::uint64_t last = std::min(spoke_of(clock_.now), first + spokes - 1);
    Bits candidates = 0;
    for (std::uint64_t spoke = first; spoke <= last; ++spoke) {
        candidates |= block.wheel[spoke % spokes];
    }
    Bits due = block.every_tick;
    for_each_bit(candidates,
                 [&](Slot index) { due |= Bits{block.deadlines[index] <= clock_.now} << index; });
    return due;
}

void GroupCore::give_turns() noexcept {
    // A machine that has slept is cold: fetch it well ahead, and its frame once that has arrived.
    constexpr std::size_t lead = 4;
    for (std::size_t index = 0; index < due_.size(); ++index) {
        if (index + 2 * lead < due_.size()) prefetch(machine_at(due_[index + 2 * lead]), 4);
        if (index + lead < due_.size()) {
            if (const MachineCore* soon = machine_at(due_[index + lead]))
                prefetch(soon->innermost, 3);
        }
        if (MachineCore* machine = machine_at(due_[index])) machine->take_turn();
    }
}

void GroupCore::stop() noexcept {
    const Ref<GroupCore> keep_alive(this);
    for (Slot slot = 0; slot < slots_; ++slot) {
        if (MachineCore* machine = machine_at(slot)) machine->stop();
    }
}

void GroupCore::close() noexcept {
    closed_ = true;
    stop();
}

GroupCore::Slot GroupCore::add(MachineCore& machine) {
    if (slots_ == blocks_.size() * block_size) {
        guarded_.resize((blocks_.size() + 1) * table_->guards.size());
        blocks_.emplace_back();
    }
    machine_at(slots_) = &machine;
    blocks_[slots_ / block_size].contexts[slots_ % block_size] = machine.context;
    return slots_++;
}

void GroupCore::remove(Slot slot) noexcept {
    machine_at(slot) = nullptr;
    ++gaps_;
}

void GroupCore::change_guards(Slot slot, StateIndex from, StateIndex to) noexcept {
    for (const StateIndex state : {from, to}) {
        if (state == no_state) continue;
        for (const StateTable::GuardIndex guard : table_->states[state].guards) {
            guarded_by(guard, slot / block_size) ^= bit_of(slot);
        }
    }
}

void GroupCore::close_gaps() noexcept {
    const Slot old_slots = std::exchange(slots_, 0);
    gaps_ = 0;
    for (Slot slot = 0; slot < old_slots; ++slot) {
        if (MachineCore* machine = std::exchange(machine_at(slot), nullptr)) {
            machine->move_to_slot(add(*machine));
        }
    }
    blocks_.resize((slots_ + block_size - 1) / block_size);
}

}  // namespace hitchless::detail
