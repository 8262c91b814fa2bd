#include <array>
#include <cstdint>

#include <sys/attr.h>
#include <sys/syslimits.h>
#include <unistd.h>

#include "platform/paths.hpp"
#include "platform/posix_paths.hpp"

namespace hitchless::platform {

Result<std::string> user_data_folder() {
    // In an app's sandbox, HOME is its container.
    const std::string home = folder_in("HOME");
    if (!home.empty()) return home + "/Library/Application Support";
    return fail(ErrorCode::io, "this user has no data folder: HOME is not an absolute path");
}

std::string stored_name_of(const std::string& path) {
    attrlist wanted{};
    wanted.bitmapcount = ATTR_BIT_MAP_COUNT;
    wanted.commonattr = ATTR_CMN_NAME;
    struct {
        std::uint32_t length;
        attrreference_t name;
        std::array<char, NAME_MAX * 3 + 1> text;
    } reply{};
    if (getattrlist(path.c_str(), &wanted, &reply, sizeof reply, FSOPT_NOFOLLOW) != 0) return {};
    return reinterpret_cast<const char*>(&reply.name) + reply.name.attr_dataoffset;
}

}  // namespace hitchless::platform
