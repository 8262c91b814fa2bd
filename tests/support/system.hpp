#pragma once

#include <cstdlib>

namespace hitchless::test {

#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

/// As `./dev windows` runs it.
inline bool on_wine() {
    return on_windows && std::getenv("WINEPREFIX") != nullptr;
}

/// On Windows that takes a privilege, and MinGW's library cannot do it at all.
inline constexpr bool can_make_links = !on_windows;

}  // namespace hitchless::test
