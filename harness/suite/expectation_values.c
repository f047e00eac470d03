// The values of the expectations.
#include "base/text.h"
#include "suite/budget.h"
#include "suite/values.h"
#include "suite/words.h"

// "text" or "util.h":"text"
static bool take_source_text(Directive *directive, const char **at, GError **error) {
    if (!(directive->text = words_take_text(at, error)))
        return false;
    if (**at != ':')
        return true;
    ++*at;
    words_skip_spaces(at);
    directive->file = directive->text;
    directive->text = words_take_text(at, error);
    return directive->text != NULL;
}

static bool take_op(Directive *directive, const char **at, GError **error) {
    g_autofree char *word = words_take(at);
    const int bit = words_choose("op", word, op_class_names, error);
    directive->bits = bit < 0 ? 0 : 1U << bit;
    return bit >= 0;
}

// a < b < c
static bool take_frames(Directive *directive, const char **at, GError **error) {
    directive->words = strings_new();
    for (bool more = true; more;) {
        const bool quoted = **at == '"';
        char *name = quoted ? words_take_text(at, error) : g_strndup(*at, strcspn(*at, " \t<"));
        if (!name)
            return false;
        g_ptr_array_add(directive->words, name);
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
    const char *at = directive->value;
    bool good = take_source_text(directive, &at, error);
    while (good && *at) {
        if (directive->bits == 0 && words_take_keyword(&at, "op"))
            good = take_op(directive, &at, error);
        else if (!directive->words && words_take_keyword(&at, "in"))
            good = take_frames(directive, &at, error);
        else
            return error_set(error, ERROR_INPUT, "expected `op CLASS` or `in FUNCTION`, not '%s'",
                             at);
    }
    return good;
}

bool parse_unmapped(Directive *directive, GError **error) {
    const char *at = directive->value;
    return take_source_text(directive, &at, error) && words_end(at, error);
}

static bool take_pattern(Directive *directive, const char **at, GError **error) {
    if (**at == '/')
        directive->regex = words_take_regex(at, error);
    else
        directive->text = words_take_text(at, error);
    return directive->regex || directive->text;
}

static bool take_kind(Directive *directive, const char *at, GError **error) {
    if (words_take_keyword(&at, "in")) {
        g_autofree char *word = words_take(&at);
        const int kind = words_choose("kind", word, output_names, error);
        if (kind < 0)
            return false;
        directive->kind = (OutputKind)kind;
    }
    return words_end(at, error);
}

bool parse_search(Directive *directive, GError **error) {
    const char *at = directive->value;
    return take_pattern(directive, &at, error) && take_kind(directive, at, error);
}

bool parse_count(Directive *directive, GError **error) {
    const char *at = directive->value;
    g_autofree char *number = g_strndup(at, strspn(at, G_CSET_DIGITS));
    if (!*number)
        return error_set(error, ERROR_INPUT, "expected a number first, as in `count: 2 \"text\"`");
    at += strlen(number);
    words_skip_spaces(&at);
    return words_number(number, 0, INT32_MAX, &directive->numbers[0], error) &&
           take_pattern(directive, &at, error) && take_kind(directive, at, error);
}

bool parse_error(Directive *directive, GError **error) {
    const char *at = directive->value;
    return take_pattern(directive, &at, error) && words_end(at, error);
}

bool parse_budget(Directive *directive, GError **error) {
    g_autoptr(GArray) terms = budget_parse(directive->value, error);
    return terms != NULL;
}

// These are faults of the test or of the machine, not of a compiler.
static bool is_excusable(Check check) {
    return check != CHECK_DIRECTIVE && check != CHECK_MACHINE && check != CHECK_KNOWN_BUG &&
           check != CHECK_MISSING_GOLDEN && check != CHECK_STALE_GOLDEN && check != CHECK_DUMP;
}

bool parse_known_bug(Directive *directive, GError **error) {
    const char *at = directive->value;
    g_autofree char *word = g_strndup(at, strcspn(at, " \t,:"));
    const int check = words_choose("check", word, check_names, error);
    if (check < 0)
        return false;
    directive->numbers[0] = check;
    at += strlen(word);
    directive->text = g_strdup(at + strspn(at, " \t,:"));
    return is_excusable((Check)check) ||
           error_set(error, ERROR_INPUT, "'%s' is no fault of a compiler: mend it instead", word);
}

bool parse_rules(Directive *directive, GError **error) {
    const bool deny = directive->id == DIRECTIVE_DENY;
    const char *names[CHECK_TOTAL + 2] = {NULL};
    uint64_t masks[CHECK_TOTAL + 1] = {0};
    size_t count = 1;
    names[0] = "all";
    for (int check = 0; check < CHECK_TOTAL; check++) {
        if (check_kind((Check)check) == NOT_A_RULE)
            continue;
        names[count] = check_names[check];
        masks[count++] = check_kind((Check)check) == WARNING_RULE ? check_bit((Check)check) : 0;
        masks[0] |= masks[count - 1];
    }
    if (!parse_list(directive, error))
        return false;
    for (guint i = 0; i < directive->words->len; i++) {
        const int rule = words_choose("rule", directive->words->pdata[i], names, error);
        if (rule < 0)
            return false;
        if (masks[rule] == 0 && !deny)
            return error_set(error, ERROR_INPUT,
                             "'%s' always fails a case; to expect it, write `known-bug: %s WHY`",
                             names[rule], names[rule]);
        directive->bits |= masks[rule];
    }
    return true;
}
