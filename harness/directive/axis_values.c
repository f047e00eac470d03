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
    if (words->len > MAX_AXIS_VALUES)
        return error_set(error, ERROR_INPUT, "%u values; the limit is %d, and `sweep` takes more",
                         words->len, MAX_AXIS_VALUES);
    GPtrArray *values = value_keep_list(directive, strings_new());
    directive->value.list = values;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *value = canonical(words->pdata[i], error);
        if (!value)
            return false;
        if (g_hash_table_add(seen, g_ascii_strdown(value, -1)))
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

static bool add_swept_value(GPtrArray *values, GHashTable *folded, const char *word,
                            GError **error) {
    if (word[strspn(word, NAME_CHARACTERS "+-.")] || g_str_has_suffix(word, "."))
        return error_set(
            error, ERROR_INPUT,
            "the value '%s' goes into file names: use letters, digits and _ + - . only, "
            "or give it to a variant with `define`",
            word);
    if (!g_hash_table_add(folded, g_ascii_strdown(word, -1)))
        return error_set(error, ERROR_INPUT, "'%s' is there twice, in some letter case", word);
    g_ptr_array_add(values, g_strdup(word));
    return true;
}

bool parse_sweep(Directive *directive, GError **error) {
    const GPtrArray *words = value_words(directive, error);
    if (!words)
        return false;
    const char *macro = words->pdata[0];
    if (words->len < 2 || macro[strspn(macro, NAME_CHARACTERS)] || g_ascii_isdigit(*macro))
        return error_set(error, ERROR_INPUT,
                         "expected a macro and its values, as in `sweep: T half float`");
    GPtrArray *values = value_keep_list(directive, strings_new());
    GHashTable *listed = value_keep(directive, g_hash_table_new(g_str_hash, g_str_equal),
                                    (GDestroyNotify)g_hash_table_unref);
    directive->value.sweep = (Sweep){macro, values, listed};
    g_autoptr(GHashTable) folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 1; i < words->len; i++) {
        if (!add_swept_value(values, folded, words->pdata[i], error))
            return false;
        g_hash_table_add(listed, values->pdata[i - 1]);
    }
    return true;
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
