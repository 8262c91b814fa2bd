#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/net/nakama.hpp>

#include "net/conformance/conformance.hpp"
#include "net/support/fault_proxy.hpp"

namespace hitchless::test {

/// The port of "http://127.0.0.1:PORT", which is all that a `FaultProxy` can stand before.
std::optional<std::uint16_t> loopback_port(const std::string& url);

/// An HTTP client that uses no proxy from the environment, and retries at once or not at all.
Http hasty_http(Runtime& runtime, unsigned retries = 0);

/// Devices of one player, which reach a server through a faulty network.
class NakamaWorld : public BackendWorld {
public:
    /// A task that has been started.
    template <class T>
    struct Running {
        std::shared_ptr<Result<T>> outcome;
        TaskHandle handle;
    };

    void connect_to(const std::string& url);

    /// Each call signs one more device in to the same account.
    Player device();

    /// Applies `fault` to a request whose method, target and body hold `words`, after letting
    /// `skipped` such requests pass.
    void once(std::string words, Fault fault, int skipped = 0);

    /// The same, and then drops every request until `mend`, so that no retry hides the fault.
    void break_at(std::string words, Fault fault, int skipped = 0);
    void mend();

    /// How many requests have held `words`, since `forget_requests`.
    int sent(std::string_view words = {});
    void forget_requests();

    void run_until(std::function<bool()> done);

    template <class T>
    Running<T> start(Task<Result<T>> task) {
        auto outcome = std::make_shared<Result<T>>(fail(ErrorCode::cancelled));
        return {outcome, scope.spawn(keep(std::move(task), outcome))};
    }

    template <class T>
    Result<T> result_of(const Running<T>& running) {
        run_until([&] { return running.handle.done(); });
        return std::move(*running.outcome);
    }

    /// Opens `held` and waits until the server has answered the request that it held.
    void deliver_late();

    static SaveUpload upload_of(const std::string& data, const std::string& base);

    /// A save of that many parts, which differs from that of any other `letter` in each.
    static std::string save_of(std::size_t parts, char letter);

    std::int64_t total(const Player& player, const std::string& board);

    NakamaOptions options{.settle_time = {}};
    Credentials credentials{Credentials::Kind::custom, fresh_id(), {}};
    Gate held;

private:
    struct Rule {
        std::string words;
        Fault fault;
        int skipped;
        bool breaks = false;
    };

    template <class T>
    static Task<> keep(Task<Result<T>> task, std::shared_ptr<Result<T>> outcome) {
        *outcome = co_await std::move(task);
    }

    std::mutex mutex_;
    std::vector<Rule> rules_;
    bool broken_ = false;
    std::vector<std::string> requests_;

public:
    std::optional<FaultProxy> proxy;  // Last, since its threads use the rest.
};

/// A server for the tests of faults.
struct FaultSubject {
    /// Gives its URL, and whatever keeps it running.
    std::function<std::string(std::shared_ptr<void>& keeper)> start;

    /// An empty board whose operator is `incr`.
    std::function<std::string(Runtime&)> fresh_board;

    Duration settle_time{};
    std::string unavailable{};
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const FaultSubject& /*subject*/, std::ostream* stream) {
    *stream << "a server";
}

class NakamaFaults : public NakamaWorld, public testing::WithParamInterface<FaultSubject> {
public:
    void SetUp() override;

    /// The parts after the first that the server holds, of all of the player's saves.
    std::size_t stored_parts();

    std::string board;

private:
    std::shared_ptr<void> server_;
};

}  // namespace hitchless::test
