#pragma once

#include <optional>

#include <hitchless/net/http.hpp>

/// When a request is sent again. Any thread.
namespace hitchless::detail {

bool may_send_twice(const HttpRequest& request) noexcept;

/// Whether the same request may fare better a little later.
bool is_passing_status(int status) noexcept;

/// The wait that `Retry-After` asks for, or zero.
Duration retry_after(const HttpHeaders& headers);

/// The wait before the next retry, or empty if there is to be none. `chance` is from 0 to 1.
std::optional<Duration> retry_delay(const HttpOptions& options, unsigned retries_made,
                                    Duration asked, double chance) noexcept;

}  // namespace hitchless::detail
