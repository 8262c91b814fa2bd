#include "net/nakama/nakama_world.hpp"

#include <algorithm>

#include "nakama/save_layout.hpp"
#include "nakama/session.hpp"

namespace hitchless::test {
namespace {

Task<Result<>> once_true(std::function<bool()> done) {
    while (!done()) co_await next_frame();
    co_return Result<>();
}

}  // namespace

std::optional<std::uint16_t> loopback_port(const std::string& url) {
    const std::string start = "http://127.0.0.1:";
    if (!url.starts_with(start)) return std::nullopt;
    return static_cast<std::uint16_t>(std::stoi(url.substr(start.size())));
}

Http hasty_http(Runtime& runtime, unsigned retries) {
    return Http(runtime, {.proxy = "", .retries = retries, .retry_delay = 1ms});
}

void NakamaWorld::connect_to(const std::string& url) {
    options.url = proxy.emplace(*loopback_port(url)).url();
    proxy->on_request([this](const SeenRequest& request) {
        const std::scoped_lock lock(mutex_);
        const std::string& text = requests_.emplace_back(request.method + ' ' + request.target +
                                                         ' ' + request.body.substr(0, 300));
        if (broken_) return Fault::drop_request();
        for (Rule& rule : rules_) {
            if (text.find(rule.words) == std::string::npos || rule.skipped-- != 0) continue;
            broken_ = rule.breaks;
            return rule.fault;
        }
        return Fault();
    });
}

BackendWorld::Player NakamaWorld::device() {
    return sign_in(nakama_backend(runtime, options, hasty_http(runtime)), credentials);
}

void NakamaWorld::once(std::string words, Fault fault, int skipped) {
    const std::scoped_lock lock(mutex_);
    rules_.push_back({std::move(words), fault, skipped});
}

void NakamaWorld::break_at(std::string words, Fault fault, int skipped) {
    const std::scoped_lock lock(mutex_);
    rules_.push_back({std::move(words), fault, skipped, true});
}

void NakamaWorld::mend() {
    const std::scoped_lock lock(mutex_);
    broken_ = false;
}

int NakamaWorld::sent(std::string_view words) {
    const std::scoped_lock lock(mutex_);
    return static_cast<int>(std::ranges::count_if(
        requests_, [&](const std::string& text) { return text.find(words) != std::string::npos; }));
}

void NakamaWorld::forget_requests() {
    const std::scoped_lock lock(mutex_);
    requests_.clear();
}

void NakamaWorld::run_until(std::function<bool()> done) {
    value_of(once_true(std::move(done)));
}

void NakamaWorld::deliver_late() {
    const int answers = proxy->answer_count();
    held.open();
    run_until([&] { return proxy->answer_count() > answers; });
}

SaveUpload NakamaWorld::upload_of(const std::string& data, const std::string& base) {
    auto bytes = std::make_shared<Buffer>(*heap_allocator().allocate(data.size()));
    data.copy(reinterpret_cast<char*>(bytes->data()), data.size());
    return {"slot", bytes, fresh_id(), base};
}

std::string NakamaWorld::save_of(std::size_t parts, char letter) {
    std::string save(((parts - 1) * detail::nakama::part_bytes) + 1, letter);
    for (std::size_t part = 1; part < parts; ++part) {
        save[(part * detail::nakama::part_bytes) - 1] = static_cast<char>(part);
    }
    return save;
}

std::int64_t NakamaWorld::total(const Player& player, const std::string& board) {
    const ScorePage page = top(player, board);
    return page.entries.empty() ? 0 : page.entries[0].score.value;
}

void NakamaFaults::SetUp() {
    if (!GetParam().unavailable.empty()) GTEST_SKIP() << GetParam().unavailable;
    connect_to(GetParam().start(server_));
    options.settle_time = GetParam().settle_time;
    board = GetParam().fresh_board(runtime);
}

std::size_t NakamaFaults::stored_parts() {
    namespace nakama = detail::nakama;
    nakama::Session session(runtime, hasty_http(runtime), options);
    value_of(session.sign_in(credentials));
    const auto count = [&](const char* collection) {
        return value_of(session.send(nakama::api::list_objects(collection, session.user(), {})))
            .objects.size();
    };
    const std::size_t parts = count("hitchless_save_parts");
    EXPECT_EQ(count("hitchless_save_receipts"), parts);
    return parts;
}

}  // namespace hitchless::test
