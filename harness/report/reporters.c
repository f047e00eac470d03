#include "report/reporters.h"

#include <errno.h>

#include "base/text.h"
#include "report/formats.h"

typedef struct Reporter {
    ReportWriter write;
    const char *flag; // takes the file; NULL if only the environment asks for this report
    const char *help;
    const char *file_variable;   // names the file, or NULL
    const char *switch_variable; // must be set, or NULL; with no file, the report goes to the log
    bool appends;
    bool needs_listings;
} Reporter;

static const Reporter reporters[] = {
    {report_json, .flag = "json", .help = "Write the results as JSON; - is standard output"},
    {report_junit, .flag = "junit", .help = "Write the results as JUnit XML",
     .file_variable = "XML_OUTPUT_FILE"},
    {report_tap, .flag = "tap", .help = "Write the results as TAP"},
    {report_html, .flag = "html", .help = "Write a report to browse, as one file",
     .needs_listings = true},
    {report_github_annotations, .switch_variable = "GITHUB_ACTIONS"},
    {report_github_summary, .file_variable = "GITHUB_STEP_SUMMARY",
     .switch_variable = "GITHUB_ACTIONS", .appends = true},
};

enum { REPORTER_TOTAL = G_N_ELEMENTS(reporters) };

struct Reports {
    char *files[REPORTER_TOTAL];
    gboolean listings;
};

Reports *reports_new(void) {
    return g_new0(Reports, 1);
}

void reports_free(Reports *reports) {
    for (size_t i = 0; i < REPORTER_TOTAL; i++)
        g_free(reports->files[i]);
    g_free(reports);
}

static const char *variable(const char *name) {
    const char *value = name ? g_getenv(name) : NULL;
    return value && *value ? value : NULL;
}

GArray *reports_files(const Reports *reports) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(ReportFile));
    for (size_t i = 0; i < REPORTER_TOTAL; i++) {
        const Reporter *reporter = &reporters[i];
        const ReportFile named[] = {
            {reporter->flag, NULL, reports->files[i]},
            {reporter->flag, reporter->file_variable, variable(reporter->file_variable)}};
        for (size_t j = 0; j < G_N_ELEMENTS(named); j++)
            if (named[j].path && !reporter->appends)
                g_array_append_val(files, named[j]);
    }
    return files;
}

static gboolean check_files(G_GNUC_UNUSED GOptionContext *context,
                            G_GNUC_UNUSED GOptionGroup *group, void *data, GError **error) {
    const Reports *reports = data;
    for (size_t i = 0; i < REPORTER_TOTAL; i++) {
        const char *file = reports->files[i];
        for (size_t j = 0; file && j < i; j++)
            if (g_strcmp0(file, reports->files[j]) == 0)
                return error_set(error, ERROR_INPUT, "--%s and --%s both write to '%s'",
                                 reporters[j].flag, reporters[i].flag, file);
    }
    return TRUE;
}

void reports_add_options(Reports *reports, GOptionContext *context) {
    GOptionEntry entries[REPORTER_TOTAL + 2] = {0};
    size_t count = 0;
    for (size_t i = 0; i < REPORTER_TOTAL; i++)
        if (reporters[i].flag)
            entries[count++] = (GOptionEntry){.long_name = reporters[i].flag,
                                              .flags = G_OPTION_FLAG_IN_MAIN,
                                              .arg = G_OPTION_ARG_FILENAME,
                                              .arg_data = &reports->files[i],
                                              .description = reporters[i].help,
                                              .arg_description = "FILE"};
    entries[count] = (GOptionEntry){
        .long_name = "listings",
        .flags = G_OPTION_FLAG_IN_MAIN,
        .arg_data = &reports->listings,
        .description = "Keep source and instructions in the JSON, for `merge --html`"};
    GOptionGroup *group = g_option_group_new("reports", "Reports:", "", reports, NULL);
    g_option_group_add_entries(group, entries);
    g_option_group_set_parse_hooks(group, NULL, check_files);
    g_option_context_add_group(context, group);
}

bool reports_want_listings(const Reports *reports) {
    for (size_t i = 0; i < REPORTER_TOTAL; i++)
        if (reports->files[i] && reporters[i].needs_listings)
            return true;
    return reports->listings;
}

bool reports_use_stdout(const Reports *reports) {
    for (size_t i = 0; i < REPORTER_TOTAL; i++)
        if (g_strcmp0(reports->files[i], "-") == 0)
            return true;
    return false;
}

// Standard output is left for `main` to check.
bool report_to_file(ReportWriter write, Report report, const char *path, const char *mode,
                    GError **error) {
    if (g_str_equal(path, "-")) {
        report.out = stdout;
        write(&report);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    report.out = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, mode) : NULL;
    bool written = report.out != NULL;
    if (written) {
        write(&report);
        written = !ferror(report.out);
        written &= fclose(report.out) == 0;
    }
    return written ||
           error_set(error, ERROR_MACHINE, "cannot write %s: %s", path, g_strerror(errno));
}

static bool is_on(const char *name) {
    return variable(name) && !word_equal(variable(name), "false");
}

bool reports_write(const Reports *reports, Terminal *terminal, const RunResult *run,
                   GError **error) {
    const Report report = {.out = terminal->stream, .run = run, .listings = reports->listings};
    bool written = true;
    for (size_t i = 0; i < REPORTER_TOTAL; i++) {
        const Reporter *reporter = &reporters[i];
        if (reporter->switch_variable && !is_on(reporter->switch_variable))
            continue;
        const char *const paths[] = {reports->files[i], variable(reporter->file_variable)};
        for (size_t j = 0; j < G_N_ELEMENTS(paths); j++)
            if (paths[j])
                written &= report_to_file(reporter->write, report, paths[j],
                                          reporter->appends ? "ae" : "we", written ? error : NULL);
        if (!reporter->flag && !reporter->file_variable)
            reporter->write(&report);
    }
    terminal->defuses_commands = is_on("GITHUB_ACTIONS");
    terminal_report(terminal, run);
    return written;
}
