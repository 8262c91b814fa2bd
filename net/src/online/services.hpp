#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cloud/cloud.hpp"
#include "online/session.hpp"
#include "outbox/outbox.hpp"

namespace hitchless::detail {

/// All that one `Online` and its handles share. Main thread.
class Services {
public:
    /// `root` holds the folders of all accounts, and `options.backend` is set.
    Services(Runtime& runtime, const OnlineOptions& options, const Result<std::string>& root);
    Services(const Services&) = delete;
    Services& operator=(const Services&) = delete;
    ~Services() { player.tasks.cancel_all(); }

    static Services& of(const std::shared_ptr<Services>& handle) noexcept;

    Outbox& events() noexcept { return sink_outbox_ ? *sink_outbox_ : outbox; }

    Future<PendingCounts> pending();
    Future<> flush(Duration limit);

    Player player;
    Store store;
    Session session;
    Outbox outbox;
    Cloud cloud;

private:
    /// What was waiting at one moment.
    struct Survey {
        std::vector<Future<OutboxSurvey>> outboxes;
        std::vector<Future<>> deliveries;
        Future<std::vector<SlotStatus>> slots;
    };

    Survey survey(bool with_deliveries);
    static Task<Result<PendingCounts>> count(Survey survey);
    Task<Result<>> await_deliveries(Survey& survey);
    Task<Result<>> hurry(Survey survey, Duration limit);

    // An `EventSink` is another server, and so has an outbox of its own.
    std::optional<Store> sink_store_;
    std::optional<Outbox> sink_outbox_;
};

}  // namespace hitchless::detail
