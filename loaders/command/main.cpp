#include <exception>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace hitchless::command {
namespace {

void add_workers_option(CLI::App& command, unsigned& workers) {
    command.add_option("--workers", workers, "Worker threads (default: by the number of cores)")
        ->check(CLI::Range(1, 256));
}

Exit run(int argc, char** argv) {
    CLI::App app("Checks and prepares a game's content.", "hitchless");
    app.set_version_flag("--version", HITCHLESS_VERSION);
    app.require_subcommand(1);
    Exit exit = Exit::success;

    CheckArguments checking;
    CLI::App& checker = *app.add_subcommand("check", "Load every asset, and list those that fail");
    checker.add_option("PATH", checking.path, "A folder, a zip, a pack or one file")->required();
    checker.add_flag("--json", checking.json, "Print every asset as JSON");
    checker.add_option("--trace", checking.trace, "Write a trace that ui.perfetto.dev opens")
        ->type_name("FILE")
        ->check([](const std::string& path) { return path.empty() ? "needs a file's name" : ""; });
    add_workers_option(checker, checking.workers);
    checker.callback([&] { exit = check(checking); });

    PackArguments packing;
    CLI::App& packer = *app.add_subcommand("pack", "Cook a folder into one file that loads fast");
    packer.add_option("DIR", packing.folder, "The folder to pack")->required();
    packer.add_option("OUT", packing.output, "The pack to write or replace")->required();
    packer.add_option("--codec", packing.codec, "lz4 (default) loads fastest; zstd is smaller")
        ->check(CLI::IsMember({"lz4", "zstd"}));
    packer.add_flag("--no-cook", packing.no_cook, "Keep images as their files, not as pixels");
    add_workers_option(packer, packing.workers);
    packer.callback([&] { exit = pack(packing); });

    ListArguments listing;
    CLI::App& lister = *app.add_subcommand("list", "Show the files in a folder, a zip or a pack");
    lister.add_option("PATH", listing.path, "A folder, a zip or a pack")->required();
    lister.add_flag("--json", listing.json, "Print the files as JSON");
    lister.callback([&] { exit = list(listing); });

    try {
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 204
        argv = app.ensure_utf8(argv);  // Windows gives `main` its legacy code page.
#endif
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? Exit::success : Exit::bad_usage;
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        return report({ErrorCode::io, "cannot write to standard output"});
    }
    return exit;
}

}  // namespace
}  // namespace hitchless::command

int main(int argc, char** argv) {
    using namespace hitchless;
    try {
        return static_cast<int>(command::run(argc, argv));
    } catch (const std::exception& error) {
        return static_cast<int>(command::report({ErrorCode::exception, error.what()}));
    }
}
