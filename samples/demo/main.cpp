// Streams images into a 60 Hz loop, first the blocking way and then through Hitchless.
// usage: hitchless_demo [FOLDER]
#include <cstdio>
#include <string>
#include <vector>

#include "content.hpp"
#include "streaming.hpp"

namespace demo {
namespace {

using Paths = std::vector<std::string>;

hl::Result<Paths> images_in(const std::string& folder) {
    hl::Runtime runtime;
    hl::Assets assets(runtime);
    if (const hl::Result<> mounted = runtime.wait(assets.mount(folder)); !mounted) {
        return hl::fail(mounted.error());
    }
    hl::Result<Paths> paths = runtime.wait(assets.list());
    if (paths)
        std::erase_if(*paths,
                      [](const std::string& path) { return !hl::has_image_extension(path); });
    if (paths && paths->empty())
        return hl::fail(hl::ErrorCode::not_found, folder + " has no images");
    return paths;
}

/// Reads, decodes and uploads on the main thread, a sixtieth of the files in each frame.
void block_in(const FrameLoop& loop, const std::string& folder, const Paths& paths, Gpu& gpu,
              FrameTimes& times) {
    std::size_t next = 0;
    loop.run(times, [&] {
        for (std::size_t left = paths.size() / 60 + 1; left > 0 && next < paths.size(); --left) {
            const hl::Result<hl::Buffer> file =
                hl::read_file_blocking(folder + '/' + paths[next++]);
            if (!file) continue;
            if (const auto image = hl::decode_image(file->bytes())) gpu.upload(image->pixels());
        }
        return next == paths.size();
    });
}

int compare_on(const std::string& folder) {
    const hl::Result<Paths> paths = images_in(folder);
    if (!paths) {
        std::fprintf(stderr, "%s\n", paths.error().message().c_str());
        return 1;
    }
    std::printf("Loading %zu images in a 60 Hz loop that has 10 ms of its own work to do.\n\n",
                paths->size());
    const FrameLoop loop(Milliseconds(10));
    Gpu blocking_gpu;
    Gpu streaming_gpu;
    FrameTimes blocking;
    FrameTimes streaming;
    block_in(loop, folder, *paths, blocking_gpu, blocking);
    stream_in(loop, {folder}, *paths, streaming_gpu, streaming);

    print_heading();
    print_row("Blocking on the main thread", blocking);
    print_row("Hitchless", streaming);
    std::printf("\nUploaded %zu MB blocking and %zu MB streaming, to a simulated GPU.\n",
                blocking_gpu.uploaded() / 1'000'000, streaming_gpu.uploaded() / 1'000'000);
    return blocking_gpu.uploaded() == streaming_gpu.uploaded() ? 0 : 1;
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
    if (argc > 1) return demo::compare_on(argv[1]);

    std::puts("Generating content...");
    const demo::GeneratedContent content;
    content.add("world.png", 3584);
    for (int index = 0; index < 8; ++index)
        content.add("backdrop" + std::to_string(index) + ".png", 1024);
    for (int index = 0; index < 200; ++index)
        content.add("sprite" + std::to_string(index) + ".png", 128);
    return demo::compare_on(content.folder());
}
