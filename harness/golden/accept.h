// Accepting results into the golden folder, for `update` and `review`.
#pragma once

#include "golden/digest.h"
#include "golden/store.h"
#include "model/result.h"
#include "suite/config.h"

typedef struct Acceptor {
    const Config *config;
    GoldenStore *store;   // NULL for a dry run
    GPtrArray *changes;   // "created PATH", "updated PATH" and "deleted PATH"
    char *prefix;         // of those paths
    DigestEdits *digests; // accepted, and not yet written
} Acceptor;

// Takes the folder's lock, and says so on standard error if it must wait.
Acceptor *acceptor_new(const Config *config, bool dry_run, GError **error);
void acceptor_free(Acceptor *acceptor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Acceptor, acceptor_free)

// Accepts every difference but those that a `known-bug` expects; or, for a stale golden, its
// deletion. Takes those out of the result, whose status follows. Failures are ERROR_MACHINE.
bool accept_case(Acceptor *acceptor, CaseResult *result, GError **error);

// Writes each digest that has an accepted line. Call it once, at the end.
bool accept_digests(Acceptor *acceptor, GError **error);

bool accept_toolchain(Acceptor *acceptor, const char *record, GError **error);
