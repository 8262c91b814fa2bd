// The game's tasks, by the file that holds them. All run on the main thread, inside the tick.
#pragma once

#include <span>
#include <string>

#include "game.hpp"

namespace windward {

// story.cpp

/// The whole game, from the loading screen on. It ends only if content cannot be loaded.
hl::Task<hl::Result<>> story(Game& game);

// loading.cpp

hl::Task<hl::Result<>> load_content(Game& game);

// stagecraft.cpp

hl::Task<> expire_notices(Ui& ui);
hl::Task<> pressed(Game& game, SDL_Keycode key);
hl::Task<> fade_to(Game& game, float darkness, hl::Duration length = 400ms);

/// Shows `menu` until one of two keys is pressed, and gives whether it was `yes`.
hl::Task<bool> choose(Game& game, const Menu& menu, SDL_Keycode yes, SDL_Keycode no);

/// Types a line out, and leaves it up until it has been read or Enter is pressed.
hl::Task<> say(Game& game, Speaker speaker, std::string_view words);

void explode(Game& game, Vec2 at, float size);

// ship.cpp

hl::Task<> fly_ship(Game& game);
hl::Task<> fire_guns(Game& game);
hl::Task<> follow_ship(Game& game);

// shots.cpp

void launch(std::span<Shot> shots, Shot shot);
hl::Task<> move_shots(Game& game);

// gates.cpp

hl::Task<> pass_gate(Game& game, Vec2 gate);

// cutscene.cpp

hl::Task<> meet_the_warden(Game& game);

// warden.cpp

constexpr int spiral_volleys = 40;

hl::States<Game> warden_states();
hl::Task<> hover_warden(Game& game);

// saving.cpp

using SaveBytes = std::vector<std::byte>;

/// The flight and the Warden's place in its script.
hl::Result<SaveBytes> capture(const Game& game);
hl::Result<> restore(Game& game, std::span<const std::byte> save);

/// How far a save has come, for a menu.
std::string describe(std::span<const std::byte> save);

// online.cpp

constexpr const char* save_slot = "flight";
constexpr const char* board = "arcade";

/// The player's account, with its local files in the folder `device`.
hl::Online connect(Game& game, const std::string& device);

hl::Task<> save_when_asked(Game& game);

/// Empty if there is no save, or if the player has been told why it cannot be read.
hl::Task<std::optional<hl::CloudSave>> read_save(Game& game);

/// Asks the player which save to keep.
hl::Task<hl::Keep> settle_conflict(Game& game);
hl::Task<> show_results(Game& game, bool won);

}  // namespace windward
