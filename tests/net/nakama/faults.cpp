// Lost, late and racing requests. These run against the model, and against a live server.

#include <limits>

#include "net/nakama/nakama_world.hpp"

namespace hitchless::test {
namespace {

constexpr const char* record_write = "POST /v2/leaderboard/";
constexpr const char* part_write = R"({"objects":[{"collection":"hitchless_save_parts")";
constexpr const char* part_read = R"({"object_ids":[{"collection":"hitchless_save_parts")";
constexpr const char* manifest_write = R"({"objects":[{"collection":"hitchless_saves")";
constexpr const char* manifest_read = R"({"object_ids":[{"collection":"hitchless_saves")";

ScoreSubmission next_score(NakamaFaults& test, BackendWorld::Player& player, std::int64_t value) {
    return {player.next_id(), test.board, {value}, {}, true};
}

TEST_P(NakamaFaults, AScoreCountsOnceWhicheverRequestOrReplyIsLost) {
    Player player = device();
    std::int64_t expected = 0;
    for (const Fault fault : {Fault::drop_request(), Fault::lose_reply()}) {
        // A new run reads the journal, claims it, writes the record and closes the claim.
        for (int step = 0; step < 4; ++step) {
            player.backend = device().backend;
            const ScoreSubmission score = next_score(*this, player, 1);
            break_at(" /v2/", fault, step);
            EXPECT_EQ(outcome_of(player.backend->submit_score(score)).has_value(), step == 3);
            mend();
            value_of(device().backend->submit_score(score));
            EXPECT_EQ(total(device(), board), ++expected) << step;
        }
    }
}

TEST_P(NakamaFaults, ALostReplyIsRecognisedAfterAnotherDeviceHasScored) {
    Player first = device();
    Player second = device();
    const ScoreSubmission score = next_score(*this, first, 1);
    once(record_write, Fault::lose_reply());
    EXPECT_TRUE(failed_with(outcome_of(first.backend->submit_score(score)), ErrorCode::offline));
    submit(second, board, {10});
    value_of(first.backend->submit_score(score));
    EXPECT_EQ(total(first, board), 11);
    EXPECT_EQ(sent(record_write), 2);
}

TEST_P(NakamaFaults, AFirstAttemptThatArrivesAfterItsRepeatDoesNotCount) {
    Player player = device();
    const ScoreSubmission score = next_score(*this, player, 1);
    once(record_write, Fault::hold_request(held));
    auto first = start(player.backend->submit_score(score));
    run_until([&] { return sent(record_write) == 1; });
    first.handle.cancel();

    value_of(device().backend->submit_score(score));
    deliver_late();
    EXPECT_EQ(total(player, board), 1);
}

TEST_P(NakamaFaults, ADeviceThatIsOvertakenSendsItsScoreAgain) {
    Player slow = device();
    Player quick = device();
    once(record_write, Fault::hold_request(held));
    const auto overtaken = start(slow.backend->submit_score(next_score(*this, slow, 1)));
    run_until([&] { return sent(record_write) == 1; });

    submit(quick, board, {10});
    held.open();
    EXPECT_TRUE(succeeded(result_of(overtaken)));
    EXPECT_EQ(total(slow, board), 11);
}

TEST_P(NakamaFaults, TwoDevicesOnALossyNetworkAddUpExactly) {
    constexpr int each = 12;
    Player players[] = {device(), device()};
    const auto send_all = [](Player& player, std::string name, int value) -> Task<Result<>> {
        for (int count = 0; count < each; ++count) {
            const ScoreSubmission score{player.next_id(), name, {value}, {}, true};
            for (Result<> sent = fail(ErrorCode::offline); !sent;) {
                sent = co_await player.backend->submit_score(score);
                if (!sent && sent.error().code() == ErrorCode::rejected) co_return sent;
            }
        }
        co_return Result<>();
    };
    proxy->lose_at_random(0.15, 7);
    const auto first = start(send_all(players[0], board, 1));
    const auto second = start(send_all(players[1], board, 1000));
    EXPECT_TRUE(succeeded(result_of(first)));
    EXPECT_TRUE(succeeded(result_of(second)));
    EXPECT_GT(proxy->fault_count(), 5);
    proxy->on_request({});
    EXPECT_EQ(total(players[0], board), each * 1001);
}

TEST_P(NakamaFaults, ASumThatOverflowsIsRejectedAndBlocksNothing) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    Player player = device();
    submit(player, board, {most - 1});
    EXPECT_TRUE(failed_with(outcome_of(player.backend->submit_score(next_score(*this, player, 2))),
                            ErrorCode::rejected, "64 bits"));
    submit(player, board, {1});
    EXPECT_EQ(total(player, board), most);

