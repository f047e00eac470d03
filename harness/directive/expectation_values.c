// The values of the expectations.
#include "base/text.h"
#include "directive/budget.h"
#include "directive/debug_records.h"
#include "directive/values.h"
#include "directive/words.h"

static const char *take_text(Directive *directive, const char **at, GError **error) {
    return value_keep_text(directive, words_take_text(at, error));
}

static bool take_line(Directive *directive, const char **at, LineText *line, GError **error) {
    directive->needs_program = true;
    if (!(line->text = take_text(directive, at, error)))
        return false;
    if (**at != ':')
        return true;
    ++*at;
    words_skip_spaces(at);
    line->file = line->text;
    line->text = take_text(directive, at, error);
    return line->text != NULL;
}

static bool take_op(Mapping *mapping, const char **at, GError **error) {
    g_autofree char *word = words_take(at);
    const int bit = word_choose("op", word, op_class_names, error);
    mapping->op = bit < 0 ? 0 : 1U << bit;
    return bit >= 0;
}

// A function's name, which may have a template's arguments: "k<float, 4>".
static size_t name_length(const char *name) {
    const size_t plain = strcspn(name, " \t<");
    uint32_t depth = 0;
    for (size_t i = plain; name[plain] == '<' && name[i]; i++) {
        depth += name[i] == '<';
        if (name[i] == '>' && --depth == 0)
            return i + 1;
    }
    return plain;
}

// a < b < c
static bool take_frames(Directive *directive, const char **at, const GPtrArray **frames,
                        GError **error) {
    GPtrArray *names = value_keep_list(directive, strings_new());
    *frames = names;
    for (bool more = true; more;) {
        const bool quoted = **at == '"';
        char *name = quoted ? words_take_text(at, error) : g_strndup(*at, name_length(*at));
        if (!name)
            return false;
        g_ptr_array_add(names, name);
        if (!*name)
            return error_set(error, ERROR_INPUT, "expected `in FUNCTION < ITS_CALLER < …`");
        *at += quoted ? 0 : strlen(name);
        words_skip_spaces(at);
        more = **at == '<';
        *at += more;
        words_skip_spaces(at);
    }
    return true;
}

bool parse_maps(Directive *directive, GError **error) {
    const char *at = directive->text;
    Mapping *mapping = &directive->value.mapping;
    bool good = take_line(directive, &at, &mapping->line, error);
    while (good && *at) {
        if (mapping->op == 0 && words_take_keyword(&at, "op"))
            good = take_op(mapping, &at, error);
        else if (!mapping->frames && words_take_keyword(&at, "in"))
            good = take_frames(directive, &at, &mapping->frames, error);
        else
            return error_set(error, ERROR_INPUT, "expected `op CLASS` or `in FUNCTION`, not '%s'",
                             at);
    }
    return good;
}

bool parse_unmapped(Directive *directive, GError **error) {
    const char *at = directive->text;
    directive->needs_lines_to_fail = true;
    return take_line(directive, &at, &directive->value.mapping.line, error) && words_end(at, error);
}

// In quotes, or the words up to the next keyword: `type const float * arg 1`.
static bool take_type(Directive *directive, const char **at, GError **error) {
    static const char *const keywords[] = {"arg", "in", "at", "", NULL};
    VariableClaim *claim = &directive->value.variable;
    if (**at == '"')
        return (claim->type = take_text(directive, at, error)) != NULL;
    const char *start = *at;
    for (const char *after = *at;; *at = after) {
        g_autofree char *word = words_take(&after);
        if (word_index(word, keywords) >= 0)
            break;
    }
    claim->type = value_keep_text(directive, g_strchomp(g_strndup(start, (size_t)(*at - start))));
    return *claim->type || error_set(error, ERROR_INPUT, "expected a type after `type`");
}

static bool take_argument(VariableClaim *claim, const char **at, GError **error) {
    g_autofree char *word = words_take(at);
    return words_number(word, 1, UINT16_MAX, &claim->argument, error);
}

bool parse_variable(Directive *directive, GError **error) {
    const char *at = directive->text;
    VariableClaim *claim = &directive->value.variable;
    claim->argument = UNKNOWN;
    claim->name =
        *at == '"' ? take_text(directive, &at, error) : value_keep_text(directive, words_take(&at));
    directive->needs_program = true;
    directive->reads = output_bit(OUTPUT_DEBUG);
    bool good = claim->name != NULL;
    while (good && *at) {
        if (!claim->type && words_take_keyword(&at, "type"))
            good = take_type(directive, &at, error);
        else if (claim->argument == UNKNOWN && words_take_keyword(&at, "arg"))
            good = take_argument(claim, &at, error);
        else if (!claim->frames && words_take_keyword(&at, "in"))
            good = take_frames(directive, &at, &claim->frames, error);
        else if (!claim->line.text && words_take_keyword(&at, "at"))
            good = take_line(directive, &at, &claim->line, error);
        else
            return error_set(error, ERROR_INPUT,
                             "expected `type TYPE`, `arg N`, `in FUNCTION` or `at \"text\"`, "
                             "not '%s'",
                             at);
    }
    return good;
}

