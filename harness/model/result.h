// What a run found. It is data only: workers send it, `merge` reads it, reporters render it.
// Paths are relative to the suite's folder.
#pragma once

#include "base/error.h"
#include "model/finding.h"

enum { RESULT_FORMAT = 1 };

typedef enum Status {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_KNOWN_BUG,
    STATUS_TOTAL,
} Status;

// Indexed by Status, and NULL-terminated.
extern const char *const status_names[];

// A golden that is not what the case gives. Each has a `golden` or `missing-golden` finding whose
// file is `path`.
typedef struct Difference {
    char *kind;
    char *path;
    char *diff;         // diff_unified from the golden to the output; NULL if the golden is missing
    char *actual;       // the output; not in stored results, and NULL once it is written somewhere
    char *kinds;        // in a digest's line, those whose hashes differ: "code,lines"; else NULL
    bool only_findings; // in a `lines` golden, only the warnings at its end differ
    bool only_format;   // the goldens are of an earlier format, and have the same instructions
} Difference;

// An array that owns its Differences.
GPtrArray *differences_new(void);
Difference *differences_add(GPtrArray *differences, const char *kind, const char *path);
json_t *differences_to_json(const GPtrArray *differences, bool with_actual);

// A fixture that cannot be read, and a golden that no case owns, each get one too, with no `key`.
typedef struct CaseResult {
    char *id;
    char *fixture; // relative to the fixtures folder
    char *key;     // what follows "@" in the id, or NULL
    char *target;  // "amdgpu-gfx1201", or NULL
    Status status;
    bool compared; // it got as far as its goldens
    bool cached;   // it was not compiled
    double seconds;
    GPtrArray *findings;
    GPtrArray *differences;
    json_t *kernels;    // interface_json; never NULL
    json_t *moved;      // interface_moved_figures, or NULL
    json_t *pass_times; // trace_times, or NULL
    char *listing;      // listing_new, or NULL
    char *repeat;       // the command that runs it again; NULL if it passed
    char *accept;       // the command that accepts its differences; NULL if `update` would not
} CaseResult;

typedef struct RunResult {
    json_t *toolchain;        // {"llvm": "22.1.8", …}
    json_t *golden_toolchain; // the same, from the goldens' TOOLCHAIN; NULL if there is none
    GPtrArray *cases;         // of CaseResult, sorted by id
    double seconds;
    uint32_t shard;          // from 1
    uint32_t shard_count;    // 1 for a run that is not sharded
    char *selection;         // a hash of the ids selected before sharding
    size_t selected;         // their number
    size_t not_run;          // cases of this shard that `--fail-fast` left
    char *suite_prefix;      // the way from the working directory to the suite: "" or "tests/gpu/"
    char *repository_prefix; // the same from the top of the checkout; NULL if there is none
    char *checks;       // the flags that change what is checked, "--no-golden"; NULL if unknown
    char *outputs;      // the folder with the failed cases' outputs and accept.patch, or NULL
    json_t *pass_times; // those of the cases that came through run_result_add, summed
} RunResult;

CaseResult *case_result_new(const char *id, const char *fixture);
void case_result_free(CaseResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseResult, case_result_free)

// Whether a `known-bug` expects the difference, which is then never accepted.
bool case_result_expects(const CaseResult *result, const Difference *difference);

// Whether its differences are `only_format`, which holds for all of them or for none.
bool case_result_has_old_format(const CaseResult *result);

// `with_actual` adds each difference's output, for a worker's reply. Ids, paths, diffs and outputs
// come back byte for byte, UTF-8 or not.
json_t *case_result_to_json(const CaseResult *result, bool with_actual);
CaseResult *case_result_from_json(const json_t *object, GError **error);

// An unsharded run with no cases, an empty toolchain and an empty prefix.
RunResult *run_result_new(void);
void run_result_free(RunResult *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunResult, run_result_free)
// Takes a case over, and moves its pass times into the run's: they outweigh all the rest of it.
void run_result_add(RunResult *run, CaseResult *result);
void run_result_sort(RunResult *run);
size_t run_result_count(const RunResult *run, Status status);

// [{"stage", "pass", "seconds", "runs"}] over the whole run, slowest first. It may be empty.
json_t *run_result_pass_times(const RunResult *run);
// Adds such an array to the run's.
void run_result_add_pass_times(RunResult *run, const json_t *times);

// A path of the result as it is reached from the working directory.
char *run_result_path(const RunResult *run, const char *path);
// The same from the top of the checkout, if there is one.
char *run_result_repository_path(const RunResult *run, const char *path);
// Sets `repository_prefix` for a suite in that absolute folder.
void run_result_find_repository(RunResult *run, const char *root);
