#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <hitchless/net/analytics.hpp>
#include <hitchless/net/http.hpp>

namespace hitchless {

struct EndpointOptions {
    std::string url;
    HttpHeaders headers{};         ///< Such as a key. They are never stored or logged.
    std::size_t max_events = 500;  ///< In one request.
    HttpOptions http{};            ///< Redirects are never followed.
};

/// For `OnlineOptions::analytics`: posts events as JSON in batches, each with an id by which the
/// receiver drops repeats. See docs/analytics.md. Main thread.
std::shared_ptr<EventSink> analytics_endpoint(Runtime& runtime, EndpointOptions options);

}  // namespace hitchless
