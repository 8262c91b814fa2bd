#include "net/support/fault_proxy.hpp"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <random>
#include <utility>

#include <poll.h>
#include <sys/socket.h>

#include "net/support/listener.hpp"

namespace hitchless::test {

using ProxyClock = std::chrono::steady_clock;

/// One direction of a connection: bytes wait here until they are due.
class DelayLine {
public:
    explicit DelayLine(const Socket& destination) : destination_(destination) {}

    void push(std::string_view bytes, ProxyClock::time_point due) {
        if (bytes.empty()) return;
        pieces_.push_back({std::string(bytes), due});
        held_ += bytes.size();
    }

    bool empty() const { return pieces_.empty(); }

    /// The bound allows over 2 GB/s at a round trip of 50 ms.
    bool full() const { return held_ > (64 << 20); }

    ProxyClock::time_point due() const {
        return empty() ? ProxyClock::time_point::max() : pieces_.front().due;
    }

    /// Sends what is due, as far as that does not block. False if the destination has gone.
    bool flush() {
        while (due() <= ProxyClock::now()) {
            const std::string& bytes = pieces_.front().bytes;
            const ssize_t sent = ::send(destination_.descriptor(), bytes.data() + offset_,
                                        bytes.size() - offset_, MSG_NOSIGNAL | MSG_DONTWAIT);
            if (sent < 0) return errno == EAGAIN || errno == EINTR;
            offset_ += static_cast<std::size_t>(sent);
            if (offset_ < bytes.size()) continue;
            held_ -= std::exchange(offset_, 0);
            pieces_.pop_front();
        }
        return true;
    }

private:
    struct Piece {
        std::string bytes;
        ProxyClock::time_point due;
    };

    const Socket& destination_;
    std::deque<Piece> pieces_;
    std::size_t offset_ = 0;
    std::size_t held_ = 0;
};

struct FaultProxy::State {
    State(std::uint16_t port, std::chrono::microseconds round_trip);

    template <class Script, class Subject>
    Fault ask(const Script& script, const Subject& subject) {
        const std::scoped_lock lock(mutex);
        const Fault fault = script ? script(subject) : Fault();
        if (fault.kind != Fault::Kind::none) ++faults;
        return fault;
    }

    const std::uint16_t server_port;
    const std::chrono::microseconds one_way;
    std::atomic<int> requests = 0;
    std::atomic<int> answers = 0;
    std::atomic<int> faults = 0;
    std::mutex mutex;
    std::function<Fault(int)> connection_script;
    std::function<Fault(const SeenRequest&)> request_script;
    Listener listener;
};

/// Carries one connection, on that connection's thread.
class FaultProxy::Relay {
public:
    Relay(State& proxy, Listener::Connection& client)
        : proxy_(proxy),
          client_(client),
          established_(ProxyClock::now() + 2 * proxy.one_way),
          fault_(proxy.ask(proxy.connection_script, client.index)) {
        if (fault_.kind != Fault::Kind::none) protocol_ = Protocol::opaque;
    }

    void run() {
        if (!server_.connect_to_loopback(proxy_.server_port)) return;
        while (!client_.cut && up_.flush() && down_.flush()) {
            if (closing_ && up_.empty() && down_.empty()) return;
            if (!withheld_.empty() && down_.empty()) {
                proxy_.listener.wait_at(*std::exchange(fault_, {}).gate);
                from_server(std::exchange(withheld_, {}));
            }
            wait_and_read();
        }
    }

private:
    enum class Protocol : std::uint8_t { unknown, http, opaque };

    void wait_and_read() {
        const auto now = ProxyClock::now();
        auto wake = now + std::chrono::milliseconds(100);  // To notice `cut`.
        const auto watch = [&](const Socket& socket, bool read, const DelayLine& outgoing) {
            const bool write = outgoing.due() <= now;
            if (!write) wake = std::min(wake, outgoing.due());
            const auto events = static_cast<short>((read ? POLLIN : 0) | (write ? POLLOUT : 0));
            return pollfd{events ? socket.descriptor() : -1, events, 0};
        };
        pollfd sockets[] = {
            watch(client_.socket, !closing_ && !up_.full() && !delivering_late_, down_),
            watch(server_, !closing_ && !down_.full() && withheld_.empty(), up_),
        };
        const timespec timeout{0, std::chrono::nanoseconds(wake - now).count()};
        ::ppoll(sockets, 2, &timeout, nullptr);
        if (const auto bytes = read(sockets[0]); !bytes.empty()) from_client(bytes);
        if (const auto bytes = read(sockets[1]); !bytes.empty()) from_server(bytes);
    }

