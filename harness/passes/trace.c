#include "passes/trace.h"

#include "base/text.h"
#include "passes/changes.h"
#include "passes/dump.h"

struct Trace {
    Observer observer;
    History *history; // NULL if only times are wanted
    Dump *dump;
    GString *changes;
    const char *const *only_passes;
    GPtrArray *seen; // the names of the passes, if `only_passes` has any
    json_t *times;   // by stage and pass
};

static void add_time(json_t *times, const PassEvent *event) {
    g_autofree char *key = g_strdup_printf("%d %s", event->stage, event->name);
    json_t *entry = json_object_get(times, key);
    if (!entry) {
        entry = json_pack("{ss so sf si}", "stage", stage_names[event->stage], "pass",
                          json_text(event->name), "seconds", 0.0, "runs", 0);
        json_object_set_new_nocheck(times, key, entry);
    }
    json_t *seconds = json_object_get(entry, "seconds");
    json_t *runs = json_object_get(entry, "runs");
    json_real_set(seconds, json_real_value(seconds) + event->seconds);
    json_integer_set(runs, json_integer_value(runs) + 1);
}

static void on_pass(void *data, const PassEvent *event) {
    Trace *trace = data;
    if (trace->times)
        add_time(trace->times, event);
    if (!trace->history)
        return;
    const Step *step = history_advance(trace->history, event);
    if (trace->only_passes)
        strings_add_once(trace->seen, event->name);
    if (trace->changes && (!trace->only_passes || word_index(event->name, trace->only_passes) >= 0))
        changes_append(trace->changes, event->name, step);
    DumpedPass pass = {event->name, NULL, event->function, step_changed_anything(step)};
    g_autoptr(GBytes) text = trace->dump ? pass_event_text(event, &pass.extension) : NULL;
    if (text)
        dump_pass(trace->dump, &pass, text);
}

static void on_file(void *data, const char *name, GBytes *contents) {
    dump_file(((Trace *)data)->dump, name, contents);
}

Trace *trace_new(const TraceOptions *options) {
    const bool reads_code = options->dump_dir || options->record_changes;
    const bool picks = options->record_changes && options->only_passes && *options->only_passes;
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){
        .observer = {on_pass, options->dump_dir ? on_file : NULL, trace, .reads_code = reads_code},
        .history = reads_code ? history_new(false) : NULL,
        .dump = options->dump_dir ? dump_open(options->dump_dir, options->case_id) : NULL,
        .changes = options->record_changes ? g_string_new(NULL) : NULL,
        .only_passes = picks ? options->only_passes : NULL,
        .seen = strings_new(),
        .times = options->time_passes ? json_object() : NULL,
    };
    return trace;
}

void trace_free(Trace *trace) {
    if (trace->dump)
        dump_close(trace->dump, NULL);
    if (trace->changes)
        g_string_free(trace->changes, TRUE);
    g_clear_pointer(&trace->history, history_free);
    g_ptr_array_unref(trace->seen);
    json_decref(trace->times);
    g_free(trace);
}

const Observer *trace_observer(Trace *trace) {
    return trace->history || trace->times ? &trace->observer : NULL;
}

static void dump_text(Dump *dump, const char *name, char *text) {
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    dump_file(dump, name, bytes);
}

void trace_finish(Trace *trace, const Compiled *compiled, const char *path, GPtrArray *findings) {
    for (const char *const *pass = trace->only_passes; pass && *pass; pass++) {
        if (compiled->artifact.bytes && word_index(*pass, strings_vector(trace->seen)) < 0) {
            g_autofree char *message = word_unknown("pass", *pass, strings_vector(trace->seen));
            findings_add(findings, CHECK_DIRECTIVE, path, 0, "%s", message);
        }
    }
    if (!trace->dump)
        return;
    dump_text(trace->dump, "log.txt", compiled_log(compiled));
    g_autoptr(GError) error = NULL;
    if (!dump_close(g_steal_pointer(&trace->dump), &error))
        findings_add(findings, CHECK_DUMP, NULL, 0, "the dump is not whole: %s", error->message)
            ->severity = SEVERITY_WARNING;
}

char *trace_changes(const Trace *trace) {
    return trace->changes ? g_strdup(trace->changes->str) : NULL;
}

json_t *trace_times(const Trace *trace) {
    json_t *times = trace->times ? json_array() : NULL;
    for (void *at = json_object_iter(trace->times); at;
         at = json_object_iter_next(trace->times, at))
        json_array_append(times, json_object_iter_value(at));
    return times;
}
