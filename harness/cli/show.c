// `karat show`.
#include <unistd.h>

#include "base/text.h"
#include "check/checker.h"
#include "cli/each_case.h"
#include "cli/pick.h"
#include "compilers/compiler.h"
#include "directive/words.h"
#include "golden/outputs.h"
#include "run/channels.h"

// A kind beside the OutputKinds: the compiler's output as it is.
enum { KIND_ARTIFACT = OUTPUT_TOTAL };

typedef struct Show {
    BuildOptions options;
    Checker checker;
    bool headings;
} Show;

static bool parse_kinds(const char *list, uint32_t *kinds, GError **error) {
    const char *names[KIND_ARTIFACT + 2] = {[KIND_ARTIFACT] = "artifact"};
    memcpy((void *)names, (const void *)output_names, OUTPUT_TOTAL * sizeof *names);
    g_autoptr(GPtrArray) words = words_split(list, error);
    for (guint i = 0; words && i < words->len; i++) {
        const int kind = word_index(words->pdata[i], names);
        if (kind < 0) {
            g_autofree char *message = word_unknown("kind", words->pdata[i], names);
            return error_set(error, ERROR_INPUT, "%s", message);
        }
        *kinds |= 1U << kind;
    }
    return words && (*kinds || error_set(error, ERROR_INPUT, "--kind needs a kind"));
}

static Build *print_case(void *data, const Case *test, GString *out) {
    Show *show = data;
    const uint32_t kinds = show->options.kinds;
    Build *build = checker_build(&show->checker, test, &show->options);
    GBytes *artifact = build->compiled->artifact.bytes;
    if (kinds & 1U << KIND_ARTIFACT && artifact)
        g_string_append_len(out, g_bytes_get_data(artifact, NULL),
                            (gssize)g_bytes_get_size(artifact));
    build_append_outputs(build, kinds, show->headings, out);
    if (kinds & output_bit(OUTPUT_IR) && !compiler_has_ir(test->compiler))
        findings_add(build->findings, CHECK_DIRECTIVE, test->fixture->path, 0,
                     "this case has no `ir`, since no LLVM back end compiles it");
    // The refusal is what such a case is for.
    if (settings_expect_error(case_settings(test)) && kinds == output_bit(OUTPUT_LOG))
        g_ptr_array_set_size(build->findings, 0);
    return build;
}

ExitCode command_show(int argc, char **argv) {
    g_autofree char *kind = NULL;
    g_autofree char *target = NULL;
    const GOptionEntry entries[] = {
        {"kind", 'k', 0, G_OPTION_ARG_FILENAME, (void *)&kind,
         "code (the default), lines, interface, debug, ir, log, passes, assembly, a list, or "
         "artifact",
         "KIND"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, (void *)&target, "Only this target", "TARGET"},
        {0},
    };
    g_autoptr(GOptionContext) context = command_options(
        "show", "FIXTURE|CASE",
        "Compiles the cases and prints an output as its golden would have it, each under a\n"
        "heading if there are several. `artifact` is the compiler's own file.",
        entries);
    pick_add_options(context);
    g_autoptr(GError) error = NULL;
    Show show = {0};
    if (!command_parse(context, &argc, &argv, 1, 1, &error) ||
        !parse_kinds(kind ? kind : "code", &show.options.kinds, &error))
        return command_fail(error);
    g_autoptr(Pick) pick = pick_cases(argv[1], target, &error);
    if (!pick)
        return command_fail(error);
    const uint32_t kinds = show.options.kinds;
    const bool binary = kinds & 1U << KIND_ARTIFACT;
    show.headings = pick->cases->len > 1 || (kinds & (kinds - 1));
    if (binary && (show.headings || isatty(STDOUT_FILENO))) {
        error_set(&error, ERROR_INPUT,
                  "--kind artifact takes one case and no other kind, and writes to a file or pipe");
        return command_fail(error);
    }
    const uint32_t channels = channels_read();
    show.options.full_debug = channels & CHANNEL_SYMBOLS;
    return print_each_case(pick->config, pick->cases,
                           &(CasePrinter){print_case, &show, channels, .binary = binary});
}
