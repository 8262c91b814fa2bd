// Compiles only if core's headers survive the macros that a plain <windows.h> defines.
#include <bits/stdc++.h>
#include <windows.h>

// libstdc++ switches off these two, and MSVC does not.
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#include <hitchless/core.hpp>
#include <hitchless/core/atomic_file.hpp>
#include <hitchless/core/folder_watch.hpp>
#include <hitchless/core/scripts.hpp>
#include <hitchless/core/source.hpp>
#include <hitchless/core/std_future.hpp>
