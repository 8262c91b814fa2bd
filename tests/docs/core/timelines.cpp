#include "page.hpp"

namespace timelines_page {

struct Boss {
    void dim_lights();
    void say(std::string_view line);
    void shake(double strength);
};
void log(std::string_view message);

void add_intro(hl::States<Boss>& states) {
#include "timelines/intro.inc"
}

}  // namespace timelines_page
