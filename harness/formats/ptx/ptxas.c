// NVIDIA's assembler as a judge of PTX, where it is installed.
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "formats/ptx/reader.h"

enum { TIMEOUT_SECONDS = 120, OUTPUT_LIMIT = 1 << 24 };

static Process *run_ptxas(const char *const *arguments, const char *folder) {
    return process_run(&(Command){.arguments = arguments,
                                  .folder = folder,
                                  .timeout_seconds = TIMEOUT_SECONDS,
                                  .output_limit = OUTPUT_LIMIT},
                       NULL);
}

// `-c` lets it call functions that are linked in later.
static Process *assemble(const char *folder, const char *cpu) {
    g_autofree char *arch = cpu ? g_strconcat("-arch=", cpu, NULL) : NULL;
    return run_ptxas((const char *[]){"ptxas", "-c", "-O0", "in.ptx", "-o", "out.o", arch, NULL},
                     folder);
}

static bool lacks_arch(const Process *process) {
    return process && strstr(process->output->str, "is not defined for option 'gpu-name'");
}

// One that is older than the PTX has no verdict on it.
static bool has_verdict(const Process *process) {
    return process && process->end == PROCESS_EXITED &&
           !strstr(process->output->str, "Unsupported .version") &&
           !strstr(process->output->str, "Unsupported .target") &&
           !strstr(process->output->str, "cannot be compiled for architecture") &&
           !strstr(process->output->str, "assumed");
}

static const char *name_with_version(Program *program) {
    g_autoptr(Process) process = run_ptxas((const char *[]){"ptxas", "--version", NULL}, NULL);
    const char *release = process ? ptx_after(process->output->str, "release") : NULL;
    return release ? program_printf(program, "ptxas %.*s", (int)strcspn(release, ",\n"), release)
                   : "ptxas";
}

void ptx_judge_with_ptxas(Program *program, const char *text) {
    g_autofree char *found = g_find_program_in_path("ptxas");
    g_autoptr(Scratch) scratch = found ? scratch_new(NULL) : NULL;
    g_autofree char *input = scratch ? g_build_filename(scratch->path, "in.ptx", NULL) : NULL;
    if (!input || !file_write(input, text, strlen(text), NULL))
        return;
    g_autoptr(Process) process = assemble(scratch->path, program->cpu);
    // It drops old processors, and still compiles their PTX for its default one.
    if (lacks_arch(process)) {
        process_free(process);
        process = assemble(scratch->path, NULL);
    }
    if (!has_verdict(process))
        return;
    program->validator = name_with_version(program);
    if (!process_succeeded(process)) {
        g_autofree char *words = text_replace(process->output->str, "ptxas in.ptx, ", "");
        program->invalid = program_printf(program, "ptxas: %s", g_strchomp(words));
    }
}
