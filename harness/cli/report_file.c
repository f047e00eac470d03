#include "cli/report_file.h"

#include <sys/stat.h>

#include "base/bounds.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/pick.h"
#include "golden/digest.h"
#include "golden/toolchain.h"

static bool is_earlier_report(const char *path) {
    static const char starts[] =
        "^(\\{\"format\": \\d+, \"toolchain\"|<\\?xml .*\n<testsuites name=\"karat\"|"
        "TAP version 13\n|<!doctype html>[^$]*<title>karat)";
    char head[BUFSIZ] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    (void)!fread(head, 1, sizeof head - 1, file);
    fclose(file);
    return g_regex_match_simple(starts, head, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool is_inside(const char *path, const char *folder) {
    g_autofree char *real_folder = path_real(folder);
    return path_under(path, real_folder);
}

static bool mentions(const char *path, const char *name) {
    g_autofree char *text = file_read_text(path, MAX_SOURCE_BYTES, "a source", NULL);
    return text && strstr(text, name);
}

// An include, a profile or a compiler's script may lie anywhere.
static bool is_named_by_suite(const Config *config, const char *name) {
    g_autoptr(GPtrArray) files = discovery_list_files(config, NULL);
    bool named = mentions(config->path, name);
    for (guint i = 0; files && !named && i < files->len; i++) {
        g_autofree char *path = g_build_filename(config->fixtures, files->pdata[i], NULL);
        named = mentions(path, name);
    }
    return named;
}

// NULL if the report may go there. `path` has no link in it.
static const char *what_is_there(const Config *config, const char *flag, const char *path) {
    const char *extension = path_extension(path);
    const bool own_extension = word_equal(extension, g_str_equal(flag, "junit") ? "xml" : flag);
    const bool with_fixtures = is_inside(path, config->fixtures);
    if ((with_fixtures || !own_extension) &&
        config_compiler_for(config, path, language_of(config->languages, path)))
        return "the name of a fixture";
    if (is_inside(path, config->golden) &&
        (word_index(extension, output_names) >= 0 || g_str_equal(extension, DIGEST_KIND) ||
         g_str_equal(path_name(path), TOOLCHAIN_NAME)))
        return "the name of a golden";
    if (g_str_equal(path_name(path), path_name(config->path)))
        return "the name of a suite's settings";
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_earlier_report(path))
        return NULL;
    if (status.st_size > 0 && (with_fixtures || !own_extension || status.st_nlink > 1))
        return "a file that is no report";
    return is_named_by_suite(config, path_name(path)) ? "a file that the suite names" : NULL;
}

bool report_file_check(ReportFile report, GError **error) {
    const char *file = report.path;
    if (g_str_equal(file, "-") || g_str_has_prefix(file, "/dev/std") ||
        g_str_has_prefix(file, "/dev/fd/"))
        return true;
    g_autofree char *here = g_get_current_dir();
    g_autoptr(Config) config = pick_config(NULL);
    if (!config)
        config = config_empty(here);
    g_autofree char *path = path_real(file);
    const char *what = !*file || *file == '-' ? "no file's name"
                       : g_file_test(file, G_FILE_TEST_IS_DIR)
                           ? "a folder"
                           : what_is_there(config, report.flag, path);
    return !what || error_set(error, ERROR_INPUT,
                              "%s%s takes the file to write, or - for standard output, not '%s', "
                              "which is %s",
                              report.variable ? "" : "--",
                              report.variable ? report.variable : report.flag, file, what);
}

bool report_files_check(const Reports *reports, GError **error) {
    g_autoptr(GArray) files = reports_files(reports);
    for (guint i = 0; i < files->len; i++)
        if (!report_file_check(g_array_index(files, ReportFile, i), error))
            return false;
    return true;
}
