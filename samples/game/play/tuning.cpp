#include "play/tuning.hpp"

#include <sstream>

namespace windward {
namespace {

bool read_number(std::istream& words, float& number, float most) {
    return words >> number && number >= 1 && number <= most;
}

bool read_color(std::istream& words, Color& color) {
    unsigned hex = 0;
    if (!(words >> std::hex >> hex) || hex > 0xffffff) return false;
    color = rgb(hex);
    return true;
}

bool read_setting(const std::string& name, std::istream& words, Tuning& tuning) {
    if (name == "speed") return read_number(words, tuning.speed, 3000);
    if (name == "shots_per_second") return read_number(words, tuning.shots_per_second, 60);
    if (name == "trail") return read_color(words, tuning.trail);
    if (name == "bolts") return read_color(words, tuning.bolts);
    return false;
}

hl::Result<Tuning> parse_tuning(std::string_view text, Tuning tuning = {}) {
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        std::string name;
        if (words >> name && (!read_setting(name, words, tuning) || words >> name)) {
            return hl::fail(hl::ErrorCode::corrupt, "cannot use \"" + line + '"');
        }
    }
    return tuning;
}

}  // namespace

const char* const Tuning::original = R"(# Edit and save this while the game runs.
speed             620     # 1 to 3000 pixels a second
shots_per_second  9       # 1 to 60
trail             ff7a33  # red, green and blue
bolts             7fe3ff
)";

Tuning Tuning::defaults() {
    return parse_tuning(original).value();
}

hl::Result<Tuning> Tuning::decode(hl::AssetFile& file) {
    return hl::Text::decode(file).and_then(
        [](const hl::Text& text) { return parse_tuning(text.view(), defaults()); });
}

}  // namespace windward
