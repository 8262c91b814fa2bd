#pragma once

#include <functional>
#include <memory>
#include <string>

#include <hitchless/core/runtime.hpp>
#include <hitchless/net/backend.hpp>

namespace hitchless::test {

struct KillWorkload {
    /// `folder` lasts for the whole test, for a back end that needs one.
    using Factory = std::function<std::shared_ptr<Backend>(Runtime&, const std::string& folder)>;

    Factory client;   ///< For the program that is killed. Its `name()` must not change.
    Factory checker;  ///< A sound line to the same server.

    std::string summing_board;  ///< It adds up each player's scores.

    /// The share of the client's calls that lose their request or their reply, besides those that
    /// its own network loses.
    double loss = 0.3;

    int operations = 1000;
};

/// Queues scores, saves, removals and events for a new player in a program that is killed again and
/// again, and checks that all that was acknowledged arrives, and that no score counts twice.
///
/// That program is this one, running the current test again as far as this call.
void expect_all_to_arrive_despite_kills(const KillWorkload& workload);

}  // namespace hitchless::test
