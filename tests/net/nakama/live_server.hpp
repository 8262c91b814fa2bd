#pragma once

#include <string>
#include <string_view>

#include <hitchless/core/runtime.hpp>

/// The server that HITCHLESS_NAKAMA_URL names. It has the default keys, and test_boards.lua.
namespace hitchless::test::live {

std::string url();

/// Why tests cannot run against it, or against it through a `FaultProxy`. Empty if they can.
std::string unavailable();
std::string unavailable_through_proxy();

/// Creates a board of a kind that `Subject::fresh_board` names, or of the kind "countdown".
std::string create_board(Runtime& runtime, std::string_view kind, const std::string& name);

}  // namespace hitchless::test::live
