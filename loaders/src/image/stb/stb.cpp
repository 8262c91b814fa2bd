#include "image/stb/stb.hpp"

#include <algorithm>
#include <climits>
#include <optional>
#include <utility>
#include <vector>

namespace hitchless::detail::image {
namespace {

/// Serves stb's allocations on this thread while it lives, so that stb's result is a `Buffer`.
class StbMemory {
public:
    explicit StbMemory(BufferAllocator& allocator) : allocator_(allocator) { current = this; }
    StbMemory(const StbMemory&) = delete;
    StbMemory& operator=(const StbMemory&) = delete;
    ~StbMemory() { current = nullptr; }

    void* allocate(std::size_t size) {
        Result<Buffer> buffer = allocator_.allocate(size);
        if (buffer) return buffers_.emplace_back(std::move(*buffer)).data();
        error_ = buffer.error();
        return nullptr;
    }

    /// Gives up the buffer that starts at `memory`.
    Buffer take(const void* memory) {
        const auto found = std::ranges::find_if(
            buffers_, [&](const Buffer& buffer) { return buffer.data() == memory; });
        return found == buffers_.end() ? Buffer() : std::move(*found);
    }

    const std::optional<Error>& error() const { return error_; }

    static inline thread_local StbMemory* current = nullptr;

private:
    BufferAllocator& allocator_;
    std::vector<Buffer> buffers_;
    std::optional<Error> error_;
};

}  // namespace
}  // namespace hitchless::detail::image

// Static, so that a game's own copy of stb shares neither symbols nor settings with this one.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_HDR
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_MALLOC(size) hitchless::detail::image::StbMemory::current->allocate(size)
#define STBI_FREE(memory) hitchless::detail::image::StbMemory::current->take(memory)
#define STBI_REALLOC(memory, size) nullptr  // These formats never call it.
#include <stb_image.h>

namespace hitchless::detail::image {
namespace {

struct Input {
    Bytes parts[2];

    /// Skips the bytes if `target` is null.
    static int read(void* input, char* target, int size) {
        auto wanted = static_cast<std::size_t>(size);
        for (Bytes& part : static_cast<Input*>(input)->parts) {
            const std::size_t count = std::min(wanted, part.size());
            if (target) target = std::copy_n(as_text(part).begin(), count, target);
            part = part.subspan(count);
            wanted -= count;
        }
        return size - static_cast<int>(wanted);
    }

    static void skip(void* input, int size) { read(input, nullptr, size); }
    static int at_end(void* input) { return static_cast<Input*>(input)->parts[1].empty() ? 1 : 0; }
};

}  // namespace

Result<Image> decode_with_stb(std::string_view header, Bytes body, Extent extent,
                              BufferAllocator& allocator) {
    // stb counts bytes of pixels and of the file in an int.
    if (std::max(extent.size(), header.size() + body.size()) > INT_MAX) {
        return fail(ErrorCode::too_large, "this format is limited to 2 GiB");
    }
    Input input{{{reinterpret_cast<const std::uint8_t*>(header.data()), header.size()}, body}};
    const stbi_io_callbacks callbacks{Input::read, Input::skip, Input::at_end};
    StbMemory memory(allocator);
    int width = 0;
    int height = 0;
    int channels = 0;
    const void* pixels =
        stbi_load_from_callbacks(&callbacks, &input, &width, &height, &channels, 4);
    if (pixels) return make_image(extent, memory.take(pixels));
    if (memory.error()) return fail(*memory.error());
    const std::string reason = stbi_failure_reason();
    return fail(reason == "too large" ? ErrorCode::too_large : ErrorCode::unsupported, reason);
}

}  // namespace hitchless::detail::image
