#include "cache/case_inputs.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/inputs.h"
#include "base/text.h"
#include "compilers/compiler.h"
#include "compilers/external/external.h"
#include "source/system_headers.h"
#include "suite/watched_files.h"

bool findings_are_transient(const GPtrArray *findings) {
    return findings_find(findings, CHECK_CRASH) || findings_find(findings, CHECK_TIMEOUT) ||
           findings_find(findings, CHECK_MACHINE);
}

// Whatever in a word might name a file: "-Iinc", "--list=a,b", or a part of a shell command.
static void add_names(GPtrArray *names, const char *word) {
    static const char *const options[] = {"-I", "-isystem", "-iquote", "-idirafter", "-include"};
    // A file of further arguments may name any other.
    if (*word == '@')
        inputs_spoil();
    g_auto(GStrv) parts = g_strsplit_set(word, " \t\n=,:;<>()|&@'\"", -1);
    g_ptr_array_add(names, g_strdup(strchr(word, '=') ? strrchr(word, '=') + 1 : word));
    for (char **part = parts; *part; part++) {
        if (**part && **part != '-' && !strchr(*part, '{'))
            g_ptr_array_add(names, g_strdup(*part));
        for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
            if (g_str_has_prefix(*part, options[i]))
                g_ptr_array_add(names, g_strdup(*part + strlen(options[i])));
    }
}

static void add_all_names(GPtrArray *names, const GPtrArray *words) {
    for (guint i = 0; words && i < words->len; i++)
        add_names(names, words->pdata[i]);
}

static GPtrArray *names_in_arguments(const Settings *settings) {
    const ExternalCompiler *compiler = settings->compiler->external;
    GPtrArray *names = strings_new();
    add_all_names(names, settings->flags);
    if (settings->pipeline)
        add_names(names, settings->pipeline);
    if (!compiler)
        return names;
    add_all_names(names, compiler->command);
    add_all_names(names, compiler->validate);
    add_all_names(names, compiler->environment);
    add_all_names(names, compiler->opt[settings->opt]);
    add_all_names(names, compiler->debug[settings->debug]);
    for (guint i = 0; compiler->choices && i < compiler->choices->len; i++)
        add_all_names(names, ((const Choice *)compiler->choices->pdata[i])->arguments);
    return names;
}

static char *in_root(const Settings *settings, const char *name) {
    return g_build_filename(g_path_is_absolute(name) ? "/" : settings->root, name, NULL);
}

// LLVM takes its own options' files from the working directory. A word of a command may be a
// program that another starts, as after `env` or `ccache`.
static void note_named_files(const Settings *settings) {
    const ExternalCompiler *compiler = settings->compiler->external;
    g_autoptr(GPtrArray) names = names_in_arguments(settings);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = in_root(settings, names->pdata[i]);
        inputs_note_file(path);
        inputs_note_file(names->pdata[i]);
        if (compiler)
            inputs_note_program(names->pdata[i], settings->root,
                                strings_vector(compiler->environment));
    }
}

// A script's stamp says nothing of the tool that it starts.
static void note_last_step(const LastStep *step) {
    for (const char *const *name = step->programs; *name; name++) {
        inputs_note_program(*name, NULL, NULL);
        g_autofree char *path = g_find_program_in_path(*name);
        g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
        if (file && g_mapped_file_get_length(file) > 0 && *g_mapped_file_get_contents(file) == '#')
            inputs_spoil();
    }
}

static void note_declared_inputs(const Settings *settings, const ExternalCompiler *compiler) {
    if (compiler->is_worker)
        inputs_reach_back();
    for (guint i = 0; i < compiler->inputs->len; i++) {
        g_autofree char *path = in_root(settings, compiler->inputs->pdata[i]);
        // A slip in its name must not hide the real file's changes.
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            inputs_spoil();
        inputs_note_tree(path);
    }
}

