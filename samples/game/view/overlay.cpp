// What the programmer sees: frame times, loads, memory and tasks.
#include "view/view.hpp"

namespace windward {
namespace {

constexpr std::size_t frames_shown = 130;
constexpr std::size_t tasks_shown = 10;

/// Lays its parts out from the top down.
class Panel {
public:
    explicit Panel(const Canvas& canvas) : canvas_(canvas) {
        canvas.fill({{left - 14, 16}, {width + 28, 452}}, palette::panel);
    }

    void row(std::string_view name, std::string_view value, Color color = palette::paper) {
        canvas_.text(name, {left, y_},
                     {.size = text_size::small, .color = palette::muted, .width = 120});
        canvas_.text(value, {left + width, y_},
                     {.size = text_size::small,
                      .color = color,
                      .align = align::right,
                      .width = width - 124});
        y_ += 18;
    }

    void bar(float part) {
        canvas_.bar({{left, y_ + 3}, {width, 4}}, part, palette::ice);
        y_ += 12;
    }

    void gap() {
        canvas_.fill({{left, y_ + 7}, {width, 1}}, palette::faint);
        y_ += 15;
    }

    /// A bar for each frame, with its update at the foot, under a line at the frame's deadline.
    void graph(std::span<const Frame> frames) {
        constexpr float height = 72;
        const float foot = y_ + 4 + height;
        const auto column = [&](float x, Milliseconds time, Color color) {
            const float top = std::round(height * saturate(time / (2 * frame_period)));
            canvas_.fill({{x, foot - top}, {2, top}}, color);
        };
        canvas_.fill({{left, foot - height}, {width, height}}, palette::paper.faded(0.05F));
        for (float x = left + width - 2 * real(frames.size()); const Frame& frame : frames) {
            column(x, frame.total, frame.late() ? palette::danger : palette::mint.lit(0.8F));
            column(x, frame.update, frame.late() ? palette::danger : palette::gold);
            x += 2;
        }
        canvas_.fill({{left, foot - height / 2}, {width, 1}}, palette::paper.faded(0.4F));
        canvas_.text("60 Hz", {left + 4, foot - height / 2 - 18},
                     {.size = text_size::small, .color = palette::muted});
        y_ = foot + 6;
    }

private:
    static constexpr float width = 2 * frames_shown;
    static constexpr float left = screen_width - 30 - width;

    const Canvas& canvas_;
    float y_ = 26;
};

float megabytes(std::size_t bytes) {
    return real(bytes) / (1 << 20);
}

void show_frames(Panel& panel, const Game& game) {
    const std::span<const Frame> frames = game.host.frames.latest(frames_shown);
    panel.row("Loads", game.blocking ? "BLOCKING" : "STREAMING",
              game.blocking ? palette::danger : palette::mint);
    panel.graph(frames);
    if (frames.empty()) return;
    const Frame worst = std::ranges::max(frames, {}, &Frame::total);
    panel.row("Worst frame", format("%.1f ms", worst.total.count()),
              worst.late() ? palette::danger : palette::mint);
    panel.row("Worst update",
              format("%.1f ms", std::ranges::max(frames, {}, &Frame::update).update.count()),
              palette::gold);
}

void show_memory(Panel& panel, const Game& game) {
    const float tile = megabytes(tile_bytes(game.options.tile_pixels()));
    const float used = megabytes(game.assets.usage<Tile>().bytes);
    const float budget = tile * Terrain::budget_tiles;
    panel.row("Loads in flight", format("%zu  (%.0f MB)", game.assets.loads_in_flight(),
                                        megabytes(game.assets.bytes_in_flight())));
    panel.row("Terrain in memory", format("%.0f of %.0f MB", used, budget), palette::ice);
    panel.bar(used / budget);
    panel.row("Whole world", format("%.0f MB", tile * tiles_across * tiles_across));
}

void show_tasks(Panel& panel, const Game& game) {
    const std::vector<hl::TaskInfo> tasks = hl::inspect(game.runtime);
    panel.row("Live tasks", std::to_string(tasks.size()));
    for (const hl::TaskInfo& task : std::span(tasks).first(std::min(tasks.size(), tasks_shown))) {
        std::string_view wait = task.waits_for;
        if (task.wait == hl::WaitKind::game_time) wait = wait.substr(0, wait.find(" of "));
        panel.row(task.name, wait, palette::muted.faded(0.7F));
    }
}

}  // namespace

void draw_overlay(const Game& game) {
    Panel panel(game.canvas);
    show_frames(panel, game);
    panel.gap();
    show_memory(panel, game);
    panel.gap();
    show_tasks(panel, game);
}

}  // namespace windward
