// Uploads a texture and its mipmaps to OpenGL in bands, a few each frame, and then reads it back.
// `GlTexture` and `upload` are the part to copy. The rest makes a context that needs no window.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <hitchless/core.hpp>
#include <hitchless/loaders.hpp>

namespace hl = hitchless;
using namespace std::chrono_literals;

namespace {

/// Hitchless destroys it on the main thread, where the context is, also if its load is cancelled.
class GlTexture {
public:
    GlTexture() { glGenTextures(1, &name_); }
    GlTexture(GlTexture&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    ~GlTexture() { glDeleteTextures(1, &name_); }

    void bind() const { glBindTexture(GL_TEXTURE_2D, name_); }

private:
    GLuint name_ = 0;
};

hl::Task<hl::Result<GlTexture>> upload(const hl::TextureData& data) {
    const hl::TextureLayout& layout = data.layout();
    if (layout.format != hl::PixelFormat::rgba8 || layout.swizzle != "rgba" || layout.depth > 1 ||
        layout.layers > 1 || layout.faces > 1) {
        co_return hl::fail(hl::ErrorCode::unsupported,
                           "this loader takes flat RGBA8 textures only");
    }
    GlTexture texture;
    texture.bind();
    glTexStorage2D(GL_TEXTURE_2D, layout.levels, layout.srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                   layout.width, layout.height);
    GLint allocated = GL_FALSE;
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &allocated);
    if (allocated == GL_FALSE)
        co_return hl::fail(hl::ErrorCode::too_large, "OpenGL has no room for it");

    for (const hl::TextureRegion& band : data.bands()) {
        co_await hl::yield_if_over_budget();
        texture.bind();  // The game may have drawn a frame since the last band.
        glTexSubImage2D(GL_TEXTURE_2D, band.level, 0, band.y, band.width, band.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, band.bytes.data());
    }
    co_return texture;
}

/// An OpenGL 4.2 context with no window, which lasts until the process ends.
bool make_context() {
    constexpr EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2,
                                  EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context != EGL_NO_CONTEXT &&
           eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/// A PPM file in which no two rows are alike, so that a misplaced band shows.
std::string test_picture(int width, int height) {
    std::string file = "P6 " + std::to_string(width) + ' ' + std::to_string(height) + " 255\n";
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) file += {char(x), char(y), char(y >> 8)};
    }
    return file;
}

bool holds(const GlTexture& texture, const hl::TextureData& data) {
    texture.bind();
    for (int level = 0; level < data.layout().levels; ++level) {
        const std::span<const std::byte> expected = data.region(level).bytes;
        std::vector<std::byte> pixels(expected.size());
        glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
        if (!std::ranges::equal(pixels, expected)) return false;
    }
    return glGetError() == GL_NO_ERROR;
}

}  // namespace

int main() {
    if (!make_context()) {
        std::fputs("EGL gives no OpenGL 4.2 context without a window; Mesa's would do\n", stderr);
        return 1;
    }
    const auto files = std::make_shared<hl::MemorySource>();
    files->write("picture.ppm", test_picture(1001, 750));

    // A game keeps the default of 2 ms. This small a budget spreads even a small picture out.
    hl::Runtime runtime({.budget = 10us});
    hl::Assets assets(runtime);
    assets.mount(files);
    assets.add_loader<GlTexture>([](hl::AssetFile& file) { return hl::TextureData::decode(file); },
                                 upload);

    const hl::Load<GlTexture> load = assets.load<GlTexture>("picture.ppm");
    while (!load.done()) {
        runtime.wait_for_work(16ms);
        runtime.tick(16ms);
        glBindTexture(GL_TEXTURE_2D, 0);  // As drawing would.
    }
    const std::string frames = std::to_string(runtime.frame());

    const auto texture = load.result();
    const auto original = runtime.wait(assets.load<hl::TextureData>("picture.ppm"));
    if (!texture || !original) {
        std::fprintf(stderr, "%s\n",
                     (texture ? original.error() : texture.error()).message().c_str());
        return 1;
    }
    const bool same = holds(**texture, **original);
    std::printf("%s: %d levels loaded in %s frames, and read back %s\n",
                reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
                (*original)->layout().levels, frames.c_str(), same ? "intact" : "WRONG");
    return same ? 0 : 1;
}