void case_inputs_before(const Case *test) {
    const Settings *settings = case_settings(test);
    const ExternalCompiler *compiler = settings->compiler->external;
    if (compiler && !compiler->inputs) {
        inputs_spoil();
        return;
    }
    note_named_files(settings);
    if (settings->target->last_step)
        note_last_step(settings->target->last_step);
    if (!compiler)
        return;
    note_declared_inputs(settings, compiler);
    g_ptr_array_unref(watched_files(test, NULL)); // which reads each
}

// Spoils if a compiler that is given this text may ask the clock, or have its assembler read a
// file, which no dependency file tells.
static void check_text(const char *text) {
    static const char *const signs[] = {"__DATE__",  "__TIME__",   "__TIMESTAMP__", ".incbin",
                                        ".include ", ".include\t", ".include\\",    ".include\""};
    for (size_t i = 0; text && i < G_N_ELEMENTS(signs); i++)
        if (strcasestr(text, signs[i]))
            inputs_spoil();
}

static void check_texts(const GPtrArray *texts) {
    for (guint i = 0; i < texts->len; i++)
        check_text(texts->pdata[i]);
}

// Where a header of the user's would be found before one that the compiler has read.
static GPtrArray *search_folders(const Settings *settings, const GPtrArray *own_headers) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    g_autoptr(GPtrArray) names = names_in_arguments(settings);
    add_all_names(names, settings->includes);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        add_names(names, g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
    g_ptr_array_add(names, g_path_get_dirname(source_path(settings->source)));
    for (guint i = 0; i < own_headers->len; i++)
        g_ptr_array_add(names, g_path_get_dirname(own_headers->pdata[i]));
    GPtrArray *folders = strings_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = in_root(settings, names->pdata[i]);
        inputs_note_file(path);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            strings_add_once(folders, path);
    }
    return folders;
}

// A dependency file has the headers that were found, and not the names that found them. So each
// tail of a header's path is noted in each folder; one whose first part is not there, by that part.
static void note_shadows(const char *header, const GPtrArray *folders) {
    for (const char *tail = strchr(header, '/'); tail; tail = strchr(tail + 1, '/')) {
        g_autofree char *first = g_strndup(tail + 1, strcspn(tail + 1, "/"));
        for (guint i = 0; i < folders->len; i++) {
            g_autofree char *start = g_build_filename(folders->pdata[i], first, NULL);
            g_autofree char *whole = g_build_filename(folders->pdata[i], tail, NULL);
            inputs_note_file(g_file_test(start, G_FILE_TEST_IS_DIR) ? whole : start);
        }
    }
}

static void note_headers(const Case *test, const Compiled *compiled) {
    const Settings *settings = case_settings(test);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_ptr_array_extend(own, compiled->dependencies, NULL, NULL);
    for (guint i = 0; i < compiled->other_headers->len; i++)
        if (!is_system_path(compiled->other_headers->pdata[i], settings->root))
            g_ptr_array_add(own, compiled->other_headers->pdata[i]);
    g_autoptr(GPtrArray) files = watched_files(test, own);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = file_read_text(files->pdata[i], MAX_SOURCE_BYTES, "", NULL);
        check_text(text);
    }
    g_autoptr(GPtrArray) folders = search_folders(settings, own);
    for (guint i = 0; i < compiled->dependencies->len; i++)
        note_shadows(compiled->dependencies->pdata[i], folders);
    for (guint i = 0; i < compiled->other_headers->len; i++)
        note_shadows(compiled->other_headers->pdata[i], folders);
}

void case_inputs_after(const Case *test, const Build *build) {
    const Settings *settings = case_settings(test);
    const ExternalCompiler *compiler = settings->compiler->external;
    if (build->compiled->is_unrepeatable || findings_are_transient(build->findings))
        inputs_spoil();
    if (!compiler || !compiler->inputs)
        return;
    // A failure may be the machine's, and leaves no list of headers.
    if (findings_find(build->findings, CHECK_COMPILE))
        inputs_spoil();
    g_autoptr(GPtrArray) names = names_in_arguments(settings);
    check_texts(names);
    check_texts(settings->defines);
    note_headers(test, build->compiled);
}
