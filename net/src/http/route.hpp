#pragma once

#include <optional>
#include <string>

#include <hitchless/net/http_message.hpp>

#include "http/url.hpp"

namespace hitchless::detail {

/// Where a request goes next, and what the redirects so far have left of it.
struct Route {
    /// Whether the header `name` is still sent.
    bool carries(std::string_view name) const noexcept;

    /// The route after the redirect in `head`, or why it is not followed.
    Result<Route> follow(const HttpRequest& request, const HttpHead& head, unsigned limit) const;

    Url url;
    unsigned redirects = 0;
    bool left_origin = false;  ///< It stays set if a later redirect leads back.
    bool became_get = false;
};

bool is_redirect(const HttpHead& head) noexcept;

}  // namespace hitchless::detail
