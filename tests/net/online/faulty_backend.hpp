#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <hitchless/core/waits.hpp>
#include <hitchless/net/backend.hpp>

namespace hitchless::test {

/// Stands in front of a back end, to watch its calls and to make them fail.
class FaultyBackend final : public Backend {
public:
    struct Call {
        std::string_view method;
        std::string subject{};  ///< The board or the slot.
        const ScoreSubmission* score = nullptr;
        std::span<const AnalyticsEvent> events{};
    };

    /// An error from it takes the place of the call's result.
    using Hook = std::function<Result<>(const Call&)>;

    explicit FaultyBackend(std::shared_ptr<Backend> inner) : inner_(std::move(inner)) {}

    static Result<> lost() { return fail(ErrorCode::offline, "lost on the way"); }

    Hook on_request;
    Hook on_reply;  ///< Only for a call that has succeeded.
    std::function<bool(const Call&)> holds_request;
    std::function<bool(const Call&)> holds_reply;
    std::string server_name = "server";
    int under_way = 0;

    std::string name() const override { return server_name; }
    std::size_t max_events() const override { return inner_->max_events(); }

    Task<Result<Account>> sign_in(Credentials credentials) override {
        return pass({"sign_in"}, inner_->sign_in(std::move(credentials)));
    }

    Task<Result<>> submit_score(ScoreSubmission submission) override {
        auto call =
            pass({"submit_score", submission.board, &submission}, inner_->submit_score(submission));
        co_return co_await std::move(call);
    }

    Task<Result<ScorePage>> read_scores(ScoreQuery query) override {
        return pass({"read_scores", query.board}, inner_->read_scores(query));
    }

    Task<Result<std::string>> write_save(SaveUpload upload) override {
        return pass({"write_save", upload.slot}, inner_->write_save(upload));
    }

    Task<Result<std::optional<RemoteSave>>> read_save(std::string slot) override {
        return pass({"read_save", slot}, inner_->read_save(slot));
    }

    Task<Result<std::vector<RemoteSaveInfo>>> list_saves() override {
        return pass({"list_saves"}, inner_->list_saves());
    }

    Task<Result<>> remove_save(std::string slot, std::string base) override {
        return pass({"remove_save", slot}, inner_->remove_save(slot, std::move(base)));
    }

    Task<Result<>> send_events(std::vector<AnalyticsEvent> events) override {
        auto call = pass({"send_events", {}, nullptr, events}, inner_->send_events(events));
        co_return co_await std::move(call);
    }

private:
    template <class T>
    Task<Result<T>> pass(Call call, Task<Result<T>> real) {
        ++under_way;
        const std::unique_ptr<int, void (*)(int*)> counted(&under_way,
                                                           [](int* count) { --*count; });
        while (holds_request && holds_request(call)) co_await next_frame();
        const Result<> sent = on_request ? on_request(call) : Result<>();
        if (!sent) co_return fail(sent.error());
        Result<T> result = co_await std::move(real);
        while (holds_reply && holds_reply(call)) co_await next_frame();
        const Result<> answered = result && on_reply ? on_reply(call) : Result<>();
        if (!answered) co_return fail(answered.error());
        co_return std::move(result);
    }

    std::shared_ptr<Backend> inner_;
};

}  // namespace hitchless::test
