#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>

#include <SDL.h>

#include <hitchless/core.hpp>
#include <hitchless/loaders.hpp>

namespace windward {

namespace hl = hitchless;
using namespace std::chrono_literals;

struct DestroyWithSdl {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
    void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
    void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
};

template <class T>
using Owned = std::unique_ptr<T, DestroyWithSdl>;

/// Takes what SDL has made, or throws its error.
template <class T>
Owned<T> own(T* made) {
    if (made == nullptr) throw std::runtime_error(SDL_GetError());
    return Owned<T>(made);
}

}  // namespace windward
