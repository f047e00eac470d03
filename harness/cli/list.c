// `karat list`.
#include "cli/pick.h"
#include "cli/run_options.h"

ExitCode command_list(int argc, char **argv) {
    static const RunCommand command = {
        "list", "Prints the id of each case that `karat run` would run, one a line.",
        OPTIONS_SELECT};
    g_auto(RunOptions) options = {0};
    g_autoptr(GError) error = NULL;
    if (!run_options_parse(&options, &command, argc, argv, &error))
        return command_fail(error);
    g_autoptr(Config) config = pick_config(&error);
    g_autoptr(RunPlan) plan = config ? run_options_plan(&options, config, &error) : NULL;
    if (!plan)
        return command_fail(error);
    for (guint i = 0; i < plan->cases->len; i++)
        puts(((const Case *)plan->cases->pdata[i])->id);
    fflush(stdout);
    if (plan->shard.count > 1 && !options.shard)
        fprintf(stderr, "karat: note: only shard %u/%u, as Bazel's variables say\n",
                plan->shard.index, plan->shard.count);
    if (pick_refuse_broken(plan->suite, &error))
        return EXIT_PASSED;
    command_fail(error);
    return EXIT_FAILED;
}
