#include "engine/mixer.hpp"

#include <algorithm>

#include "art/art.hpp"

namespace windward {

Mixer::Mixer() {
    SDL_AudioSpec format{};
    format.freq = samples_per_second;
    format.format = AUDIO_S16SYS;
    format.channels = 1;
    format.samples = 512;
    format.userdata = this;
    format.callback = [](void* mixer, Uint8* bytes, int size) {
        static_cast<Mixer*>(mixer)->fill(
            {reinterpret_cast<std::int16_t*>(bytes), static_cast<std::size_t>(size) / 2});
    };
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
    SDL_PauseAudioDevice(device_, 0);
}

Mixer::~Mixer() {
    SDL_CloseAudioDevice(device_);
}

void Mixer::play(hl::Asset<hl::Sound> sound) {
    const std::span<const std::int16_t> samples = sound->samples();
    SDL_LockAudioDevice(device_);
    voices_[next_voice_++ % voices_.size()] = {std::move(sound), samples};
    SDL_UnlockAudioDevice(device_);
}

void Mixer::loop(hl::Runtime& runtime, const hl::Music& music) {
    SDL_LockAudioDevice(device_);
    music_.emplace(runtime, music, hl::MusicOptions{.loop = true});
    SDL_UnlockAudioDevice(device_);
}

void Mixer::fill(std::span<std::int16_t> output) {
    std::ranges::fill(output, std::int16_t{0});
    if (music_) music_->read(output);
    for (Voice& voice : voices_) {
        const std::size_t count = std::min(output.size(), voice.left.size());
        for (std::size_t index = 0; index < count; ++index) {
            output[index] = static_cast<std::int16_t>(
                std::clamp(output[index] + voice.left[index], -32'768, 32'767));
        }
        voice.left = voice.left.subspan(count);
    }
}

}  // namespace windward
