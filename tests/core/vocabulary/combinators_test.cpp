#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "stage.hpp"

namespace hitchless::test {
namespace {

using WhenAll = Stage;
using WhenAny = Stage;

TEST_F(WhenAll, GivesValuesInOrderWhenTheSlowestEnds) {
    const auto [number, nothing, pointer] =
        outcome_of(when_all(give("a", 3, 7), frames(2), give("b", 0, std::make_unique<int>(8))));
    EXPECT_EQ(number, 7);
    EXPECT_EQ(nothing, Done());
    EXPECT_EQ(*pointer, 8);
    EXPECT_EQ(ticks_taken, 3);
}

TEST_F(WhenAll, ResultsNeverNestAndNothingGivesNothing) {
    const Promise<int> promise(runtime);
    promise.set(1);
    Event<> event;
    static_assert(std::is_same_v<decltype(when_all(frames(1), forever())), Task<>>);
    static_assert(std::is_same_v<decltype(when_all(frames(1), event)), Task<Result<>>>);
    const Result<std::tuple<int, std::tuple<int>>> nested =
        outcome_of(when_all(promise.future(), when_all(promise.future())));
    EXPECT_EQ(nested.value(), std::make_tuple(1, std::make_tuple(1)));
}

TEST_F(WhenAll, AFailureCancelsTheOthersBeforeItReturns) {
    const auto outcome = outcome_of(when_all(give("a", 1, 1), fail_after(2), give("c", 9, 3)));
    EXPECT_TRUE(failed_with(outcome, ErrorCode::not_found, "no such level"));
    EXPECT_THAT(trace, ElementsAre("~a", "~c", "returned"));
    EXPECT_EQ(ticks_taken, 2);
}

TEST_F(WhenAll, AnExceptionCancelsTheOthersBeforeItIsRethrown) {
    run_task([&]() -> Task<> {
        try {
            co_await when_all(give("a", 1, 1), when_any(throw_after(2)), give("c", 9, 3));
        } catch (const std::runtime_error& error) {
            trace.emplace_back(error.what());
        }
    });
    EXPECT_THAT(trace, ElementsAre("~a", "~c", "boom"));
}

TEST_F(WhenAll, TheSettledFormKeepsEveryResult) {
    const auto [failed, number] = outcome_of(when_all_settled(fail_after(1), give("b", 2, 5)));
    EXPECT_TRUE(failed_with(failed, ErrorCode::not_found));
    EXPECT_EQ(number, 5);
}

TEST_F(WhenAll, ARangeGivesItsValuesInOrder) {
    std::vector<Task<Result<int>>> tasks;
    EXPECT_THAT(outcome_of(when_all(tasks)).value(), IsEmpty());
    EXPECT_EQ(ticks_taken, 0);
    for (const int count : {3, 1, 2}) tasks.push_back(give<Result<int>>("a", count, count));
    EXPECT_THAT(outcome_of(when_all(tasks)).value(), ElementsAre(3, 1, 2));

    tasks.clear();
    tasks.push_back(give<Result<int>>("a", 50, 0));
    tasks.push_back(fail_after(1));
    EXPECT_TRUE(failed_with(outcome_of(when_all(std::move(tasks))), ErrorCode::not_found));
    EXPECT_EQ(ticks_taken, 1);
}

TEST_F(WhenAll, AHundredThousandBranchesKeepTheStackFlat) {
    const std::vector<Frames> waits(100'000, frames(0));
    const TaskHandle task = scope.spawn(when_all(waits));
    tick();
    EXPECT_TRUE(task.done());
}

TEST_F(WhenAll, ASpawnedOneReportsItsFailure) {
    const TaskHandle task = scope.spawn(when_all(fail_after(1), forever()));
    tick(2);
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::not_found));
}

TEST_F(WhenAll, ABranchMayCancelTheWholeTask) {
    TaskHandle task;
    const auto cancel_self = [&]() -> Task<> {
        co_await next_frame();
        task.cancel();
    };
    task = scope.spawn([&]() -> Task<> {
        co_await when_all(cancel_self(), give("b", 1, 0));
        note("unreachable");
    });
    tick(3);
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::cancelled));
    EXPECT_THAT(trace, ElementsAre("~b"));
}

