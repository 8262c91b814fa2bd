#include <thread>

#include "platform/threads.hpp"

namespace hitchless::platform {

void sleep_for(Duration time) noexcept {
    std::this_thread::sleep_for(time);
}

}  // namespace hitchless::platform
