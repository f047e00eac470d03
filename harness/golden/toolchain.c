#include "golden/toolchain.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "compilers/compiler.h"
#include "compilers/last_step.h"

static const char format_key[] = "format";

static GPtrArray *compilers_of(const GPtrArray *cases) {
    GPtrArray *compilers = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        const Compiler *compiler = ((const Case *)cases->pdata[i])->compiler;
        if (compiler->version && !g_ptr_array_find(compilers, compiler, NULL))
            g_ptr_array_add(compilers, (Compiler *)compiler);
    }
    return compilers;
}

static void measure_last_steps(json_t *toolchain, const GPtrArray *cases) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const LastStep *step = ((const Case *)cases->pdata[i])->axes.target->last_step;
        if (!step || !g_hash_table_add(seen, (void *)step))
            continue;
        for (const char *const *program = step->programs; *program; program++) {
            g_autofree char *version = last_step_version(*program);
            if (version)
                json_object_set_new(toolchain, *program, json_text(version));
        }
    }
}

bool toolchain_measure(json_t *toolchain, const Config *config, const GPtrArray *cases,
                       GError **error) {
    for (const LinkedTool *tool = linked_tools; tool->name; tool++)
        if (tool->is_recorded)
            json_object_set_new(toolchain, tool->name, json_text(tool->version()));
    measure_last_steps(toolchain, cases);
    bool measured = true;
    g_autoptr(GPtrArray) compilers = compilers_of(cases);
    for (guint i = 0; i < compilers->len; i++) {
        const Compiler *compiler = compilers->pdata[i];
        g_autofree char *version =
            compiler->version(compiler, config->root, measured ? error : NULL);
        const bool taken =
            json_object_get(toolchain, compiler->name) || g_str_equal(compiler->name, format_key);
        g_autofree char *name = g_strconcat(compiler->name, taken ? " (compiler)" : "", NULL);
        if (version)
            json_object_set_new(toolchain, name, json_text(g_strstrip(version)));
        measured &= version != NULL;
    }
    return measured;
}

static bool read_record(const Config *config, json_t **recorded, uint64_t *format, GError **error) {
    g_autofree char *path = g_build_filename(config->golden, TOOLCHAIN_NAME, NULL);
    *recorded = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = file_read_text(path, MAX_SOURCE_BYTES, "a source", error);
    if (!text)
        return false;
    g_autoptr(json_t) tools = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        char *colon = strchr(lines[i], ':');
        if (!colon)
            continue;
        *colon = '\0';
        const char *name = g_strstrip(lines[i]);
        const char *value = g_strstrip(colon + 1);
        if (!word_equal(name, format_key)) {
            json_object_set_new(tools, name, json_text(value));
            continue;
        }
        *format = g_ascii_strtoull(value, NULL, 10);
        if (*format < 1 || *format > GOLDEN_FORMAT) {
            g_autofree char *shown = path_relative(path, config->root);
            return error_set(error, ERROR_INPUT,
                             "%s:%u: error: these goldens have format %s, and this karat reads "
                             "format %d: use the karat that wrote them, or a later one",
                             shown, i + 1, value, GOLDEN_FORMAT);
        }
    }
    *recorded = g_steal_pointer(&tools);
    return true;
}

bool toolchain_read(const Config *config, json_t **recorded, GError **error) {
    uint64_t format = GOLDEN_FORMAT;
    return read_record(config, recorded, &format, error);
}

bool toolchain_has_old_format(const Config *config) {
    g_autoptr(json_t) recorded = NULL;
    uint64_t format = GOLDEN_FORMAT;
    return read_record(config, &recorded, &format, NULL) && format < GOLDEN_FORMAT;
}

char *toolchain_record(const json_t *now, const json_t *recorded, bool old_format) {
    g_autoptr(json_t) tools = recorded ? json_deep_copy(recorded) : json_object();
    json_object_update(tools, (json_t *)now);
    if (!old_format && json_equal(tools, recorded))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s: %d\n", format_key, GOLDEN_FORMAT);
    for (void *at = json_object_iter(tools); at; at = json_object_iter_next(tools, at))
        g_string_append_printf(text, "%s: %s\n", json_object_iter_key(at),
                               json_string_value(json_object_iter_value(at)));
    return g_string_free(text, FALSE);
}
