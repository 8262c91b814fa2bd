#include <hitchless/net.hpp>

#include "page.hpp"

namespace http_page {

#include "http/intro.inc"

#include "http/requests.inc"

#include "http/downloads.inc"

}  // namespace http_page
