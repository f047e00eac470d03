// The values of the axes.
#include "base/bounds.h"
#include "base/text.h"
#include "directive/values.h"
#include "directive/words.h"

// Puts each word of an axis into the one form that the matrix compares.
static bool parse_axis(Directive *directive, char *(*canonical)(const char *, GError **),
                       GError **error) {
    g_autoptr(GPtrArray) words = words_split(directive->text, error);
    if (!words)
        return false;
    if (words->len > MAX_CASES_PER_FIXTURE)
        return error_set(error, ERROR_INPUT, "%u values; the limit is %d cases a fixture",
                         words->len, MAX_CASES_PER_FIXTURE);
    GPtrArray *values = value_keep_list(directive, strings_new());
    directive->value.list = values;
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *value = canonical(words->pdata[i], error);
        if (!value)
            return false;
        if (word_index(value, strings_vector(values)) < 0)
            g_ptr_array_add(values, g_steal_pointer(&value));
    }
    return true;
}

static char *canonical_variant(const char *word, GError **error) {
    enum { LONGEST_VARIANT = 64 };
    if (word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")] ||
        strlen(word) > LONGEST_VARIANT) {
        error_set(error, ERROR_INPUT,
                  "the variant '%s' goes into file names: use up to %d letters, digits, _ and -",
                  word, LONGEST_VARIANT);
        return NULL;
    }
    return g_strdup(word);
}

bool parse_variants(Directive *directive, GError **error) {
    return parse_axis(directive, canonical_variant, error);
}

static char *canonical_target(const char *word, GError **error) {
    const Target *target = NULL;
    const char *arch = NULL;
    if (!target_parse(word, &target, &arch, error))
        return NULL;
    return g_strconcat(target->name, "-", arch ? arch : target->default_arch, NULL);
}

bool parse_targets(Directive *directive, GError **error) {
    g_autoptr(GRegex) colon =
        strchr(directive->text, ':') ? g_regex_new("\\s*:\\s*", 0, 0, NULL) : NULL;
    if (colon) {
        g_autofree char *spaced = directive->text;
        directive->text = g_regex_replace_literal(colon, spaced, -1, 0, ":", 0, NULL);
    }
    return parse_axis(directive, canonical_target, error);
}

// "32" and "p32" are one plane size, as "2" and "O2" are one level.
static char *canonical_number(const char *word, char letter, int64_t least, int64_t most,
                              GError **error) {
    int64_t number = 0;
    if (!words_number(word + (g_ascii_tolower(*word) == letter), least, most, &number, error))
        return NULL;
    return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

static char *canonical_plane(const char *word, GError **error) {
    return canonical_number(word, 'p', 1, UINT16_MAX, error);
}

bool parse_planes(Directive *directive, GError **error) {
    return parse_axis(directive, canonical_plane, error);
}

static char *canonical_opt_level(const char *word, GError **error) {
    return canonical_number(word, 'o', 0, OPT_LEVEL_TOTAL - 1, error);
}

bool parse_opt_levels(Directive *directive, GError **error) {
    return parse_axis(directive, canonical_opt_level, error);
}

static char *canonical_debug_level(const char *word, GError **error) {
    const int level = word_choose("debug level", word, debug_level_names, error);
    return level < 0 ? NULL : g_strdup(debug_level_names[level]);
}

bool parse_debug_levels(Directive *directive, GError **error) {
    return parse_axis(directive, canonical_debug_level, error);
}

void apply_debug(G_GNUC_UNUSED const Directive *directive, Settings *settings) {
    settings->keep_debug = false;
}
