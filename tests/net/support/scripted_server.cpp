#include "net/support/scripted_server.hpp"

#include <sys/socket.h>

#include "net/support/listener.hpp"

namespace hitchless::test {

ScriptedReply ScriptedReply::of(int status, std::string_view body, const HeaderLines& headers) {
    std::string bytes = "HTTP/1.1 " + std::to_string(status) + " Scripted\r\n";
    for (const auto& [name, value] : headers) {
        bytes.append(name).append(": ").append(value).append("\r\n");
    }
    bytes.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n\r\n");
    return raw(std::move(bytes.append(body)), Then::keep_alive);
}

struct ScriptedServer::State {
    explicit State(Handler first) : handler(std::move(first)) {}

    ScriptedReply handle(SeenRequest request) {
        const std::scoped_lock lock(mutex);
        ScriptedReply reply = handler ? handler(request) : ScriptedReply::of(404);
        seen.push_back(std::move(request));
        return reply;
    }

    void serve(const Listener::Connection& connection) {
        const Socket& socket = connection.socket;
        std::string stream;
        for (;;) {
            while (auto request = take_request(stream)) {
                request->connection = connection.index;
                const ScriptedReply reply = handle(std::move(*request));
                if (reply.gate) listener.wait_at(*reply.gate);
                socket.send_all(reply.bytes);
                if (reply.then == ScriptedReply::Then::hang) socket.ignore_until_closed();
                if (reply.then != ScriptedReply::Then::keep_alive) return;
            }
            char bytes[64 << 10];
            const ssize_t size = ::recv(socket.descriptor(), bytes, sizeof bytes, 0);
            if (size <= 0) return;
            stream.append(bytes, static_cast<std::size_t>(size));
        }
    }

    std::mutex mutex;
    Handler handler;
    std::vector<SeenRequest> seen;
    Listener listener{[this](Listener::Connection& connection) { serve(connection); }};
};

ScriptedServer::ScriptedServer(Handler handler)
    : state_(std::make_unique<State>(std::move(handler))) {}

ScriptedServer::~ScriptedServer() = default;

void ScriptedServer::set_handler(Handler handler) {
    const std::scoped_lock lock(state_->mutex);
    state_->handler = std::move(handler);
}

std::uint16_t ScriptedServer::port() const {
    return state_->listener.port();
}

std::string ScriptedServer::url(std::string_view path) const {
    return state_->listener.url(path);
}

std::vector<SeenRequest> ScriptedServer::requests() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->seen;
}

int ScriptedServer::request_count() const {
    const std::scoped_lock lock(state_->mutex);
    return static_cast<int>(state_->seen.size());
}

int ScriptedServer::connection_count() const {
    return state_->listener.accepted();
}

void ScriptedServer::close_connections() {
    state_->listener.close_connections();
}

}  // namespace hitchless::test
