// Code that a page shows as refused. Each must fail to compile.
#include "page.hpp"

#ifdef DOCS_OWNING_LAMBDA
std::size_t look_up(const std::string& name);

hl::Task<> owning_lambda(hl::Runtime& runtime, std::string name) {
#include "tasks/gcc-12.part1.inc"
}
#endif
