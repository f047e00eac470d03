#include "golden/digest_compare.h"

#include "base/files.h"
#include "base/text.h"
#include "directive/budget.h"
#include "golden/digest.h"
#include "golden/outputs.h"

enum { HASH_DIGITS = 16 };

static void append_figures(GString *line, const json_t *kernel) {
    g_autofree char *name = g_strdelimit(g_strdup(json_text_at(kernel, "name")), "\t\r\n", ' ');
    g_string_append_printf(line, "\t%s:", name);
    for (const char *const *figure = budget_figure_names; *figure; figure++) {
        const json_t *value = json_object_get(kernel, *figure);
        if (json_is_integer(value))
            g_string_append_printf(line, " %s=%lld", *figure, json_integer_value(value));
    }
}

static char *line_of(const Case *test, Build *build) {
    GString *line = g_string_new(test->key);
    char separator = '\t';
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++) {
        if (!(build->settings.goldens & output_bit(kind)))
            continue;
        const char *text = build_output(build, kind);
        g_autofree char *hash =
            g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
        g_string_append_printf(line, "%c%s=%.*s", separator, output_names[kind], HASH_DIGITS, hash);
        separator = ' ';
    }
    const json_t *kernels = build_kernels(build);
    for (size_t i = 0; i < json_array_size(kernels); i++)
        append_figures(line, json_array_get(kernels, i));
    return g_string_free(line, FALSE);
}

// A worker gets thousands of cases of one fixture in a row, and must not read its file for each.
static GHashTable *read_once(const char *path, GError **error) {
    static char *known_stamp;
    static GHashTable *lines;
    g_autofree char *stamp = file_stamp(path);
    if (!lines || !stamp || g_strcmp0(stamp, known_stamp) != 0) {
        g_clear_pointer(&lines, g_hash_table_unref);
        g_free(known_stamp);
        known_stamp = g_steal_pointer(&stamp);
        lines = digest_read(path, error);
    }
    return lines;
}

// "a=1 b=2" as {"a": "1", "b": "2"}.
static json_t *read_pairs(const char *text) {
    json_t *pairs = json_object();
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        char *value = *word;
        const char *name = strsep(&value, "=");
        if (value)
            json_object_set_new(pairs, name, json_text(value));
    }
    return pairs;
}

// {"kinds": {"code": hash}, "kernels": {"k": {"vgprs": "24"}}}
static json_t *read_line(const char *text) {
    g_auto(GStrv) fields = g_strsplit(text, "\t", -1);
    json_t *kernels = json_object();
    for (size_t i = 2; fields[1] && fields[i]; i++) {
        char *colon = strrchr(fields[i], ':');
        if (!colon)
            continue;
        *colon = '\0';
        json_object_set_new(kernels, fields[i], read_pairs(colon + 1));
    }
    return json_pack("{so so}", "kinds", read_pairs(fields[1] ? fields[1] : ""), "kernels",
                     kernels);
}

static char *moved_kinds(const json_t *before, const json_t *after) {
    g_autoptr(GPtrArray) kinds = strings_new();
    for (const char *const *kind = output_names; *kind; kind++)
        if (g_strcmp0(json_text_at(json_object_get(before, "kinds"), *kind),
                      json_text_at(json_object_get(after, "kinds"), *kind)) != 0)
            g_ptr_array_add(kinds, g_strdup(*kind));
    return strings_join(kinds, ",");
}

static json_t *moved_figures(const json_t *before, const json_t *after) {
    json_t *moved = json_array();
    const char *kernel;
    json_t *figures;
    json_object_foreach (json_object_get(after, "kernels"), kernel, figures) {
        const json_t *old_figures = json_object_get(json_object_get(before, "kernels"), kernel);
        for (const char *const *figure = budget_figure_names; *figure; figure++) {
            const char *old = json_text_at(old_figures, *figure);
            const char *now = json_text_at(figures, *figure);
            if (old && now && !g_str_equal(old, now))
                json_array_append_new(
                    moved, json_pack("{ss ss sI sI}", "kernel", kernel, "figure", *figure, "before",
                                     (json_int_t)g_ascii_strtoll(old, NULL, 10), "after",
                                     (json_int_t)g_ascii_strtoll(now, NULL, 10)));
        }
    }
    return moved;
}

static void describe_change(const Case *test, Build *build, CaseResult *result,
                            const DigestLine *old) {
    Difference *difference = result->differences->pdata[result->differences->len - 1];
    g_autoptr(json_t) before = read_line(old->text);
    g_autoptr(json_t) after = read_line(difference->actual);
    difference->diff = g_strdup_printf("@@ -%u,1 +%u,1 @@\n-%s\n+%s\n", old->number, old->number,
                                       old->text, difference->actual);
    difference->kinds = moved_kinds(before, after);
    result->moved = moved_figures(before, after);
    const char *kinds = *difference->kinds ? difference->kinds : output_names[OUTPUT_INTERFACE];
    g_autofree char *show = g_strconcat("show --kind ", kinds, NULL);
    g_autofree char *command = case_command(test, show);
    g_autofree char *listed = text_replace(kinds, ",", ", ");
    findings_add(
        build->findings, CHECK_GOLDEN, difference->path, old->number,
        "the digest differs in %s\nsee the text: %s\nthe old text is what that prints with "
        "the sources and tools that wrote the digest",
        listed, command);
}

void digest_compare(const Case *test, Build *build, CaseResult *result) {
    const Config *config = test->fixture->config;
    g_autofree char *path = digest_path(config, test->fixture->name);
    g_autofree char *actual = line_of(test, build);
    g_autoptr(GError) error = NULL;
    GHashTable *lines = read_once(path, &error);
    const DigestLine *old = lines ? g_hash_table_lookup(lines, test->key) : NULL;
    if (old && g_str_equal(old->text, actual))
        return;
    g_autofree char *shown = path_relative(path, config->root);
    differences_add(result->differences, DIGEST_KIND, shown)->actual = g_steal_pointer(&actual);
    if (error)
        findings_add(build->findings, CHECK_GOLDEN, shown, 0, "%s", error->message);
    else if (!old)
        findings_add(build->findings, CHECK_MISSING_GOLDEN, shown, 0,
                     "the digest has no line for this case");
    else
        describe_change(test, build, result, old);
}
