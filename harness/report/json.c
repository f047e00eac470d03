// The JSON report, and reading it back.
#include <errno.h>

#include "report/causes.h"
#include "report/changes.h"
#include "report/formats.h"

json_t *report_json_head(const RunResult *run, bool with_excerpts) {
    const size_t failed = run_result_count(run, STATUS_FAIL);
    json_t *head = json_pack(
        "{si sO sO? sf sI sI sI sI sI sI so sI so so}", "format", RESULT_FORMAT, "toolchain",
        run->toolchain, "golden_toolchain", run->golden_toolchain, "seconds", run->seconds,
        "passed", (json_int_t)(run->cases->len - failed), "failed", (json_int_t)failed,
        "known_bugs", (json_int_t)run_result_count(run, STATUS_KNOWN_BUG), "not_run",
        (json_int_t)run->not_run, "shard", (json_int_t)run->shard, "shard_count",
        (json_int_t)run->shard_count, "selection", json_text(run->selection), "selected",
        (json_int_t)run->selected, "suite_prefix", json_text(run->suite_prefix), "outputs",
        json_text(run->outputs));
    json_object_set_new(head, "repository_prefix", json_text(run->repository_prefix));
    json_object_set_new(head, "checks", json_text(run->checks));
    g_autoptr(GPtrArray) causes = causes_find(run->cases);
    json_object_set_new(head, "causes", causes_to_json(causes, with_excerpts));
    g_autoptr(json_t) times = run_result_pass_times(run);
    if (json_array_size(times) > 0)
        json_object_set(head, "pass_times", times);
    g_autoptr(json_t) upgrade = run_upgrade(run);
    if (upgrade)
        json_object_set(head, "upgrade", upgrade);
    return head;
}

// One case a line, which suits grep as well as a parser.
void report_json(const Report *report) {
    const RunResult *run = report->run;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(json_t) head = report_json_head(run, false);
    json_append(text, head, JSON_EMBED);
    fprintf(report->out, "{%s, \"cases\": [", text->str);
    for (guint i = 0; i < run->cases->len; i++) {
        CaseResult shown = *(const CaseResult *)run->cases->pdata[i];
        shown.pass_times = NULL;
        shown.listing = report->listings ? shown.listing : NULL;
        g_autoptr(json_t) object = case_result_to_json(&shown, false);
        json_append(g_string_truncate(text, 0), object, 0);
        fprintf(report->out, "%s\n%s", i > 0 ? "," : "", text->str);
    }
    fputs("\n]}\n", report->out);
}

static json_t *load(const char *path, GError **error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    // jansson takes no byte order mark.
    const int first = getc(file);
    if (first != EOF && (first != 0xEF || getc(file) != 0xBB || getc(file) != 0xBF) &&
        !ferror(file))
        ungetc(first, file);
    json_error_t cause;
    json_t *root = json_loadf(file, 0, &cause);
    if (!root && ferror(file))
        error_set(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    else if (!root)
        error_set(error, ERROR_INPUT, "%s:%d: error: this is not whole JSON in UTF-8: %s", path,
                  MAX(cause.line, 1), cause.text);
    fclose(file);
    return root;
}

static uint32_t count_at(const json_t *object, const char *key, uint32_t otherwise) {
    const json_t *value = json_object_get(object, key);
    return value ? (uint32_t)CLAMP(json_integer_value(value), 0, INT32_MAX) : otherwise;
}

static void read_head(RunResult *run, const json_t *root) {
    json_object_update(run->toolchain, json_object_get(root, "toolchain"));
    if (json_is_object(json_object_get(root, "golden_toolchain")))
        run->golden_toolchain = json_incref(json_object_get(root, "golden_toolchain"));
    run->seconds = json_number_value(json_object_get(root, "seconds"));
    run->shard = count_at(root, "shard", 1);
    run->shard_count = count_at(root, "shard_count", 1);
    run->selection = g_strdup(json_text_at(root, "selection"));
    run->selected = count_at(root, "selected", 0);
    run->not_run = count_at(root, "not_run", 0);
    if (json_text_at(root, "suite_prefix")) {
        g_free(run->suite_prefix);
        run->suite_prefix = g_strdup(json_text_at(root, "suite_prefix"));
    }
    g_autofree char *suite = g_canonicalize_filename(run->suite_prefix, NULL);
    run->repository_prefix = g_strdup(json_text_at(root, "repository_prefix"));
    if (!run->repository_prefix)
        run_result_find_repository(run, suite);
    run->checks = g_strdup(json_text_at(root, "checks"));
    run->outputs = g_strdup(json_text_at(root, "outputs"));
    run_result_add_pass_times(run, json_object_get(root, "pass_times"));
}

static bool read_run(RunResult *run, const json_t *root, GError **error) {
    const json_t *cases = json_object_get(root, "cases");
    const uint32_t format = count_at(root, "format", 0);
    if (format > RESULT_FORMAT)
        return error_set(error, ERROR_INPUT, "it has format %u, and this karat reads format %d",
                         format, RESULT_FORMAT);
    if (format == 0 || !json_is_array(cases))
        return error_set(error, ERROR_INPUT, "it is not what `karat run --json` writes");
    read_head(run, root);
    if (run->shard < 1 || run->shard > run->shard_count)
        return error_set(error, ERROR_INPUT, "there is no shard %u/%u", run->shard,
                         run->shard_count);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        CaseResult *result = case_result_from_json(json_array_get(cases, i), error);
        if (!result)
            return false;
        run_result_add(run, result);
        if (result->status != STATUS_FAIL && findings_fail(result->findings))
            return error_set(error, ERROR_INPUT, "%s has an error, yet its status is \"%s\"",
                             result->id, status_names[result->status]);
    }
    return true;
}

RunResult *report_json_read(const char *path, GError **error) {
    g_autoptr(json_t) root = load(path, error);
    if (!root)
        return NULL;
    g_autoptr(RunResult) run = run_result_new();
    if (read_run(run, root, error))
        return g_steal_pointer(&run);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
