#include "model/result.h"

#include "base/files.h"
#include "base/repository.h"
#include "base/text.h"

const char *const status_names[] = {"pass", "fail", "known-bug", NULL};

static void difference_free(void *data) {
    Difference *difference = data;
    g_free(difference->kind);
    g_free(difference->path);
    g_free(difference->diff);
    g_free(difference->actual);
    g_free(difference->kinds);
    g_free(difference);
}

GPtrArray *differences_new(void) {
    return g_ptr_array_new_with_free_func(difference_free);
}

CaseResult *case_result_new(const char *id, const char *fixture) {
    CaseResult *result = g_new(CaseResult, 1);
    *result = (CaseResult){
        .id = g_strdup(id),
        .fixture = g_strdup(fixture),
        .findings = findings_new(),
        .differences = differences_new(),
        .kernels = json_array(),
    };
    return result;
}

void case_result_free(CaseResult *result) {
    if (!result)
        return;
    g_free(result->id);
    g_free(result->fixture);
    g_free(result->key);
    g_free(result->target);
    g_ptr_array_unref(result->findings);
    g_ptr_array_unref(result->differences);
    json_decref(result->kernels);
    json_decref(result->moved);
    json_decref(result->pass_times);
    g_free(result->listing);
    g_free(result->repeat);
    g_free(result->accept);
    g_free(result);
}

Difference *differences_add(GPtrArray *differences, const char *kind, const char *path) {
    Difference *difference = g_new(Difference, 1);
    *difference = (Difference){.kind = g_strdup(kind), .path = g_strdup(path)};
    g_ptr_array_add(differences, difference);
    return difference;
}

bool case_result_expects(const CaseResult *result, const Difference *difference) {
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->known && g_strcmp0(finding->file, difference->path) == 0)
            return true;
    }
    return false;
}

bool case_result_has_old_format(const CaseResult *result) {
    return result->differences->len > 0 &&
           ((const Difference *)result->differences->pdata[0])->only_format;
}

// JSON holds only UTF-8, so other text goes in twice: readable, and exact under KEY_base64.
static void set_exact(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_text(text));
    if (text && !g_utf8_validate(text, -1, NULL)) {
        g_autofree char *exact_key = g_strconcat(key, "_base64", NULL);
        g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
        json_object_set_new(object, exact_key, json_string(encoded));
    }
}

static char *get_exact(const json_t *object, const char *key) {
    g_autofree char *exact_key = g_strconcat(key, "_base64", NULL);
    const char *encoded = json_text_at(object, exact_key);
    if (!encoded)
        return g_strdup(json_text_at(object, key));
    size_t size = 0;
    g_autofree guchar *bytes = g_base64_decode(encoded, &size);
    return g_strndup((const char *)bytes, size);
}

json_t *differences_to_json(const GPtrArray *differences, bool with_actual) {
    json_t *array = json_array();
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        json_t *object = json_object();
        set_exact(object, "kind", difference->kind);
        set_exact(object, "path", difference->path);
        set_exact(object, "diff", difference->diff);
        json_object_set_new(object, "only_findings", json_boolean(difference->only_findings));
        if (difference->kinds)
            set_exact(object, "kinds", difference->kinds);
        if (difference->only_format)
            json_object_set_new(object, "only_format", json_true());
        if (with_actual)
            set_exact(object, "actual", difference->actual);
        json_array_append_new(array, object);
    }
    return array;
}

json_t *case_result_to_json(const CaseResult *result, bool with_actual) {
    json_t *object = json_object();
    set_exact(object, "id", result->id);
    set_exact(object, "fixture", result->fixture);
    set_exact(object, "key", result->key);
    set_exact(object, "target", result->target);
    json_object_set_new(object, "status", json_string(status_names[result->status]));
    json_object_set_new(object, "compared", json_boolean(result->compared));
    json_object_set_new(object, "cached", json_boolean(result->cached));
    json_object_set_new(object, "seconds", json_real(result->seconds));
    json_object_set_new(object, "findings", findings_to_json(result->findings));
    json_object_set(object, "kernels", result->kernels);
    if (result->differences->len > 0)
        json_object_set_new(object, "differences",
                            differences_to_json(result->differences, with_actual));
    if (result->moved)
        json_object_set(object, "moved", result->moved);
    if (result->pass_times)
        json_object_set(object, "pass_times", result->pass_times);
    if (result->repeat)
        set_exact(object, "repeat", result->repeat);
    if (result->accept)
        set_exact(object, "accept", result->accept);
    if (result->listing)
        set_exact(object, "listing", result->listing);
    return object;
}

static bool differences_from_json(CaseResult *result, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        const char *kind = json_text_at(object, "kind");
        g_autofree char *path = get_exact(object, "path");
        if (!kind || !path)
            return false;
        Difference *difference = differences_add(result->differences, kind, path);
        difference->diff = get_exact(object, "diff");
        difference->actual = get_exact(object, "actual");
        difference->kinds = get_exact(object, "kinds");
        difference->only_findings = json_is_true(json_object_get(object, "only_findings"));
        difference->only_format = json_is_true(json_object_get(object, "only_format"));
    }
    return !array || json_is_array(array);
}

static json_t *array_at(const json_t *object, const char *key) {
    json_t *array = json_object_get(object, key);
    return json_is_array(array) ? json_incref(array) : NULL;
}

