#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <hitchless/net/analytics.hpp>

/// The stored form of a score or an event, less its id and lane. Only what has passed its row's
/// checksum is decoded.
namespace hitchless::detail {

using Payload = std::vector<std::byte>;

Payload encode_score(Score score, std::string_view note);
ScoreSubmission decode_score(std::span<const std::byte> payload);

/// Stamps it with the time.
Payload encode_event(std::string_view name, std::span<const EventProperty> properties);
AnalyticsEvent decode_event(std::span<const std::byte> payload);

}  // namespace hitchless::detail
