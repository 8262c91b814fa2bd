// A save is a `Flight`, followed by a snapshot of the Warden's script.
#include <cstring>
#include <type_traits>

#include "play/play.hpp"

namespace windward {
namespace {

static_assert(std::is_trivially_copyable_v<Flight>);

hl::Result<Flight> flight_in(std::span<const std::byte> save) {
    Flight flight;
    if (save.size() >= sizeof(Flight)) {
        std::memcpy(&flight, save.data(), sizeof(Flight));
        if (flight.version == Flight::newest_version) return flight;
    }
    return hl::fail(hl::ErrorCode::unsupported, "The save is from another version of the game");
}

}  // namespace

hl::Result<SaveBytes> capture(const Game& game) {
    return game.warden.snapshot().map([&](const hl::Snapshot& script) {
        SaveBytes save(sizeof(Flight) + script.size());
        std::memcpy(save.data(), &game.flight, sizeof(Flight));
        std::ranges::copy(script, save.begin() + sizeof(Flight));
        return save;
    });
}

hl::Result<> restore(Game& game, std::span<const std::byte> save) {
    const hl::Result<Flight> flight = flight_in(save);
    if (!flight) return hl::fail(flight.error());
    game.flight = *flight;

    // If a patch has changed the attack that was saved, that attack starts over.
    const std::span<const std::byte> script = save.subspan(sizeof(Flight));
    if (game.warden.restore(script) || game.warden.start(hl::saved_state(script).value_or(""))) {
        return {};
    }
    return game.warden.start("spiral");
}

std::string describe(std::span<const std::byte> save) {
    const hl::Result<Flight> flight = flight_in(save);
    if (!flight) return "from another version";
    const std::string place = flight->gates < route.size()
                                  ? "before gate " + std::to_string(flight->gates + 1)
                                  : "at the Warden";
    return std::to_string(flight->score) + " points, " + place;
}

}  // namespace windward
