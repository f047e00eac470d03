// The values of the axes and the settings.
#include <math.h>

#include "base/bounds.h"
#include "base/text.h"
#include "suite/values.h"
#include "suite/words.h"

bool parse_list(Directive *directive, GError **error) {
    directive->words = words_split(directive->value, error);
    return directive->words != NULL;
}

// Puts each word of an axis into the one form that the matrix compares.
static bool parse_axis(Directive *directive, char *(*canonical)(const char *, GError **),
                       GError **error) {
    g_autoptr(GPtrArray) words = words_split(directive->value, error);
    if (!words)
        return false;
    if (words->len > MAX_CASES_PER_FIXTURE)
        return error_set(error, ERROR_INPUT, "%u values; the limit is %d cases a fixture",
                         words->len, MAX_CASES_PER_FIXTURE);
    directive->words = strings_new();
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *value = canonical(words->pdata[i], error);
        if (!value)
            return false;
        if (word_index(value, strings_vector(directive->words)) < 0)
            g_ptr_array_add(directive->words, g_steal_pointer(&value));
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

bool target_parse(const char *word, const Target **target, const char **arch, GError **error) {
    g_autoptr(GPtrArray) names = strings_new();
    for (size_t i = 0; targets[i]; i++)
        g_ptr_array_add(names, g_strdup(targets[i]->name));
    // A case's id has a dash where a directive has a colon, and people copy from ids.
    const size_t length = strcspn(word, ":-");
    g_autofree char *name = g_strndup(word, length);
    const int index = words_choose("target", name, strings_vector(names), error);
    if (index < 0)
        return false;
    *target = targets[index];
    *arch = NULL;
    if (!word[length])
        return true;
    const char *const *arches = (*target)->arches();
    const int known = words_choose("arch", word + length + 1, arches, error);
    *arch = known < 0 ? NULL : arches[known];
    return known >= 0;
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
        strchr(directive->value, ':') ? g_regex_new("\\s*:\\s*", 0, 0, NULL) : NULL;
    if (colon) {
        g_autofree char *spaced = directive->value;
        directive->value = g_regex_replace_literal(colon, spaced, -1, 0, ":", 0, NULL);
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
    const int level = words_choose("debug level", word, debug_level_names, error);
    return level < 0 ? NULL : g_strdup(debug_level_names[level]);
}

bool parse_debug_levels(Directive *directive, GError **error) {
    return parse_axis(directive, canonical_debug_level, error);
}

bool parse_defines(Directive *directive, GError **error) {
    if (!parse_list(directive, error))
        return false;
    for (guint i = 0; i < directive->words->len; i++) {
        const char *word = directive->words->pdata[i];
        const size_t name = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
        if (name == 0 || g_ascii_isdigit(*word) || (word[name] && !strchr("=(", word[name])))
            return error_set(error, ERROR_INPUT,
                             "'%s' is not NAME or NAME=VALUE; quote a value that has spaces", word);
    }
    return true;
}

bool parse_flags(Directive *directive, GError **error) {
    g_auto(GStrv) flags = NULL;
    if (!g_shell_parse_argv(directive->value, NULL, &flags, error))
        return false;
    directive->words = strings_new();
    for (size_t i = 0; flags[i]; i++) {
        // A comma within a flag is the flag's; one at its end parts the list.
        const size_t length = strlen(flags[i]) - g_str_has_suffix(flags[i], ",");
        if (length > 0)
            g_ptr_array_add(directive->words, g_strndup(flags[i], length));
    }
    return true;
}

bool parse_bind(Directive *directive, GError **error) {
    static const char *const kinds[] = {"tensor", "tensor-map", "inplace", NULL};
    if (!parse_list(directive, error))
        return false;
    const GPtrArray *words = directive->words;
    const int kind = words->len < 2 ? 0 : words_choose("binding", words->pdata[1], kinds, error);
    if (kind < 0)
        return false;
    directive->numbers[0] = kind;
    return words->len == (kind == BIND_INPLACE ? 3U : 2U) ||
           error_set(error, ERROR_INPUT,
                     "expected ARG tensor, ARG tensor-map or ARG inplace OTHER");
}

bool parse_name(Directive *directive, GError **error) {
    if (!parse_list(directive, error))
        return false;
    directive->text = g_strdup(directive->words->pdata[0]);
    return directive->words->len == 1 ||
           error_set(error, ERROR_INPUT, "expected one value; `variants` gives a case for each");
}

bool parse_pipeline(Directive *directive, G_GNUC_UNUSED GError **error) {
    directive->text = g_strdup(directive->value);
    return true;
}

bool parse_cube_dim(Directive *directive, GError **error) {
    if (!parse_list(directive, error))
        return false;
    if (directive->words->len > 3)
        return error_set(error, ERROR_INPUT, "a cube has at most three dimensions");
    for (guint i = 0; i < 3; i++) {
        const char *word = i < directive->words->len ? directive->words->pdata[i] : "1";
        if (!words_number(word, 1, UINT32_MAX, &directive->numbers[i], error))
            return false;
    }
    return true;
}

static bool parse_keyword(Directive *directive, const char *const *keywords, GError **error) {
    if (!parse_name(directive, error))
        return false;
    directive->numbers[0] = words_choose("value", directive->text, keywords, error);
    return directive->numbers[0] >= 0;
}

bool parse_mode(Directive *directive, GError **error) {
    return parse_keyword(directive, (const char *const[]){"unchecked", "checked", NULL}, error);
}

bool parse_address(Directive *directive, GError **error) {
    return parse_keyword(directive, (const char *const[]){"u32", "u64", NULL}, error);
}

bool parse_spirv_debug(Directive *directive, GError **error) {
    static const char *const forms[] = {"auto", "opline", "nonsemantic", NULL};
    return parse_keyword(directive, forms, error);
}

bool parse_timeout(Directive *directive, GError **error) {
    char *end = NULL;
    directive->seconds = g_ascii_strtod(directive->value, &end);
    end += strspn(end, " \t");
    end += g_ascii_tolower(*end) == 's';
    return (!*end && isfinite(directive->seconds) && directive->seconds > 0) ||
           error_set(error, ERROR_INPUT, "'%s' is not a number of seconds above 0",
                     directive->value);
}

// Leaves mebibytes, or 0 for `none`.
bool parse_memory(Directive *directive, GError **error) {
    static const char *const mebibytes[] = {"", "M", "MB", "MiB", NULL};
    static const char *const gibibytes[] = {"G", "GB", "GiB", NULL};
    if (word_equal(directive->value, "none"))
        return true;
    char *unit = NULL;
    const uint64_t number = g_ascii_strtoull(directive->value, &unit, 10);
    unit += strspn(unit, " \t");
    const bool large = word_index(unit, gibibytes) >= 0;
    if (number == 0 || number > UINT32_MAX || !(large || word_index(unit, mebibytes) >= 0))
        return error_set(error, ERROR_INPUT, "'%s' is no size such as 512M or 8G, or none",
                         directive->value);
    directive->numbers[0] = (int64_t)number * (large ? 1024 : 1);
    return true;
}

// Leaves the kinds in `bits`, and the names after "passes=" in `words`.
bool parse_golden(Directive *directive, GError **error) {
    g_autoptr(GPtrArray) words = words_split(directive->value, error);
    if (!words)
        return false;
    directive->words = strings_new();
    if (word_index("none", strings_vector(words)) >= 0)
        return words->len == 1 || error_set(error, ERROR_INPUT, "'none' must stand alone");
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const size_t prefix = strlen("passes=");
        if (g_ascii_strncasecmp(word, "passes=", prefix) == 0 && word[prefix]) {
            g_ptr_array_add(directive->words, g_strdup(word + prefix));
            word = "passes";
        } else if (directive->words->len > 0 && word_index(word, output_names) < 0) {
            g_ptr_array_add(directive->words, g_strdup(word));
            continue;
        }
        const int kind = words_choose("golden kind", word, output_names, error);
        if (kind < 0)
            return false;
        directive->bits |= 1U << kind;
    }
    return true;
}
