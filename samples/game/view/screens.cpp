// The loading screen, menus and cutscenes, and the order in which a frame is drawn.
#include "view/view.hpp"

namespace windward {
namespace {

constexpr TextStyle headline{.size = text_size::title, .align = align::middle};
constexpr TextStyle caption{.color = palette::muted, .align = align::middle};

void draw_progress(const Canvas& canvas, const Progress& progress) {
    canvas.text("WINDWARD", screen_middle - Vec2{0, 110}, headline);
    canvas.bar({screen_middle + Vec2{-200, 10}, {400, 4}}, progress.part, palette::gold);
    canvas.text(progress.what, screen_middle + Vec2{0, 30}, caption);
}

void draw_menu(const Canvas& canvas, const Menu& menu) {
    constexpr float width = 600;
    constexpr float row_height = 32;
    const float height = 236 + row_height * real(menu.rows.size());
    const Vec2 top{screen_middle.x, screen_middle.y - height / 2};
    canvas.fill({top - Vec2{width / 2, 0}, {width, height}}, palette::panel);
    canvas.fill({top - Vec2{width / 2, 0}, {width, 3}}, palette::gold);
    canvas.text(menu.title, top + Vec2{0, 24}, headline);
    canvas.text(menu.subtitle, top + Vec2{0, 118}, caption);

    Vec2 at = top + Vec2{50 - width / 2, 166};
    for (const Menu::Row& row : menu.rows) {
        const Color color = row.marked ? palette::gold : palette::paper;
        canvas.fill({at - Vec2{0, 6}, {width - 100, 1}}, palette::faint);
        canvas.text(row.left, at, {.color = color, .width = 300});
        canvas.text(row.right, at + Vec2{width - 100, 0}, {.color = color, .align = align::right});
        at.y += row_height;
    }
    draw_hints(canvas, menu.keys, top.y + height - 48, text_size::body);
}

void draw_cutscene(const Canvas& canvas, const Ui& ui) {
    const float bar = std::round(116 * ui.letterbox);
    canvas.fill({{}, {screen_width, bar}}, palette::night);
    canvas.fill({{0, screen_height - bar}, {screen_width, bar}}, palette::night);
    if (!ui.speech) return;
    const auto& [speaker, words] = *ui.speech;
    canvas.fill({{280, 630}, {3, 60}}, speaker.color);
    canvas.text(speaker.name, {298, 628}, {.color = speaker.color});
    canvas.text(words, {298, 654}, {.size = text_size::large});
}

/// Centred on a panel that fits it.
void draw_label(const Canvas& canvas, std::string_view text, float y, TextStyle style) {
    const Vec2 size = canvas.measure(text, style.size) + Vec2{32, 14};
    canvas.fill({{screen_middle.x - size.x / 2, y - 7}, size}, palette::panel);
    style.align = align::middle;
    canvas.text(text, {screen_middle.x, y}, style);
}

}  // namespace

void draw_hints(const Canvas& canvas, std::span<const Hint> hints, float y, float size) {
    const auto room_for = [&](const char* text) { return canvas.measure(text, size).x + size / 2; };
    const float gap = 2 * size;
    float width = -gap;
    for (const auto& [key, action] : hints) width += room_for(key) + room_for(action) + gap;
    for (float x = screen_middle.x - width / 2; const auto& [key, action] : hints) {
        canvas.text(key, {x, y}, {.size = size, .color = palette::gold});
        canvas.text(action, {x + room_for(key), y}, {.size = size});
        x += room_for(key) + room_for(action) + gap;
    }
}

void draw_screens(const Game& game) {
    const Canvas& canvas = game.canvas;
    const Ui& ui = game.ui;
    draw_cutscene(canvas, ui);
    if (ui.menu) {
        draw_menu(canvas, *ui.menu);
        draw_label(canvas,
                   "Hot reload: edit and save " + (game.editable_folder() / Tuning::path).string(),
                   660, {.size = text_size::small});
    }
    canvas.fill({{}, screen_size}, palette::night.faded(ui.fade));
    if (ui.progress) draw_progress(canvas, *ui.progress);
    if (!ui.notice.empty()) draw_label(canvas, ui.notice, 612, {.color = palette::gold});
}

void draw(const Game& game) {
    game.canvas.clear();
    if (game.chapter != Chapter::loading) draw_world(game);
    if (game.chapter == Chapter::flight || game.chapter == Chapter::boss_fight) {
        draw_hud(game);
        if (game.ui.overlay) draw_overlay(game);
    }
    draw_screens(game);
}

}  // namespace windward
