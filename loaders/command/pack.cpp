#include <cstdio>
#include <filesystem>

#include <hitchless/loaders/pack.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "pack/format.hpp"
#include "paths.hpp"

namespace hitchless::command {
namespace {

Result<PackReport> pack_with_progress(const PackArguments& arguments) {
    ProgressBar bar;
    return write_pack(arguments.folder, arguments.output,
                      {.codec = arguments.codec == "zstd" ? PackCodec::zstd : PackCodec::lz4,
                       .cook = !arguments.no_cook,
                       .workers = arguments.workers,
                       .progress = [&](const PackProgress& progress) {
                           bar.show(progress.files_done, progress.files);
                       }});
}

}  // namespace

Exit pack(const PackArguments& arguments) {
    if (detail::native_path(arguments.output).extension() != ".pack" &&
        holds_something_else(arguments.output, detail::pack::signature)) {
        return report({ErrorCode::invalid_argument,
                       arguments.output + ": this is not a pack; delete it or name another file"});
    }
    const Result<PackReport> packed = pack_with_progress(arguments);
    if (!packed) return report(packed.error());
    for (const Error& cause : packed->not_cooked) {
        std::fprintf(stderr, "hitchless: warning: not cooked, and stored as it is: %s\n",
                     printable(cause.message()).c_str());
    }
    std::printf("%s: %zu files, %zu cooked, %.1f MB from %.1f MB\n",
                printable(arguments.output).c_str(), packed->files, packed->cooked,
                static_cast<double>(packed->pack_bytes) / 1e6,
                static_cast<double>(packed->folder_bytes) / 1e6);
    return Exit::success;
}

}  // namespace hitchless::command
