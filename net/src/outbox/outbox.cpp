#include "outbox/outbox.hpp"

#include <algorithm>

#include "sqlite/close_on_worker.hpp"

namespace hitchless::detail {

Outbox::Outbox(Runtime& runtime, Player& player, const Store& store,
               std::unique_ptr<Destination> destination, std::size_t max_queued)
    : player_(player),
      store_(store),
      destination_(std::move(destination)),
      operations_(make_closed_on_worker<Operations>(runtime, *runtime.dispatcher(), max_queued)),
      lanes_(player.tasks, "outbox", [this](const std::string& lane) { return drain(lane); }) {}

Delivery Outbox::queue(std::string_view lane, Payload payload) {
    auto operation =
        std::make_unique<NewOperation>(player_.tasks.dispatcher(), lane, std::move(payload));
    Delivery delivery(operation->queued.future(), operation->delivered.future());
    if (operations_->push(std::move(operation))) {
        auto committed = store_.change(
            {}, [operations = operations_](Disk& disk) { return operations->commit(disk); },
            [operations = operations_](const Error& error) { operations->refuse(error); });
        player_.tasks.after(std::move(committed), [this](Result<std::vector<std::string>> lanes) {
            if (lanes) lanes_.wake_all(std::move(*lanes));
        });
    }
    return delivery;
}

Future<OutboxSurvey> Outbox::survey(std::optional<Answer<>> flushed) {
    Future<OutboxSurvey> found = store_.ask(
        {}, [operations = operations_, flushed = std::move(flushed)](Disk& disk) mutable {
            return operations->survey(disk, std::move(flushed));
        });
    player_.tasks.after(found, [this](Result<OutboxSurvey> survey) {
        if (survey) lanes_.wake_all(std::move(survey->lanes));
    });
    return found;
}

Task<> Outbox::drain(const std::string& lane) {
    const bool events = lane == event_lane;
    const std::size_t most = events ? std::max<std::size_t>(destination_->max_events(), 1) : 1;
    if (events) co_await player_.pacing.gather();
    Pass pass{most};
    for (int failures = 0;;) {
        const Result<bool> sent = co_await send_next(lane, pass);
        if (sent && !*sent) co_return;
        if (sent) {
            failures = 0;
            pass.count = std::min(2 * pass.count, most);
        } else {
            pass.last_sequence = 0;
            failures = std::min(failures + 1, 1000);
            co_await player_.back_off(failures, sent.error());
        }
    }
}

Task<Result<bool>> Outbox::send_next(const std::string& lane, Pass& pass) {
    const Result<> connected = co_await destination_->connect();
    if (!connected) co_return fail(connected.error());

    auto claiming = store_.ask({}, [operations = operations_, lane, pass](Disk& disk) {
        return operations->claim(disk, lane, pass.count, pass.last_sequence);
    });
    Result<Claim> claim = co_await std::move(claiming);
    if (!claim) co_return fail(claim.error());
    if (claim->busy) co_return fail(ErrorCode::io, "another process is sending from the outbox");
    const std::size_t rows = claim->shipment.sequences.size();
    if (rows == 0) co_return false;
    pass.last_sequence = claim->last_sequence;

    Result<> outcome = fail(ErrorCode::rejected, "its row in the outbox is damaged");
    if (!claim->damaged) outcome = co_await destination_->send(*claim);
    const bool rejected = failed_as(outcome, ErrorCode::rejected);
    // Before the row goes, so that a crash repeats the report rather than loses it.
    if (rejected && rows == 1) co_await report(*claim, outcome.error());

    auto finishing =
        store_.change({}, [operations = operations_, shipment = std::move(claim->shipment),
                           outcome](Disk& disk) { operations->finish(disk, shipment, outcome); });
    const Result<> finished = co_await finishing;
    if (!outcome && !rejected) {
        // One event may be at fault, and halving the batch finds it.
        pass.count = std::max<std::size_t>(rows / 2, 1);
        co_return fail(outcome.error());
    }
    co_return finished.map([] { return true; });
}

Future<> Outbox::report(const Claim& claim, const Error& error) const {
    if (claim.shipment.lane != event_lane) {
        return player_.report({Rejection::Kind::score, claim.shipment.lane, error});
    }
    return player_.report(
        {Rejection::Kind::event, claim.damaged ? "" : claim.events.front().name, error});
}

}  // namespace hitchless::detail
