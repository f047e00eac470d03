#include "suite/watched_files.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/inputs.h"
#include "base/path_join.h"
#include "base/text.h"

// A header that includes itself through a link would otherwise have no end of names.
enum { MOST_FILES = 10000 };

typedef struct Finder {
    const char *root;
    GPtrArray *folders;
    GPtrArray *files;
    GHashTable *known; // those files
} Finder;

static void add_file(Finder *finder, const char *name, const char *folder) {
    g_autofree char *path = path_join(name, folder);
    if (finder->files->len >= MOST_FILES)
        inputs_spoil();
    if (finder->files->len >= MOST_FILES || g_hash_table_contains(finder->known, path))
        return;
    g_hash_table_add(finder->known, path);
    g_ptr_array_add(finder->files, g_steal_pointer(&path));
}

static void add_in_each_folder(Finder *finder, const char *name, const char *own_folder) {
    add_file(finder, name, own_folder);
    for (guint i = 0; i < finder->folders->len; i++)
        add_file(finder, name, finder->folders->pdata[i]);
}

static void add_include_flags(Finder *finder, const GPtrArray *words) {
    static const char *const flags[] = {"-I", "-isystem", "-iquote"};
    for (guint i = 0; words && i < words->len; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(flags); j++) {
            const char *word = words->pdata[i];
            if (!g_str_has_prefix(word, flags[j]))
                continue;
            const char *attached = word + strlen(flags[j]);
            const char *folder = *attached || i + 1 == words->len ? attached : words->pdata[i + 1];
            g_ptr_array_add(finder->folders, path_join(folder, finder->root));
        }
    }
}

// A macro may hold the name, so a definition counts too. Too many files only cost a `stat` each.
static void add_includes(Finder *finder, const char *text, const char *own_folder) {
    static GRegex *include;
    if (!include)
        include = g_regex_new("(?:include\\w*[ \\t(!]*|define[ \\t]+\\w+[ \\t]+|^\\w+=)"
                              "[\"<]([^\"<>\\n]{1,255})[\">]",
                              G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        add_in_each_folder(finder, name, own_folder);
    }
}

// "import a.b" in k.py may be a/b.py, and "mod a;" in k.rs may be a/mod.rs.
static void add_module(Finder *finder, const char *name, const char *extension,
                       const char *folder) {
    static const char *const endings[] = {".", "/__init__.", "/mod."};
    g_autofree char *stem = g_strdelimit(g_strdup(name), ".", '/');
    for (char *slash = stem + strlen(stem); slash; slash = strrchr(stem, '/')) {
        *slash = '\0';
        for (size_t i = 0; *stem && i < G_N_ELEMENTS(endings); i++) {
            g_autofree char *file = g_strconcat(stem, endings[i], extension, NULL);
            add_in_each_folder(finder, file, folder);
        }
    }
}

// Python's "from ..a import b" starts one folder up.
static void add_import(Finder *finder, const GMatchInfo *match, const char *path) {
    g_autofree char *dots = g_match_info_fetch(match, 1);
    g_autofree char *package = g_match_info_fetch(match, 2);
    g_autofree char *list = g_match_info_fetch(match, 3);
    g_autoptr(GString) folder = g_string_new(path);
    for (size_t i = 0; i < MAX(strlen(dots), 1); i++)
        g_string_append(folder, "/..");
    g_auto(GStrv) names = g_strsplit_set(*list ? list : " ", ", \t\n", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *whole = g_strconcat(package, *package && **name ? "." : "", *name, NULL);
        add_module(finder, whole, path_extension(path), folder->str);
    }
}

static void add_imports(Finder *finder, const char *text, const char *path) {
    static GRegex *import;
    if (!import)
        import = g_regex_new("^[ \\t]*(?:pub[ \\t]+)?(?:from[ \\t]+(\\.*)([\\w.]*)[ \\t]+)?"
                             "(?:import|mod)(?|[ \\t]*\\(([^()]*)|[ \\t]+([\\w., \\t]*))",
                             G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(import, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        add_import(finder, match, path);
}

// The program, and the script that it may be given to run.
static void add_compiler(Finder *finder, const ExternalCompiler *compiler) {
    const char *const *command = strings_vector(compiler->command);
    g_autofree char *program = strchr(command[0], '/') ? NULL : g_find_program_in_path(command[0]);
    add_file(finder, program ? program : command[0], finder->root);
    if (command[1])
        add_file(finder, command[1], finder->root);
    for (guint i = 0; compiler->inputs && i < compiler->inputs->len; i++)
        add_file(finder, compiler->inputs->pdata[i], finder->root);
}

GPtrArray *watched_files(const Case *test, const GPtrArray *read) {
    const Settings *settings = case_settings(test);
    const ExternalCompiler *external = test->compiler->external;
    g_autoptr(GPtrArray) folders = strings_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *own_folder = g_path_get_dirname(test->fixture->path);
    Finder finder = {settings->root, folders, strings_new(), known};
    g_ptr_array_add(folders, g_strdup(own_folder));
    if (external)
        strings_add_once(folders, settings->root); // where it runs
    for (guint i = 0; i < settings->includes->len; i++)
        strings_add_once(folders, settings->includes->pdata[i]);
    add_include_flags(&finder, settings->flags);
    add_include_flags(&finder, external ? external->command : NULL);
    add_file(&finder, test->fixture->path, finder.root);
    for (guint i = 0; read && i < read->len; i++)
        add_file(&finder, read->pdata[i], finder.root);
    for (guint i = 0; i < settings->defines->len; i++)
        add_includes(&finder, settings->defines->pdata[i], own_folder);
    for (guint i = 0; i < finder.files->len; i++) {
        g_autofree char *folder = g_path_get_dirname(finder.files->pdata[i]);
        g_autofree char *text = file_read_text(finder.files->pdata[i], MAX_SOURCE_BYTES, "", NULL);
        if (text)
            add_includes(&finder, text, folder);
        if (text && external)
            add_imports(&finder, text, finder.files->pdata[i]);
    }
    if (external)
        add_compiler(&finder, external);
    return finder.files;
}
