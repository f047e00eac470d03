// clang spends a third of a small compile before the file's first line. Where a command line comes
// again and again, that part is precompiled. Private to this folder.
#pragma once

#include "bridge/clang.h"

// The prelude for this command line, borrowed until the next call; or NULL. Notes its inputs.
const ClangPrelude *prelude_find(const ClangInput *input);
// There is none for this command line from now on.
void prelude_give_up(const ClangInput *input);