CaseResult *case_result_from_json(const json_t *object, GError **error) {
    g_autoptr(CaseResult) result = case_result_new(NULL, NULL);
    result->id = get_exact(object, "id");
    result->fixture = get_exact(object, "fixture");
    const char *status_name = json_text_at(object, "status");
    const int status = status_name ? word_index(status_name, status_names) : -1;
    const char *bad = NULL;
    if (!result->id)
        bad = "id";
    else if (status < 0)
        bad = "status";
    else if (!findings_from_json(result->findings, json_object_get(object, "findings")))
        bad = "findings";
    else if (!differences_from_json(result, json_object_get(object, "differences")))
        bad = "differences";
    if (bad) {
        error_set(error, ERROR_INPUT, "%s has no valid \"%s\"", result->id ? result->id : "a case",
                  bad);
        return NULL;
    }
    result->status = (Status)status;
    result->key = get_exact(object, "key");
    result->target = get_exact(object, "target");
    result->compared = json_is_true(json_object_get(object, "compared"));
    result->cached = json_is_true(json_object_get(object, "cached"));
    result->seconds = json_number_value(json_object_get(object, "seconds"));
    json_array_extend(result->kernels, json_object_get(object, "kernels"));
    result->moved = array_at(object, "moved");
    result->pass_times = array_at(object, "pass_times");
    result->listing = get_exact(object, "listing");
    result->repeat = get_exact(object, "repeat");
    result->accept = get_exact(object, "accept");
    return g_steal_pointer(&result);
}

RunResult *run_result_new(void) {
    RunResult *run = g_new(RunResult, 1);
    *run = (RunResult){
        .toolchain = json_object(),
        .cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_result_free),
        .shard = 1,
        .shard_count = 1,
        .suite_prefix = g_strdup(""),
        .pass_times = json_object(),
    };
    return run;
}

void run_result_free(RunResult *run) {
    json_decref(run->toolchain);
    json_decref(run->golden_toolchain);
    g_ptr_array_unref(run->cases);
    g_free(run->selection);
    g_free(run->suite_prefix);
    g_free(run->repository_prefix);
    g_free(run->checks);
    g_free(run->outputs);
    json_decref(run->pass_times);
    g_free(run);
}

// `sums` maps a stage and a pass to their entry.
static void sum_pass_times(json_t *sums, const json_t *times) {
    for (size_t i = 0; i < json_array_size(times); i++) {
        const json_t *time = json_array_get(times, i);
        const char *stage = json_text_at(time, "stage");
        const char *pass = json_text_at(time, "pass");
        if (!stage || !pass)
            continue;
        g_autofree char *key = g_strconcat(stage, "\n", pass, NULL);
        if (!json_object_get(sums, key))
            json_object_set_new(sums, key,
                                json_pack("{ss ss sf si}", "stage", stage, "pass", pass, "seconds",
                                          0.0, "runs", 0));
        json_t *seconds = json_object_get(json_object_get(sums, key), "seconds");
        json_t *runs = json_object_get(json_object_get(sums, key), "runs");
        json_real_set(seconds, json_real_value(seconds) +
                                   json_number_value(json_object_get(time, "seconds")));
        json_integer_set(runs, json_integer_value(runs) +
                                   (uint32_t)json_integer_value(json_object_get(time, "runs")));
    }
}

void run_result_add_pass_times(RunResult *run, const json_t *times) {
    sum_pass_times(run->pass_times, times);
}

void run_result_add(RunResult *run, CaseResult *result) {
    run_result_add_pass_times(run, result->pass_times);
    g_clear_pointer(&result->pass_times, json_decref);
    g_ptr_array_add(run->cases, result);
}

static int slowest_first(const void *left, const void *right) {
    const double first = json_real_value(json_object_get(*(json_t *const *)left, "seconds"));
    const double second = json_real_value(json_object_get(*(json_t *const *)right, "seconds"));
    return (first < second) - (first > second);
}

json_t *run_result_pass_times(const RunResult *run) {
    g_autoptr(json_t) sums = json_deep_copy(run->pass_times);
    for (guint i = 0; i < run->cases->len; i++)
        sum_pass_times(sums, ((const CaseResult *)run->cases->pdata[i])->pass_times);
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (void *at = json_object_iter(sums); at; at = json_object_iter_next(sums, at))
        g_ptr_array_add(entries, json_object_iter_value(at));
    g_ptr_array_sort(entries, slowest_first);
    json_t *times = json_array();
    for (guint i = 0; i < entries->len; i++)
        json_array_append(times, entries->pdata[i]);
    return times;
}

static int compare_ids(const void *left, const void *right) {
    return strcmp((*(CaseResult *const *)left)->id, (*(CaseResult *const *)right)->id);
}

void run_result_sort(RunResult *run) {
    g_ptr_array_sort(run->cases, compare_ids);
}

size_t run_result_count(const RunResult *run, Status status) {
    size_t count = 0;
    for (guint i = 0; i < run->cases->len; i++)
        count += ((const CaseResult *)run->cases->pdata[i])->status == status;
    return count;
}

char *run_result_path(const RunResult *run, const char *path) {
    return g_strconcat(g_path_is_absolute(path) ? "" : run->suite_prefix, path, NULL);
}

char *run_result_repository_path(const RunResult *run, const char *path) {
    if (!run->repository_prefix || g_path_is_absolute(path))
        return run_result_path(run, path);
    g_autofree char *suite = g_build_filename("/top", run->repository_prefix, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, suite);
    return path_under(whole, "/top") ? g_strdup(path_under(whole, "/top"))
                                     : g_strconcat(run->repository_prefix, path, NULL);
}

void run_result_find_repository(RunResult *run, const char *root) {
    g_autofree char *top = repository_top(root);
    const char *inside = top ? path_under(root, top) : NULL;
    if (top)
        run->repository_prefix = inside ? g_strconcat(inside, "/", NULL) : g_strdup("");
}
