#include "directive/reader.h"

#include "base/text.h"

static const char *after_spaces(const char *at) {
    return at + strspn(at, " \t");
}

// A comment such as "timeout: 30" or "error: none" is prose, unless directives stand beside it.
static bool is_ordinary_word(DirectiveId id) {
    static const bool ordinary[DIRECTIVE_TOTAL] = {
        [DIRECTIVE_VARIANTS] = true, [DIRECTIVE_PLANE] = true,    [DIRECTIVE_DEFINE] = true,
        [DIRECTIVE_INCLUDE] = true,  [DIRECTIVE_FLAGS] = true,    [DIRECTIVE_LANGUAGE] = true,
        [DIRECTIVE_STAGE] = true,    [DIRECTIVE_ENTRY] = true,    [DIRECTIVE_PIPELINE] = true,
        [DIRECTIVE_DEVICE] = true,   [DIRECTIVE_COMPILER] = true, [DIRECTIVE_TIMEOUT] = true,
        [DIRECTIVE_MEMORY] = true,   [DIRECTIVE_ERROR] = true,    [DIRECTIVE_VARIABLE] = true,
        [DIRECTIVE_SWEEP] = true,
    };
    return ordinary[id];
}

// What follows a scope, if there is one.
static const char *after_scope(const char *at) {
    return *at == '[' && strchr(at, ']') ? after_spaces(strchr(at, ']') + 1) : at;
}

// After an "@", anything with the look of a directive was meant as one.
static bool is_marked_near_miss(const char *text) {
    const char *at = after_scope(text);
    g_autofree char *name = g_strndup(at, strcspn(at, " \t:"));
    at = after_spaces(at + strlen(name));
    const int id = word_index(name, directive_names);
    return *at == ':' ? word_nearest(name, directive_names) != NULL
                      : *at == '"' && id >= 0 && directive_is_quoted((DirectiveId)id);
}

// With no "@", it must parse, though an expectation with its quote may have a slip in it.
static bool is_unmarked_near_miss(const char *text, bool beside_directives) {
    const char *at = after_scope(text);
    const size_t length = strcspn(at, " \t:");
    const char *colon = after_spaces(at + length);
    if (*colon != ':')
        return false;
    g_autofree char *name = g_strndup(at, length);
    const char *nearest = word_nearest(name, directive_names);
    if (!nearest)
        return false;
    const DirectiveId id = (DirectiveId)word_index(nearest, directive_names);
    const bool exact = word_equal(name, nearest);
    if (is_ordinary_word(id) && !(beside_directives && g_str_equal(name, nearest)))
        return false;
    const char *value = after_spaces(colon + 1);
    if (id == DIRECTIVE_COUNT)
        value = after_spaces(value + strspn(value, G_CSET_DIGITS));
    if (directive_is_quoted(id) && *value == '"')
        return exact || beside_directives;
    g_autoptr(Directive) directive = exact ? directive_parse(text, (Origin){0}, NULL) : NULL;
    return directive != NULL;
}

static bool is_near_miss(const Source *source, uint32_t line, bool beside_directives) {
    const char *text = after_spaces(source_line_text(source, line));
    const char *at = source_line_comment(source, line);
    // A line within a block comment, or one with another language's marker.
    if (!at && (!*source_line_code(source, line) || strchr("/;#@", *text)))
        at = text;
    if (!at)
        return false;
    at += strspn(at, source_language(source)->comment);
    at += strspn(at, "/*;#! \t\u00a0");
    g_autofree char *whole = g_strndup(at, strlen(at) - (g_str_has_suffix(at, "*/") ? 2 : 0));
    // No-break spaces and full-width signs become plain ones.
    g_autofree char *valid = g_utf8_make_valid(whole, -1);
    g_autofree char *comment = g_str_is_ascii(valid)
                                   ? g_steal_pointer(&valid)
                                   : g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return *comment == '@' ? is_marked_near_miss(after_spaces(comment + 1))
                           : is_unmarked_near_miss(comment, beside_directives);
}

const char *directive_on_line(const Source *source, uint32_t line) {
    const char *marker = source_language(source)->comment;
    const char *text = after_spaces(source_line_text(source, line));
    const size_t length = strlen(marker);
    return strncmp(text, marker, length) == 0 && text[length] == '@' ? text + length + 1 : NULL;
}

static bool has_directives(const Source *source) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (directive_on_line(source, line))
            return true;
    return false;
}

GPtrArray *directives_read(const Source *source, const char *path, GPtrArray *findings) {
    GPtrArray *directives = directives_new();
    const bool beside_directives = has_directives(source);
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *text = directive_on_line(source, line);
        g_autoptr(GError) error = NULL;
        if (text)
            directives_add(directives, text, (Origin){path, line}, &error);
        else if (is_near_miss(source, line, beside_directives))
            error_set(&error, ERROR_INPUT,
                      "this looks like a directive and would be ignored; did you mean '%s@'? "
                      "A directive has a line of its own, which starts with that",
                      source_language(source)->comment);
        if (error)
            findings_add(findings, CHECK_DIRECTIVE, path, line, "%s", error->message);
    }
    return directives;
}

GPtrArray *directives_in_any_comment(const Source *source, const char *path) {
    GPtrArray *directives = directives_new();
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *start = after_spaces(source_line_text(source, line));
        const char *at = start + strspn(start, "/;#");
        const char *text = at > start && *at == '@' ? at + 1 : directive_on_line(source, line);
        Directive *directive = text ? directive_parse(text, (Origin){path, line}, NULL) : NULL;
        if (directive)
            g_ptr_array_add(directives, directive);
    }
    return directives;
}
