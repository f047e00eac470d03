#include "cli/each_case.h"

#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "report/terminal.h"
#include "run/channels.h"
#include "run/workers.h"

typedef struct Printing {
    const CasePrinter *printer;
    Terminal errors;
    ExitCode code;
} Printing;

static json_t *work(void *data, const Case *test) {
    const CasePrinter *printer = data;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Build) build = printer->print(printer->data, test, out);
    g_autofree char *encoded = g_base64_encode((const guchar *)out->str, out->len);
    g_autofree char *channels = channels_text(printer->channels, test->id, build->compiled);
    return json_pack("{ss so so}", "out", encoded, "channels", json_text(channels), "findings",
                     findings_to_json(build->findings));
}

static void print_output(const CasePrinter *printer, const char *encoded) {
    size_t size = 0;
    g_autofree char *bytes = (char *)g_base64_decode(encoded, &size);
    if (printer->binary || !isatty(STDOUT_FILENO)) {
        fwrite(bytes, 1, size, stdout);
    } else {
        g_autofree char *text = g_strndup(bytes, size);
        g_autofree char *safe = text_printable(text);
        fputs(safe, stdout);
    }
    fflush(stdout);
}

static void print_errors(Printing *printing, const CaseEnd *end) {
    g_autofree char *here = g_get_current_dir();
    for (guint i = 0; i < end->findings->len; i++) {
        Finding *finding = end->findings->pdata[i];
        if (finding->severity != SEVERITY_ERROR || check_kind(finding->check) == WARNING_RULE)
            continue;
        if (finding->file && g_path_is_absolute(finding->file)) {
            g_autofree char *absolute = finding->file;
            finding->file = path_relative(absolute, here);
        }
        terminal_finding(&printing->errors, finding, NULL);
        terminal_print(&printing->errors, STYLE_DIM, "    in %s\n", end->test->id);
        const ExitCode code = finding->check == CHECK_MACHINE     ? EXIT_MACHINE
                              : finding->check == CHECK_DIRECTIVE ? EXIT_USAGE
                                                                  : EXIT_FAILED;
        printing->code = MAX(printing->code, code);
    }
}

static bool done(void *data, const CaseEnd *end) {
    Printing *printing = data;
    if (end->reply) {
        channels_print(json_text_at(end->reply, "channels"));
        print_output(printing->printer, json_text_at(end->reply, "out"));
        findings_from_json(end->findings, json_object_get(end->reply, "findings"));
    }
    print_errors(printing, end);
    return true;
}

// One worker keeps the cases in order.
ExitCode print_each_case(const Config *config, const GPtrArray *cases, const CasePrinter *printer) {
    Printing printing = {.printer = printer};
    terminal_init(&printing.errors, stderr, NULL, NULL);
    g_autoptr(Workers) workers =
        workers_new(config, &(WorkerOptions){.count = 1,
                                             .memory_mebibytes = -1,
                                             .repeats = printer->repeats,
                                             .job = {work, .data = (void *)printer}});
    g_autoptr(GError) error = NULL;
    return workers_run(workers, cases, done, &printing, &error) ? printing.code
                                                                : command_fail(error);
}
