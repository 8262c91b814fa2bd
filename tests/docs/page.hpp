#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hitchless/core.hpp>

// What every page takes for granted, as the README's program declares it.
namespace hl = hitchless;
using namespace std::chrono_literals;
