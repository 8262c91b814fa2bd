#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hitchless::test {

using HeaderLines = std::vector<std::pair<std::string, std::string>>;

/// An HTTP/1.1 request, as it arrived.
struct SeenRequest {
    std::string method;
    std::string target;   ///< Path and query, not decoded.
    HeaderLines headers;  ///< Names are in lower case.
    std::string body;
    int connection = 0;  ///< Connections count from 0, in order of arrival.

    /// Empty if there is none. `name` is in lower case.
    std::string header(std::string_view name) const;
};

/// Removes the first request from `stream`, if all of it is there.
std::optional<SeenRequest> take_request(std::string& stream);

/// The bytes that send `request`.
std::string to_wire(const SeenRequest& request);

}  // namespace hitchless::test
