// karat's entry: the table of subcommands.
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/command.h"
#include "compilers/llvm/llvm.h"
#include "compilers/spirv/spirv.h"

typedef struct Subcommand {
    const char *name;
    ExitCode (*run)(int argc, char **argv);
    const char *job;
} Subcommand;

static const Subcommand subcommands[] = {
    {"run", command_run, "compile the fixtures and compare them with their goldens (the default)"},
    {"update", command_update, "write the goldens"},
    {"review", command_review, "accept or reject each difference"},
    {"migrate", command_migrate, "bring the goldens of an earlier karat to this one's format"},
    {"list", command_list, "print the case ids"},
    {"show", command_show, "print a case's code, lines or other output"},
    {"line", command_line, "print the number of the one line with a text"},
    {"lines", command_lines, "print the line table of any compiler's output"},
    {"verify", command_verify, "check the debug info of any compiler's output"},
    {"blame", command_blame, "name the pass that took a line's last instruction, or a variable"},
    {"device", command_device, "print a device's properties"},
    {"merge", command_merge, "join the results of shards"},
    {"import-lit", command_import_lit, "add to lit tests the directives that their RUN lines mean"},
    {"init", command_init, "start a suite in this folder"},
    {"doctor", command_doctor, "say which tools and targets are there"},
};

static ExitCode print_help(void) {
    puts("karat tests what a GPU compiler emits, with no GPU.\n\n"
         "Usage: karat [COMMAND] [OPTION...] [ARGUMENT...]\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        printf("  %-10s %s\n", subcommands[i].name, subcommands[i].job);
    puts("\n`karat COMMAND --help` has a command's options; `karat --version` the linked tools.\n"
         "Exit codes: 0 passed, 1 a case failed, 2 wrong usage or input, 3 the machine is at "
         "fault.");
    return EXIT_PASSED;
}

static ExitCode print_version(void) {
    printf("karat %s\nLLVM and clang %s\nglslang %s\nSPIRV-Tools %s\n", KARAT_VERSION,
           llvm_version(), glslang_version(), spirv_tools_version());
    return EXIT_PASSED;
}

// With no command the arguments are `run`'s, unless the first is a slip for a command's name.
static ExitCode run_by_default(int argc, char **argv, const char *const *names) {
    const char *word = argc > 1 ? argv[1] : "";
    if (*word && !strpbrk(word, "-./*?@") && !g_file_test(word, G_FILE_TEST_EXISTS) &&
        word_nearest(word, names)) {
        g_autofree char *message = word_unknown("command", word, names);
        g_autoptr(GError) error = g_error_new_literal(HARNESS_ERROR, ERROR_INPUT, message);
        return command_fail(error);
    }
    return command_run(argc, argv);
}

static ExitCode dispatch(int argc, char **argv) {
    const char *names[G_N_ELEMENTS(subcommands) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        names[i] = subcommands[i].name;
    const char *word = argc > 1 ? argv[1] : "";
    const int command = word_index(word, names);
    if (command >= 0)
        return subcommands[command].run(argc - 1, argv + 1);
    if (word_equal(word, "help") && argc == 3 && word_index(argv[2], names) >= 0) {
        char flag[] = "--help";
        return subcommands[word_index(argv[2], names)].run(2, (char *[]){argv[2], flag, NULL});
    }
    if (word_index(word, (const char *[]){"--help", "-h", "help", NULL}) >= 0)
        return print_help();
    if (word_index(word, (const char *[]){"--version", "version", NULL}) >= 0)
        return print_version();
    return run_by_default(argc, argv, names);
}

// Not SIG_IGN, which a compiler would inherit.
static void let_the_write_fail(G_GNUC_UNUSED int number) {
}

static ExitCode finish_output(ExitCode code) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    // The failed write may be long past, and `errno` with it. One more fails in the same way.
    const int cause = putchar('\n') == EOF || fflush(stdout) != 0 ? errno : EIO;
    fprintf(stderr, "karat: error: cannot write the output: %s\n", g_strerror(cause));
    return EXIT_MACHINE;
}

int main(int argc, char **argv) {
    // For GLib's help text. A fixed locale, so that the user's cannot reach a result.
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    (void)signal(SIGXFSZ, let_the_write_fail);
    return (int)finish_output(dispatch(argc, argv));
}
