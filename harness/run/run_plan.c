#include "run/run_plan.h"

#include "base/text.h"
#include "check/verdict.h"
#include "golden/stale.h"
#include "run/state.h"

void run_plan_free(RunPlan *plan) {
    g_ptr_array_unref(plan->cases);
    g_ptr_array_unref(plan->failures);
    g_clear_pointer(&plan->suite, plan_free);
    g_free(plan->selection);
    g_free(plan);
}

static CaseResult *broken_result(const Fixture *fixture) {
    CaseResult *result = case_result_new(fixture->name, fixture->name);
    verdict_conclude(result, fixture->findings, fixture->config->root);
    result->repeat = shell_karat("run", fixture->name);
    return result;
}

static void take_shard(RunPlan *plan, Shard shard) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < plan->suite->cases->len; i++) {
        Case *test = plan->suite->cases->pdata[i];
        g_ptr_array_add(ids, test->id);
        if (shard_takes(shard, test->id))
            g_ptr_array_add(plan->cases, test);
    }
    for (guint i = 0; i < plan->failures->len; i++)
        g_ptr_array_add(ids, ((CaseResult *)plan->failures->pdata[i])->id);
    strings_sort(ids);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < ids->len; i++)
        g_checksum_update(hash, ids->pdata[i], (gssize)strlen(ids->pdata[i]) + 1);
    plan->selected = ids->len;
    plan->selection = g_strdup(g_checksum_get_string(hash));
    for (guint i = plan->failures->len; i-- > 0;)
        if (!shard_takes(shard, ((const CaseResult *)plan->failures->pdata[i])->id))
            g_ptr_array_remove_index_fast(plan->failures, i);
}

static bool apply_filter(RunPlan *plan, const char *filter, GError **error) {
    g_auto(GStrv) operands = g_strsplit(filter, ",", -1);
    g_autoptr(Selection) selection =
        selection_new(plan->suite->config, (const char *const *)operands, NULL, error);
    GPtrArray *cases = plan->suite->cases;
    for (guint i = 0; i < cases->len; i++)
        selection_note_case(selection, ((const Case *)cases->pdata[i])->id);
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        if (selection_takes(selection, test->id, test->fixture->name, test->key))
            cases->pdata[kept++] = test;
    }
    g_ptr_array_set_size(cases, (gint)kept);
    for (guint i = plan->failures->len; i-- > 0;) {
        const CaseResult *result = plan->failures->pdata[i];
        if (!selection_takes(selection, result->id, result->fixture, NULL))
            g_ptr_array_remove_index_fast(plan->failures, i);
    }
    plan->whole = false;
    const bool used = selection_check_used(selection, error);
    if (!used)
        g_prefix_error(error, "Bazel's test filter: ");
    return used;
}

RunPlan *run_plan_new(const Config *config, const Request *request, GError **error) {
    g_autoptr(Selection) selection =
        selection_new(config, request->operands, request->targets, error);
    if (!selection)
        return NULL;
    if (request->only_failed)
        selection_restrict(selection, state_failed_ids(config));
    if (request->fixtures)
        selection_restrict_fixtures(selection, request->fixtures);
    g_autoptr(RunPlan) plan = g_new(RunPlan, 1);
    *plan = (RunPlan){
        .suite = plan_new(config, selection, error),
        .cases = g_ptr_array_new(),
        .failures = g_ptr_array_new_with_free_func((GDestroyNotify)case_result_free),
        .shard = request->shard,
        .whole = selection_is_everything(selection) && request->shard.count == 1,
    };
    if (!plan->suite)
        return NULL;
    for (guint i = 0; i < plan->suite->broken->len; i++)
        g_ptr_array_add(plan->failures, broken_result(plan->suite->broken->pdata[i]));
    // With no fixture at all the suite is set up wrongly, and --prune would take every golden.
    const bool has_fixtures = g_hash_table_size(plan->suite->fixtures) > 0;
    if (request->with_stale && (has_fixtures || !selection_is_everything(selection)))
        stale_find(plan->suite, selection, plan->failures);
    if (!selection_check_used(selection, error) ||
        (request->filter && !apply_filter(plan, request->filter, error)))
        return NULL;
    take_shard(plan, request->shard);
    return g_steal_pointer(&plan);
}
