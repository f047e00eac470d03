#include "run/agenda.h"

#include "base/text.h"
#include "check/verdict.h"
#include "run/stale.h"
#include "run/state.h"

void agenda_free(Agenda *agenda) {
    g_ptr_array_unref(agenda->cases);
    g_ptr_array_unref(agenda->failures);
    g_clear_pointer(&agenda->plan, plan_free);
    g_free(agenda->selection);
    g_free(agenda);
}

static CaseResult *broken_result(const Fixture *fixture) {
    CaseResult *result = case_result_new(fixture->name, fixture->name);
    verdict_conclude(result, fixture->findings, fixture->config->root);
    result->repeat = shell_karat("run", fixture->name);
    return result;
}

static void take_shard(Agenda *agenda, Shard shard) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (guint i = 0; i < agenda->plan->cases->len; i++) {
        Case *test = agenda->plan->cases->pdata[i];
        g_ptr_array_add(ids, test->id);
        if (shard_takes(shard, test->id))
            g_ptr_array_add(agenda->cases, test);
    }
    for (guint i = 0; i < agenda->failures->len; i++)
        g_ptr_array_add(ids, ((CaseResult *)agenda->failures->pdata[i])->id);
    strings_sort(ids);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < ids->len; i++)
        g_checksum_update(hash, ids->pdata[i], (gssize)strlen(ids->pdata[i]) + 1);
    agenda->selected = ids->len;
    agenda->selection = g_strdup(g_checksum_get_string(hash));
    for (guint i = agenda->failures->len; i-- > 0;)
        if (!shard_takes(shard, ((const CaseResult *)agenda->failures->pdata[i])->id))
            g_ptr_array_remove_index_fast(agenda->failures, i);
}

Agenda *agenda_new(const Config *config, const Request *request, GError **error) {
    g_autoptr(Selection) selection =
        selection_new(config, request->operands, request->targets, error);
    if (!selection)
        return NULL;
    if (request->only_failed)
        selection_restrict(selection, state_failed_ids(config));
    g_autoptr(Agenda) agenda = g_new(Agenda, 1);
    *agenda = (Agenda){
        .plan = plan_new(config, selection, error),
        .cases = g_ptr_array_new(),
        .failures = g_ptr_array_new_with_free_func((GDestroyNotify)case_result_free),
        .shard = request->shard,
        .whole = selection_is_everything(selection) && request->shard.count == 1,
    };
    if (!agenda->plan)
        return NULL;
    for (guint i = 0; i < agenda->plan->broken->len; i++)
        g_ptr_array_add(agenda->failures, broken_result(agenda->plan->broken->pdata[i]));
    // With no fixture at all the suite is set up wrongly, and --prune would take every golden.
    const bool has_fixtures = g_hash_table_size(agenda->plan->fixtures) > 0;
    if (request->with_stale && (has_fixtures || !selection_is_everything(selection)))
        stale_find(agenda->plan, selection, agenda->failures);
    if (!selection_check_used(selection, error))
        return NULL;
    take_shard(agenda, request->shard);
    return g_steal_pointer(&agenda);
}
