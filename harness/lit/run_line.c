#include "lit/run_line.h"

#include "base/text.h"
#include "directive/words.h"

static void run_line_free(void *data) {
    RunLine *run = data;
    g_ptr_array_unref(run->flags);
    g_ptr_array_unref(run->prefixes);
    g_ptr_array_unref(run->filecheck_options);
    g_free(run);
}

void lit_test_free(LitTest *test) {
    g_ptr_array_unref(test->runs);
    g_free(test);
}

char *run_line_option(GPtrArray *flags, const char *name, bool take) {
    const size_t length = strlen(name);
    char *value = NULL;
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        const char *own = flag + strspn(flag, "-");
        const bool named = own > flag && strncmp(own, name, length) == 0;
        const bool detached = named && !own[length] && i + 1 < flags->len;
        if (!detached && !(named && own[length] == '='))
            continue;
        g_free(value);
        value = g_strdup(detached ? flags->pdata[i + 1] : own + length + 1);
        if (take)
            g_ptr_array_remove_range(flags, i--, 1 + detached);
    }
    return value;
}

static bool take_word(GPtrArray *words, const char *word) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(words, word, g_str_equal, &index))
        return false;
    g_ptr_array_remove_index(words, index);
    return true;
}

static bool refuse_leftovers(const GPtrArray *words, GError **error) {
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (strchr(word, '%'))
            return error_set(error, ERROR_INPUT, "karat has nothing for the substitution in '%s'",
                             word);
        if (strchr("<>&;", *word) || g_str_has_prefix(word, "2>") || g_str_has_suffix(word, ";"))
            return error_set(error, ERROR_INPUT, "karat has nothing for the shell's '%s'", word);
    }
    return true;
}

static bool read_tool(RunLine *run, GError **error) {
    static const char *const names[] = {
        [LIT_LLC] = "llc", [LIT_OPT] = "opt", [LIT_CLANG] = "clang", [LIT_CC1] = "clang_cc1", NULL};
    GPtrArray *words = run->flags;
    if ((run->must_fail = g_strcmp0(words->pdata[0], "not") == 0))
        g_ptr_array_remove_index(words, 0);
    const char *first = words->len > 0 ? words->pdata[0] : "";
    const int tool = word_index(first + (*first == '%'), names);
    if (g_str_equal(first, "--crash"))
        return error_set(error, ERROR_INPUT,
                         "it expects a crash, which karat never takes for a refusal");
    if (tool < 0)
        return error_set(error, ERROR_INPUT, "it runs '%s', and not llc, opt or clang", first);
    g_ptr_array_remove_index(words, 0);
    run->tool = tool == LIT_CLANG && take_word(words, "-cc1") ? LIT_CC1 : (LitTool)tool;
    return true;
}

static bool read_compile(RunLine *run, bool piped, GError **error) {
    GPtrArray *words = run->flags;
    if (!read_tool(run, error))
        return false;
    const bool redirected = take_word(words, "<") || strings_contain(words, "<%s");
    if (!take_word(words, "%s") && !take_word(words, "<%s"))
        return error_set(error, ERROR_INPUT, "its input is not the test's own file");
    if (take_word(words, "-o-"))
        g_ptr_array_add(words, g_strdup("-o=-"));
    g_autofree char *output = run_line_option(words, "o", true);
    const bool merges = take_word(words, "2>&1");
    const bool discards = g_strcmp0(output, "/dev/null") == 0;
    const bool prints = output ? g_str_equal(output, "-") : redirected || run->tool == LIT_OPT;
    run->checks_messages = merges && (discards || run->must_fail);
    if (piped && merges && !run->checks_messages)
        return error_set(error, ERROR_INPUT, "FileCheck reads both the output and the messages");
    if (piped && !run->checks_messages && (!prints || run->must_fail))
        return error_set(error, ERROR_INPUT, "FileCheck reads neither the output nor the messages");
    return refuse_leftovers(words, error);
}

static bool read_filecheck(RunLine *run, GPtrArray *words, GError **error) {
    if (g_strcmp0(words->pdata[0], "FileCheck") != 0)
        return error_set(error, ERROR_INPUT, "it pipes to '%s', and not to FileCheck",
                         words->len > 0 ? (const char *)words->pdata[0] : "");
    g_ptr_array_remove_index(words, 0);
    if (!take_word(words, "%s"))
        return error_set(error, ERROR_INPUT, "its CHECK lines are in another file");
    if (!refuse_leftovers(words, error))
        return false;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const char *name = word + strspn(word, "-");
        const bool of_prefixes = g_str_has_prefix(name, "check-prefix");
        const bool detached =
            !strchr(word, '=') && i + 1 < words->len && *(const char *)words->pdata[i + 1] != '-';
        g_autofree char *whole =
            g_strconcat(word, detached ? "=" : NULL, words->pdata[i + 1], NULL);
        i += detached;
        g_autoptr(GPtrArray) prefixes =
            of_prefixes && strchr(whole, '=') ? words_split(strchr(whole, '=') + 1, NULL) : NULL;
        for (guint j = 0; prefixes && j < prefixes->len; j++)
            strings_add_once(run->prefixes, prefixes->pdata[j]);
        if (!of_prefixes && !g_str_has_prefix(name, "dump-input"))
            g_ptr_array_add(run->filecheck_options, g_steal_pointer(&whole));
    }
    if (run->prefixes->len == 0)
        g_ptr_array_add(run->prefixes, g_strdup("CHECK"));
    return true;
}

