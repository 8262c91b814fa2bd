#include <hitchless/net/nakama.hpp>

#include "nakama/saves.hpp"
#include "nakama/scores.hpp"
#include "nakama/session.hpp"

namespace hitchless {
namespace detail::nakama {
namespace {

/// All that belongs to one sign-in. An operation keeps the one that it began with.
struct Player {
    Player(Runtime& runtime, Http http, NakamaOptions options)
        : session(runtime, std::move(http), std::move(options)),
          scores(session),
          saves(session, runtime.buffers()) {}

    Session session;
    Scores scores;
    Saves saves;
};

bool is_server_address(std::string_view url) {
    return (url.starts_with("http://") || url.starts_with("https://")) &&
           url.find_first_of("?#@") == std::string_view::npos;
}

Task<Result<>> post_events(Session& session, std::vector<AnalyticsEvent> events) {
    for (AnalyticsEvent& event : events) {
        const Result<> posted = co_await session.call(api::post_event, std::move(event));
        if (!posted) co_return posted;
    }
    co_return Result<>();
}

class NakamaBackend final : public Backend {
public:
    NakamaBackend(Runtime& runtime, NakamaOptions options, Http http)
        : runtime_(runtime), options_(std::move(options)), http_(std::move(http)) {
        if (options_.original_url.empty()) options_.original_url = options_.url;
        for (std::string* url : {&options_.url, &options_.original_url}) {
            while (url->ends_with('/')) url->pop_back();
        }
    }

    std::string name() const override { return "nakama " + options_.original_url; }

    Task<Result<Account>> sign_in(Credentials credentials) override {
        if (!is_server_address(options_.url)) {
            co_return fail(ErrorCode::invalid_argument,
                           "NakamaOptions::url must be like \"https://host:7350\", with no "
                           "password and no query");
        }
        auto player = std::make_shared<Player>(runtime_, http_, options_);
        Result<Account> account = co_await player->session.sign_in(std::move(credentials));
        if (account) player_ = std::move(player);
        co_return account;
    }

    Task<Result<>> submit_score(ScoreSubmission submission) override {
        return keeping(player_, player().scores.submit(std::move(submission)));
    }

    Task<Result<ScorePage>> read_scores(ScoreQuery query) override {
        Session& session = player().session;
        return keeping(player_, session.call(api::list_records, std::move(query), session.user()));
    }

    Task<Result<std::string>> write_save(SaveUpload upload) override {
        return keeping(player_, player().saves.write(std::move(upload)));
    }

    Task<Result<std::optional<RemoteSave>>> read_save(std::string slot) override {
        return keeping(player_, player().saves.read(std::move(slot)));
    }

    Task<Result<std::vector<RemoteSaveInfo>>> list_saves() override {
        return keeping(player_, player().saves.list());
    }

    Task<Result<>> remove_save(std::string slot, std::string base) override {
        return keeping(player_, player().saves.remove(std::move(slot), std::move(base)));
    }

    /// The server accepts a batch, and discards it.
    std::size_t max_events() const override { return 1; }

    Task<Result<>> send_events(std::vector<AnalyticsEvent> events) override {
        return keeping(player_, post_events(player().session, std::move(events)));
    }

private:
    Player& player() const {
        if (!player_) misuse("A Nakama back end was used before its sign_in had succeeded.");
        return *player_;
    }

    template <class T>
    static Task<T> keeping(std::shared_ptr<Player> player, Task<T> operation) {
        // Locals end in reverse order, which parameters need not.
        const std::shared_ptr<Player> kept = std::move(player);
        Task<T> running = std::move(operation);
        co_return co_await std::move(running);
    }

    Runtime& runtime_;
    NakamaOptions options_;
    Http http_;
    std::shared_ptr<Player> player_;
};

}  // namespace
}  // namespace detail::nakama

std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options, Http http) {
    return std::make_shared<detail::nakama::NakamaBackend>(runtime, std::move(options),
                                                           std::move(http));
}

std::shared_ptr<Backend> nakama_backend(Runtime& runtime, NakamaOptions options) {
    // A redirect could take the player's secret, which is in a body, to another server.
    return nakama_backend(runtime, std::move(options), Http(runtime, {.max_redirects = 0}));
}

}  // namespace hitchless
