#include "cli/command.h"

#include <stdio.h>

#include "base/text.h"

GOptionContext *command_options(const char *name, const char *operands, const char *summary,
                                const GOptionEntry *entries) {
    g_autofree char *program = g_strconcat("karat ", name, NULL);
    g_set_prgname(program);
    GOptionContext *context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    return context;
}

// GLib takes `-j 2` and not `-j2`, which is how everybody types it.
static void split_attached_numbers(GPtrArray *arguments) {
    for (guint i = 1; i < arguments->len && !g_str_equal(arguments->pdata[i], "--"); i++) {
        char *word = arguments->pdata[i];
        if (word[0] == '-' && g_ascii_isalpha(word[1]) && g_ascii_isdigit(word[2])) {
            g_ptr_array_insert(arguments, (gint)i + 1, word + 2);
            g_autofree char *flag = g_strndup(word, 2);
            arguments->pdata[i] = (char *)g_intern_string(flag);
        }
    }
}

bool command_parse(GOptionContext *context, int *argc, char ***argv, int least, int most,
                   GError **error) {
    static GPtrArray *arguments; // like argv, it lives as long as the process
    arguments = g_ptr_array_new_null_terminated((guint)*argc, NULL, TRUE);
    for (int i = 0; i < *argc; i++)
        g_ptr_array_add(arguments, (*argv)[i]);
    split_attached_numbers(arguments);
    *argc = (int)arguments->len;
    *argv = (char **)arguments->pdata;

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, argv, &cause))
        return error_set(error, ERROR_INPUT, "%s; see `%s --help`", cause->message,
                         g_get_prgname());
    // GLib leaves the "--" in when an operand after it starts with a dash.
    for (int i = 1; i < *argc; i++) {
        if (g_str_equal((*argv)[i], "--")) {
            memmove(*argv + i, *argv + i + 1, (size_t)(*argc - i) * sizeof **argv);
            *argc -= 1;
            break;
        }
    }
    if (*argc - 1 < least || *argc - 1 > most)
        return error_set(error, ERROR_INPUT, "too %s arguments; see `%s --help`",
                         *argc - 1 < least ? "few" : "many", g_get_prgname());
    return true;
}

ExitCode command_fail(const GError *error) {
    g_autofree char *message = text_printable(error->message);
    const bool located = g_regex_match_simple("^[^\n]*:\\d+: error: ", message, 0, 0);
    fprintf(stderr, "%s%s\n", located ? "" : "karat: error: ", message);
    return error_kind(error) == ERROR_INPUT ? EXIT_USAGE : EXIT_MACHINE;
}