static bool take_pattern(Directive *directive, const char **at, GError **error) {
    Search *search = &directive->value.search;
    if (**at == '/')
        search->regex =
            value_keep(directive, words_take_regex(at, error), (GDestroyNotify)g_regex_unref);
    else
        search->text = take_text(directive, at, error);
    return search->regex || search->text;
}

// An optional `in KIND`, and then the end.
static bool take_kind(Directive *directive, const char *at, OutputKind *kind, GError **error) {
    *kind = OUTPUT_CODE;
    if (words_take_keyword(&at, "in")) {
        g_autofree char *word = words_take(&at);
        const int index = word_choose("kind", word, output_names, error);
        if (index < 0)
            return false;
        *kind = (OutputKind)index;
    }
    directive->reads = output_bit(*kind);
    directive->needs_program = *kind != OUTPUT_LOG;
    return words_end(at, error);
}

bool parse_search(Directive *directive, GError **error) {
    const char *at = directive->text;
    return take_pattern(directive, &at, error) &&
           take_kind(directive, at, &directive->value.search.kind, error);
}

static bool check_can_be_present(Directive *directive, GError **error) {
    const Search *search = &directive->value.search;
    directive->needs_lines_to_fail = search->kind == OUTPUT_LINES || search->kind == OUTPUT_DEBUG;
    return debug_records_check_absent(
        search->regex ? g_regex_get_pattern(search->regex) : search->text, search->kind, error);
}

bool parse_absent(Directive *directive, GError **error) {
    return parse_search(directive, error) && check_can_be_present(directive, error);
}

bool parse_count(Directive *directive, GError **error) {
    const char *at = directive->text;
    g_autofree char *number = g_strndup(at, strspn(at, G_CSET_DIGITS));
    if (!*number)
        return error_set(error, ERROR_INPUT, "expected a number first, as in `count: 2 \"text\"`");
    at += strlen(number);
    words_skip_spaces(&at);
    return words_number(number, 0, INT32_MAX, &directive->value.search.count, error) &&
           take_pattern(directive, &at, error) &&
           take_kind(directive, at, &directive->value.search.kind, error) &&
           (directive->value.search.count > 0 || check_can_be_present(directive, error));
}

bool parse_error(Directive *directive, GError **error) {
    const char *at = directive->text;
    return take_pattern(directive, &at, error) && words_end(at, error);
}

// Those that change what matches, and neither read nor write a file.
static bool check_filecheck_option(const char *option, GError **error) {
    static const char *const known[] = {"enable-var-scope",      "allow-deprecated-dag-overlap",
                                        "allow-unused-prefixes", "allow-empty",
                                        "ignore-case",           "implicit-check-not",
                                        "match-full-lines",      "strict-whitespace",
                                        "comment-prefixes",      NULL};
    const char *start = option + strspn(option, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    return *name == 'D' || word_choose("FileCheck option", name, known, error) >= 0;
}

static bool add_prefixes(GPtrArray *prefixes, const char *word, GError **error) {
    g_auto(GStrv) names = g_strsplit(word, ",", -1);
    for (char **name = names; *name; name++) {
        if ((*name)[strspn(*name, NAME_CHARACTERS "-")])
            return error_set(error, ERROR_INPUT, "'%s' is no prefix, such as CHECK", *name);
        if (**name)
            strings_add_once(prefixes, *name);
    }
    return true;
}

static bool check_implicit_nots(const FileCheck *filecheck, GError **error) {
    for (guint i = 0; i < filecheck->options->len; i++) {
        const char *option = filecheck->options->pdata[i];
        if (g_str_has_prefix(option + strspn(option, "-"), "implicit-check-not=") &&
            !debug_records_check_absent(strchr(option, '=') + 1, filecheck->kind, error))
            return false;
    }
    return true;
}

bool parse_filecheck(Directive *directive, GError **error) {
    FileCheck *filecheck = &directive->value.filecheck;
    GPtrArray *prefixes = value_keep_list(directive, strings_new());
    GPtrArray *options = value_keep_list(directive, strings_new());
    *filecheck = (FileCheck){prefixes, options, OUTPUT_CODE};
    g_auto(GStrv) words = NULL;
    if (word_equal(directive->text, "none"))
        return true;
    if (!g_shell_parse_argv(directive->text, NULL, &words, error))
        return false;
    char **word = words;
    for (; *word && !word_equal(*word, "in"); word++) {
        if (**word == '-' ? !check_filecheck_option(*word, error)
                          : !add_prefixes(prefixes, *word, error))
            return false;
        if (**word == '-')
            g_ptr_array_add(options, g_strdup(*word));
    }
    g_autofree char *rest = g_strjoinv(" ", word);
    return (prefixes->len > 0 ||
            error_set(error, ERROR_INPUT, "expected a prefix, such as CHECK")) &&
           take_kind(directive, rest, &filecheck->kind, error) &&
           check_implicit_nots(filecheck, error);
}

bool parse_budget(Directive *directive, GError **error) {
    directive->needs_program = true;
    directive->value.budget =
        value_keep(directive, budget_parse(directive->text, error), (GDestroyNotify)g_array_unref);
    return directive->value.budget != NULL;
}

void apply_expectation(const Directive *directive, Settings *settings) {
    g_ptr_array_add(directive->id == DIRECTIVE_ERROR ? settings->errors : settings->expectations,
                    (Directive *)directive);
}
