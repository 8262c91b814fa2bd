#pragma once

#include <string>

#include "engine/sdl.hpp"
#include "geometry.hpp"
#include "options.hpp"

namespace windward {

constexpr int screen_width = 1280;
constexpr int screen_height = 720;
constexpr Vec2 screen_size{screen_width, screen_height};
constexpr Vec2 screen_middle = screen_size * 0.5F;

/// SDL and its renderer, which draws to memory if there is no display.
class Window {
public:
    explicit Window(const Options& options);

    SDL_Renderer& renderer() const { return *renderer_; }
    bool visible() const { return window_ != nullptr; }

    /// What has been drawn and not yet presented, as a PNG file.
    std::string screenshot() const;

private:
    struct Library {
        ~Library() { SDL_Quit(); }
    };

    Library library_;
    Owned<SDL_Window> window_;
    Owned<SDL_Surface> memory_;
    Owned<SDL_Renderer> renderer_;
};

}  // namespace windward
