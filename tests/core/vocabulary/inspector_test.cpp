#include "stage.hpp"

namespace hitchless::test {
namespace {

using Inspector = Stage;

Task<> open_door(Event<>& key) {
    co_await when_any(key, delay(2s));
}

Task<> walk() {
    co_await frames(100);
}

Task<> cutscene(Event<>& key) {
    co_await next_frame();
    co_await when_all(walk(), open_door(key));
}

TEST_F(Inspector, ShowsChainsBranchesWaitsAndPauses) {
    Event<> key;
    scope.spawn(cutscene(key));
    tick(7);
    scope.set_paused(true);
    tick(5);
    EXPECT_EQ(to_string(inspect(runtime)),
              "cutscene > when_all: waits for its branches, 0.050 s so far (paused)\n"
              "  walk: waits for 95 more frames, 0.050 s so far\n"
              "  open_door > when_any: waits for its branches, 0.050 s so far\n"
              "    waits for an event, 0.050 s so far\n"
              "    waits for 1.950 s more of game time, 0.050 s so far\n");

    const TaskInfo task = inspect(runtime).at(0);
    EXPECT_EQ(task.name, "cutscene");
    EXPECT_THAT(task.children, ElementsAre("when_all"));
    EXPECT_EQ(task.since, 20ms);
    EXPECT_TRUE(task.branches.at(1).paused);
    EXPECT_EQ(task.branches.at(1).branches.at(1).wait, WaitKind::game_time);
}

TEST_F(Inspector, ListsEveryLiveTaskByItsGivenName) {
    EXPECT_THAT(inspect(runtime), IsEmpty());
    const Promise<> promise(runtime);
    Scope nested(scope);
    nested.spawn([]() -> Task<> { co_await walk(); }, "guard 7");
    scope.spawn([&]() -> Task<> { co_await promise.future(); });
    scope.spawn(walk()).cancel();
    tick();
    scope.spawn(timeout(walk(), 1s));
    EXPECT_EQ(to_string(inspect(runtime)),
              "lambda: waits for a future\n"
              "timeout: waits for the next frame\n"
              "guard 7 > walk: waits for 100 more frames\n");
}

TEST_F(Inspector, TellsEveryKindOfWaitApartFromInsideATask) {
    std::vector<WaitKind> kinds;
    Event<> event;
    const auto look = [&]() -> Task<> {
        event.fire();
        for (const std::vector<TaskInfo> tasks = inspect(runtime);
             const TaskInfo& branch : tasks.at(0).branches) {
            kinds.push_back(branch.wait);
        }
        co_return;
    };
    const auto never = [&] { return to_string(inspect(runtime)).empty(); };
    scope.spawn([&]() -> Task<> {
        real_time += 3ms;
        co_await when_all(next_frame(), real_delay(1s), fixed_step(), end_of_frame(),
                          yield_if_over_budget(), until(never), event, look(), frames(2));
    });
    tick();
    EXPECT_THAT(kinds, ElementsAre(WaitKind::next_frame, WaitKind::real_time, WaitKind::fixed_step,
                                   WaitKind::end_of_frame, WaitKind::budget, WaitKind::condition,
                                   WaitKind::ready, WaitKind::running, WaitKind::ready));
}

}  // namespace
}  // namespace hitchless::test
