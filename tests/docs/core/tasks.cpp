#include "page.hpp"

namespace tasks_page {

struct Path {};
struct Race {
    void begin(int laps, const Path& line);
};
Path find_racing_line();
std::size_t look_up(const std::string& name);

#include "tasks/intro.part1.inc"
#include "tasks/intro.part2.inc"

void intro(Race& race) {
#include "tasks/intro.part3.inc"
}

// The first part is in refusals.cpp.
hl::Task<> gcc_12(hl::Runtime& runtime, std::string name) {
#include "tasks/gcc-12.part2.inc"
}

}  // namespace tasks_page
