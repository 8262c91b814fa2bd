#include "online/player.hpp"

#include <array>

#include "online/text.hpp"
#include "saves/request.hpp"

namespace hitchless::detail {

Future<> Player::report(Rejection rejection) const {
    if (on_rejected_) {
        return tasks.tell([hook = on_rejected_, told = std::move(rejection)] { hook(told); });
    }
    constexpr std::array kinds{"a score for", "the save", "the event"};
    const std::string subject =
        named(kinds.at(static_cast<std::size_t>(rejection.kind)), rejection.name);
    return log(LogLevel::error,
               rejection.error.about(subject + " will never be delivered").message());
}

Future<> Player::report_conflict(std::string slot) const {
    if (on_conflict_) {
        return tasks.tell([hook = on_conflict_, slot = std::move(slot)] { hook(slot); });
    }
    return log(LogLevel::warning,
               named("the save", slot) + " is not uploaded until its conflict is resolved");
}

Future<> Player::log(LogLevel level, std::string message) const {
    return tasks.tell([&dispatcher = *tasks.dispatcher(), level, message = std::move(message)] {
        detail::log(dispatcher, level, message);
    });
}

void Player::log_once(const Error& error) {
    if (muted_.insert(error.code()).second) log(LogLevel::error, error.message());
}

Task<> Player::back_off(int failures, Error error) {
    constexpr int lasting_failures = 5;
    if (failures >= lasting_failures) log_once(error.about("a delivery keeps failing"));
    return pacing.back_off(failures, std::move(error));
}

Delivery Player::refuse(const Error& error) const {
    log_later(*tasks.dispatcher(), error.message());
    const Future<> refused = answered<void>(tasks.dispatcher(), fail(error));
    return {refused, refused};
}

}  // namespace hitchless::detail
