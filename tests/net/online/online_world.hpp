#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/net/embedded.hpp>
#include <hitchless/net/online.hpp>

#include "net/online/faulty_backend.hpp"
#include "support/folders.hpp"
#include "support/world.hpp"

namespace hitchless::test {

using Call = FaultyBackend::Call;

/// Its board "sum" adds scores up.
inline std::shared_ptr<Backend> server_in(Runtime& runtime, const std::string& folder) {
    return embedded_backend(
        runtime, {folder + "/server.sqlite", {{.board = "sum", .keep = BoardRules::Keep::sum}}});
}

/// As a base class, it outlives the runtime, whose destructor still writes.
struct OnlineFolder {
    TemporaryFolder folder;
};

/// Devices of one player around one server. Since real time stands still, they retry in each tick.
class OnlineWorld : public OnlineFolder, public World {
public:
    class Device {
    public:
        Device(OnlineWorld& world, std::string_view name)
            : line(std::make_shared<FaultyBackend>(server_in(world.runtime, world.folder.path()))),
              world_(world),
              folder_(world.folder.path(name)) {
            options.credentials = {Credentials::Kind::custom, "ada's secret", "Ada"};
            options.first_retry = options.event_delay = {};
            options.on_rejected = [this](const Rejection& told) { rejections.push_back(told); };
            options.on_conflict = [this](const std::string& slot) { conflicts.push_back(slot); };
        }

        /// Starts the game, unless it is running.
        const Online* operator->() {
            options.folder = folder_;
            options.backend = line;
            if (!online_) online_.emplace(world_.runtime, options);
            return &*online_;
        }

        /// Also waits until its files are closed.
        void quit() {
            if (!online_) return;
            const Future<PendingCounts> last = online_->pending();
            world_.tick_until([&] { return last.done(); });
            online_.reset();
            for (int turn = 0; turn < 4; ++turn) world_.drain_worker();
        }

        void go_offline() {
            line->on_request = [](const Call&) { return FaultyBackend::lost(); };
        }

        void go_online() { line->on_request = line->on_reply = nullptr; }

        /// The server applies the next such call, and then the device is offline.
        void lose_reply_to(std::string_view method) {
            line->on_reply = [this, method](const Call& call) {
                if (call.method != method) return Result<>();
                go_offline();
                return FaultyBackend::lost();
            };
        }

        void wait_until_offline() {
            world_.tick_until([this] { return line->on_request != nullptr; });
        }

        std::string path(std::string_view name) {
            return *(*this)->folder() + '/' + std::string(name);
        }

        std::shared_ptr<FaultyBackend> line;
        OnlineOptions options;
        std::vector<Rejection> rejections;
        std::vector<std::string> conflicts;

    private:
        OnlineWorld& world_;
        std::string folder_;
        std::optional<Online> online_;
    };

    /// The value of a future that must succeed.
    template <class T>
    T get(Future<T> future) {
        Result<T> result = finish(std::move(future));
        if (!result) throw std::runtime_error(result.error().message());
        if constexpr (!std::is_void_v<T>) return std::move(*result);
    }

    std::int64_t score_on(Device& device, std::string_view board) {
        const ScorePage page = get(device->leaderboard(board).around_me(1));
        return page.entries.empty() ? -1 : page.entries[0].score.value;
    }

    /// The slot's text, or the error's code in brackets.
    std::string read(Device& device, std::string_view slot = "a") {
        const Result<CloudSave> save = finish(device->saves().read(slot));
        return save ? std::string(save->data.text())
                    : '(' + std::string(to_string(save.error().code())) + ')';
    }

    std::vector<std::string> losers(Device& device, std::string_view slot = "a") {
        std::vector<std::string> texts;
        for (const LosingSave& loser : get(device->saves().losers(slot))) {
            texts.emplace_back(get(device->saves().read_loser(loser.id)).data.text());
        }
        return texts;
    }

    /// What a device with no files of its own reads.
    std::string in_cloud(std::string_view slot = "a") {
        Device fresh(*this, "fresh " + std::to_string(++fresh_devices_));
        return read(fresh, slot);
    }

    Device desk{*this, "desk"};
    Device laptop{*this, "laptop"};

private:
    int fresh_devices_ = 0;
};

}  // namespace hitchless::test
