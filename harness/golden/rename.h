// Two `code` or `ir` texts are the same if they differ only by a consistent renaming of the names
// that karat gives out within each function: "%Load2", "%fmul1", "BB3", "!tbaa1".
#pragma once

// `fresh`, renamed one to one within each function so that it has the names of `old` wherever it
// can. The texts are the same up to renaming exactly when the result equals `old`. A name keeps its
// stem, and names from the source, types, constants and hardware registers never change.
char *rename_to_match(const char *old, const char *fresh);