TEST_F(WhenAny, GivesTheWinnerAndCancelsTheLosersBeforeItReturns) {
    const auto first = outcome_of(when_any(give("a", 5, 1), give("b", 2, 2.5), frames(9)));
    EXPECT_EQ(first.index, 1U);
    EXPECT_EQ(first.get<1>(), 2.5);
    EXPECT_THAT(trace, ElementsAre("~b", "~a", "returned"));
    EXPECT_EQ(ticks_taken, 2);
}

TEST_F(WhenAny, ATieGoesToTheEarlierAndTheLaterNeverResumes) {
    EXPECT_EQ(outcome_of(when_any(frames(2), note_after(frames(2), "late"))).index, 0U);
    EXPECT_EQ(outcome_of(when_any(when_all(frames(0)), note_after(frames(0), "late"))).index, 0U);
    EXPECT_THAT(trace, ElementsAre("returned", "returned"));
}

TEST_F(WhenAny, AFailedWinnerNeverLooksLikeAValue) {
    EXPECT_TRUE(failed_with(outcome_of(when_any(forever(), fail_after(1))), ErrorCode::not_found));
    const auto first = outcome_of(when_any_settled(forever(), fail_after(1)));
    EXPECT_EQ(first.index, 1U);
    EXPECT_TRUE(failed_with(first.get<1>(), ErrorCode::not_found));
}

TEST_F(WhenAny, ARangeGivesTheWinnerOrAnErrorIfItIsEmpty) {
    std::vector<Task<int>> tasks;
    EXPECT_TRUE(failed_with(outcome_of(when_any(tasks)), ErrorCode::invalid_argument, "empty"));
    for (const int count : {3, 1, 2}) tasks.push_back(give("a", count, 10 * count));
    const RangeWinner<int> first = outcome_of(when_any(tasks)).value();
    EXPECT_EQ(first.index, 1U);
    EXPECT_EQ(first.value, 10);
}

TEST_F(WhenAny, AFutureThatLosesGoesOnOnlyIfACopyIsKept) {
    const Promise<int> kept(runtime);
    const Promise<int> handed_over(runtime);
    const Future<int> future = kept.future();
    EXPECT_EQ(outcome_of(when_any(future, handed_over.future(), frames(1))).value().index, 2U);
    EXPECT_FALSE(handed_over.wanted());
    kept.set(4);
    EXPECT_EQ(finish(future).value(), 4);
}

TEST_F(WhenAny, ATaskThatLosesGoesOnOnlyIfItsHandleIsAVariable) {
    TaskHandle watched = scope.spawn(forever());
    const TaskHandle owned = scope.spawn(forever());
    EXPECT_EQ(outcome_of(when_any(watched, TaskHandle(owned), frames(1))).value().index, 2U);
    EXPECT_FALSE(watched.done());
    EXPECT_TRUE(owned.done());
}

TEST_F(WhenAny, AViewOfHandlesIsOnlyWatchedButAMovedVectorIsHandedOver) {
    const TaskHandle slow = scope.spawn(forever());
    std::vector<TaskHandle> handles{slow, scope.spawn(give("a", 1, 0))};
    EXPECT_EQ(outcome_of(when_any(std::span(handles))).value().index, 1U);
    EXPECT_EQ(outcome_of(when_any(handles)).value().index, 1U);
    EXPECT_FALSE(slow.done());
    EXPECT_EQ(outcome_of(when_any(std::move(handles))).value().index, 1U);
    EXPECT_TRUE(slow.done());
}

TEST_F(WhenAny, ItListensBeforeAnyOtherTaskCanAnswer) {
    Event<> request;
    Event<> reply;
    scope.spawn([&]() -> Task<> {
        co_await request;
        reply.fire();
    });
    run_task([&]() -> Task<> {
        request.fire();
        const auto first = co_await when_any(frames(5), when_all(reply));
        EXPECT_EQ(first.value().index, 1U);
    });
}

TEST_F(WhenAny, AnEventMayBeDestroyedBeforeTheRaceStarts) {
    auto event = std::make_unique<Event<>>();
    const TaskHandle task = scope.spawn(when_any(*event, forever()));
    event.reset();
    tick();
    EXPECT_TRUE(failed_with(task.result(), ErrorCode::cancelled));
}

}  // namespace
}  // namespace hitchless::test
