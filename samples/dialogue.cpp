// Lines that type themselves out and can be skipped, then a choice with a time limit.
#include <cstdio>
#include <string>
#include <string_view>

#include <hitchless/core.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

struct TextBox {
    std::string shown;
    hl::Event<> skip;
    hl::Channel<int> choices{1};
    int lines_skipped = 0;
};

hl::Task<> type_out(TextBox& box, std::string_view line) {
    box.shown.clear();
    for (hl::Interval letter(30ms); box.shown != line;) {
        const auto letters = static_cast<std::size_t>(co_await letter);
        box.shown = line.substr(0, box.shown.size() + letters);
    }
}

hl::Task<> say(TextBox& box, std::string_view line) {
    const hl::Result<> typed = co_await hl::cancel_on(type_out(box, line), box.skip);
    if (!typed) ++box.lines_skipped;
    box.shown = line;
    std::printf("%s%s\n", box.shown.c_str(), typed ? "" : " (skipped)");
    co_await hl::delay(500ms);
}

hl::Task<> ferryman(TextBox& box) {
    co_await say(box, "The river has run high ever since the mill burned down.");
    co_await say(box, "Will you cross?");
    const hl::Result<int> choice = co_await hl::timeout(box.choices.receive(), 10s);
    co_await say(box, choice == 1 ? "Then hold on." : "Another day, then.");
}

hl::Task<> player(TextBox& box) {
    co_await hl::delay(400ms);
    box.skip.fire();
    co_await hl::delay(3s);
    co_await box.choices.send(1);
}

int main() {
    TextBox box;
    hl::Runtime runtime;
    hl::Scope scene(runtime);
    const hl::TaskHandle talk = scene.spawn(hl::when_all(ferryman(box), player(box)), "talk");
    while (!talk.done()) {
        runtime.tick(16ms);
        if (runtime.frame() == 10) std::fputs(to_string(hl::inspect(runtime)).c_str(), stdout);
    }
    return box.lines_skipped == 1 && box.shown == "Then hold on." ? 0 : 1;
}
