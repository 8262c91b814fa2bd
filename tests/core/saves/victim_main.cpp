// saves_victim LAST_CHANGE KILL_STEP STAND_STILL: a `Victim` in the working folder, for a system
// that cannot fork.
#include <cstdio>

#include "victim.hpp"

int main(int count, char** arguments) {
    if (count != 4) return 2;
    hitchless::test::Victim victim{".", std::stoi(arguments[1]),
                                   static_cast<unsigned>(std::stoi(arguments[2])),
                                   std::stoi(arguments[3]) != 0};
    victim.play([](char word) { return std::putchar(word) != EOF && std::fflush(stdout) == 0; });
}
