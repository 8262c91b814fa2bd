#include <stdexcept>

#include "stage.hpp"

namespace hitchless::test {
namespace {

using Machines = Stage;

Script<Actor> chatter() {
    for (;;) {
        co_await say("chat");
        co_await delay(1s);
    }
}

TEST_F(Machines, HooksSurroundAStateAndATransitionCostsNoTick) {
    states
        .add("first",
             []() -> Script<Actor> {
                 co_await say("first");
                 co_return go_to(std::string("sec") + "ond");
             })
        .on_enter(saying("enter"))
        .on_exit(saying("exit"));
    states.add("second", []() -> Script<Actor> { co_return finish(); }).on_exit(saying("end"));
    ASSERT_TRUE(succeeded(machine().start("first")));
    EXPECT_EQ(machine().state(), "first");
    EXPECT_THAT(heard(), IsEmpty());
    tick();
    EXPECT_THAT(heard(), ElementsAre("enter", "first", "exit", "end"));
    EXPECT_TRUE(succeeded(machine().result()));
    EXPECT_EQ(machine().state(), "");
}

TEST_F(Machines, AGuardInterruptsAWaitAndOnlyInItsOwnState) {
    states.add("calm", chatter).when(hurt, "enraged").on_exit(saying("exit"));
    states.add("enraged").on_enter(saying("roar"));
    states.add("other");
    enter("calm");
    actor.health = 10;
    tick(200);
    EXPECT_THAT(heard(), ElementsAre("chat", "exit", "roar"));
    enter("other");
    tick();
    EXPECT_EQ(machine().state(), "other");
}

TEST_F(Machines, GuardsOfEveryStateRankInTheOrderAddedAndNeverFight) {
    states.add("calm").when(hurt, "flee");
    states.add("flee");
    states.add("phase two").on_enter(saying("phase two"));
    states.add("dead").on_enter(saying("dead"));
    states.when([](const Actor& self) { return self.health <= 0; }, "dead");
    states.when(hurt, "phase two");
    enter("calm");
    actor.health = 10;
    tick(5);
    actor.health = 0;
    tick(5);
    EXPECT_THAT(heard(), ElementsAre("phase two", "dead"));
}

TEST_F(Machines, APlainStateRunsEachTickUntilItMovesOn) {
    states.add("bleed",
               [](Actor& self, Duration) { return --self.health > 97 ? stay() : go_to("heal"); });
    states.add("heal", [](Actor& self, Duration) { self.health += 10; });
    enter("bleed");
    tick(2);
    reload();
    tick(3);
    EXPECT_EQ(actor.health, 117);
    EXPECT_EQ(machine().state(), "heal");
}

TEST_F(Machines, AnUnknownNameIsAnErrorThatListsTheKnownOnes) {
    states.add("calm", []() -> Script<Actor> { co_return go_to("enrgaed"); });
    states.add("enraged");
    EXPECT_TRUE(failed_with(machine().start("clam"), ErrorCode::not_found, "clam", "\"calm\""));
    enter("calm");
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::not_found, "enrgaed", "\"enraged\""));
    EXPECT_THAT(logged, ElementsAre(HasSubstr("enrgaed")));
}

TEST_F(Machines, ALongNameIsNeverTakenForItsBeginning) {
    states.add(std::string(Next::longest_name, 'a'));
    play([]() -> Script<Actor> { co_return go_to(std::string(100, 'a')); });
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::not_found));
}

TEST_F(Machines, MistakesInTheDefinitionAreErrorsOfStart) {
    const auto start_with = [&](const auto& mistake) {
        States<Actor> flawed;
        flawed.add("calm");
        mistake(flawed);
        return Machine(flawed, actor).start("calm");
    };
    EXPECT_TRUE(failed_with(start_with([](auto& flawed) { flawed.when(hurt, "nowhere"); }),
                            ErrorCode::not_found, "guard", "nowhere"));
    EXPECT_TRUE(failed_with(start_with([](auto& flawed) { flawed.add("calm"); }),
                            ErrorCode::invalid_argument, "two states"));
    EXPECT_TRUE(failed_with(start_with([](auto& flawed) { flawed.add(std::string(46, 'a')); }),
                            ErrorCode::invalid_argument, "45 bytes"));
}

TEST_F(Machines, TransitionsThatLoopWithoutWaitingGoOnInTheNextTick) {
    states.add("spin", []() -> Script<Actor> { co_return go_to("spin"); }).on_exit(saying("exit"));
    enter("spin");
    EXPECT_EQ(heard().size(), 63U);
    reload();
    tick();
    EXPECT_EQ(heard().size(), 64U);
}

TEST_F(Machines, AGuardInterruptsTransitionsThatLoopWithoutWaiting) {
    states.add("spin", []() -> Script<Actor> { co_return go_to("spin"); });
    states.add("dead").on_enter(saying("dead"));
    states.when(hurt, "dead");
    enter("spin");
    actor.health = 0;
    tick();
    reload();
    tick();
    EXPECT_THAT(heard(), ElementsAre("dead"));
}

struct FewSteps : Stage {
    FewSteps() : Stage({.steps_per_tick = 1000}) {}
};

TEST_F(FewSteps, ALoopWhoseWaitsNeverWaitFailsInsteadOfHanging) {
    actor.signal = true;
    play([]() -> Script<Actor> {
        for (;;) co_await until(signalled);
    });
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::too_large, "steps_per_tick"));
}

Script<Actor> call_back() {
    co_await act([](Actor& self) { self.callback(); });
    co_await say("went on");
    co_return stay();
}

TEST_F(Machines, AStepMayStartStopOrDestroyItsOwnMachine) {
    states.add("caller", call_back).on_exit(saying("exit"));
    states.add("other").on_enter(saying("other"));

    actor.callback = [&] { EXPECT_TRUE(succeeded(machine().start("other"))); };
    enter("caller");
    EXPECT_THAT(heard(), ElementsAre("exit", "other"));

    actor.callback = [&] { machine().stop(); };
    enter("caller");
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::cancelled));

    actor.callback = [&] { destroy_machine(); };
    enter("caller");
    EXPECT_THAT(heard(), IsEmpty());
}

TEST_F(Machines, SavingOrRestoringFromAStepIsRefused) {
    actor.callback = [&] {
        EXPECT_TRUE(
            failed_with(machine().snapshot(), ErrorCode::invalid_argument, "after the tick"));
        EXPECT_TRUE(failed_with(machine().restore({}), ErrorCode::invalid_argument));
    };
    play(call_back);
    EXPECT_THAT(heard(), ElementsAre("went on"));
}

Script<Actor, void> throw_later() {
    co_await next_frame();
    throw std::runtime_error("broken");
}

TEST_F(Machines, WhateverThrowsStopsTheMachineAndNamesItsState) {
    const auto broken = [](const Actor&) -> bool { throw std::runtime_error("broken"); };
    states.add("enter").on_enter(broken);
    states.add("exit", []() -> Script<Actor> { co_return finish(); }).on_exit(broken);
    states.add("guard").when(broken, "enter");
    states.add("plain", [broken](Actor& self, Duration) { broken(self); });
    states.add("body", []() -> Script<Actor> {
        co_await throw_later();
        co_return stay();
    });
    for (const char* state : {"enter", "exit", "guard", "plain", "body"}) {
        enter(state);
        tick();
        EXPECT_TRUE(failed_with(machine().result(), ErrorCode::exception, state, "broken"));
    }
    EXPECT_EQ(logged.size(), 5U);
}

}  // namespace
}  // namespace hitchless::test
