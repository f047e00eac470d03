#include "directive/reader.h"

#include "base/text.h"

static const char *after_spaces(const char *at) {
    return at + strspn(at, " \t");
}

// Whether the text goes on like a directive: a scope or none, a name, a colon. With `quoted`, only
// an expectation with its quote or slash counts, since "// error: …" is ordinary prose.
static bool reads_as_directive(const char *at, bool quoted) {
    if (*at == '[' && strchr(at, ']'))
        at = after_spaces(strchr(at, ']') + 1);
    g_autofree char *name = g_strndup(at, strcspn(at, " \t:"));
    at = after_spaces(at + strlen(name));
    if (*at != ':')
        return false;
    at = after_spaces(at + 1);
    if (!quoted)
        return word_nearest(name, directive_names) != NULL;
    const int id = word_index(name, directive_names);
    if (id == DIRECTIVE_COUNT)
        at = after_spaces(at + strspn(at, G_CSET_DIGITS));
    return id >= 0 && id != DIRECTIVE_ERROR && directive_is_quoted((DirectiveId)id) && *at == '"';
}

static bool is_near_miss(const char *comment, const char *marker) {
    const char *at = comment + strspn(comment, marker);
    at += strspn(at, "/*;#! \t");
    if (*at == '@')
        return reads_as_directive(after_spaces(at + 1), false);
    return reads_as_directive(at, true);
}

const char *directive_on_line(const Source *source, uint32_t line) {
    const char *marker = source_language(source)->comment;
    const char *text = after_spaces(source_line_text(source, line));
    const size_t length = strlen(marker);
    return strncmp(text, marker, length) == 0 && text[length] == '@' ? text + length + 1 : NULL;
}

GPtrArray *directives_read(const Source *source, const char *path, GPtrArray *findings) {
    const char *marker = source_language(source)->comment;
    GPtrArray *directives = directives_new();
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const Origin origin = {path, line};
        const char *text = after_spaces(source_line_text(source, line));
        const char *comment = source_line_comment(source, line);
        g_autoptr(GError) error = NULL;
        if (directive_on_line(source, line))
            directives_add(directives, directive_on_line(source, line), origin, &error);
        else if (comment ? is_near_miss(comment, marker)
                         : *text && strchr("/;#@", *text) && is_near_miss(text, marker))
            error_set(&error, ERROR_INPUT,
                      "this looks like a directive and would be ignored; did you mean '%s@'? "
                      "A directive has a line of its own, which starts with that",
                      marker);
        if (error)
            findings_add(findings, CHECK_DIRECTIVE, origin.file, line, "%s", error->message);
    }
    return directives;
}
