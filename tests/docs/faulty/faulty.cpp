#include "faulty/intro.inc"
#include "faulty/left-out.part1.inc"
// #include "faulty/left-out-2.inc"
