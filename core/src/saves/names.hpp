#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <hitchless/core/save_slots.hpp>

/// How users' text becomes the names of files and folders. docs/saves.md gives the rules.
namespace hitchless::detail {

enum class Copy : bool { newest, previous };

Result<> check_slot_name(std::string_view slot);

/// Valid on every common file system, and distinct even where case and accents are folded.
std::string file_name_of(std::string_view slot, Copy copy);

/// Empty for a name that `file_name_of` never gives.
std::optional<std::string> slot_of_file(std::string_view file_name);

/// The absolute path of `part` in the game's own folder among this user's data.
Result<std::string> folder_in_game(std::string_view game, std::string_view part);

/// An absolute path.
Result<std::string> folder_for(SaveOptions options);

}  // namespace hitchless::detail
