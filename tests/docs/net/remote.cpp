#include <hitchless/loaders.hpp>
#include <hitchless/net.hpp>

#include "page.hpp"

namespace remote_page {

hl::Task<> intro(hl::Runtime& runtime, hl::Assets& assets, std::string signed_url) {
#include "remote/intro.inc"
#include "remote/signed-urls.inc"
}

}  // namespace remote_page
