#include "model/finding.h"

#include "base/text.h"

const char *const check_names[] = {
#define X(id, name, kind) name,
    CHECKS(X)
#undef X
        NULL};

static const char *const severity_names[] = {"error", "warning", NULL};

CheckKind check_kind(Check check) {
    static const CheckKind kinds[] = {
#define X(id, name, kind) kind,
        CHECKS(X)
#undef X
    };
    return kinds[check];
}

const char *severity_name(Severity severity) {
    return severity_names[severity];
}

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->message);
    g_free(finding->file);
    g_free(finding);
}

GPtrArray *findings_new(void) {
    return g_ptr_array_new_with_free_func(finding_free);
}

Finding *findings_add(GPtrArray *findings, Check check, const char *file, uint32_t line,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .check = check,
        .severity = check_kind(check) == WARNING_RULE ? SEVERITY_WARNING : SEVERITY_ERROR,
        .message = g_strchomp(g_strdup_vprintf(format, arguments)),
        .file = g_strdup(file),
        .line = line,
    };
    va_end(arguments);
    g_ptr_array_add(findings, finding);
    return finding;
}

const Finding *findings_find(const GPtrArray *findings, Check check) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->check == check)
            return finding;
    }
    return NULL;
}

bool findings_fail(const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR && !finding->known)
            return true;
    }
    return false;
}

void finding_append(Finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = finding->message;
    finding->message = g_strchomp(g_strconcat(before, "\n", line, NULL));
}

json_t *findings_to_json(const GPtrArray *findings) {
    json_t *array = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_t *object =
            json_pack("{ss ss so so sI}", "check", check_names[finding->check], "severity",
                      severity_name(finding->severity), "message", json_text(finding->message),
                      "file", json_text(finding->file), "line", (json_int_t)finding->line);
        if (finding->known)
            json_object_set_new(object, "known", json_true());
        json_array_append_new(array, object);
    }
    return array;
}

bool findings_from_json(GPtrArray *findings, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        const char *name = json_text_at(object, "check");
        const char *level = json_text_at(object, "severity");
        const char *message = json_text_at(object, "message");
        const int check = name ? word_index(name, check_names) : -1;
        const int severity = level ? word_index(level, severity_names) : -1;
        if (check < 0 || severity < 0 || !message)
            return false;
        const json_int_t line = json_integer_value(json_object_get(object, "line"));
        Finding *finding = findings_add(findings, (Check)check, json_text_at(object, "file"),
                                        (uint32_t)line, "%s", message);
        finding->severity = (Severity)severity;
        finding->known = json_is_true(json_object_get(object, "known"));
    }
    return json_is_array(array);
}
