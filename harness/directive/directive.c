#include "directive/directive.h"

#include "base/text.h"
#include "directive/values.h"
#include "directive/words.h"

const char *const directive_names[] = {
#define X(id, name, ...) name,
    DIRECTIVES(X)
#undef X
        NULL};

static const struct {
    Role role;
    bool is_quoted;
    ValueParser *parse;
    ValueApplier *apply;
} rows[DIRECTIVE_TOTAL] = {
#define X(id, name, role, parse, apply) [DIRECTIVE_##id] = {role, false, parse, apply},
    AXES(X) SETTINGS(X)
#undef X
#define X(id, name, quoted, parse, check)                                                          \
    [DIRECTIVE_##id] = {ROLE_EACH, quoted, parse, apply_expectation},
        EXPECTATIONS(X)
#undef X
};

Role directive_role(DirectiveId id) {
    return rows[id].role;
}

bool directive_is_quoted(DirectiveId id) {
    return rows[id].is_quoted;
}

void directive_apply(const Directive *directive, Settings *settings) {
    if (rows[directive->id].apply)
        rows[directive->id].apply(directive, settings);
}

void directive_free(Directive *directive) {
    g_ptr_array_unref(directive->scope);
    g_array_unref(directive->owned);
    g_free(directive->text);
    g_free(directive);
}

// Leaves the tags in lower case and in order, so that equal scopes compare equal.
static bool take_scope(Directive *directive, const char **at, GError **error) {
    if (**at != '[')
        return true;
    const char *end = strchr(*at, ']');
    if (!end)
        return error_set(error, ERROR_INPUT, "the scope has no closing ]");
    g_autofree char *list = g_ascii_strdown(*at + 1, end - *at - 1);
    g_autoptr(GPtrArray) words = words_split(list, error);
    if (!words)
        return false;
    for (guint i = 0; i < words->len; i++) {
        const bool detached = g_str_equal(words->pdata[i], "!") && i + 1 < words->len;
        i += detached;
        g_ptr_array_add(directive->scope, g_strconcat(detached ? "!" : "", words->pdata[i], NULL));
    }
    strings_sort(directive->scope);
    *at = end + 1;
    words_skip_spaces(at);
    return true;
}

static bool take_name(Directive *directive, const char **at, GError **error) {
    g_autofree char *name = g_strndup(*at, strcspn(*at, " \t:"));
    if (!*name)
        return error_set(error, ERROR_INPUT, "expected a directive, as in `debug: none lines`");
    const int id = word_choose("directive", name, directive_names, error);
    if (id < 0)
        return false;
    directive->id = (DirectiveId)id;
    *at += strlen(name);
    words_skip_spaces(at);
    if (**at != ':')
        return error_set(error, ERROR_INPUT, "expected ':' after '%s'%s", name,
                         **at == '[' ? "; a scope goes before the name" : "");
    ++*at;
    return true;
}

// Text that is pasted from a page has these, and `absent` with one of them would always hold.
static bool check_spaces(const char *text, GError **error) {
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const GUnicodeType type = g_unichar_type(character);
        if (character != ' ' && (type == G_UNICODE_SPACE_SEPARATOR || type == G_UNICODE_FORMAT))
            return error_set(error, ERROR_INPUT,
                             "it has the invisible character U+%04X: write a plain space, or in "
                             "a /regex/ \\x{%X}",
                             character, character);
    }
    return true;
}

Directive *directive_parse(const char *text, Origin origin, GError **error) {
    g_autoptr(Directive) directive = g_new(Directive, 1);
    *directive = (Directive){.origin = origin, .scope = strings_new(), .owned = owned_new()};
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *at = valid;
    words_skip_spaces(&at);
    if (!check_spaces(at, error) || !take_scope(directive, &at, error) ||
        !take_name(directive, &at, error))
        return NULL;
    directive->text = g_strstrip(g_strdup(at));
    if (*directive->text ? !rows[directive->id].parse(directive, error)
                         : !error_set(error, ERROR_INPUT, "the value is missing")) {
        g_prefix_error(error, "%s: ", directive_names[directive->id]);
        return NULL;
    }
    return g_steal_pointer(&directive);
}

GPtrArray *directives_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)directive_free);
}

bool directives_add(GPtrArray *directives, const char *text, Origin origin, GError **error) {
    g_autoptr(Directive) directive = directive_parse(text, origin, error);
    if (!directive)
        return false;
    for (guint i = 0; directive_role(directive->id) == ROLE_ONE && i < directives->len; i++) {
        const Directive *other = directives->pdata[i];
        if (other->id == directive->id &&
            g_strv_equal(strings_vector(other->scope), strings_vector(directive->scope)))
            return error_set(error, ERROR_INPUT, "line %u sets '%s' for the same cases already",
                             other->origin.line, directive_names[other->id]);
    }
    g_ptr_array_add(directives, g_steal_pointer(&directive));
    return true;
}
