// The values of the settings that decide a compile.
#include <math.h>

#include "base/text.h"
#include "directive/values.h"
#include "directive/words.h"
#include "source/stage.h"

static void add_copies(GPtrArray *list, const GPtrArray *words) {
    for (guint i = 0; i < words->len; i++)
        g_ptr_array_add(list, g_strdup(words->pdata[i]));
}

// "T= float" could be one macro or two.
static bool refuse_ambiguous_define(const char *text, GError **error) {
    for (const char *at = text; (at = strstr(at, "= ")); at++) {
        const char *next = at + 1 + strspn(at + 1, " \t");
        const char *end = next + strspn(next, NAME_CHARACTERS);
        if (at > text && !g_ascii_isspace(at[-1]) && end > next && !g_ascii_isdigit(*next) &&
            (!*end || strchr(" \t,", *end)) && end[strspn(end, " \t")] != '=' &&
            !memchr(text, '"', (size_t)(at - text)))
            return error_set(
                error, ERROR_INPUT,
                "is '%.*s' a value or another macro? Leave out the space before a value, "
                "or put a comma after an empty one",
                (int)(end - next), next);
    }
    return true;
}

bool parse_defines(Directive *directive, GError **error) {
    if (!refuse_ambiguous_define(directive->text, error) || !parse_list(directive, error))
        return false;
    for (guint i = 0; i < directive->value.list->len; i++) {
        const char *word = directive->value.list->pdata[i];
        const size_t name = strspn(word, NAME_CHARACTERS);
        if (name == 0 || g_ascii_isdigit(*word) || (word[name] && !strchr("=(", word[name])))
            return error_set(error, ERROR_INPUT,
                             "'%s' is not NAME or NAME=VALUE; quote a value that has spaces", word);
    }
    return true;
}

void apply_defines(const Directive *directive, Settings *settings) {
    add_copies(settings->defines, directive->value.list);
}

bool parse_flags(Directive *directive, GError **error) {
    g_auto(GStrv) flags = NULL;
    if (!g_shell_parse_argv(directive->text, NULL, &flags, error))
        return false;
    GPtrArray *list = value_keep_list(directive, strings_new());
    directive->value.list = list;
    for (size_t i = 0; flags[i]; i++) {
        // A comma within a flag is the flag's; one at its end parts the list.
        const size_t length = strlen(flags[i]) - g_str_has_suffix(flags[i], ",");
        if (length > 0)
            g_ptr_array_add(list, g_strndup(flags[i], length));
    }
    return true;
}

void apply_flags(const Directive *directive, Settings *settings) {
    add_copies(settings->flags, directive->value.list);
}

bool parse_specialize(Directive *directive, GError **error) {
    if (!parse_list(directive, error))
        return false;
    for (guint i = 0; i < directive->value.list->len; i++) {
        const char *word = directive->value.list->pdata[i];
        const size_t name = strspn(word, NAME_CHARACTERS);
        if (name == 0 || word[name] != '=' || !word[name + 1])
            return error_set(error, ERROR_INPUT, "'%s' is not ID=VALUE or NAME=VALUE", word);
    }
    return true;
}

void apply_specialize(const Directive *directive, Settings *settings) {
    add_copies(settings->specializations, directive->value.list);
}

void apply_includes(const Directive *directive, Settings *settings) {
    g_autofree char *folder = g_path_get_dirname(source_path(settings->source));
    const GPtrArray *folders = directive->value.list;
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *named = text_replace(folders->pdata[i], "{suite}", settings->root);
        g_ptr_array_add(settings->includes, g_canonicalize_filename(named, folder));
    }
}

bool parse_bind(Directive *directive, GError **error) {
    static const char *const kinds[] = {[BIND_TENSOR] = "tensor",
                                        [BIND_TENSOR_MAP] = "tensor-map",
                                        [BIND_INPLACE] = "inplace",
                                        NULL};
    const GPtrArray *words = value_words(directive, error);
    if (!words)
        return false;
    const int kind =
        words->len < 2 ? BIND_TENSOR : word_choose("binding", words->pdata[1], kinds, error);
    if (kind < 0)
        return false;
    if (words->len != (kind == BIND_INPLACE ? 3U : 2U))
        return error_set(error, ERROR_INPUT,
                         "expected ARG tensor, ARG tensor-map or ARG inplace OTHER");
    directive->value.bind =
        (Bind){words->pdata[0], (BindKind)kind, words->pdata[2], directive->origin};
    return true;
}

void apply_bind(const Directive *directive, Settings *settings) {
    g_array_append_val(settings->binds, directive->value.bind);
}

bool parse_language(Directive *directive, GError **error) {
    return parse_name(directive, error) &&
           (directive->scope->len == 0 ||
            error_set(error, ERROR_INPUT, "a file has one language: leave out the scope"));
}

