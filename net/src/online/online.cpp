#include <algorithm>
#include <charconv>

#include <hitchless/net/embedded.hpp>
#include <hitchless/net/online.hpp>

#include "online/services.hpp"
#include "online/text.hpp"
#include "platform/paths.hpp"

namespace hitchless {
namespace {

Result<std::string> root_for(const OnlineOptions& options) {
    if (options.game.empty() == options.folder.empty()) {
        return fail(ErrorCode::invalid_argument,
                    "set one of OnlineOptions::game and OnlineOptions::folder");
    }
    if (options.credentials.kind == Credentials::Kind::custom && options.credentials.id.empty()) {
        return fail(ErrorCode::invalid_argument, "custom credentials need an id");
    }
    return options.game.empty() ? platform::absolute_path(options.folder)
                                : detail::folder_in_game(options.game, "online");
}

Result<> check_event(std::string_view name, std::span<const EventProperty> properties) {
    if (name.empty()) return fail(ErrorCode::invalid_argument, "an event needs a name");
    std::size_t bytes = name.size();
    for (std::size_t index = 0; index < properties.size() && bytes <= Online::max_event_bytes;
         ++index) {
        const std::string_view key = properties[index].name();
        bytes += key.size() + properties[index].value().size();
        if (key.empty() || std::ranges::count(properties.first(index), key, &EventProperty::name)) {
            return fail(ErrorCode::invalid_argument, "each property needs a name of its own");
        }
    }
    return detail::check_range("an event's bytes", static_cast<std::int64_t>(bytes), 1,
                               Online::max_event_bytes, "max_event_bytes");
}

template <std::size_t size>
std::size_t print_into(std::array<char, size>& digits, auto number) noexcept {
    const char* end = std::to_chars(digits.data(), digits.data() + size, number).ptr;
    return static_cast<std::size_t>(end - digits.data());
}

}  // namespace

void EventProperty::print(float number) noexcept {
    digit_count_ = print_into(digits_, number);
}

void EventProperty::print(double number) noexcept {
    digit_count_ = print_into(digits_, number);
}

void EventProperty::print(std::int64_t number) noexcept {
    digit_count_ = print_into(digits_, number);
}

void EventProperty::print(std::uint64_t number) noexcept {
    digit_count_ = print_into(digits_, number);
}

Online::Online(Runtime& runtime, OnlineOptions options) {
    const Result<std::string> root = root_for(options);
    if (!options.backend) {
        // With wrong options nothing signs in, so the file is never opened.
        options.backend = embedded_backend(runtime, {root.value_or("") + "/embedded.sqlite"});
    }
    services_ = std::make_shared<detail::Services>(runtime, options, root);
}

Leaderboard Online::leaderboard(std::string_view name) const {
    return {services_, name};
}

CloudSaves Online::saves() const {
    return CloudSaves(services_);
}

Delivery Online::track(std::string_view event,
                       std::initializer_list<EventProperty> properties) const {
    return track(event, std::span(properties.begin(), properties.size()));
}

Delivery Online::track(std::string_view event, std::span<const EventProperty> properties) const {
    if (const Result<> valid = check_event(event, properties); !valid) {
        return services().player.refuse(
            valid.error().about(detail::named("event", event.substr(0, 100))));
    }
    return services().events().queue(detail::event_lane, detail::encode_event(event, properties));
}

Future<Account> Online::account() const {
    return services().player.tasks.launch(services().session.signed_in(), "account");
}

Future<PendingCounts> Online::pending() const {
    return services().pending();
}

Future<> Online::flush(Duration limit) const {
    return services().flush(limit);
}

const Result<std::string>& Online::folder() const noexcept {
    return services().store.folder();
}

detail::Services& Online::services() const noexcept {
    return detail::Services::of(services_);
}

}  // namespace hitchless
