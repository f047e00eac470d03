// Changes real artifacts by one byte, word or token, and runs each mutant against the goldens of
// its original. One that would pass must be on the list of what goldens ignore, in docs/goldens.md.
#pragma once

#include "build/build.h"
#include "suite/plan.h"

typedef struct Subject Subject;

typedef struct Mutant {
    GBytes *bytes;
    size_t offset; // of the change
} Mutant;

// How to make, change and look at the artifacts of one format.
typedef struct MutantFormat {
    const char *name;
    const Format *format;
    // NULL-terminated: with these, stock clang makes one from an OpenCL fixture. With NULL the
    // fixtures' own compilers do.
    const char *const *clang_flags;
    Mutant (*mutate)(GBytes *original, GRand *random);
    // Says what changed without the help of karat's reader; see changes.h.
    void (*describe)(const Subject *subject, Mutant mutant, GPtrArray *changes);
    // A target with a LastStep, to which the cases of the target before it are taken on; or NULL.
    // It needs tools that may be missing, so it runs only when it is named.
    const Target *target;
} MutantFormat;

// Up to one with no name.
extern const MutantFormat mutant_formats[];

struct Subject {
    const MutantFormat *format;
    const Settings *settings;
    Settings retargeted; // what `settings` points to, for a format with a target
    Artifact artifact;   // it owns the bytes
};

// subjects.c
// The Subjects of that format, from every `stride`th case. They borrow from the cases.
GPtrArray *subjects_new(const GPtrArray *cases, const MutantFormat *format, guint stride);

// mutate.c
Mutant mutate_byte(GBytes *original, GRand *random);
Mutant mutate_word(GBytes *original, GRand *random);
Mutant mutate_token(GBytes *original, GRand *random);

// judge.c
typedef enum MutantResult {
    MUTANT_REFUSED,  // it cannot be read, or a rule fails it
    MUTANT_DIFFERS,  // from a default golden
    MUTANT_CRASHED,  // which fails a case too
    MUTANT_IN_DEBUG, // only the `debug` golden shows it, and that is no default of the case
    MUTANT_SURVIVED,
} MutantResult;

MutantResult mutant_judge(const Subject *subject, GBytes *mutant);

// ignored.c
typedef struct Ignored {
    const Format *format;
    const char *what;   // as docs/goldens.md has it
    const char *change; // a pattern for a line as changes.h has it; may be NULL
    const char *was;    // the same for that line before the change, without the marks
} Ignored;

// Up to one with no format.
extern const Ignored ignored[];
// The row that covers a change, or NULL.
const Ignored *ignored_find(const Format *format, const char *change);

// campaign.c
typedef struct Campaign {
    const char *suite; // its folder, which becomes the working one
    guint seed;
    guint count;
    guint stride;     // 1 takes all of the suite's cases
    const char *only; // a format's name, or NULL
    const char *keep; // a folder for the mutants that are reported, or NULL
} Campaign;

// Appends the score, and each survivor that is not on the list. False if there is any, or if a
// format has no artifact.
bool campaign_run(const Campaign *campaign, GString *report);
