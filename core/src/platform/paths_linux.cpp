#include "platform/paths.hpp"
#include "platform/posix_paths.hpp"

namespace hitchless::platform {

Result<std::string> user_data_folder() {
    if (std::string data = folder_in("XDG_DATA_HOME"); !data.empty()) return data;
    if (const std::string home = folder_in("HOME"); !home.empty()) return home + "/.local/share";
    return fail(ErrorCode::io,
                "this user has no data folder: neither XDG_DATA_HOME nor HOME is an absolute path");
}

std::optional<std::string> respelled(const std::string& /*folder*/, std::string_view /*path*/) {
    return std::nullopt;
}

}  // namespace hitchless::platform
