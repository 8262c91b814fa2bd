#include "engine/window.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "art/picture.hpp"

namespace windward {
namespace {

bool open_display() {
    // Asked to find one where there is none, SDL prints errors from its search.
    const bool named = std::ranges::any_of(
        std::array{"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"}, SDL_getenv);
    if (!named && std::string_view(SDL_GetPlatform()) == "Linux") return false;

    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy";
}

}  // namespace

Window::Window(const Options& options) {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    if (options.software) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (SDL_Init(SDL_INIT_EVENTS) != 0) throw std::runtime_error(SDL_GetError());

    if (options.quick || !open_display()) {
        SDL_SetHintWithPriority("SDL_AUDIODRIVER", "dummy", SDL_HINT_OVERRIDE);
        memory_ = own(SDL_CreateRGBSurfaceWithFormat(0, screen_width, screen_height, 32,
                                                     SDL_PIXELFORMAT_RGB888));
        renderer_ = own(SDL_CreateSoftwareRenderer(memory_.get()));
        return;
    }
    window_ = own(SDL_CreateWindow("Windward", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   screen_width, screen_height, SDL_WINDOW_RESIZABLE));
    renderer_ = own(SDL_CreateRenderer(
        window_.get(), -1, options.software ? SDL_RENDERER_SOFTWARE : SDL_RENDERER_PRESENTVSYNC));
    SDL_RenderSetLogicalSize(renderer_.get(), screen_width, screen_height);
}

std::string Window::screenshot() const {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer_.get(), &width, &height);
    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) *
                                     static_cast<std::size_t>(height) * 3);
    if (SDL_RenderReadPixels(renderer_.get(), nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(),
                             width * 3) != 0) {
        throw std::runtime_error(SDL_GetError());
    }
    return encode_png(pixels, width, height);
}

}  // namespace windward
