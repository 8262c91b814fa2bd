#include "http/transfer.hpp"

#include <algorithm>

#include "http/client.hpp"
#include "http/fields.hpp"
#include "http/retry.hpp"
#include "queue/dispatcher.hpp"

namespace hitchless::detail {
namespace {

constexpr std::uint64_t default_response_limit = std::uint64_t{64} << 20;

/// Reading a short body that nobody wants is cheaper than a new connection.
constexpr std::uint64_t max_skipped_bytes = std::uint64_t{64} << 10;

Failure timed_out(std::string_view what, Duration limit, std::string_view setting) {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(limit).count();
    return fail(ErrorCode::timed_out, std::string(what) + ' ' + std::to_string(milliseconds) +
                                          " ms (" + std::string(setting) + ')');
}

Failure no_connection_in(Duration limit) {
    return timed_out("no connection in", limit, "HttpOptions::connect_timeout");
}

}  // namespace

HttpTransfer::HttpTransfer(std::shared_ptr<HttpClient> client, HttpLane lane, HttpRequest request,
                           std::shared_ptr<HttpReceiver> receiver)
    : dispatcher_(client->dispatcher),
      client_(std::move(client)),
      receiver_(std::move(receiver)),
      lane_(lane),
      request_(std::move(request)) {
    request_.max_bytes = request_.max_bytes.value_or(default_response_limit);
    if (request_.timeout) request_.timeout = to_duration(*request_.timeout);
    if (ProfilerHook* profiler = dispatcher_->profiler()) [[unlikely]] {
        span_.begin(profiler, "request", request_.method + ' ' + redacted_url(request_.url));
    }
    retain();  // Until `end`.
}

void HttpTransfer::signal(unsigned signals) noexcept {
    // Acquire-release: whoever finds no signal owns the queue node, which the last taker has left.
    if (signals_.fetch_or(signals, std::memory_order_acq_rel) != 0) return;
    retain();
    submit_to_network(*dispatcher_, *this);
}

void HttpTransfer::run_on_worker() noexcept {
    const unsigned signals = signals_.exchange(0, std::memory_order_acq_rel);  // See `signal`.
    if (!receiver_) {
        // It has ended.
    } else if ((signals & cancel_signal) != 0) {
        end(fail(ErrorCode::cancelled));
    } else if ((signals & start_signal) != 0) {
        begin();
    } else if (reply_.paused) {
        unpause();
    }
    release();
}

void HttpTransfer::abandon_on_worker() noexcept {
    const unsigned signals = signals_.exchange(0, std::memory_order_acq_rel);  // See `signal`.
    // One that has started is ended by its engine.
    if ((signals & start_signal) != 0) end(fail(ErrorCode::cancelled));
    release();
}

void HttpTransfer::begin() {
    engine_ = &client_->engine(lane_);
    alarm_ = engine_->admit(*this);
    start_route();
}

/// A retry also starts at the first URL, since the one that it redirects to may have expired.
void HttpTransfer::start_route() {
    Result<Url> url =
        check_request(request_)
            .and_then([&] { return check_field("User-Agent", client_->options.user_agent); })
            .and_then([&] { return Url::parse(request_.url); });
    if (!url) return end(fail(url.error()));
    route_.emplace(Route{std::move(*url)});
    wait_for_turn();
}

void HttpTransfer::wait_for_turn() {
    span_.enter("waiting its turn");
    queued_at_ = steady_now();
    set_alarm(Duration::max());
    origin_ = &engine_->enqueue(*this, route_->url.origin());
}

void HttpTransfer::take_turn() {
    span_.enter("waiting for the server");
    attempt_ =
        std::make_unique<HttpAttempt>(engine_->driver().blank_handle(), client_->options, lane_,
                                      request_, *route_, static_cast<Listener&>(*this));
    if (!deadline_) {
        deadline_ = saturating_add(steady_now(), request_.timeout.value_or(Duration::max()));
    }
    if (curl_easy_setopt(attempt_->handle(), CURLOPT_PRIVATE, this) != CURLE_OK ||
        engine_->driver().add(attempt_->handle()) != CURLM_OK) {
        return end(fail(ErrorCode::unsupported,
                        "libcurl is out of memory, or lacks TLS, proxies or another feature"));
    }
    // Connecting rings no alarm, so this one must also be in time for a silence that follows.
    const Duration silence = saturating_add(steady_now(), client_->options.stall_timeout);
    set_alarm(std::min(patience_ends(), silence));
}

void HttpTransfer::unpause() {
    reply_.paused = false;
    attempt_->last_activity = steady_now();
    // This hands over what libcurl has kept, and reports a failure there nowhere else.
    const CURLcode code = curl_easy_pause(attempt_->handle(), CURLPAUSE_CONT);
    if (code != CURLE_OK) on_curl_done(code);
}

HttpTransfer::Next HttpTransfer::on_head(StreamHead head) {
    span_.enter("receiving");
    reply_.heard = true;
    origin_->multiplexed = attempt_->multiplexed();
    std::optional<Error> refusal;
    if (const unsigned limit = client_->options.max_redirects; limit > 0 && is_redirect(head)) {
        Result<Route> next = route_->follow(request_, head, limit);
        if (next) {
            reply_.redirect.emplace(std::move(*next));
            return Next::go_on;
        }
        refusal = next.error();
    } else if (is_passing_status(head.status)) {
        reply_.retry_delay = delay_before_retry(retry_after(head.headers));
        if (reply_.retry_delay) return Next::go_on;
    }
    if (!head.ok() && !request_.accept_any_status) {
        reply_.failure = refusal.value_or(Error::from_status(
            head.status, "the server answered HTTP " + std::to_string(head.status)));
        return Next::go_on;
    }
    if (head.length.value_or(0) > *request_.max_bytes)
        return refuse(over_the_size_limit(*request_.max_bytes));
    head.url = route_->redirects == 0 ? request_.url : route_->url.text();
    reply_.given = true;
    const Result<> taken = receiver_->on_head(std::move(head));
    return taken ? Next::go_on : refuse(taken.error());
}

HttpTransfer::Next HttpTransfer::on_body(std::span<const std::byte> bytes) {
    if (!reply_.given) {
        reply_.body_bytes += bytes.size();
        return reply_.body_bytes > max_skipped_bytes ? Next::stop : Next::go_on;
    }
    if (bytes.size() > *request_.max_bytes - reply_.body_bytes)
        return refuse(over_the_size_limit(*request_.max_bytes));
    const Result<HttpReceiver::Flow> flow = receiver_->on_body(bytes);
    if (!flow) return refuse(flow.error());
    reply_.paused = *flow == HttpReceiver::Flow::paused;
    if (reply_.paused) return Next::pause;
    reply_.body_bytes += bytes.size();
    return Next::go_on;
}

HttpTransfer::Next HttpTransfer::refuse(Error error) {
    reply_.failure = std::move(error);
    reply_.given = false;
    return Next::stop;
}

void HttpTransfer::on_curl_done(CURLcode code) {
    // libcurl's own limit for connecting is later than the alarm, but may be noticed first.
    conclude(code == CURLE_OPERATION_TIMEDOUT && !attempt_->connected()
                 ? no_connection_in(client_->options.connect_timeout)
                 : attempt_->outcome(code));
}

void HttpTransfer::on_alarm(Duration now) {
    const bool late = now >= deadline_.value_or(Duration::max());
    if (!attempt_ && !late) return start_route();
    const HttpOptions& options = client_->options;
    if (!late && now < patience_ends()) {
        const Duration soonest = std::max(options.stall_timeout, Duration(1'000'000));
        return set_alarm(std::min(patience_ends(), saturating_add(now, soonest)));
    }
    if (attempt_) give_up_on_silence(*origin_, now);
    if (late) {
        const Error error =
            timed_out("took over", *request_.timeout, "HttpRequest::timeout").value();
        return end(fail(reply_.failure.value_or(error)));
    }
    conclude(attempt_->connected() ? timed_out("nothing came for", options.stall_timeout,
                                               "HttpOptions::stall_timeout")
                                   : no_connection_in(options.connect_timeout));
}

/// Those that wait behind a silent server would otherwise time out one batch after another.
void HttpTransfer::give_up_on_silence(HttpOrigin& origin, Duration now) {
    Duration heard = origin.last_heard;
    for (const HttpTransfer& other : origin.running) {
        if (other.reply_.paused) return;
        if (other.reply_.heard) heard = std::max(heard, other.attempt_->last_activity);
    }
    const Duration stall = client_->options.stall_timeout;
    for (std::size_t priority = 0; priority < priority_count; ++priority) {
        IntrusiveList<HttpTransfer>& lane = origin.waiting[static_cast<Priority>(priority)];
        for (auto waiting = lane.take_all(); HttpTransfer* other = waiting.pop_front();) {
            const Duration silence = now - std::max(heard, other->queued_at_);
            if (silence < std::min(other->request_.timeout.value_or(stall), stall)) {
                lane.push_back(*other);
            } else {
                other->end(timed_out("the server answered no request for", silence,
                                     "this one was waiting its turn"));
            }
        }
    }
}

void HttpTransfer::conclude(Result<> outcome) {
    close_attempt(outcome.has_value());
    Reply reply = std::exchange(reply_, {});
    if (reply.failure) return end(fail(*reply.failure));
    if (reply.redirect) {
        route_ = std::move(reply.redirect);
        return wait_for_turn();
    }
    if (!reply.retry_delay) {
        if (outcome || !may_send_twice(request_)) return end(std::move(outcome));
        const ErrorCode code = outcome.error().code();
        if (code != ErrorCode::offline && code != ErrorCode::timed_out) return end(outcome);
        using Retry = HttpReceiver::Retry;
        const Retry retry = reply.given ? receiver_->on_broken(request_.headers) : Retry::yes;
        if (retry == Retry::after_progress) retries_made_ = 0;
        if (retry != Retry::no) reply.retry_delay = delay_before_retry(Duration::zero());
        if (!reply.retry_delay) return end(std::move(outcome));
    }
    span_.enter("waiting to retry");
    ++retries_made_;
    set_alarm(saturating_add(steady_now(), *reply.retry_delay));
}

void HttpTransfer::close_attempt(bool finished) noexcept {
    if (reply_.heard) origin_->last_heard = std::max(origin_->last_heard, attempt_->last_activity);
    // libcurl may still hand over bytes that it kept during a pause.
    const bool given = std::exchange(reply_.given, false);
    engine_->driver().remove(attempt_->take_handle(), finished);
    reply_.given = given;
    // After a change of network, libcurl would put every request on the dead HTTP/2 connection
    // until the system gave that up. Its silence began a moment after the attempt's own.
    if (!finished && attempt_->connected()) {
        const Duration stall = client_->options.stall_timeout;
        engine_->driver().hang_up_if_silent(attempt_->local_port(), stall - stall / 8);
    }
    attempt_.reset();
    engine_->end_turn(*this, *std::exchange(origin_, nullptr));
}

void HttpTransfer::end(Result<> outcome) noexcept {
    if (attempt_) close_attempt(false);
    ListNode<HttpTransfer>::unlink();
    if (engine_ != nullptr) engine_->dismiss(alarm_);
    if (!outcome) {
        std::string subject = redacted_url(request_.url);
        if (route_ && route_->left_origin)
            subject += " (redirected to " + route_->url.origin() + ')';
        outcome = fail(outcome.error().about(subject));
    }
    span_.end(outcome);
    route_.reset();
    reply_ = {};
    request_ = HttpRequest(std::string());
    std::exchange(receiver_, nullptr)->on_end(std::move(outcome));
    client_.reset();
    release();
}

std::optional<Duration> HttpTransfer::delay_before_retry(Duration asked) {
    if (!may_send_twice(request_)) return std::nullopt;
    const auto delay = retry_delay(client_->options, retries_made_, asked, engine_->chance());
    // The real cause says more than a timeout in the middle of the wait would.
    return delay && saturating_add(steady_now(), *delay) < *deadline_ ? delay : std::nullopt;
}

Duration HttpTransfer::patience_ends() const noexcept {
    if (reply_.paused) return Duration::max();
    const HttpOptions& options = client_->options;
    Duration since = attempt_->last_activity;
    if (!attempt_->connected()) return saturating_add(since, options.connect_timeout);
    // Over HTTP/2 a server may send whole responses in turn, so older ones count as progress.
    if (origin_->multiplexed) {
        for (const HttpTransfer& other : origin_->running) {
            if (&other == this) break;
            if (other.reply_.heard) since = std::max(since, other.attempt_->last_activity);
        }
    }
    return saturating_add(since, options.stall_timeout);
}

void HttpTransfer::set_alarm(Duration time) {
    engine_->move_alarm(alarm_, std::min(time, deadline_.value_or(Duration::max())));
}

}  // namespace hitchless::detail
