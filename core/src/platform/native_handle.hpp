#pragma once

namespace hitchless::platform {

#ifdef _WIN32
using NativeHandle = void*;
inline constexpr void* no_handle = nullptr;
#else
using NativeHandle = int;
inline constexpr int no_handle = -1;
#endif

}  // namespace hitchless::platform
