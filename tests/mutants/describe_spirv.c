#include "base/text.h"
#include "tests/mutants/changes.h"

static bool only_declares(const char *line) {
    return g_regex_match_simple("%\\d+ = Op(Type|Constant|SpecConstantOp|Undef|String)", line,
                                G_REGEX_RAW, 0);
}

// A type, a constant or a string matters only through what uses it, so this names that.
static void add_users(GPtrArray *changes, char *const *all, const char *id, GHashTable *seen) {
    if (!g_hash_table_add(seen, g_strdup(id)))
        return;
    g_autofree char *operand = g_strdup_printf(" %s ", id);
    g_autofree char *mark = g_strdup_printf(" «%s→» ", id);
    for (char *const *lines = all; *lines; lines++) {
        g_autofree char *line = g_strconcat(*lines, " ", NULL);
        if (!strstr(line, operand) ||
            g_regex_match_simple("^Op(Member)?(Name|Decorate) ", line, G_REGEX_RAW, 0))
            continue;
        g_autofree char *result = g_strndup(line, strcspn(line, " "));
        g_autofree char *text = text_replace(line, operand, mark);
        if (only_declares(line))
            add_users(changes, all, result, seen);
        else
            add_change(changes, "user", g_strchomp(text));
    }
}

// The id that a changed line defines or decorates, if that is only declared; else NULL.
static char *declared_id(const char *change, const char *text) {
    const char *id = strchr(change, '%');
    if (!id || strstr(change, "OpName ") || strstr(change, "OpMemberName "))
        return NULL;
    g_autofree char *name = g_strndup(id, 1 + strspn(id + 1, G_CSET_DIGITS));
    g_autofree char *start = g_strdup_printf("\n%s = ", name);
    const char *definition = strstr(text, start);
    g_autofree char *line =
        definition ? g_strndup(definition, 1 + strcspn(definition + 1, "\n")) : NULL;
    const bool is_about_it = g_str_has_prefix(change, "module: %") || strstr(change, "Decorate %");
    return line && is_about_it && only_declares(line) ? g_steal_pointer(&name) : NULL;
}

// Whether the changed line is a line record with no instruction between it and the next.
static bool covers_no_code(char *const *lines, const char *after) {
    for (; *lines && g_str_has_prefix(after, *lines) && after[strlen(*lines)] == '\n'; lines++)
        after += strlen(*lines) + 1;
    static const char record[] = "^Op(No)?Line| Debug(No)?Line";
    if (!*lines || !g_regex_match_simple(record, *lines, G_REGEX_RAW, 0))
        return false;
    for (lines++; *lines && !g_regex_match_simple(record, *lines, G_REGEX_RAW, 0); lines++)
        if (!g_regex_match_simple(
                "= Op(Function |FunctionParameter |Label|ExtInst \\S+ \\S+ Debug)", *lines,
                G_REGEX_RAW, 0))
            return false;
    return true;
}

void describe_spirv(const Subject *subject, Mutant mutant, GPtrArray *changes) {
    static const char *const arguments[] = {"spirv-dis", "--raw-id", "--no-indent", "in", NULL};
    g_autofree char *before = tool_output(arguments, subject->artifact.bytes);
    g_autofree char *after = tool_output(arguments, mutant.bytes);
    g_auto(GStrv) lines = g_strsplit(before, "\n", -1);
    g_autoptr(GPtrArray) direct = strings_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_differences(direct, covers_no_code(lines, after) ? "before no code" : "module", before,
                    after);
    add_unseen(direct, "module");
    for (guint i = 0; i < direct->len; i++) {
        g_autofree char *id = declared_id(direct->pdata[i], before);
        if (id)
            add_users(changes, lines, id, seen);
        else
            g_ptr_array_add(changes, g_strdup(direct->pdata[i]));
    }
    if (changes->len == 0)
        add_change(changes, "unused", direct->pdata[0]);
}
