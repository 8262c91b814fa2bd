#include <unistd.h>

#include "platform/terminal.hpp"

namespace hitchless::platform {

bool is_terminal(std::FILE* stream) noexcept {
    return isatty(fileno(stream)) != 0;
}

}  // namespace hitchless::platform
