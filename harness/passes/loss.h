// What became of the work on a line, when a pass took its last instruction.
#pragma once

#include "passes/history.h"

// A line as an artifact gives it. The path is interned, so two are equal by their pointers.
typedef struct SourceLine {
    const char *path;
    uint32_t line;
} SourceLine;

// NULL and 0 for an instruction with no line.
SourceLine source_line_of(const Frame *frame);

static inline bool source_line_equal(SourceLine left, SourceLine right) {
    return left.path == right.path && left.line == right.line;
}

typedef enum LossKind {
    LOSS_UNKNOWN,
    LOSS_DELETED,
    LOSS_MOVED,   // to `moved_to`, which may be no line
    LOSS_INLINED, // the line is now a call site
} LossKind;

typedef struct Loss {
    LossKind kind;
    SourceLine moved_to;
    GPtrArray *before; // the text of the line's instructions
    GPtrArray *after;  // of those that have its work, or if that is unknown, of the new ones
} Loss;

Loss loss_of(SourceLine line, const Step *step);
void loss_clear(Loss *loss);
