// Each block must fail to compile, with a message that names the fix.
#include <string>

#include <hitchless/core/scripts.hpp>

namespace hl = hitchless;

struct Boss {
    struct Target {
        const Boss* boss;
    } target;
};

hl::Task<> task();

hl::Script<Boss> misuse([[maybe_unused]] int count, [[maybe_unused]] std::string text) {
#if defined(SCRIPT_AWAITS_TASK)
    co_await task();
#elif defined(SCRIPT_AWAITS_TASKS_UNTIL)
    co_await hl::until([] { return true; });
#elif defined(SCRIPT_CAPTURES_REFERENCE)
    co_await hl::act([&](Boss&) { ++count; });
#elif defined(SCRIPT_MUTABLE_CALLBACK)
    co_await hl::until([count](Boss&) mutable { return --count == 0; });
#elif defined(SCRIPT_ASKS_FOR_POINTER)
    co_await hl::ask([](Boss& boss) { return boss.target; });
#elif defined(SCRIPT_STATE_CAPTURES)
    hl::States<Boss>().add("idle", [count]() -> hl::Script<Boss> { co_return hl::stay(); });
#elif defined(SCRIPT_OWNING_LAMBDA)
    co_await hl::act([text](Boss&) {});
#endif
    co_return hl::finish();
}
