#include <csignal>

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "victim_process.hpp"

namespace hitchless::test {

std::string kill_when_asked(Victim victim) {
    int ends[2]{};
    if (pipe(ends) != 0) return "no pipe";
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        victim.play([&](char word) { return write(ends[1], &word, 1) == 1; });
    }
    close(ends[1]);
    std::string said;
    for (char word = 0; read(ends[0], &word, 1) == 1; said += word) {
        if (word == '!') kill(child, SIGKILL);
    }
    close(ends[0]);
    int status = 0;
    EXPECT_TRUE(child > 0 && waitpid(child, &status, 0) == child);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    return said;
}

}  // namespace hitchless::test
