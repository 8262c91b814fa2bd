#pragma once

#include <string>

#include "victim.hpp"

namespace hitchless::test {

/// Runs `victim` as a process, kills it once it has said '!', and returns all that it said.
std::string kill_when_asked(Victim victim);

}  // namespace hitchless::test
