#pragma once

#include <functional>

#include <hitchless/net/http.hpp>

namespace hitchless::detail::remote {

/// Any thread; takes no lock. Calls keep their order, and are dropped once the runtime has gone.
void run_on_network(Dispatcher& dispatcher, std::function<void()> call);

/// Network thread.
void run_on_network_after(const Http& http, Duration delay, std::function<void()> call);

}  // namespace hitchless::detail::remote
