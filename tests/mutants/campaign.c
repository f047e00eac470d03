// Makes the mutants of each format, and keeps the score.
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "tests/mutants/mutants.h"

typedef struct Score {
    guint results[MUTANT_SURVIVED + 1];
    guint unexplained;
} Score;

// The first change that is not on the list, or NULL.
static char *unexplained_change(const Subject *subject, Mutant mutant) {
    g_autoptr(GPtrArray) changes = strings_new();
    subject->format->describe(subject, mutant, changes);
    for (guint i = 0; i < changes->len; i++)
        if (!ignored_find(subject->format->format, changes->pdata[i]))
            return text_printable(changes->pdata[i]);
    return changes->len > 0 ? NULL : g_strdup("no change is described");
}

static void keep_mutant(const Campaign *campaign, const Subject *subject, Mutant mutant) {
    if (!campaign->keep)
        return;
    g_autofree char *path = g_strdup_printf("%s/%s.%zu.%s", campaign->keep, subject->settings->id,
                                            mutant.offset, subject->format->format->extension);
    file_write(path, g_bytes_get_data(mutant.bytes, NULL), g_bytes_get_size(mutant.bytes), NULL);
}

static void try_mutant(const Campaign *campaign, const Subject *subject, GRand *random,
                       Score *score, GString *survivors) {
    const Mutant mutant = subject->format->mutate(subject->artifact.bytes, random);
    const MutantResult result = mutant_judge(subject, mutant.bytes);
    g_autofree char *change =
        result == MUTANT_SURVIVED ? unexplained_change(subject, mutant) : NULL;
    score->results[result]++;
    score->unexplained += change != NULL;
    if (change || result == MUTANT_CRASHED)
        g_string_append_printf(survivors, "%s %s, byte %zu of %s: %.300s\n",
                               change ? "survived" : "crashed", subject->format->name,
                               mutant.offset, subject->settings->id, change ? change : "");
    if (change || result == MUTANT_CRASHED)
        keep_mutant(campaign, subject, mutant);
    g_bytes_unref(mutant.bytes);
}

static bool run_format(const Campaign *campaign, const GPtrArray *cases, const MutantFormat *format,
                       guint count, GString *table, GString *survivors) {
    g_autoptr(GPtrArray) subjects = subjects_new(cases, format, campaign->stride);
    g_autoptr(GRand) random = g_rand_new_with_seed(campaign->seed);
    Score score = {0};
    for (guint i = 0; i < count && subjects->len > 0; i++)
        try_mutant(campaign, subjects->pdata[g_rand_int_range(random, 0, (gint32)subjects->len)],
                   random, &score, survivors);
    g_string_append_printf(
        table, "%-8s%10u%9u%9u%9u%9u%9u%13u\n", format->name, subjects->len, count,
        score.results[MUTANT_REFUSED], score.results[MUTANT_DIFFERS], score.results[MUTANT_CRASHED],
        score.results[MUTANT_IN_DEBUG] + score.results[MUTANT_SURVIVED] - score.unexplained,
        score.unexplained);
    return subjects->len > 0 && score.unexplained == 0;
}

// A plan keeps no source's text, so its fixtures are read again.
static GPtrArray *load_cases(const Plan *plan, GPtrArray *fixtures) {
    GPtrArray *cases = g_ptr_array_new();
    const Fixture *last = NULL;
    for (guint i = 0; i < plan->cases->len; i++) {
        const Case *test = plan->cases->pdata[i];
        if (test->fixture == last)
            continue;
        last = test->fixture;
        Fixture *fixture = fixture_load(plan->config, last->name);
        g_ptr_array_add(fixtures, fixture);
        g_ptr_array_extend(cases, fixture->cases, NULL, NULL);
    }
    return cases;
}

// Artifacts have their suite's path in them. By its real one, a seed would give other mutants in
// each checkout.
static Config *enter_suite(const char *folder, GError **error) {
    if (chdir(folder) != 0)
        g_error("cannot enter %s: %s", folder, g_strerror(errno));
    return config_load("/proc/self/cwd", error);
}

bool campaign_run(const Campaign *campaign, GString *report) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = enter_suite(campaign->suite, &error);
    const char *const none[] = {NULL};
    g_autoptr(Selection) selection = config ? selection_new(config, none, none, &error) : NULL;
    g_autoptr(Plan) plan = selection ? plan_new(config, selection, &error) : NULL;
    if (!plan) {
        g_string_append_printf(report, "%s\n", error->message);
        return false;
    }
    g_autoptr(GPtrArray) fixtures = g_ptr_array_new_with_free_func((GDestroyNotify)fixture_free);
    g_autoptr(GPtrArray) cases = load_cases(plan, fixtures);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (const MutantFormat *format = mutant_formats; format->name; format++)
        if (campaign->only ? g_str_equal(campaign->only, format->name) : !format->target)
            g_ptr_array_add(chosen, (MutantFormat *)format);
    g_autoptr(GString) table = g_string_new(
        "format   artifacts  mutants  refused  differed crashed  ignored  unexplained\n");
    bool passed = chosen->len > 0;
    for (guint i = 0; i < chosen->len; i++)
        passed &= run_format(campaign, cases, chosen->pdata[i], (campaign->count + i) / chosen->len,
                             table, report);
    g_string_append(report, table->str);
    return passed;
}
