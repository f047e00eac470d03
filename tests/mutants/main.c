// `make mutants`.
#include <stdio.h>

#include "tests/mutants/mutants.h"

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: mutants COUNT SEED [FORMAT], in a suite's folder\n", stderr);
        return 2;
    }
    const Campaign campaign = {
        .suite = ".",
        .count = (guint)g_ascii_strtoull(arguments[1], NULL, 10),
        .seed = (guint)g_ascii_strtoull(arguments[2], NULL, 10),
        .stride = 1,
        .keep = ".karat/mutants",
        .only = arguments[3],
    };
    g_autoptr(GString) report = g_string_new(NULL);
    const bool passed = campaign_run(&campaign, report);
    fputs(report->str, stdout);
    return !passed;
}
