#include <hitchless/net.hpp>

#include "page.hpp"

namespace analytics_page {

void intro(hl::Online& online) {
#include "analytics/intro.inc"
}

void an_http_endpoint(hl::Runtime& runtime, const std::string& key) {
#include "analytics/an-http-endpoint.inc"
}

}  // namespace analytics_page
