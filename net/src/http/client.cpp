#include "http/client.hpp"

#include <new>

#include "http/transfer.hpp"
#include "runtime_parts.hpp"

namespace hitchless {
namespace detail {
namespace {

/// Deletes an engine on the network thread, and outside any of its own calls.
class EngineRetirement final : public Job {
public:
    explicit EngineRetirement(HttpEngine* engine) noexcept : engine_(engine) {}

private:
    void run_on_worker() noexcept override {
        delete engine_;
        delete this;
    }

    // The shutdown deletes the engine, and may have done so already.
    void abandon_on_worker() noexcept override { delete this; }

    HttpEngine* engine_;
};

HttpOptions without_negative_times(HttpOptions options) {
    options.connect_timeout = to_duration(options.connect_timeout);
    options.stall_timeout = to_duration(options.stall_timeout);
    return options;
}

}  // namespace

HttpClient::HttpClient(Runtime& runtime, HttpOptions chosen)
    : dispatcher(runtime.dispatcher()),
      buffers(runtime.parts().buffers),
      options(without_negative_times(std::move(chosen))),
      network(runtime.parts().network) {}

HttpClient::~HttpClient() {
    for (HttpEngine* const made : engines_) {
        if (made == nullptr) continue;
        // With no memory for this, the engine stays until the shutdown.
        if (auto* job = new (std::nothrow) EngineRetirement(made)) {
            submit_to_network(*dispatcher, *job);
        }
    }
}

HttpEngine& HttpClient::engine(HttpLane lane) {
    HttpEngine*& made = engines_[static_cast<std::size_t>(lane)];
    if (made == nullptr) made = new HttpEngine(network, options);
    return *made;
}

HttpCall stream_http(const Http& http, HttpRequest request, std::shared_ptr<HttpReceiver> receiver,
                     HttpLane lane) {
    auto* transfer = new HttpTransfer(http.client(), lane, std::move(request), std::move(receiver));
    HttpCall call(*transfer);
    transfer->start();
    return call;
}

}  // namespace detail

Http::Http(Runtime& runtime, HttpOptions options)
    : client_(std::make_shared<detail::HttpClient>(runtime, std::move(options))) {}

const std::shared_ptr<detail::Dispatcher>& Http::dispatcher() const noexcept {
    return client()->dispatcher;
}

const std::shared_ptr<detail::HttpClient>& Http::client() const noexcept {
    if (!client_) detail::misuse("this Http was moved from");
    return client_;
}

}  // namespace hitchless
