#include <stdio.h>

#include "cli/command.h"
#include "cli/pick.h"
#include "source/source.h"

ExitCode command_line(int argc, char **argv) {
    g_autoptr(GOptionContext) context = command_options(
        "line", "FILE TEXT",
        "Prints the number of the one line of FILE that has TEXT. Comments do not count.\n"
        "With no such line, or several, it lists the candidates and exits 1.",
        NULL);
    g_autoptr(GError) error = NULL;
    if (!command_parse(context, &argc, &argv, 2, 2, &error))
        return command_fail(error);
    g_autoptr(Config) config = pick_config(NULL);
    const Language *language = language_of(config ? config->languages : NULL, argv[1]);
    g_autoptr(Source) source = source_load(argv[1], language, &error);
    if (!source)
        return command_fail(error);
    uint32_t line = 0;
    if (!source_find(source, argv[2], &line, &error)) {
        command_fail(error);
        return EXIT_FAILED;
    }
    printf("%u\n", line);
    return EXIT_PASSED;
}
