// All the checks of a case, in the process that compiles it.
#pragma once

#include "cache/cache.h"
#include "model/result.h"
#include "suite/fixture.h"

typedef struct CheckOptions {
    // `kinds` is the checker's own affair. `full_debug` holds for dumps, and for nothing checked.
    BuildOptions build;
    bool compare_goldens;
    bool listing;
    uint32_t repeat;
} CheckOptions;

// Remembers the last program at `debug: none`, which the cases after it are compared with.
typedef struct Checker {
    CheckOptions options;
    Cache *cache; // borrowed; or NULL
    char *undebugged_id;
    Program *undebugged;
    Inputs *undebugged_inputs;
} Checker;

// Forgets that program. Call it when files may have changed, and at the end.
void checker_reset(Checker *checker);

// Adds the findings of the rules, as `allow` and `deny` have them. `undebugged` is the program of
// case_undebugged, or NULL. Call it before asking for the `lines` output.
void checker_run_rules(Build *build, const Program *undebugged);

// Compiles the case and runs the rules.
Build *checker_build(Checker *checker, const Case *test, const BuildOptions *options);

// Compiles and checks the case, or compares what the cache has of it. The caller gets the build
// too, for its logs.
CaseResult *checker_check(Checker *checker, const Case *test, Build **built);
