// Each block must fail to compile, with a message that names the fix.
#include <string>

#include <hitchless/core.hpp>

namespace hl = hitchless;

struct Line {
    std::string text;
};

hl::Task<> misuse([[maybe_unused]] hl::Channel<Line>& lines, [[maybe_unused]] std::string text) {
#if defined(FRAGILE_TEMPORARY_IN_AWAITED_JOIN)
    co_await hl::when_all(
        hl::when_any(hl::timeout(hl::wait_while([text] { return text.empty(); }), hl::frames(2))));
#elif defined(FRAGILE_TEMPORARY_IN_AWAITED_CANCEL_IF)
    co_await hl::cancel_if(hl::next_frame(), [text] { return text.empty(); });
#elif defined(FRAGILE_TEMPORARY_IN_AWAITED_SEND)
    co_await lines.send({text});
#else
    co_return;
#endif
}
