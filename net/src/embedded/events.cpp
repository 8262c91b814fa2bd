#include "embedded/tables.hpp"

namespace hitchless::detail::embedded {
namespace {

/// Nothing ever collects them from a player's disk, so older ones make way.
constexpr std::int64_t kept_events = 100'000;

/// The event's number, unless it is a repeat.
std::optional<std::int64_t> add_event(Database& database, const std::string& player,
                                      const AnalyticsEvent& event) {
    sqlite::Rows added =
        database.query("INSERT OR IGNORE INTO events VALUES (NULL, ?, ?, ?, ?, ?) RETURNING number",
                       event.id.origin, event.id.sequence, player, event.name,
                       std::int64_t{event.time.time_since_epoch().count()});
    if (!added.next()) return std::nullopt;
    return added.integer(0);
}

}  // namespace

Result<> send_events(Database& database, const std::string& player,
                     std::span<const AnalyticsEvent> events) {
    std::int64_t newest = 0;
    for (const AnalyticsEvent& event : events) {
        const std::optional<std::int64_t> number = add_event(database, player, event);
        if (!number) continue;
        newest = *number;
        for (const auto& [name, value] : event.properties) {
            database.execute("REPLACE INTO event_properties VALUES (?, ?, ?)", newest, name, value);
        }
    }
    database.execute("DELETE FROM events WHERE number <= ?", newest - kept_events);
    database.execute("DELETE FROM event_properties WHERE event <= ?", newest - kept_events);
    return {};
}

}  // namespace hitchless::detail::embedded
