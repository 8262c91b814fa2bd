// The README's program stands alone: nothing is declared for it.
#include "README/intro.inc"
