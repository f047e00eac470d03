// Accepting results into the golden folder, for `update` and `review`.
#pragma once

#include "golden/store.h"
#include "model/result.h"
#include "suite/config.h"

typedef struct Acceptor {
    const Config *config;
    GoldenStore *store; // NULL for a dry run
    GPtrArray *changes; // "created PATH", "updated PATH" and "deleted PATH"
    char *prefix;       // of those paths
} Acceptor;

// Takes the folder's lock, and says so on standard error if it must wait.
Acceptor *acceptor_new(const Config *config, bool dry_run, GError **error);
void acceptor_free(Acceptor *acceptor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acceptor, acceptor_free)

// Each takes what it accepts out of the result, whose status follows. Failures are ERROR_MACHINE.
bool accept_difference(Acceptor *acceptor, CaseResult *result, Difference *difference,
                       GError **error);
// Every difference but those that a `known-bug` expects; or, for a stale golden, its deletion.
bool accept_case(Acceptor *acceptor, CaseResult *result, GError **error);

bool accept_toolchain(Acceptor *acceptor, const char *record, GError **error);
