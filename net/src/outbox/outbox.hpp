#pragma once

#include <memory>
#include <string>

#include "online/lanes.hpp"
#include "online/player.hpp"
#include "outbox/operations.hpp"

namespace hitchless::detail {

/// Where an outbox's rows go. Main thread.
class Destination {
public:
    virtual ~Destination() = default;

    /// Nothing is claimed until this succeeds, so that being offline casts no doubt on a row.
    virtual Task<Result<>> connect() = 0;

    virtual std::size_t max_events() const = 0;

    /// One attempt at a claim, which outlives the task.
    virtual Task<Result<>> send(Claim& claim) = 0;
};

/// Queues scores and events, and delivers them and those of earlier runs. Main thread.
class Outbox {
public:
    Outbox(Runtime& runtime, Player& player, const Store& store,
           std::unique_ptr<Destination> destination, std::size_t max_queued);

    Delivery queue(std::string_view lane, Payload payload);

    /// Also sets to work on whatever it finds. See `Operations::survey`.
    Future<OutboxSurvey> survey(std::optional<Answer<>> flushed = {});

private:
    /// How far one run through a lane has come.
    struct Pass {
        std::size_t count = 1;           ///< Of the rows to send at once.
        std::int64_t last_sequence = 0;  ///< Later rows wait for the next pass.
    };

    Task<> drain(const std::string& lane);

    /// False if there was nothing to send.
    Task<Result<bool>> send_next(const std::string& lane, Pass& pass);
    Future<> report(const Claim& claim, const Error& error) const;

    Player& player_;
    const Store& store_;
    std::unique_ptr<Destination> destination_;
    std::shared_ptr<Operations> operations_;
    Lanes lanes_;
};

}  // namespace hitchless::detail