// The words of each command of a pipeline.
static GPtrArray *split_pipeline(const char *text, GError **error) {
    g_autoptr(GString) spaced = g_string_new(NULL);
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (strchr("'\"", *at) && (!quote || quote == *at))
            quote = quote ? '\0' : *at;
        g_string_append_printf(spaced, *at == '|' && !quote ? " %c " : "%c", *at);
    }
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(spaced->str, NULL, &words, error))
        return NULL;
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(commands, strings_new());
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "|"))
            g_ptr_array_add(commands, strings_new());
        else
            g_ptr_array_add(commands->pdata[commands->len - 1], g_strdup(*word));
    }
    return commands;
}

static bool add_run(LitTest *test, const char *text, GError **error) {
    if (g_str_has_prefix(text, "%if ") && g_str_has_suffix(text, "%}") && !strstr(text, "%else")) {
        test->conditionals++;
        return true;
    }
    g_autoptr(GPtrArray) commands = split_pipeline(text, error);
    if (!commands)
        return false;
    RunLine *run = g_new(RunLine, 1);
    *run = (RunLine){.flags = g_ptr_array_ref(commands->pdata[0]),
                     .prefixes = strings_new(),
                     .filecheck_options = strings_new()};
    g_ptr_array_add(test->runs, run);
    if (commands->len > 1 && !read_filecheck(run, commands->pdata[1], error))
        return false;
    return commands->len > 2 ? error_set(error, ERROR_INPUT, "it has a command after FileCheck")
                             : read_compile(run, commands->len > 1, error);
}

static char *after_keyword(const char *line, const char *keyword) {
    const char *at = strstr(line, keyword);
    return at ? g_strstrip(g_strdup(at + strlen(keyword))) : NULL;
}

// karat runs on Linux, with every back end that it has a target for.
static bool read_conditions(LitTest *test, const char *line, GError **error) {
    g_autofree char *xfail = after_keyword(line, "XFAIL:");
    g_autofree char *requires = after_keyword(line, "REQUIRES:");
    g_autofree char *unsupported = after_keyword(line, "UNSUPPORTED:");
    g_autofree char *defines = after_keyword(line, "DEFINE:");
    test->expects_failure |= g_strcmp0(xfail, "*") == 0;
    const char *elsewhere = "^(?:[, ]*\\S*(?:windows|darwin|aix|zos)[^\\s,]*)+$";
    const bool known =
        !defines &&
        (!xfail || g_str_equal(xfail, "*") || g_regex_match_simple(elsewhere, xfail, 0, 0)) &&
        (!unsupported || g_regex_match_simple(elsewhere, unsupported, 0, 0)) &&
        (!requires ||
         g_regex_match_simple("^(?:[, ]*(?:\\w+-registered-target|default_triple|system-linux))+$",
                              requires, 0, 0));
    return known ||
           error_set(error, ERROR_INPUT, "only lit can judge '%s'", line + strspn(line, "/; \t"));
}

LitTest *lit_test_read(const Source *source, GError **error) {
    g_autoptr(LitTest) test = g_new0(LitTest, 1);
    test->runs = g_ptr_array_new_with_free_func(run_line_free);
    g_autoptr(GString) command = g_string_new(NULL);
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        g_autofree char *text = g_utf8_make_valid(source_line_text(source, line), -1);
        g_autofree char *run = after_keyword(text, "RUN:");
        const bool goes_on = run && g_str_has_suffix(run, "\\");
        if (run)
            g_string_append_len(command, run, (gssize)strlen(run) - goes_on);
        if (run ? !goes_on && !add_run(test, command->str, error)
                : !read_conditions(test, text, error)) {
            g_prefix_error(error, "line %u: ", line);
            return NULL;
        }
        if (goes_on)
            g_string_append_c(command, ' ');
        else if (run)
            g_string_truncate(command, 0);
    }
    if (command->len == 0)
        return g_steal_pointer(&test);
    error_set(error, ERROR_INPUT, "its last RUN line ends with a backslash");
    return NULL;
}