// A stage may go by its extension too: "frag".
bool parse_stage(Directive *directive, GError **error) {
    if (!parse_name(directive, error))
        return false;
    int index = word_index(directive->value.name, shader_stage_extensions);
    if (index < 0)
        index = word_choose("stage", directive->value.name, shader_stage_names, error);
    directive->value.name = index < 0 ? NULL : shader_stage_names[index];
    return index >= 0;
}

void apply_stage(const Directive *directive, Settings *settings) {
    settings->stage = directive->value.name;
}

void apply_entry(const Directive *directive, Settings *settings) {
    settings->entry = directive->value.name;
}

void apply_device(const Directive *directive, Settings *settings) {
    settings->device_name = directive->value.name;
}

bool parse_pipeline(Directive *directive, G_GNUC_UNUSED GError **error) {
    directive->value.name = word_equal(directive->text, "none") ? "" : directive->text;
    return true;
}

void apply_pipeline(const Directive *directive, Settings *settings) {
    settings->pipeline = directive->value.name;
}

bool parse_cube_dim(Directive *directive, GError **error) {
    const GPtrArray *words = value_words(directive, error);
    if (!words)
        return false;
    if (words->len > 3)
        return error_set(error, ERROR_INPUT, "a cube has at most three dimensions");
    for (guint i = 0; i < 3; i++) {
        const char *word = i < words->len ? words->pdata[i] : "1";
        if (!words_number(word, 1, UINT32_MAX, &directive->value.cube_dim[i], error))
            return false;
    }
    return true;
}

void apply_cube_dim(const Directive *directive, Settings *settings) {
    settings->states_cube_dim = true;
    memcpy(settings->cube_dim, directive->value.cube_dim, sizeof settings->cube_dim);
}

// The index of the one word among `keywords`, or -1.
static int keyword_index(Directive *directive, const char *const *keywords, GError **error) {
    return parse_name(directive, error)
               ? word_choose("value", directive->value.name, keywords, error)
               : -1;
}

bool parse_mode(Directive *directive, GError **error) {
    const int index =
        keyword_index(directive, (const char *const[]){"unchecked", "checked", NULL}, error);
    directive->value.checked = index == 1;
    return index >= 0;
}

void apply_mode(const Directive *directive, Settings *settings) {
    settings->checked = directive->value.checked;
}

bool parse_address(Directive *directive, GError **error) {
    const int index = keyword_index(directive, (const char *const[]){"u32", "u64", NULL}, error);
    directive->value.address_bits = index == 1 ? 64 : 32;
    return index >= 0;
}

void apply_address(const Directive *directive, Settings *settings) {
    settings->address_bits = directive->value.address_bits;
}

bool parse_spirv_debug(Directive *directive, GError **error) {
    static const char *const forms[] = {[SPIRV_DEBUG_AUTO] = "auto",
                                        [SPIRV_DEBUG_OPLINE] = "opline",
                                        [SPIRV_DEBUG_NONSEMANTIC] = "nonsemantic",
                                        NULL};
    const int index = keyword_index(directive, forms, error);
    directive->value.spirv_debug = (SpirvDebug)index;
    return index >= 0;
}

void apply_spirv_debug(const Directive *directive, Settings *settings) {
    settings->spirv_debug = directive->value.spirv_debug;
}

bool parse_timeout(Directive *directive, GError **error) {
    enum { YEAR_SECONDS = 365 * 24 * 60 * 60 }; // as good as for ever, and no deadline overflows
    char *end = NULL;
    const double seconds = g_ascii_strtod(directive->text, &end);
    directive->value.seconds = MIN(seconds, YEAR_SECONDS);
    end += strspn(end, " \t");
    end += g_ascii_tolower(*end) == 's';
    return (!*end && isfinite(seconds) && seconds > 0) ||
           error_set(error, ERROR_INPUT, "'%s' is not a number of seconds above 0",
                     directive->text);
}

void apply_timeout(const Directive *directive, Settings *settings) {
    settings->timeout_seconds = directive->value.seconds;
}

bool parse_memory(Directive *directive, GError **error) {
    static const char *const mebibytes[] = {"", "M", "MB", "MiB", NULL};
    static const char *const gibibytes[] = {"G", "GB", "GiB", NULL};
    if (word_equal(directive->text, "none"))
        return true;
    char *unit = NULL;
    const uint64_t number = g_ascii_strtoull(directive->text, &unit, 10);
    unit += strspn(unit, " \t");
    const bool large = word_index(unit, gibibytes) >= 0;
    if (number == 0 || number > UINT32_MAX || !(large || word_index(unit, mebibytes) >= 0))
        return error_set(error, ERROR_INPUT, "'%s' is no size such as 512M or 8G, or none",
                         directive->text);
    directive->value.mebibytes = number * (large ? 1024 : 1);
    return true;
}

void apply_memory(const Directive *directive, Settings *settings) {
    settings->memory_mebibytes = directive->value.mebibytes;
}
