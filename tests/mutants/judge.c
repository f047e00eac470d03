// Whether a case would still pass if its compiler gave the mutant.
#include <sys/wait.h>
#include <unistd.h>

#include "check/checker.h"
#include "golden/outputs.h"
#include "golden/rename.h"
#include "tests/mutants/mutants.h"

// Far from the codes with which a library ends a process.
enum { FIRST_EXIT_CODE = 100, TIMEOUT_SECONDS = 60 };

static Build *read_as_case(const Subject *subject, GBytes *bytes) {
    Artifact artifact = subject->artifact;
    artifact.bytes = bytes;
    Build *build = build_from_artifact(subject->settings, &artifact);
    checker_run_rules(build, NULL);
    return build;
}

static bool same_output(Build *original, Build *mutant, OutputKind kind) {
    const char *golden = build_output(original, kind);
    const char *actual = build_output(mutant, kind);
    if (!golden || !actual || kind != OUTPUT_CODE)
        return g_strcmp0(golden, actual) == 0;
    g_autofree char *renamed = rename_to_match(golden, actual);
    return g_str_equal(golden, renamed);
}

static MutantResult judge(const Subject *subject, GBytes *bytes) {
    g_autoptr(Build) original = read_as_case(subject, subject->artifact.bytes);
    g_autoptr(Build) mutant = read_as_case(subject, bytes);
    if (!mutant->program || findings_fail(mutant->findings))
        return MUTANT_REFUSED;
    static const OutputKind defaults[] = {OUTPUT_CODE, OUTPUT_INTERFACE, OUTPUT_LINES};
    const DebugLevel level = subject->settings->debug;
    for (size_t i = 0; i < G_N_ELEMENTS(defaults) - (level == DEBUG_NONE); i++)
        if (!same_output(original, mutant, defaults[i]))
            return MUTANT_DIFFERS;
    if (level == DEBUG_NONE || same_output(original, mutant, OUTPUT_DEBUG))
        return MUTANT_SURVIVED;
    return level == DEBUG_FULL ? MUTANT_DIFFERS : MUTANT_IN_DEBUG;
}

// In a process of its own, as a case is.
MutantResult mutant_judge(const Subject *subject, GBytes *mutant) {
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        alarm(TIMEOUT_SECONDS);
        _exit(FIRST_EXIT_CODE + (int)judge(subject, mutant));
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        g_error("cannot run a process: %s", g_strerror(errno));
    return WIFEXITED(status) && WEXITSTATUS(status) >= FIRST_EXIT_CODE
               ? (MutantResult)(WEXITSTATUS(status) - FIRST_EXIT_CODE)
               : MUTANT_CRASHED;
}
