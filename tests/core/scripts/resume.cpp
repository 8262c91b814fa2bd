// resume SNAPSHOT OUTPUT: finishes a saved duel in a process that never ran its beginning.
#include <fstream>
#include <iterator>

#include "duel.hpp"

int main(int count, char** arguments) {
    if (count != 3) return 2;
    std::ifstream input(arguments[1], std::ios::binary);
    const std::string snapshot(std::istreambuf_iterator<char>(input), {});
    std::ofstream(arguments[2]) << hitchless::test::duel::resume(snapshot);
}
