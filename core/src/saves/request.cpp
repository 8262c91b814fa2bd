#include "saves/request.hpp"

#include <array>

#include "queue/dispatcher.hpp"
#include "reporting.hpp"

namespace hitchless::detail {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Carries a failure to the log hook or, once the hook may no longer be called, to standard error.
class FailureReport final : public MainWork {
public:
    FailureReport(Dispatcher& dispatcher, std::string message)
        : dispatcher_(dispatcher), message_(std::move(message)) {}

private:
    void run_on_main() override {
        log(dispatcher_, LogLevel::error, message_);
        delete this;
    }
    void abandon_on_main() noexcept override {
        log_to_standard_error(LogLevel::error, message_);
        delete this;
    }

    Dispatcher& dispatcher_;
    std::string message_;
};

std::span<const std::byte> bytes_of(const SaveData& data) {
    return std::visit(
        [](const auto& bytes) { return std::as_bytes(std::span(bytes.data(), bytes.size())); },
        data);
}

}  // namespace

void log_later(Dispatcher& dispatcher, std::string message) {
    deliver(dispatcher, *new FailureReport(dispatcher, std::move(message)));
}

SaveRequest::SaveRequest(Dispatcher& dispatcher, std::string_view slot, Action action)
    : dispatcher_(dispatcher), slot_(slot), action_(std::move(action)) {
    static constexpr std::array names{"save", "remove save", "read save", "list saves",
                                      "sync saves"};
    static_assert(names.size() == std::variant_size_v<Action>, "Name each action, in order.");
    span_.begin(dispatcher.profiler(), names[action_.index()], slot_);
}

template <class T>
void SaveRequest::answer(const Reply<T>& reply, Result<T> result) noexcept {
    span_.end(result);
    reply->set(std::move(result));
}

Result<> SaveRequest::check() const {
    if (std::holds_alternative<List>(action_) || std::holds_alternative<Call>(action_)) return {};
    return check_slot_name(slot_);
}

bool SaveRequest::needed() const noexcept {
    if (const auto* read = std::get_if<Read>(&action_)) {
        return read->reply->wanted() && !dispatcher_.stopped;
    }
    if (const auto* list = std::get_if<List>(&action_)) {
        return list->reply->wanted() && !dispatcher_.stopped;
    }
    return true;
}

void SaveRequest::take_over(SaveRequest& newer) {
    auto& mine = std::get<Write>(action_);
    auto& theirs = std::get<Write>(newer.action_);
    mine.data.swap(theirs.data);
    mine.time = theirs.time;
    span_.swap(newer.span_);
    for (Reply<>& reply : theirs.replies) mine.replies.push_back(std::move(reply));
}

void SaveRequest::perform(SlotFolder& folder, BufferAllocator& allocator) {
    const ProfileZone zone = span_.work("disk", slot_);
    std::visit(Overloaded{
                   [&](Write& write) {
                       finish(write,
                              folder.write(slot_, bytes_of(write.data), write.time, allocator));
                   },
                   [&](Remove& remove) { finish(remove, folder.remove(slot_)); },
                   [&](Read& read) { answer(read.reply, folder.read(slot_, allocator)); },
                   [&](List& list) { answer(list.reply, folder.list()); },
                   [&](Call& call) {
                       call->perform(folder, allocator);
                       span_.end("ok");
                   },
               },
               action_);
}

void SaveRequest::refuse(const Error& error) {
    const Result<> unless_empty = error.code() == ErrorCode::not_found ? Result<>() : fail(error);
    std::visit(Overloaded{
                   [&](Write& write) { finish(write, fail(error)); },
                   [&](Remove& remove) { finish(remove, unless_empty); },
                   [&](Read& read) { answer<Save>(read.reply, fail(error)); },
                   [&](List& list) {
                       answer(list.reply, unless_empty.map([] { return std::vector<SaveSlot>(); }));
                   },
                   [&](Call& call) {
                       span_.end(error.code());
                       call->refuse(error);
                   },
               },
               action_);
}

void SaveRequest::finish(Write& write, const Result<>& result) {
    // Freed first, so that a game which waits for one save before building the next never holds
    // two.
    static_cast<void>(SaveData(std::move(write.data)));
    log_failure("save", result);
    for (const Reply<>& reply : write.replies) answer(reply, result);
}

void SaveRequest::finish(Remove& remove, const Result<>& result) {
    log_failure("remove", result);
    answer(remove.reply, result);
}

/// Even if the future is awaited now, its task may be cancelled before the result arrives.
void SaveRequest::log_failure(std::string_view verb, const Result<>& result) const {
    if (result) return;
    const std::string subject = std::string("could not ").append(verb).append(" a slot");
    log_later(dispatcher_, result.error().about(subject).message());
}

}  // namespace hitchless::detail
