#include <hitchless/loaders/detail/json_text.hpp>

#include "data/position.hpp"

namespace hitchless::detail {

Result<> check_json_depth(std::string_view source, std::size_t max_depth) {
    std::size_t depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < source.size(); ++at) {
        const char next = source[at];
        if (next == '"') {
            quoted = !quoted;
        } else if (quoted) {
            if (next == '\\') ++at;
        } else if (next == ']' || next == '}') {
            if (depth > 0) --depth;
        } else if ((next == '[' || next == '{') && ++depth > max_depth) {
            return fail(ErrorCode::too_large, position_after(source.substr(0, at)) +
                                                  ": nested deeper than Json::max_depth (" +
                                                  std::to_string(max_depth) + ")");
        }
    }
    return {};
}

Error json_syntax_error(std::string_view source, std::size_t bytes_read,
                        std::string_view complaint) {
    // It begins "[json.exception...] parse error at ...: ", with a column that counts bytes, and
    // may end with a token of any length.
    complaint.remove_prefix(complaint.find(' ') + 1);
    if (complaint.starts_with("parse error")) complaint.remove_prefix(complaint.find(": ") + 2);
    constexpr std::size_t longest = 200;
    std::string cause(complaint.substr(0, std::min(complaint.find("; last read"), longest)));
    if (cause.ends_with("invalid literal")) {
        cause += "; JSON has no comments, NaN, Infinity, single quotes or bare words";
    }
    return {ErrorCode::corrupt, position_after(source.substr(0, bytes_read - 1)) + ": " + cause};
}

}  // namespace hitchless::detail
