// What the spelling of generated source tells without a parser: where its functions are, and what
// each line does. It knows no types, so every `*` between two values is OP_FMUL.
#pragma once

#include "model/program.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

typedef struct Outline Outline;

typedef struct OutlineLine {
    const char *function; // NULL outside one; the outline owns it
    bool undecided;       // the line leaves a declaration open, which may yet be a function's
    uint32_t depth;       // in braces
    uint32_t ops;         // OpClass bits
} OutlineLine;

Outline *outline_new(void);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

// Takes the next line that has code, as source_line_code gives it.
OutlineLine outline_read(Outline *outline, const char *code);
