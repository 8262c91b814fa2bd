#include <cstdlib>
#include <random>

#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"
#include "duel.hpp"
#include "stage.hpp"
#include "support/folders.hpp"
#include "support/system.hpp"

namespace hitchless::test {
namespace {

constexpr std::string_view rest_of_duel = "1:12 2:15 2:18 rival 63 after 36";

std::string as_text(const Snapshot& snapshot) {
    return {reinterpret_cast<const char*>(snapshot.data()), snapshot.size()};
}

/// Makes the checksum at the end of `bytes` right.
void reseal(Snapshot& bytes) {
    bytes.resize(bytes.size() - 4);
    detail::ByteWriter(bytes).fixed(static_cast<std::uint32_t>(detail::checksum(bytes)));
}

struct SavedDuel : testing::Test {
    SavedDuel() {
        EXPECT_TRUE(succeeded(machine.start("fight")));
        for (int tick = 0; tick < duel::saved_tick; ++tick) machine.tick(10ms);
        snapshot = machine.snapshot().value();
    }

    static constexpr std::size_t header_size = 13;

    duel::Duel game;
    Machine<duel::Duel> machine{duel::states(), game};
    Snapshot snapshot;
};

TEST_F(SavedDuel, GoesOnInANewProcess) {
    EXPECT_EQ(game.trace, "enter 0:3 0:6 1:9 ");
    const TemporaryFolder folder;
    const std::string command = "\"" RESUME_PROGRAM "\" \"" +
                                folder.write("in", as_text(snapshot)) + "\" \"" +
                                folder.path("out") + "\"";
    // Windows' shell drops the outermost quotes.
    ASSERT_EQ(std::system((on_windows ? '"' + command + '"' : command).c_str()), 0);
    EXPECT_EQ(contents_of(folder.path("out")), rest_of_duel);
}

TEST_F(SavedDuel, MatchesTheGoldenFile) {
    EXPECT_EQ(as_text(snapshot), contents_of(GOLDEN_SNAPSHOT));
    EXPECT_EQ(duel::resume(contents_of(GOLDEN_SNAPSHOT)), rest_of_duel);
}

TEST_F(SavedDuel, EveryFlippedBitCutAndExtraByteIsRefused) {
    for (std::size_t bit = 0; bit < 8 * snapshot.size(); ++bit) {
        Snapshot damaged = snapshot;
        damaged[bit / 8] ^= std::byte{1} << bit % 8;
        ASSERT_TRUE(failed_with(machine.restore(damaged), ErrorCode::corrupt, "damaged")) << bit;
        ASSERT_TRUE(machine.done());
        ASSERT_EQ(saved_state(damaged).value_or("?"), bit / 8 < header_size ? "?" : "fight");
    }
    for (std::size_t size = 0; size < snapshot.size(); ++size) {
        ASSERT_TRUE(failed_with(machine.restore({snapshot.data(), size}), ErrorCode::corrupt));
    }
    snapshot.emplace_back();
    EXPECT_TRUE(failed_with(machine.restore(snapshot), ErrorCode::corrupt));
}

TEST_F(SavedDuel, NonsenseUnderARightChecksumNeverCrashesOrHangs) {
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        Snapshot forged = snapshot;
        forged[header_size + random() % (forged.size() - header_size)] = std::byte(random() % 256);
        reseal(forged);
        if (!machine.restore(forged)) ++refused;
        machine.tick(0ms);
    }
    EXPECT_GT(refused, 1000);
}

TEST_F(SavedDuel, ALaterFormatIsNamed) {
    snapshot.resize(header_size);
    snapshot[2] = std::byte{2};
    reseal(snapshot);
    EXPECT_TRUE(failed_with(machine.restore(snapshot), ErrorCode::unsupported, "version 2"));
}

struct Patches : Stage {
    Patches() {
        play([]() -> Script<Actor> {
            co_await act("roar", saying("roar"));
            co_await ask(hurt);
            co_await delay(30ms);
            co_return finish();
        });
        heard();
    }

