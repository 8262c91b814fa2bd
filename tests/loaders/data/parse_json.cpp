#include "parse_json.hpp"

#include <hitchless/loaders/json.hpp>

namespace hitchless::test {

Result<ParsedJson> ParsedJson::decode(AssetFile& file) {
    return Json::decode(file).map(
        [](const Json& json) { return ParsedJson{json.root().dump(), json.memory_size()}; });
}

}  // namespace hitchless::test
