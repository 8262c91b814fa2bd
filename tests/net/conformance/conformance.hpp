#pragma once

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include <hitchless/net/backend.hpp>

#include "support/folders.hpp"
#include "support/world.hpp"

namespace hitchless::test {

/// A back end to put through the suite.
struct Subject {
    /// Makes one more line to the same server. `folder` is the test's own.
    std::function<std::shared_ptr<Backend>(Runtime&, const TemporaryFolder& folder)> connect;

    /// Gives the name of an empty, ranked board that no other test uses. The kind is "best",
    /// "lowest" (best, with the lowest first), "latest" or "sum".
    std::function<std::string(Runtime&, std::string_view kind)> fresh_board;

    /// Why the suite cannot run here, if it cannot.
    std::string unavailable{};
};

/// 32 random hexadecimal digits: a live server remembers earlier runs.
inline std::string fresh_id() {
    std::random_device random;
    std::string id(32, '0');
    for (char& digit : id) digit = "0123456789abcdef"[random() % 16];
    return id;
}

/// Drives back ends by hand, as `Online` would.
class BackendWorld : public World {
public:
    /// One device, signed in.
    struct Player {
        std::shared_ptr<Backend> backend;
        Credentials credentials;
        Account account;
        OperationId last{fresh_id(), 0};

        OperationId next_id() { return {last.origin, ++last.sequence}; }
    };

    template <class T>
    Result<T> outcome_of(Task<Result<T>> task) {
        Result<T> outcome = fail(ErrorCode::cancelled);
        const TaskHandle handle = scope.spawn(store(std::move(task), outcome));
        tick_until([&] {
            real_time = std::chrono::steady_clock::now() - start_;
            return handle.done();
        });
        return outcome;
    }

    /// What the task gives, which must be a success.
    template <class T>
    T value_of(Task<Result<T>> task) {
        Result<T> outcome = outcome_of(std::move(task));
        EXPECT_TRUE(succeeded(outcome));
        if constexpr (!std::is_void_v<T>) return outcome ? std::move(*outcome) : T();
    }

    Player sign_in(std::shared_ptr<Backend> backend, Credentials credentials) {
        Account account = value_of(backend->sign_in(credentials));
        return {std::move(backend), std::move(credentials), std::move(account)};
    }

    void submit(Player& player, const std::string& board, Score score, std::string note = {}) {
        value_of(
            player.backend->submit_score({player.next_id(), board, score, std::move(note), false}));
    }

    ScorePage top(const Player& player, const std::string& board, int count = 10,
                  std::string cursor = {}) {
        return value_of(player.backend->read_scores(
            {board, ScoreQuery::Kind::top, count, std::move(cursor), {}}));
    }

    Result<std::string> write(const Player& player, const std::string& slot, std::string_view data,
                              const std::string& base, std::string label = fresh_id()) {
        auto bytes = std::make_shared<Buffer>(*heap_allocator().allocate(data.size()));
        data.copy(reinterpret_cast<char*>(bytes->data()), data.size());
        return outcome_of(player.backend->write_save({slot, bytes, std::move(label), base}));
    }

    /// The save's data, or "no save".
    std::string read(const Player& player, const std::string& slot) {
        const std::optional<RemoteSave> save = value_of(player.backend->read_save(slot));
        return save ? std::string(save->data.text()) : "no save";
    }

private:
    template <class T>
    static Task<> store(Task<Result<T>> task, Result<T>& outcome) {
        outcome = co_await std::move(task);
    }

    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// First among the bases, so that the folder outlives the runtime and all that it closes.
struct InTemporaryFolder {
    TemporaryFolder folder;
};

/// What every `Backend` must do. Link `net_conformance` and instantiate this with a `Subject`.
class Conformance : public InTemporaryFolder,
                    public BackendWorld,
                    public testing::WithParamInterface<Subject> {
public:
    void SetUp() override {
        if (!GetParam().unavailable.empty()) GTEST_SKIP() << GetParam().unavailable;
    }

    Player join(Credentials credentials) {
        return sign_in(GetParam().connect(runtime, folder), std::move(credentials));
    }
    Player new_player() { return join({Credentials::Kind::device, fresh_id(), fresh_id()}); }
    Player second_device_of(const Player& player) { return join(player.credentials); }
    std::string fresh_board(std::string_view kind) { return GetParam().fresh_board(runtime, kind); }
};

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
inline void PrintTo(const Subject& /*subject*/, std::ostream* stream) {
    *stream << "a back end";
}

}  // namespace hitchless::test
