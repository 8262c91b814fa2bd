#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include <hitchless/core/folder_watch.hpp>

#include "real_clock.hpp"
#include "runtime_parts.hpp"
#include "watch/debouncer.hpp"

namespace hitchless {
namespace {

/// Lives on the network thread. Only its pending handlers own it, so it goes with their context.
class Watcher : public std::enable_shared_from_this<Watcher> {
public:
    Watcher(asio::io_context& context, std::unique_ptr<platform::ChangeFeed> feed,
            FolderWatch::Hook changed)
        : feed_(std::move(feed)), timer_(context), changed_(std::move(changed)) {}

    void start() {
        feed_->listen(
            [self = shared_from_this()](const std::string& path, platform::Change change) {
                const bool was_idle = self->debouncer_.empty();
                self->debouncer_.note(path, change, detail::RealClock().now());
                if (was_idle) self->report_later();
            });
    }

    void stop() noexcept {
        feed_->stop();
        debouncer_ = {};
    }

private:
    void report_later() {
        timer_.expires_after(detail::Debouncer::quiet_after_close / 4);
        timer_.async_wait([self = shared_from_this()](const asio::error_code& /*never cancelled*/) {
            for (std::string& path : self->debouncer_.take_settled(detail::RealClock().now())) {
                self->changed_(std::move(path));
            }
            if (!self->debouncer_.empty()) self->report_later();
        });
    }

    std::unique_ptr<platform::ChangeFeed> feed_;
    asio::steady_timer timer_;
    FolderWatch::Hook changed_;
    detail::Debouncer debouncer_;
};

}  // namespace

/// The handle's end, which becomes the message that stops the watcher.
class FolderWatch::Session final : public detail::Job {
public:
    Session(std::shared_ptr<detail::Dispatcher> to_runtime, std::weak_ptr<Watcher> watcher)
        : dispatcher(std::move(to_runtime)), watcher_(std::move(watcher)) {}

    std::shared_ptr<detail::Dispatcher> dispatcher;

private:
    void run_on_worker() noexcept override {
        if (const std::shared_ptr<Watcher> watcher = watcher_.lock()) watcher->stop();
        delete this;
    }
    void abandon_on_worker() noexcept override { delete this; }

    std::weak_ptr<Watcher> watcher_;
};

void FolderWatch::Stop::operator()(Session* session) const noexcept {
    const std::shared_ptr<detail::Dispatcher> dispatcher = std::move(session->dispatcher);
    detail::submit_to_network(*dispatcher, *session);
}

Result<FolderWatch> FolderWatch::start(Runtime& runtime, const std::string& folder, Hook changed) {
    asio::io_context& network = runtime.parts().network;
    Result<std::unique_ptr<platform::ChangeFeed>> feed =
        platform::ChangeFeed::open(network, folder);
    if (!feed) return fail(feed.error().about("cannot watch " + folder));
    auto watcher = std::make_shared<Watcher>(network, std::move(*feed), std::move(changed));
    FolderWatch watch(new Session(runtime.dispatcher(), watcher));
    asio::post(network, [watcher = std::move(watcher)] { watcher->start(); });
    return watch;
}

}  // namespace hitchless
