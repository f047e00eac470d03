#include "compile/compile.h"

static bool gave_up;

bool llvm_gave_up(void) {
    return gave_up;
}