    board = "unknown";
    EXPECT_TRUE(failed_with(outcome_of(player.backend->submit_score(next_score(*this, player, 1))),
                            ErrorCode::rejected, "unknown", "not found"));
}

TEST_P(NakamaFaults, ASaveWhoseReplyIsLostShowsItsLabel) {
    const Player player = device();
    const SaveUpload save = upload_of(save_of(2, 'a'), {});
    once(manifest_write, Fault::lose_reply());
    EXPECT_TRUE(failed_with(outcome_of(player.backend->write_save(save)), ErrorCode::offline));
    EXPECT_TRUE(failed_with(outcome_of(player.backend->write_save(save)), ErrorCode::conflict));
    EXPECT_EQ(value_of(player.backend->list_saves()).at(0).label, save.label);
    EXPECT_TRUE(read(player, "slot") == save.data->text());
}

TEST_P(NakamaFaults, AnUploadThatWasCutShortGoesOnInTheNextRun) {
    const SaveUpload save = upload_of(save_of(3, 'a'), {});
    once(manifest_write, Fault::drop_request());
    EXPECT_FALSE(outcome_of(device().backend->write_save(save)));
    EXPECT_EQ(read(device(), "slot"), "no save");

    forget_requests();
    value_of(device().backend->write_save(save));
    EXPECT_EQ(sent(part_write), 0);
    EXPECT_TRUE(read(device(), "slot") == save.data->text());
}

TEST_P(NakamaFaults, PartsGoUpSideBySide) {
    once(part_write, Fault::hold_request(held));
    const auto writing = start(device().backend->write_save(upload_of(save_of(3, 'a'), {})));
    run_until([&] { return sent(part_write) == 2; });
    EXPECT_EQ(sent(manifest_write), 0);
    held.open();
    EXPECT_TRUE(succeeded(result_of(writing)));
}

TEST_P(NakamaFaults, AReaderWhosePartsAreReplacedGetsTheNewSaveWhole) {
    const Player writer = device();
    const std::string base = write(writer, "slot", save_of(2, 'a'), {}).value_or("failed");
    once(part_read, Fault::hold_request(held));
    const auto reading = start(device().backend->read_save("slot"));
    run_until([&] { return sent(part_read) == 1; });

    EXPECT_TRUE(succeeded(write(writer, "slot", save_of(2, 'b'), base)));
    held.open();
    const Result<std::optional<RemoteSave>> save = result_of(reading);
    ASSERT_TRUE(succeeded(save));
    EXPECT_TRUE(*save && (*save)->data.text() == save_of(2, 'b'));
}

TEST_P(NakamaFaults, ReplacedAbandonedAndRemovedPartsAreCollected) {
    const Player player = device();
    std::string version = write(player, "slot", save_of(3, 'a'), {}).value_or("failed");
    once(manifest_write, Fault::drop_request());
    EXPECT_FALSE(write(device(), "slot", save_of(2, 'b'), version));
    EXPECT_EQ(stored_parts(), 3U);

    version = write(player, "slot", "small", version).value_or("failed");
    EXPECT_EQ(stored_parts(), 0U);

    version = write(device(), "slot", save_of(2, 'c'), version).value_or("failed");
    value_of(player.backend->remove_save("slot", version));
    EXPECT_EQ(stored_parts(), 0U);
    EXPECT_TRUE(succeeded(write(player, "slot", save_of(2, 'd'), {})));
}

TEST_P(NakamaFaults, ASweepSparesAnUploadThatCanStillSucceed) {
    const Player player = device();
    const std::string base = write(player, "slot", save_of(2, 'a'), {}).value_or("failed");
    forget_requests();
    once(manifest_write, Fault::hold_request(held));
    const auto writing = start(player.backend->write_save(upload_of(save_of(2, 'b'), base)));
    run_until([&] { return sent(manifest_write) == 1; });

    EXPECT_TRUE(succeeded(write(device(), "another slot", "sweeps", {})));
    EXPECT_EQ(stored_parts(), 2U);
    held.open();
    EXPECT_TRUE(succeeded(result_of(writing)));
    EXPECT_TRUE(read(player, "slot") == save_of(2, 'b'));
    EXPECT_EQ(stored_parts(), 1U);
}

TEST_P(NakamaFaults, ASlowSweepSparesWhatWasSavedMeanwhile) {
    const Player player = device();
    std::string version = write(player, "slot", save_of(2, 'a'), {}).value_or("failed");
    forget_requests();
    once(manifest_read, Fault::hold_reply(held));
    const int answers = proxy->answer_count();
    const auto sweeping = start(player.backend->write_save(upload_of("small", version)));
    run_until([&] { return proxy->answer_count() == answers + 3; });

    version = value_of(player.backend->list_saves()).at(0).version;
    EXPECT_TRUE(succeeded(write(device(), "slot", save_of(2, 'b'), version)));
    held.open();
    EXPECT_TRUE(succeeded(result_of(sweeping)));
    EXPECT_TRUE(read(player, "slot") == save_of(2, 'b'));
}

TEST_P(NakamaFaults, TheLoserOfARaceTakesItsPartsAway) {
    const Player loser = device();
    once(part_write, Fault::hold_request(held));
    const auto losing = start(loser.backend->write_save(upload_of(save_of(2, 'a'), {})));
    run_until([&] { return sent(part_write) == 1; });

    EXPECT_TRUE(succeeded(write(device(), "slot", save_of(2, 'b'), {})));
    held.open();
    EXPECT_TRUE(failed_with(result_of(losing), ErrorCode::conflict));
    EXPECT_EQ(stored_parts(), 1U);
    EXPECT_TRUE(read(loser, "slot") == save_of(2, 'b'));
}

TEST_P(NakamaFaults, ALateWriteDoesNotBringARemovedSaveBack) {
    const Player player = device();
    const SaveUpload save = upload_of("data", {});
    once(manifest_write, Fault::hold_request(held));
    auto first = start(player.backend->write_save(save));
    run_until([&] { return sent(manifest_write) == 1; });
    first.handle.cancel();

    value_of(player.backend->remove_save("slot", value_of(player.backend->write_save(save))));
    deliver_late();
    EXPECT_EQ(read(player, "slot"), "no save");
}

TEST_P(NakamaFaults, CommonOperationsTakeFewRequests) {
    options.best_boards = {"unknown"};
    Player player = device();
    std::string version = write(player, "slot", "first", {}).value_or("failed");
    submit(player, board, {1});
    const auto requests_since = [&] {
        const int renewals = sent("/v2/account/session/refresh") + sent("/authenticate/");
        const int count = sent();
        forget_requests();
        return renewals == 0 ? std::optional(count) : std::nullopt;
    };
    requests_since();

    // A live server's token may run out at any step, which then cannot be counted.
    EXPECT_TRUE(succeeded(
        write(player, "slot", std::string(186 << 10, 'a'), version, std::string(1024, '"'))));
    EXPECT_EQ(requests_since().value_or(1), 1);
    EXPECT_EQ(read(player, "slot").size(), 186U << 10);
    EXPECT_EQ(requests_since().value_or(1), 1);
    submit(player, board, {1});
    EXPECT_EQ(requests_since().value_or(3), 3);
    EXPECT_FALSE(outcome_of(player.backend->submit_score({player.next_id(), "unknown", {}, {}})));
    EXPECT_EQ(requests_since().value_or(1), 1);
}

}  // namespace
}  // namespace hitchless::test