    std::string_view read(const pollfd& socket) {
        if (closing_ || !(socket.events & POLLIN) || !(socket.revents & ~POLLOUT)) return {};
        const ssize_t size = ::recv(socket.fd, buffer_.data(), buffer_.size(), 0);
        closing_ = size <= 0;
        return {buffer_.data(), closing_ ? 0 : static_cast<std::size_t>(size)};
    }

    void from_client(std::string_view bytes) {
        if (protocol_ == Protocol::unknown) {
            const bool http = bytes[0] >= 'A' && bytes[0] <= 'Z' && !bytes.starts_with("PRI ");
            protocol_ = http ? Protocol::http : Protocol::opaque;
        }
        if (protocol_ == Protocol::opaque) return to_server(bytes);

        stream_.append(bytes);
        while (auto request = take_request(stream_)) {
            request->connection = client_.index;
            fault_ = proxy_.ask(proxy_.request_script, *request);
            ++proxy_.requests;
            unanswered_ = true;
            to_server(to_wire(*request));
        }
    }

    void to_server(std::string_view bytes) {
        if (fault_.kind == Fault::Kind::silence) return;
        if (fault_.kind == Fault::Kind::hold_request) {
            proxy_.listener.wait_at(*std::exchange(fault_, {}).gate);
            delivering_late_ = true;
        }
        if (fault_.kind == Fault::Kind::cut_request) closing_ = !cut_off(bytes).empty();
        up_.push(bytes, std::max(ProxyClock::now(), established_) + proxy_.one_way);
    }

    void from_server(std::string_view bytes) {
        if (std::exchange(unanswered_, false)) ++proxy_.answers;
        delivering_late_ = false;
        if (fault_.kind == Fault::Kind::cut_reply) closing_ = !cut_off(bytes).empty();
        if (fault_.kind == Fault::Kind::hold_reply) withheld_ = cut_off(bytes);
        down_.push(bytes, ProxyClock::now() + proxy_.one_way);
    }

    /// Shortens `bytes` to what the fault still lets through, and returns the rest.
    std::string_view cut_off(std::string_view& bytes) {
        const std::string_view rest = bytes.substr(std::min(bytes.size(), fault_.bytes));
        bytes.remove_suffix(rest.size());
        fault_.bytes -= bytes.size();
        return rest;
    }

    State& proxy_;
    Listener::Connection& client_;
    const ProxyClock::time_point established_;
    Fault fault_;
    Protocol protocol_ = Protocol::unknown;
    Socket server_;
    DelayLine up_{server_};
    DelayLine down_{client_.socket};
    std::string buffer_ = std::string(128 << 10, '\0');
    std::string stream_;
    std::string withheld_;
    bool closing_ = false;
    bool unanswered_ = false;
    bool delivering_late_ = false;  ///< A server abandons a request whose connection closes.
};

FaultProxy::State::State(std::uint16_t port, std::chrono::microseconds round_trip)
    : server_port(port),
      one_way(round_trip / 2),
      listener([this](Listener::Connection& client) { Relay(*this, client).run(); }) {}

FaultProxy::FaultProxy(std::uint16_t server_port, std::chrono::microseconds round_trip)
    : state_(std::make_unique<State>(server_port, round_trip)) {}

FaultProxy::~FaultProxy() = default;

std::uint16_t FaultProxy::port() const {
    return state_->listener.port();
}

std::string FaultProxy::url(std::string_view path) const {
    return state_->listener.url(path);
}

void FaultProxy::on_connection(std::function<Fault(int)> script) {
    const std::scoped_lock lock(state_->mutex);
    state_->connection_script = std::move(script);
}

void FaultProxy::on_request(std::function<Fault(const SeenRequest&)> script) {
    const std::scoped_lock lock(state_->mutex);
    state_->request_script = std::move(script);
}

void FaultProxy::lose_at_random(double fraction, std::uint32_t seed) {
    on_request([fraction, random = std::mt19937(seed)](const SeenRequest&) mutable {
        if (!std::bernoulli_distribution(fraction)(random)) return Fault();
        // No HTTP message is as short as this, so each cut takes effect.
        const std::size_t bytes = random() % 2 == 0 ? 0 : random() % 32;
        return random() % 2 == 0 ? Fault::cut_request(bytes) : Fault::cut_reply(bytes);
    });
}

void FaultProxy::refuse(bool refusing) {
    state_->listener.set_listening(!refusing);
    if (refusing) close_connections();
}

void FaultProxy::close_connections() {
    state_->listener.close_connections();
}

int FaultProxy::connection_count() const {
    return state_->listener.accepted();
}

int FaultProxy::request_count() const {
    return state_->requests;
}

int FaultProxy::answer_count() const {
    return state_->answers;
}

int FaultProxy::fault_count() const {
    return state_->faults;
}

}  // namespace hitchless::test
