#include <array>
#include <random>
#include <vector>

#include "stage.hpp"

namespace hitchless::test {
namespace {

/// Random trees of combinators over every kind of wait, which fail, throw and cancel at random.
class RandomCombinators : public Stage {
public:
    /// Counts its own destruction, and checks that nothing below it has outlived it.
    class Local {
    public:
        Local(std::vector<int>& destructions, Local* parent)
            : destructions_(destructions), index_(destructions.size()), parent_(parent) {
            destructions_.push_back(0);
            if (parent_ != nullptr) ++parent_->children;
        }
        Local(const Local&) = delete;
        ~Local() {
            EXPECT_EQ(children, 0);
            ++destructions_[index_];
            if (parent_ != nullptr) --parent_->children;
        }

        int children = 0;

    private:
        std::vector<int>& destructions_;
        std::size_t index_;
        Local* parent_;
    };

    int below(unsigned limit) { return static_cast<int>(random() % limit); }
    TaskHandle& some_task() { return tasks[random() % tasks.size()]; }

    Task<Result<>> leaf(Local* parent) {
        const Local local(destructions, parent);
        switch (below(12)) {
            case 0: co_await delay(below(4) * frame_time); break;
            case 1: co_await until([this] { return below(3) == 0; }); break;
            case 2: co_await fixed_step(); break;
            case 3: co_await end_of_frame(); break;
            case 4: co_await event; break;
            case 5: co_await channel.receive(); break;
            case 6: co_await channel.send(0); break;
            case 7: co_await some_task(); break;
            default: co_await frames(below(4));
        }
        switch (below(24)) {
            case 0: throw std::runtime_error("boom");
            case 1: co_return fail(ErrorCode::io);
            case 2: some_task().cancel(); break;
            case 3: event.fire(); break;
            default: break;
        }
        co_return Result<>();
    }

    Task<Result<>> tree(int depth, Local* parent) {
        if (depth == 0) co_return co_await leaf(parent);
        Local local(destructions, parent);
        const auto child = [&] { return tree(below(static_cast<unsigned>(depth)), &local); };
        std::vector<Task<Result<>>> children;
        for (int count = below(4); count > 0; --count) children.push_back(child());
        Result<> outcome;
        switch (below(8)) {
            case 0: outcome = co_await when_all(child(), child(), child()); break;
            case 1: outcome = co_await when_all(children); break;
            case 2: co_await when_all_settled(children); break;
            case 3: co_await when_any(child(), when_all(child(), child())); break;
            case 4: co_await when_any(children); break;
            case 5: outcome = co_await timeout(child(), below(5) * frame_time); break;
            case 6: outcome = co_await cancel_on(child(), child()); break;
            default: outcome = co_await cancel_if(child(), [this] { return below(5) == 0; });
        }
        EXPECT_EQ(local.children, 0) << "a branch outlived its combinator";
        co_return outcome;
    }

    std::mt19937 random;
    std::vector<int> destructions;
    std::array<TaskHandle, 4> tasks;
    Event<> event;
    Channel<int> channel{1};
};

TEST_F(RandomCombinators, EveryLocalIsDestroyedExactlyOnceAndChildrenFirst) {
    std::size_t locals = 0;
    for (unsigned seed = 0; seed < 300 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        random.seed(seed);
        Scope level(scope);
        for (int round = 0; round < 30; ++round) {
            if (TaskHandle& task = some_task(); task.done()) task = level.spawn(tree(5, nullptr));
            if (below(8) == 0) some_task().cancel();
            if (below(4) == 0) event.fire();
            if (below(6) == 0) level.set_paused(below(3) == 0);
            tick();
            ASSERT_LE(inspect(runtime).size(), tasks.size());
        }
        level.cancel_all();
        EXPECT_THAT(destructions, testing::Each(1));
        EXPECT_FALSE(event.has_waiters());
        locals += std::exchange(destructions, {}).size();
    }
    EXPECT_GT(locals, 10'000U);
}

}  // namespace
}  // namespace hitchless::test
