// The source files behind a program, and how far their text can be trusted.
#include "base/text.h"
#include "check/rules/context.h"

static size_t length_without_last_newlines(const char *text) {
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    return length;
}

bool embedded_text_differs(const ProgramFile *file, const Source *source) {
    if (!file->text || !*file->text)
        return false;
    g_autofree char *text = text_decode(file->text, strlen(file->text), file->path, NULL);
    const size_t length = length_without_last_newlines(source_text(source));
    return !text || length_without_last_newlines(text) != length ||
           memcmp(text, source_text(source), length) != 0;
}

static bool has_md5(const void *data, size_t size, const char *md5) {
    g_autofree char *actual = g_compute_checksum_for_data(G_CHECKSUM_MD5, data, size);
    return g_str_equal(actual, md5);
}

// The compiler may have read the file with either kind of line end.
static bool checksum_differs(const ProgramFile *file, const Source *source) {
    GBytes *bytes = source_bytes(source);
    const char *text = source_text(source);
    if (!file->md5 || has_md5(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), file->md5) ||
        has_md5(text, strlen(text), file->md5))
        return false;
    g_autofree char *windows = text_replace(text, "\n", "\r\n");
    return !has_md5(windows, strlen(windows), file->md5);
}

static void add_source(RuleContext *context, GHashTable *seen, const Source *source) {
    if (source && g_hash_table_add(seen, (Source *)source))
        g_ptr_array_add(context->sources, (Source *)source);
}

// What follows "#" and the word on a line of that directive, or NULL.
static const char *directive_rest(const char *code, const char *word) {
    if (code[0] != '#')
        return NULL;
    const char *at = code + 1 + (code[1] == ' ');
    return g_str_has_prefix(at, word) ? at + strlen(word) : NULL;
}

// For an artifact that comes with no list of includes. One under `#if` may not have been read.
static void follow_includes(RuleContext *context, GHashTable *seen, const Source *source) {
    Locator *locator = context->input->locator;
    g_autofree char *folder = g_path_get_dirname(source_path(source));
    int conditions = 0;
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *code = source_line_code(source, line);
        conditions += !!directive_rest(code, "if") - !!directive_rest(code, "endif");
        const char *rest = directive_rest(code, "include");
        const char *open = rest ? strpbrk(rest, "\"<") : NULL;
        if (!open)
            continue;
        g_autofree char *name = g_strndup(open + 1, strcspn(open + 1, "\">"));
        g_autofree char *beside = g_build_filename(folder, name, NULL);
        const Source *included = locator_open(locator, beside);
        included = included ? included : locator_open(locator, name);
        add_source(context, seen, included);
        if (conditions == 0)
            strings_add_once(context->includes, included ? source_path(included) : name);
    }
}

// Past a `#line` that names another file, the code is a generator's and not that file's own.
static void note_templates(RuleContext *context, const Source *source) {
    const GArray *marks = line_map_marks(locator_line_map(context->input->locator, source));
    for (guint i = 0; i < marks->len; i++) {
        const char *name = g_array_index(marks, LineMark, i).file;
        const Source *named = name ? locator_open(context->input->locator, name) : NULL;
        if (name)
            g_hash_table_add(context->marked, (char *)path_name(name));
        if (named && named != source)
            g_hash_table_add(context->templates, (Source *)named);
    }
}

void context_find_sources(RuleContext *context) {
    const RuleInput *input = context->input;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < context->program->files->len; i++) {
        ProgramFile *file = context->program->files->pdata[i];
        if (locator_is_system(input->locator, file))
            continue;
        const Source *on_disk = locator_open(input->locator, file->path);
        if (on_disk && (embedded_text_differs(file, on_disk) || checksum_differs(file, on_disk)))
            g_hash_table_add(context->stale, file);
        add_source(context, seen, locator_source(input->locator, file));
    }
    for (guint i = 0; input->includes && i < input->includes->len; i++) {
        g_ptr_array_add(context->includes, g_strdup(input->includes->pdata[i]));
        add_source(context, seen, locator_open(input->locator, input->includes->pdata[i]));
    }
    // The list grows as includes are followed.
    for (guint i = 0; i < context->sources->len; i++) {
        if (!input->includes)
            follow_includes(context, seen, context->sources->pdata[i]);
        note_templates(context, context->sources->pdata[i]);
    }
}
