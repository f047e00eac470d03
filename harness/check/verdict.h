// What a case's findings amount to, given its `allow`, `deny` and `known-bug`.
#pragma once

#include "model/result.h"
#include "suite/fixture.h"

// Drops the warnings that the case allows, and makes errors of those that it denies.
void verdict_weigh_rules(const Settings *settings, GPtrArray *findings);

// Marks the one finding that each `known-bug` expects, and adds an error for each `known-bug` whose
// check passed. `ran` has a bit (1 << Check) for each check that could have failed.
void verdict_apply_known_bugs(const Settings *settings, uint64_t ran, GPtrArray *findings);

// A result with no findings yet.
CaseResult *verdict_begin(const Case *test);

// Copies the findings in, with paths from the suite's folder, and sets the status.
void verdict_conclude(CaseResult *result, const GPtrArray *findings, const char *root);

// Whether `update` takes the result's differences: nothing else is wrong with it.
bool verdict_is_acceptable(const CaseResult *result);
