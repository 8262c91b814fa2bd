#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <hitchless/core/time.hpp>
#include <hitchless/net/account.hpp>
#include <hitchless/net/analytics.hpp>
#include <hitchless/net/backend.hpp>
#include <hitchless/net/cloud_saves.hpp>
#include <hitchless/net/delivery.hpp>
#include <hitchless/net/leaderboard.hpp>

namespace hitchless {

class Runtime;

/// Something queued that will never be delivered. A save stays on this device.
struct Rejection {
    enum class Kind : std::uint8_t { score, save, event };

    Kind kind;
    std::string name;  ///< Of the board, the slot or the event.
    Error error;
};

/// Set one of `game` and `folder`. Their text is copied at once.
struct OnlineOptions {
    /// Keeps the outbox and the saves in this user's data folder, under the game's name.
    std::string_view game{};

    /// Keeps them in this folder instead.
    std::string_view folder{};

    /// For this player alone. Empty uses the embedded back end, with its file in the same folder.
    std::shared_ptr<Backend> backend{};

    /// A device's empty `id` stands for a random one that is made once and kept.
    Credentials credentials{};

    /// Empty sends events to the back end.
    std::shared_ptr<EventSink> analytics{};

    /// The real time between attempts doubles from the first to the longest, less up to a half.
    Duration first_retry = std::chrono::milliseconds(500);
    Duration longest_retry = std::chrono::seconds(30);

    /// The real time for which events gather before they are sent.
    Duration event_delay = std::chrono::seconds(1);

    /// The real time for which reading or listing saves waits for the server, if this device has a
    /// copy to give instead.
    Duration patience = std::chrono::seconds(3);

    /// The most scores, and the most events, that may wait. More fail with `too_large`.
    std::size_t max_queued = 100'000;

    /// Called inside a tick, also for what an earlier run queued. Empty writes to the log.
    std::function<void(const Rejection& rejection)> on_rejected{};

    /// Called inside a tick when a conflict holds up an upload, also at the start of a run. Empty
    /// writes to the log.
    std::function<void(const std::string& slot)> on_conflict{};
};

/// What the server does not have yet.
struct PendingCounts {
    std::size_t scores = 0;
    std::size_t events = 0;
    std::size_t saves = 0;      ///< Slots that wait for the server.
    std::size_t conflicts = 0;  ///< Slots that wait for the game.

    friend bool operator==(const PendingCounts&, const PendingCounts&) = default;
};

/// One player's leaderboards, cloud saves and analytics. It signs in when it needs to, and keeps
/// what it could not deliver for a later run. See docs/online.md.
///
/// Main thread; no call blocks or touches a file. Copies, and the handles that they give, share
/// one player, whose work stops when the last has gone. What was accepted by then is still stored.
class Online {
public:
    /// An event's name and the names and values of its properties, together.
    static constexpr std::size_t max_event_bytes = 4096;

    /// Wrong options fail each later call.
    Online(Runtime& runtime, OnlineOptions options);

    Leaderboard leaderboard(std::string_view name) const;
    CloudSaves saves() const;

    /// Queues an analytics event. All text is UTF-8, and is copied at once. GCC 12 cannot compile a
    /// braced list inside `co_await`, so there name the delivery first.
    Delivery track(std::string_view event,
                   std::initializer_list<EventProperty> properties = {}) const;
    Delivery track(std::string_view event, std::span<const EventProperty> properties) const;

    /// Signs in, unless that has been done.
    [[nodiscard]] Future<Account> account() const;

    /// Counts what was accepted before this call too.
    [[nodiscard]] Future<PendingCounts> pending() const;

    /// Tries again now, and succeeds once nothing that was accepted before this call is waiting.
    /// Otherwise it gives a save's conflict or rejection, or `timed_out` after `limit` of real
    /// time.
    [[nodiscard("dropping the future ends the hurry; await it or call detach()")]]
    Future<> flush(Duration limit = std::chrono::seconds(10)) const;

    /// The absolute path of this account's folder, or what is wrong with the options.
    const Result<std::string>& folder() const noexcept;

private:
    detail::Services& services() const noexcept;

    std::shared_ptr<detail::Services> services_;
};

}  // namespace hitchless
