#include "check/rules/running_code.h"

#include "base/text.h"

static const char name_ends[] = " ,()[]{}<>*\n";

static void append_without_variables(Function function, GString *code) {
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Instruction));
    for (guint i = 0; i < function.instructions->len; i++) {
        Instruction instruction = *function_instruction(&function, i);
        // The label of the first block may be on a variable.
        instruction.label = kept->len == 0 ? NULL : instruction.label;
        if (g_strcmp0(instruction.mnemonic, "OpVariable") != 0)
            g_array_append_val(kept, instruction);
    }
    function.instructions = kept;
    function_append_code(&function, code);
}

// The name that the line defines or decorates; NULL if the line counts whatever uses it.
static char *subject_of(const char *line) {
    const bool decorates =
        g_str_has_prefix(line, "OpDecorate %") || g_str_has_prefix(line, "OpMemberDecorate %");
    const char *name = decorates ? strchr(line, '%') : line;
    if (*name != '%' || g_str_has_suffix(line, "BuiltIn WorkgroupSize"))
        return NULL;
    return g_strndup(name, strcspn(name, name_ends));
}

// Subject -> its lines. The lines with no subject go to `roots`.
static GHashTable *group_by_subject(char **lines, GString *roots) {
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (char **line = lines; *line; line++) {
        g_autofree char *subject = subject_of(*line);
        if (subject && !g_hash_table_contains(groups, subject))
            g_hash_table_insert(groups, g_strdup(subject), g_ptr_array_new());
        if (subject)
            g_ptr_array_add(g_hash_table_lookup(groups, subject), *line);
        else
            g_string_append_printf(roots, "%s\n", *line);
    }
    return groups;
}

// Takes from `unused` each subject that the text names, and those that their lines name.
static void take_used(GHashTable *unused, const char *text) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (char *)text);
    for (guint i = 0; i < pending->len; i++) {
        for (const char *at = pending->pdata[i]; (at = strchr(at, '%')); at++) {
            g_autofree char *name = g_strndup(at, 1 + strcspn(at + 1, name_ends));
            GPtrArray *lines = g_hash_table_lookup(unused, name);
            if (lines)
                g_ptr_array_extend(pending, lines, NULL, NULL);
            g_hash_table_remove(unused, name);
        }
    }
}

char *running_code(const Program *program) {
    g_autoptr(GString) functions = g_string_new(NULL);
    for (guint i = 0; i < program->functions->len; i++)
        append_without_variables(*(const Function *)program->functions->pdata[i], functions);
    g_autoptr(GPtrArray) lines = strings_new();
    for (const char *at = program->preamble->str; *at; at += *at == '\n') {
        g_ptr_array_add(lines, g_strndup(at, strcspn(at, "\n")));
        at += strcspn(at, "\n");
    }
    g_autoptr(GString) roots = g_string_new(functions->str);
    g_autoptr(GHashTable) unused = group_by_subject((char **)lines->pdata, roots);
    take_used(unused, roots->str);
    GString *code = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *subject = subject_of(lines->pdata[i]);
        if (!subject || !g_hash_table_contains(unused, subject))
            g_string_append_printf(code, "%s\n", (const char *)lines->pdata[i]);
    }
    return g_string_free(g_string_append(code, functions->str), FALSE);
}
