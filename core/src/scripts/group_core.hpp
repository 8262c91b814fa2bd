#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "scripts/state_table.hpp"
#include "scripts/ticked.hpp"

namespace hitchless::detail {

class MachineCore;

/// What a `MachineGroup` is. Machines hold slots in the order in which they were made, and every
/// set of machines is a set of bits, so a tick finds those with something to do in that order and
/// touches no other. A sleeping machine costs one call of each of its guards, and nothing else.
class GroupCore final : public Retained<GroupCore> {
public:
    using Slot = std::uint32_t;
    static constexpr Duration never{-1};

    explicit GroupCore(std::shared_ptr<StateTable> table);

    const std::shared_ptr<StateTable>& table() const noexcept { return table_; }
    ScriptClock& own_clock() noexcept { return clock_; }

    void tick(Duration delta);
    void stop() noexcept;

    /// Stops the machines for good.
    void close() noexcept;
    bool done() const noexcept { return closed_; }
    static Result<> result() noexcept { return {}; }

    Slot add(MachineCore& machine);
    /// The machine must be done.
    void remove(Slot slot) noexcept;

    /// Gives the machine a turn in every tick, or in the first to reach `deadline`.
    void schedule(Slot slot, bool every_tick, Duration deadline) noexcept {
        Block& block = blocks_[slot / block_size];
        const Bits bit = bit_of(slot);
        block.every_tick = every_tick ? block.every_tick | bit : block.every_tick & ~bit;
        Duration& current = block.deadlines[slot % block_size];
        block.wheel[spoke_of(current) % spokes] &= ~bit;
        if (deadline != never) block.wheel[spoke_of(deadline) % spokes] |= bit;
        current = deadline;
    }

    /// Either state may be `no_state`.
    void change_guards(Slot slot, StateIndex from, StateIndex to) noexcept;

private:
    using Bits = std::uint64_t;
    static constexpr Slot block_size = 64;
    static constexpr std::size_t spokes = 128;

    struct Block {
        std::array<void*, block_size> contexts{};
        std::array<MachineCore*, block_size> machines{};
        std::array<Duration, block_size> deadlines{};
        /// The machines whose deadline falls on each spoke, in this turn of the wheel or a later.
        std::array<Bits, spokes> wheel{};
        Bits every_tick = 0;
    };

    static Bits bit_of(Slot slot) noexcept { return Bits{1} << slot % block_size; }
    /// A spoke is about 17 ms.
    static std::uint64_t spoke_of(Duration time) noexcept {
        return static_cast<std::uint64_t>(time.count()) >> 24;
    }

    MachineCore*& machine_at(Slot slot) noexcept {
        return blocks_[slot / block_size].machines[slot % block_size];
    }
    Bits& guarded_by(std::size_t guard, std::size_t block) noexcept {
        return guarded_[block * table_->guards.size() + guard];
    }

    void ask_guards(std::size_t block) noexcept;
    Bits due_in(const Block& block, Duration previous) const noexcept;
    void give_turns() noexcept;
    void close_gaps() noexcept;

    std::shared_ptr<StateTable> table_;
    ScriptClock clock_;
    std::vector<Block> blocks_;
    std::vector<Bits> guarded_;
    std::vector<Slot> due_;
    Slot slots_ = 0;
    Slot gaps_ = 0;
    bool closed_ = false;
};

}  // namespace hitchless::detail
