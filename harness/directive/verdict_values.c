// The values of the settings that decide a verdict: `golden`, `known-bug`, `deny` and `allow`.
#include "base/text.h"
#include "directive/values.h"
#include "directive/words.h"

bool parse_golden(Directive *directive, GError **error) {
    g_autoptr(GPtrArray) words = words_split(directive->text, error);
    if (!words)
        return false;
    GPtrArray *passes = value_keep_list(directive, strings_new());
    directive->value.golden.passes = passes;
    if (word_index("none", strings_vector(words)) >= 0)
        return words->len == 1 || error_set(error, ERROR_INPUT, "'none' must stand alone");
    if ((directive->value.golden.digest = word_index("digest", strings_vector(words)) >= 0))
        return words->len == 1 || error_set(error, ERROR_INPUT, "'digest' must stand alone");
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const size_t prefix = strlen("passes=");
        if (g_ascii_strncasecmp(word, "passes=", prefix) == 0 && word[prefix]) {
            g_ptr_array_add(passes, g_strdup(word + prefix));
            word = "passes";
        } else if (passes->len > 0 && word_index(word, output_names) < 0) {
            g_ptr_array_add(passes, g_strdup(word));
            continue;
        }
        const int kind = word_choose("golden kind", word, output_names, error);
        if (kind < 0)
            return false;
        if (kind == OUTPUT_ASSEMBLY)
            return error_set(error, ERROR_INPUT,
                             "`assembly` changes with every comment, so it is for expectations "
                             "and `show`; `code` and `debug` hold the same as goldens");
        directive->value.golden.kinds |= output_bit((OutputKind)kind);
    }
    return true;
}

void apply_golden(const Directive *directive, Settings *settings) {
    settings->digest = directive->value.golden.digest;
    if (!settings->digest)
        settings->goldens = directive->value.golden.kinds;
    settings->only_passes = strings_vector(directive->value.golden.passes);
}

// These are faults of the test or of the machine, not of a compiler.
static bool is_excusable(Check check) {
    return check != CHECK_DIRECTIVE && check != CHECK_MACHINE && check != CHECK_KNOWN_BUG &&
           check != CHECK_MISSING_GOLDEN && check != CHECK_STALE_GOLDEN && check != CHECK_DUMP;
}

// What says which failure it is: a text in quotes, or a golden's kind.
static bool take_failure(Directive *directive, const char *at, GError **error) {
    KnownBug *bug = &directive->value.known_bug;
    words_skip_spaces(&at);
    if (*at == '"')
        return (bug->text = value_keep_text(directive, words_take_text(&at, error))) != NULL;
    g_autofree char *word = g_strndup(at, strcspn(at, " \t,:"));
    const int kind = bug->check == CHECK_GOLDEN ? word_index(word, output_names) : -1;
    bug->kind = kind < 0 ? NULL : output_names[kind];
    return true;
}

bool parse_known_bug(Directive *directive, GError **error) {
    const char *at = directive->text;
    g_autofree char *word = g_strndup(at, strcspn(at, " \t,:"));
    const int check = word_choose("check", word, check_names, error);
    if (check < 0)
        return false;
    directive->value.known_bug.check = (Check)check;
    if (!is_excusable((Check)check))
        return error_set(error, ERROR_INPUT, "'%s' is no fault of a compiler: mend it instead",
                         word);
    return take_failure(directive, at + strlen(word), error);
}

void apply_known_bug(const Directive *directive, Settings *settings) {
    g_ptr_array_add(settings->known_bugs, (Directive *)directive);
}

static bool parse_rules(Directive *directive, bool takes_fatal, GError **error) {
    const char *names[CHECK_TOTAL + 2] = {"all"};
    uint64_t masks[CHECK_TOTAL + 1] = {0};
    size_t count = 1;
    for (int check = 0; check < CHECK_TOTAL; check++) {
        if (check_kind((Check)check) == NOT_A_RULE)
            continue;
        names[count] = check_names[check];
        masks[count++] = check_kind((Check)check) == WARNING_RULE ? check_bit((Check)check) : 0;
        masks[0] |= masks[count - 1];
    }
    const GPtrArray *words = value_words(directive, error);
    for (guint i = 0; words && i < words->len; i++) {
        const int rule = word_choose("rule", words->pdata[i], names, error);
        if (rule < 0)
            return false;
        if (masks[rule] == 0 && !takes_fatal)
            return error_set(error, ERROR_INPUT,
                             "'%s' always fails a case; to expect it, write `known-bug: %s WHY`",
                             names[rule], names[rule]);
        directive->value.rules.rules |= masks[rule];
        directive->value.rules.has_all |= rule == 0;
    }
    return words != NULL;
}

bool parse_denied_rules(Directive *directive, GError **error) {
    return parse_rules(directive, true, error);
}

bool parse_allowed_rules(Directive *directive, GError **error) {
    return parse_rules(directive, false, error);
}

void apply_deny(const Directive *directive, Settings *settings) {
    settings->denied |= directive->value.rules.rules;
    settings->allowed &= ~directive->value.rules.rules;
}

void apply_allow(const Directive *directive, Settings *settings) {
    settings->allowed |= directive->value.rules.rules;
    settings->denied &= ~directive->value.rules.rules;
}
