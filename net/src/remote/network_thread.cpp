#include "remote/network_thread.hpp"

#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include "http/client.hpp"

namespace hitchless::detail::remote {
namespace {

class NetworkCall final : public Job {
public:
    explicit NetworkCall(std::function<void()> call) noexcept : call_(std::move(call)) {}

private:
    void run_on_worker() noexcept override {
        call_();
        delete this;
    }
    void abandon_on_worker() noexcept override { delete this; }

    std::function<void()> call_;
};

}  // namespace

void run_on_network(Dispatcher& dispatcher, std::function<void()> call) {
    submit_to_network(dispatcher, *new NetworkCall(std::move(call)));
}

void run_on_network_after(const Http& http, Duration delay, std::function<void()> call) {
    auto timer = std::make_shared<asio::steady_timer>(http.client()->network, delay);
    timer->async_wait([timer, call = std::move(call)](asio::error_code) { call(); });
}

}  // namespace hitchless::detail::remote
