#include <hitchless/core/scripts/detail/recordable.hpp>

namespace hitchless::detail {

void Recording<std::string>::record(Playhead& playhead, const std::string& text) {
    Recording<std::uint32_t>::record(playhead, static_cast<std::uint32_t>(text.size()));
    playhead.record(std::as_bytes(std::span(text)));
}

std::optional<std::string> Recording<std::string>::recall(Playhead& playhead) {
    const std::optional<std::uint32_t> size = Recording<std::uint32_t>::recall(playhead);
    std::string text;
    if (!size || !playhead.recall_text(text, *size)) return std::nullopt;
    return text;
}

}  // namespace hitchless::detail
