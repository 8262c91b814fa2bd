#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <hitchless/core/scripts/script.hpp>

namespace hitchless {

struct StatesOptions;

/// What `States` is once its context's type has been erased.
namespace detail {

class StateTable;

using StateIndex = std::uint32_t;
inline constexpr StateIndex no_state = UINT32_MAX;

/// Makes a state's script, and hands over its frame. Empty for a state that only rests.
using StateBody = std::function<ScriptOutput<Next>*()>;
using StateHook = std::function<void(void* context)>;

/// Asks a guard about up to 64 contexts, and gives a bit for each of which it holds. There is one
/// for each type of guard, so that the predicate is inlined.
using GuardScan = std::function<std::uint64_t(void* const* contexts, std::size_t count)>;

template <class Context, class Predicate>
GuardScan scan_for(Predicate predicate) {
    static_assert(std::is_invocable_v<const Predicate&, const Context&>,
                  "A guard only looks at the game: write it as [](const Boss& boss).");
    return [predicate = std::move(predicate)](void* const* contexts, std::size_t count) {
        std::uint64_t holding = 0;
        const auto ask_about = [&](std::size_t index) {
            if (std::invoke(predicate, *static_cast<const Context*>(contexts[index])))
                [[unlikely]] {
                holding |= std::uint64_t{1} << index;
            }
        };
        const auto ask_about_eight = [&]<std::size_t... Offsets>(std::size_t first,
                                                                 std::index_sequence<Offsets...>) {
            (ask_about(first + Offsets), ...);
        };
        if (count < 8) {
            for (std::size_t index = 0; index < count; ++index) ask_about(index);
            return holding;
        }
        // The last eight may overlap those before: cheaper than a loop whose end is hard to
        // predict.
        for (std::size_t first = 0; first < count; first += 8) {
            ask_about_eight(first + 8 < count ? first : count - 8, std::make_index_sequence<8>());
        }
        return holding;
    };
}

enum class HookTime : std::uint8_t { enter, exit };

std::shared_ptr<StateTable> make_state_table(StatesOptions options);
StateIndex add_state(StateTable& table, std::string_view name, StateBody body);
void add_hook(StateTable& table, StateIndex state, HookTime time, StateHook hook);
/// `source` is `no_state` for a guard of every state.
void add_guard(StateTable& table, StateIndex source, GuardScan scan, std::string_view target);

template <class Context, class Update>
Script<Context> update_each_tick(const Update& update) {
    Next next;
    // Writing a local is sound here: the script ends with this step, so no replay passes it.
    co_await each_tick([update = &update, next = &next](Context& context, Duration delta) {
        if constexpr (std::is_void_v<std::invoke_result_t<const Update&, Context&, Duration>>) {
            std::invoke(*update, context, delta);
        } else {
            *next = std::invoke(*update, context, delta);
        }
        return next->kind != Next::Kind::stay;
    });
    co_return next;
}

template <class Context>
Script<Context> play_then(Script<Context, void> script, Next next) {
    co_await script;
    co_return next;
}

}  // namespace detail
}  // namespace hitchless
