#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/folders.hpp"

namespace hitchless::test {

struct Ran {
    int status = -1;
    std::string output;
    std::string errors;
};

/// Runs the `hitchless` command. Standard error goes to `error_path` instead, if that is given.
inline Ran run_command(std::vector<std::string> arguments, const char* error_path = nullptr) {
    const TemporaryFolder folder;
    const std::string output = folder.path("output");
    const std::string errors = folder.path("errors");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
                                     error_path != nullptr ? error_path : errors.c_str(),
                                     O_WRONLY | O_CREAT | O_NOCTTY, 0600);
    arguments.insert(arguments.begin(), HITCHLESS_COMMAND);
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), environ) == 0) {
        waitpid(child, &status, 0);
    }
    posix_spawn_file_actions_destroy(&actions);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(output), contents_of(errors)};
}

}  // namespace hitchless::test
