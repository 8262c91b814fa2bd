#include <hitchless/net/analytics_endpoint.hpp>

#include "trace/json_text.hpp"

namespace hitchless {
namespace {

/// docs/analytics.md lays it out.
std::string batch_text(const std::vector<AnalyticsEvent>& events) {
    using detail::append_json_string;
    std::string json = R"({"version":1,"events":[)";
    for (const AnalyticsEvent& event : events) {
        json += &event == events.data() ? R"({"id":)" : R"(,{"id":)";
        append_json_string(json, event.id.origin + '-' + std::to_string(event.id.sequence));
        append_json_string(json += R"(,"name":)", event.name);
        json += R"(,"time":)" + std::to_string(event.time.time_since_epoch().count());
        json += R"(,"properties":{)";
        for (const auto& [name, value] : event.properties) {
            if (json.back() != '{') json += ',';
            append_json_string(json, name);
            append_json_string(json += ':', value);
        }
        json += "}}";
    }
    return json += "]}";
}

/// Only these blame the events. A wrong path or key is mended without them.
bool blames_events(int status) {
    return status == 400 || status == 413 || status == 422;
}

class Endpoint final : public EventSink {
public:
    Endpoint(Runtime& runtime, Http http, EndpointOptions options)
        : runtime_(runtime), http_(std::move(http)), options_(std::move(options)) {}

    /// Without the query, where a key may change.
    std::string name() const override { return options_.url.substr(0, options_.url.find('?')); }

    std::size_t max_events() const override { return options_.max_events; }

    Task<Result<>> send_events(std::vector<AnalyticsEvent> events) override {
        Future<std::string> writing =
            runtime_.run([events = std::move(events)] { return batch_text(events); });
        Result<std::string> text = co_await std::move(writing);
        if (!text) co_return fail(text.error());
        HttpRequest request("POST", options_.url);
        request.headers = options_.headers;
        request.headers.set("Content-Type", "application/json");
        request.body = std::move(*text);
        const Result<HttpResponse> response = co_await http_.send(std::move(request));
        if (!response && blames_events(response.error().status())) {
            co_return fail(ErrorCode::rejected, response.error().message());
        }
        co_return response.map([](const HttpResponse&) {});
    }

private:
    Runtime& runtime_;
    Http http_;
    EndpointOptions options_;
};

}  // namespace

std::shared_ptr<EventSink> analytics_endpoint(Runtime& runtime, EndpointOptions options) {
    // A redirect may turn the POST into a GET, whose success would lose the events.
    options.http.max_redirects = 0;
    Http http(runtime, options.http);
    return std::make_shared<Endpoint>(runtime, std::move(http), std::move(options));
}

}  // namespace hitchless
