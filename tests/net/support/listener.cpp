#include "net/support/listener.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace hitchless::test {
namespace {

int or_throw(int result, const char* call) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), call);
    return result;
}

void switch_on(int descriptor, int level, int option) {
    const int on = 1;
    ::setsockopt(descriptor, level, option, &on, sizeof on);
}

sockaddr_in loopback(std::uint16_t port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

/// Gives the port, which the system chooses if `port` is 0.
std::uint16_t bind_to_loopback(const Socket& socket, std::uint16_t port) {
    switch_on(socket.descriptor(), SOL_SOCKET, SO_REUSEADDR);
    sockaddr_in address = loopback(port);
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    or_throw(::bind(socket.descriptor(), generic, size), "bind");
    or_throw(::getsockname(socket.descriptor(), generic, &size), "getsockname");
    return ntohs(address.sin_port);
}

}  // namespace

Socket::Socket() : Socket(or_throw(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")) {}

Socket::Socket(int descriptor) : descriptor_(descriptor) {
    switch_on(descriptor_, IPPROTO_TCP, TCP_NODELAY);
}

Socket::~Socket() {
    ::close(descriptor_);
}

bool Socket::connect_to_loopback(std::uint16_t port) const {
    const sockaddr_in address = loopback(port);
    return ::connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool Socket::send_all(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
}

void Socket::ignore_until_closed() const {
    char ignored[4096];
    while (::recv(descriptor_, ignored, sizeof ignored, 0) > 0) continue;
}

struct Listener::Acceptor {
    explicit Acceptor(Listener& listener) {
        bind_to_loopback(socket, listener.port_);
        or_throw(::listen(socket.descriptor(), SOMAXCONN), "listen");
        thread = std::thread([this, &listener] {
            while (!stopping) {
                const int accepted = ::accept4(socket.descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
                if (accepted >= 0) listener.admit(accepted);
            }
        });
    }

    ~Acceptor() {
        stopping = true;
        ::shutdown(socket.descriptor(), SHUT_RDWR);
        thread.join();
    }

    Socket socket;
    std::atomic<bool> stopping = false;
    std::thread thread;
};

Listener::Listener(std::function<void(Connection&)> serve)
    : serve_(std::move(serve)), port_(bind_to_loopback(reservation_, 0)) {
    set_listening(true);
}

Listener::~Listener() {
    set_listening(false);
    close_connections();
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
        for (Gate* gate : gates_) gate->open();
    }
    for (Connection& connection : connections_) connection.thread.join();
}

void Listener::set_listening(bool listening) {
    if (!listening) acceptor_.reset();
    if (listening && !acceptor_) acceptor_ = std::make_unique<Acceptor>(*this);
}

void Listener::close_connections() {
    const std::scoped_lock lock(mutex_);
    for (Connection& connection : connections_) {
        connection.cut = true;
        ::shutdown(connection.socket.descriptor(), SHUT_RDWR);
    }
}

void Listener::wait_at(Gate& gate) {
    std::unique_lock lock(mutex_);
    if (stopping_) return;
    const auto entry = gates_.insert(gates_.end(), &gate);
    lock.unlock();
    gate.pass();
    lock.lock();
    gates_.erase(entry);
}

void Listener::admit(int descriptor) {
    const std::scoped_lock lock(mutex_);
    connections_.remove_if([](Connection& connection) {
        if (!connection.finished) return false;
        connection.thread.join();
        return true;
    });
    Connection& connection = connections_.emplace_back(descriptor, accepted_++);
    connection.thread = std::thread([this, &connection] {
        serve_(connection);
        ::shutdown(connection.socket.descriptor(), SHUT_RDWR);
        connection.finished = true;
    });
}

}  // namespace hitchless::test
