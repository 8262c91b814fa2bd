#pragma once

#include <cstdint>
#include <string>

namespace hitchless {

/// What a player signs in with. The first sign-in makes the account.
struct Credentials {
    enum class Kind : std::uint8_t {
        device,  ///< `id` was made up on this device.
        custom,  ///< `id` comes from the studio's or a store's own accounts, on any device.
    };

    Kind kind = Kind::device;
    std::string id;    ///< A secret: whoever knows it is this player.
    std::string name;  ///< Shown on leaderboards, if the account is new. Empty leaves it open.
};

struct Account {
    std::string id;  ///< Public, and the same for as long as the account lives.
    std::string name;
};

}  // namespace hitchless
