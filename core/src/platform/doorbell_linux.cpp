#include <cerrno>
#include <system_error>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <sys/eventfd.h>
#include <unistd.h>

#include "platform/doorbell.hpp"

namespace hitchless::platform {

Doorbell::Doorbell() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Doorbell::~Doorbell() {
    close(descriptor_);
}

void Doorbell::ring() const noexcept {
    eventfd_write(descriptor_, 1);
}

struct Doorbell::Listener::Native {
    void listen() {
        stream.async_read_some(asio::buffer(&rings, sizeof rings),
                               [this](const asio::error_code& error, std::size_t /*size*/) {
                                   if (error == asio::error::operation_aborted) return;
                                   listen();
                                   on_ring();
                               });
    }

    asio::posix::stream_descriptor stream;
    std::function<void()> on_ring;
    eventfd_t rings = 0;
};

Doorbell::Listener::Listener(const Doorbell& doorbell, asio::io_context& context,
                             std::function<void()> on_ring)
    : native_(new Native{{context, doorbell.descriptor_}, std::move(on_ring)}) {
    native_->listen();
}

Doorbell::Listener::~Listener() {
    native_->stream.release();  // The doorbell owns the descriptor.
}

}  // namespace hitchless::platform
