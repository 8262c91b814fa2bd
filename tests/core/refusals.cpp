// Each block must fail to compile, with a message that names the fix.
#include <string>

#include <hitchless/core.hpp>

namespace hl = hitchless;

hl::Task<> misuse([[maybe_unused]] hl::Runtime& runtime, [[maybe_unused]] hl::Scope& scope,
                  [[maybe_unused]] std::string text) {
#if defined(FOREIGN_AWAITABLE)
    co_await std::suspend_always();
#elif defined(OWNING_LAMBDA_IN_AWAITED_RUN)
    co_await runtime.run([text] { return text.size(); });
#elif defined(OWNING_LAMBDA_IN_AWAITED_UNTIL)
    co_await hl::until([text] { return text.empty(); });
#elif defined(OWNING_LAMBDA_IN_AWAITED_SPAWN)
    co_await scope.spawn([text]() -> hl::Task<> { co_return; });
#endif
}
