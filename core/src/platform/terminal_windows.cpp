#include <io.h>

#include "platform/terminal.hpp"
#include "platform/win32.hpp"

namespace hitchless::platform {

bool is_terminal(std::FILE* stream) noexcept {
    const int descriptor = _fileno(stream);
    if (descriptor < 0) return false;  // A program with no console.
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime returns a handle as an integer.
    auto* console = reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) != FALSE &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE;
}

}  // namespace hitchless::platform
