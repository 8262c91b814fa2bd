#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "support/gate.hpp"

namespace hitchless::test {

/// Owns a TCP socket.
class Socket {
public:
    Socket();
    explicit Socket(int descriptor);
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    int descriptor() const { return descriptor_; }
    bool connect_to_loopback(std::uint16_t port) const;

    /// Blocks until all is sent. False if the peer has gone.
    bool send_all(std::string_view bytes) const;

    /// Blocks, discarding what arrives, until the peer closes.
    void ignore_until_closed() const;

private:
    int descriptor_;
};

/// Accepts connections on a free port of 127.0.0.1, and serves each on a thread of its own.
class Listener {
public:
    struct Connection {
        Connection(int descriptor, int number) : socket(descriptor), index(number) {}

        Socket socket;
        int index;
        std::atomic<bool> cut = false;  ///< Set by `close_connections`.
        std::atomic<bool> finished = false;
        std::thread thread;
    };

    explicit Listener(std::function<void(Connection&)> serve);

    /// Closes every connection, opens the gates that they wait at, and joins their threads.
    ~Listener();

    std::uint16_t port() const { return port_; }
    std::string url(std::string_view path) const {
        return "http://127.0.0.1:" + std::to_string(port_).append(path);
    }
    int accepted() const { return accepted_; }

    /// While it does not listen, the port stays reserved and connecting to it is refused.
    void set_listening(bool listening);
    void close_connections();

    /// Blocks a connection's thread until `gate` opens, or the listener is destroyed.
    void wait_at(Gate& gate);

private:
    struct Acceptor;

    void admit(int descriptor);

    std::function<void(Connection&)> serve_;
    Socket reservation_;
    std::uint16_t port_ = 0;
    std::atomic<int> accepted_ = 0;
    std::unique_ptr<Acceptor> acceptor_;

    std::mutex mutex_;
    std::list<Connection> connections_;
    std::list<Gate*> gates_;
    bool stopping_ = false;
};

}  // namespace hitchless::test