    Result<> restore_with(Script<Actor> (*patched)(), std::string_view name = "main") {
        States<Actor> patched_states;
        patched_states.add(name, patched);
        return (after = Machine(patched_states, actor))->restore(machine().snapshot().value());
    }

    std::optional<Machine<Actor>> after;
};

TEST_F(Patches, NewNumbersAndStepsStillToComeAreFine) {
    ASSERT_TRUE(succeeded(restore_with([]() -> Script<Actor> {
        co_await act("roar", saying("louder"));
        co_await ask(signalled);
        co_await delay(1h);
        co_await say("new");
        co_return finish();
    })));
    after->tick(30ms);
    EXPECT_THAT(heard(), ElementsAre("new"));
}

TEST_F(Patches, AChangeToStepsAlreadyTakenIsAnErrorAndTheStateCanRestart) {
    const std::initializer_list<Script<Actor> (*)()> patches{
        []() -> Script<Actor> { co_return finish(); },
        []() -> Script<Actor> {
            for (;;) co_await say("endless");
        },
        []() -> Script<Actor> {
            co_await act("roar", saying("roar"));
            co_await ask([](Actor&) { return std::uint8_t{}; });
            ADD_FAILURE() << "was handed an answer of another type";
            co_return finish();
        },
        []() -> Script<Actor> {
            co_await act("roar", saying("roar"));
            co_await ask(hurt);
            co_await frames(3);
            co_return finish();
        },
        []() -> Script<Actor> {
            co_await act("whisper", saying("whisper"));
            co_await ask(hurt);
            co_await delay(30ms);
            co_return finish();
        },
    };
    for (const auto patch : patches) {
        EXPECT_TRUE(failed_with(restore_with(patch), ErrorCode::unsupported, "main", "changed"));
        EXPECT_TRUE(after->done());
        EXPECT_THAT(heard(), IsEmpty());
    }
    ASSERT_TRUE(succeeded(after->start(saved_state(machine().snapshot().value()).value())));
    after->tick(0ms);
    EXPECT_THAT(heard(), ElementsAre("whisper"));
}

TEST_F(Patches, ARenamedStateIsNamed) {
    const auto idle = []() -> Script<Actor> { co_return stay(); };
    EXPECT_TRUE(failed_with(restore_with(idle, "renamed"), ErrorCode::not_found, "\"main\""));
}

using Snapshots = Stage;

TEST_F(Snapshots, HooksRunOnceWhereverTheMachineIsSaved) {
    states.add("first").on_enter(saying("enter")).on_exit(saying("exit"));
    states.add("last", []() -> Script<Actor> { co_return finish(); });
    reload();
    EXPECT_TRUE(failed_with(machine().result(), ErrorCode::cancelled));
    for (const char* state : {"first", "last"}) {
        ASSERT_TRUE(succeeded(machine().start(state)));
        reload();
        tick();
        reload();
        tick();
    }
    EXPECT_THAT(heard(), ElementsAre("enter", "exit"));
    EXPECT_TRUE(succeeded(machine().result()));
}

TEST_F(Snapshots, AStateThatHasGainedAScriptDoesNotRestForEver) {
    states.add("idle");
    enter("idle");
    States<Actor> patched;
    patched.add("idle", []() -> Script<Actor> { co_return finish(); });
    EXPECT_TRUE(failed_with(Machine(patched, actor).restore(machine().snapshot().value()),
                            ErrorCode::unsupported, "idle", "changed"));
}

TEST_F(Snapshots, ARecalledNextNeverReadsPastItsName) {
    Next recalled = go_to("idle");
    recalled.name_size = 255;
    EXPECT_EQ(recalled.state().size(), sizeof recalled.name);
}

}  // namespace
}  // namespace hitchless::test
