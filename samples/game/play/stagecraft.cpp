// The small tasks that scenes are written with.
#include "play/play.hpp"

namespace windward {
namespace {

hl::Task<> type_out(Speech& speech, std::string_view words) {
    for (hl::Interval letters(18ms); speech.words.size() < words.size();) {
        const auto count = static_cast<std::size_t>(co_await letters);
        speech.words = words.substr(0, speech.words.size() + count);
    }
    co_await hl::delay(1400ms);
}

}  // namespace

hl::Task<> expire_notices(Ui& ui) {
    for (hl::Interval second(1s);;) {
        ui.notice_seconds -= real(co_await second);
        if (ui.notice_seconds <= 0) ui.notice.clear();
    }
}

hl::Task<> pressed(Game& game, SDL_Keycode key) {
    while (co_await game.keys != key) continue;
}

hl::Task<> fade_to(Game& game, float darkness, hl::Duration length) {
    const float from = game.ui.fade;
    for (hl::Tween fade(length); co_await fade;) {
        game.ui.fade = mix(from, darkness, ease(fade.progress()));
    }
}

hl::Task<bool> choose(Game& game, const Menu& menu, SDL_Keycode yes, SDL_Keycode no) {
    game.ui.menu = menu;
    const auto choice = co_await hl::when_any(pressed(game, yes), pressed(game, no));
    game.ui.menu.reset();
    game.sound(Effect::chime);
    co_return choice.index == 0;
}

hl::Task<> say(Game& game, Speaker speaker, std::string_view words) {
    game.ui.speech = {speaker, ""};
    co_await hl::when_any(type_out(*game.ui.speech, words), pressed(game, SDLK_RETURN));
    game.ui.speech.reset();
}

void explode(Game& game, Vec2 at, float size) {
    game.sparks.burst(1, 0, {at, {}, palette::gold, 130 * size, 0.3F});
    game.sparks.burst(12, 220 * size, {at, {}, palette::ember, 44, 0.7F});
    game.sparks.burst(26, 620 * size, {at, {}, palette::gold, 10, 0.9F});
    game.shake = std::max(game.shake, 7 * size);
    game.sound(Effect::blast);
}

}  // namespace windward
