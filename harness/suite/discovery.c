#include "suite/discovery.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "directive/reader.h"

// A folder on the way down, so that a link back up is not followed for ever.
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static bool is_foreign(const Config *config, const char *path, const GPtrArray *names) {
    return g_str_equal(path, config->golden) || strings_contain(names, IGNORE_MARKER) ||
           strings_contain(names, CONFIG_NAME);
}

static bool is_ancestor(const Ancestor *self) {
    for (const Ancestor *above = self->parent; above; above = above->parent)
        if (above->status.st_ino == self->status.st_ino &&
            above->status.st_dev == self->status.st_dev)
            return true;
    return false;
}

static bool walk(const Config *config, const char *path, const Ancestor *parent, GPtrArray *files,
                 GError **error) {
    Ancestor self = {.parent = parent};
    if (parent && config_excludes(config, path_under(path, config->fixtures)))
        return true;
    const bool found = stat(path, &self.status) == 0;
    // A link that leads nowhere is a fixture that cannot be read. Anything else may be a folder.
    if (!found && parent && errno != ENOENT && errno != ELOOP)
        return error_set(error, ERROR_INPUT, "cannot examine %s: %s", path, g_strerror(errno));
    if (parent && !(found && S_ISDIR(self.status.st_mode))) {
        g_ptr_array_add(files, g_strdup(path_under(path, config->fixtures)));
        return true;
    }
    if (is_ancestor(&self))
        return true;
    g_autoptr(GPtrArray) names = folder_list(path, error);
    if (!names)
        return false;
    if (parent && is_foreign(config, path, names))
        return true;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (*name != '.' && !walk(config, inner, &self, files, error))
            return false;
    }
    return true;
}

GPtrArray *discovery_list_files(const Config *config, GError **error) {
    g_autoptr(GPtrArray) files = strings_new();
    if (!walk(config, config->fixtures, NULL, files, error))
        return NULL;
    strings_sort(files);
    return g_steal_pointer(&files);
}

static bool says_how_to_compile(const GPtrArray *directives) {
    for (guint i = 0; i < directives->len; i++) {
        const DirectiveId id = ((const Directive *)directives->pdata[i])->id;
        if (id == DIRECTIVE_LANGUAGE || id == DIRECTIVE_STAGE || id == DIRECTIVE_COMPILER)
            return true;
    }
    return false;
}

// Only a pattern that spells the extension out makes a fixture: "hlsl/*" also matches headers.
static bool override_adopts(const Config *config, const char *name) {
    g_autoptr(GPtrArray) overrides = config_overrides_of(config, name);
    for (guint i = 0; i < overrides->len; i++) {
        const Override *override = overrides->pdata[i];
        if (*path_extension(name) &&
            g_str_equal(path_extension(override->pattern), path_extension(name)) &&
            says_how_to_compile(override->directives))
            return true;
    }
    return false;
}

// These quote directives, or are an editor's or a tool's copy of a fixture.
static bool is_document(const char *path) {
    static const char *const extensions[] = {"md",   "rst", "adoc", "html",  "xml",  "json",
                                             "yaml", "yml", "diff", "patch", "orig", "rej",
                                             "bak",  "log", "tap",  "sh",    NULL};
    return word_index(path_extension(path), extensions) >= 0 || g_str_has_suffix(path, "~");
}

// NULL for a file that is no text or has no "@", without the cost of a Source.
static GPtrArray *directives_of(const Config *config, const char *path) {
    g_autoptr(GBytes) bytes =
        is_document(path) ? NULL : file_read(path, MAX_SOURCE_BYTES, "a source", NULL);
    size_t size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (!data || memchr(data, '\0', size) || !memchr(data, '@', size))
        return NULL;
    g_autoptr(Source) source =
        source_from_text(path, language_of(config->languages, path), data, size, NULL);
    return source ? directives_in_any_comment(source, path) : NULL;
}

FileRole discovery_role(const Config *config, const char *path, uint32_t *line) {
    const char *name = path_under(path, config->fixtures);
    const bool may_be_fixture = name && !config_excludes(config, name);
    if (may_be_fixture &&
        (config_compiler_for(config, name, language_of(config->languages, name)) ||
         override_adopts(config, name)))
        return FILE_FIXTURE;
    g_autoptr(GPtrArray) directives = directives_of(config, path);
    if (!directives || directives->len == 0)
        return FILE_OTHER;
    *line = ((const Directive *)directives->pdata[0])->origin.line;
    return may_be_fixture && says_how_to_compile(directives) ? FILE_FIXTURE
                                                             : FILE_WITH_IDLE_DIRECTIVES;
}

void discovery_report_idle(const char *path, uint32_t line, GPtrArray *findings) {
    findings_add(
        findings, CHECK_DIRECTIVE, path, line,
        "%s is no fixture, so its directives would never be read\n"
        "If it is an include, move them to the fixture. If it is a kernel, give it "
        "`language:`, `stage:` or `compiler:`. Else name it under `exclude:` in " CONFIG_NAME,
        path_name(path));
}
