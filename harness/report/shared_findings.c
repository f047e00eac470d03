#include "report/shared_findings.h"

static char *identity(const Finding *finding) {
    return g_strdup_printf("%d %d %u %.*s\n%s", finding->check, finding->severity, finding->line,
                           (int)strcspn(finding->message, "\n"), finding->message,
                           finding->file ? finding->file : "");
}

GPtrArray *run_shared_findings(const RunResult *run, FindingFilter wanted) {
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->cases->len; i++) {
        const CaseResult *result = run->cases->pdata[i];
        for (guint j = 0; j < result->findings->len; j++) {
            const Finding *finding = result->findings->pdata[j];
            if (!wanted(result, finding))
                continue;
            g_autofree char *key = identity(finding);
            SharedFinding *shared = g_hash_table_lookup(seen, key);
            if (!shared) {
                shared = g_new(SharedFinding, 1);
                *shared = (SharedFinding){.finding = finding, .first = result};
                g_ptr_array_add(all, shared);
                g_hash_table_insert(seen, g_steal_pointer(&key), shared);
            }
            shared->cases += shared->last != result;
            shared->last = result;
        }
    }
    return all;
}
