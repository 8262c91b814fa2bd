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
    add_workers_option(checker, checking.workers);
    checker.callback([&] { exit = check(checking); });

    try {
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
