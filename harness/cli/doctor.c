#include <llvm/Config/llvm-config.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/pick.h"
#include "compilers/compiler.h"
#include "compilers/last_step.h"
#include "compilers/llvm/llvm.h"
#include "compilers/spirv/spirv.h"
#include "suite/presets.h"

#define MAJOR G_STRINGIFY(LLVM_VERSION_MAJOR)

// What karat opens at run time, beyond its shared libraries.
static const struct {
    const char *name;
    const char *path;
    const char *use;
    const char *package;
    bool optional;
} files[] = {
    {"clang headers", KARAT_CLANG_RESOURCE_DIR "/include/opencl-c-base.h", "OpenCL C",
     "libclang-common-" MAJOR "-dev", false},
    {"libclc", KARAT_LIBCLC_DIR "/nvptx64--nvidiacl.bc", "OpenCL C on GPUs", "libclc-" MAJOR,
     false},
    {"FileCheck", KARAT_LLVM_BINDIR "/FileCheck", "only `filecheck:`", "llvm-" MAJOR "-tools",
     true},
};

static void print_row(const char *state, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void print_row(const char *state, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *row = g_strdup_printf("  %-8s %-15s %s", state, name, detail);
    g_autofree char *printable = text_printable(row);
    puts(printable);
}

// Each check prints its rows and returns whether all that is needed is there.
static bool check_tools(void) {
    puts("Tools");
    print_row("ok", "LLVM and clang", "%s, linked", llvm_version());
    print_row("ok", "glslang", "%s, linked", glslang_version());
    print_row("ok", "SPIRV-Tools", "%s, linked", spirv_tools_version());
    bool sound = true;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *folder = g_path_get_dirname(files[i].path);
        if (g_file_test(files[i].path, G_FILE_TEST_EXISTS)) {
            print_row("ok", files[i].name, "%s", folder);
            continue;
        }
        print_row("missing", files[i].name, "not in %s; %s needs it: sudo apt-get install %s",
                  folder, files[i].use, files[i].package);
        sound = sound && files[i].optional;
    }
    return sound;
}

// Processors get a portable kernel, and the other targets a shader.
static const Language *trial_language(const Target *target) {
    const Language *language = languages;
    if (target->last_step)
        target = target->last_step->from;
    while (!language->sample || language->is_portable != target->is_processor)
        language++;
    return language;
}

static bool check_target(const Target *target, bool list_arches) {
    g_autoptr(GError) error = NULL;
    if (target->last_step && !last_step_is_ready(target, &error)) {
        print_row("absent", target->name, "%s", error->message);
        return true;
    }
    const Language *language = trial_language(target);
    g_autofree char *path = g_strconcat("/doctor.", language->extensions[0], NULL);
    g_autoptr(Source) source =
        source_from_text(path, language, language->sample, strlen(language->sample), NULL);
    g_autoptr(Settings) settings = settings_default(source, target);
    settings->compiler = compiler_builtin(language->compiler);
    g_autoptr(Compiled) compiled = compile((Compilation){.settings = settings});
    if (!compiled->artifact.bytes) {
        const GPtrArray *findings = compiled->findings;
        const Finding *finding = findings->pdata[findings->len - 1];
        print_row("broken", target->name, "%s does not compile: %.*s", language->title,
                  (int)strcspn(finding->message, "\n"), finding->message);
        return false;
    }
    print_row("ok", target->name, "compiles %s for %s, the default of %u arches", language->title,
              target->default_arch, g_strv_length((char **)target->arches()));
    if (list_arches) {
        g_autofree char *arches = g_strjoinv(" ", (char **)target->arches());
        print_row("", "", "%s", arches);
    }
    return true;
}

// Looks where a case would: on the PATH of the compiler's `env`, and from the suite's folder.
static char *find_program(const Config *config, const ExternalCompiler *compiler,
                          const char *program) {
    const char *search = g_environ_getenv((char **)strings_vector(compiler->environment), "PATH");
    if (!search)
        search = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(strchr(program, '/') || !search ? "." : search, ":", -1);
    for (size_t i = 0; folders[i]; i++) {
        g_autofree char *folder = g_canonicalize_filename(folders[i], config->root);
        g_autofree char *path = g_canonicalize_filename(program, folder);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool check_program(const Config *config, const ExternalCompiler *compiler,
                          const GPtrArray *command) {
    const char *program = command->pdata[0];
    if (strchr(program, '{')) {
        print_row("unknown", compiler->row.name, "%s depends on the case", program);
        return true;
    }
    g_autofree char *path = find_program(config, compiler, program);
    if (path)
        print_row("ok", compiler->row.name, "%s", path);
    else if (compiler->install)
        print_row("missing", compiler->row.name, "%s is not there: %s", program, compiler->install);
    else if (strchr(program, '/'))
        print_row("missing", compiler->row.name, "%s is not an executable file, seen from %s",
                  program, config->root);
    else
        print_row("missing", compiler->row.name,
                  "%s is not on the PATH: install it, or give its path in karat.yaml", program);
    return path != NULL;
}

static bool check_compiler(const Config *config, const ExternalCompiler *compiler) {
    if (!check_program(config, compiler, compiler->command) ||
        (compiler->validate && !check_program(config, compiler, compiler->validate)))
        return false;
    if (!compiler->version)
        return true;
    g_autoptr(GError) error = NULL;
    g_autofree char *version = external_version(&compiler->row, config->root, &error);
    print_row(version ? "" : "broken", "", "%s", version ? version : error->message);
    return version != NULL;
}

ExitCode command_doctor(int argc, char **argv) {
    gboolean list_arches = FALSE;
    const GOptionEntry entries[] = {
        {"arches", 0, 0, G_OPTION_ARG_NONE, &list_arches, "List every arch of each target", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = command_options(
        "doctor", NULL,
        "Lists the tools, compiles a small kernel for each target, and looks for the compilers\n"
        "of karat.yaml. If something needed is missing, it says how to get it and exits 3.",
        entries);
    g_autoptr(GError) error = NULL;
    if (!command_parse(context, &argc, &argv, 0, 0, &error))
        return command_fail(error);

    bool sound = check_tools();
    puts("\nTargets");
    for (size_t i = 0; targets[i]; i++)
        sound = check_target(targets[i], list_arches) && sound;
    (void)fflush(stdout);
    g_autoptr(Config) config = pick_config(&error);
    if (!config)
        return command_fail(error);
    puts("\nPresets, which only the fixtures that use them need");
    for (guint i = 0; i < presets()->len; i++)
        check_compiler(config, presets()->pdata[i]);
    if (config->compilers->len > 0)
        printf("\nCompilers of %s\n", config->path);
    for (guint i = 0; i < config->compilers->len; i++)
        sound = check_compiler(config, config->compilers->pdata[i]) && sound;
    for (guint i = 0; i < config->validators->len; i++) {
        const ExternalCompiler *validator = config->validators->pdata[i];
        fputs(i == 0 ? "\nValidators\n" : "", stdout);
        sound = check_program(config, validator, validator->validate) && sound;
    }
    puts(sound ? "\nkarat is ready." : "\nSomething that karat needs is missing or broken.");
    return sound ? EXIT_PASSED : EXIT_MACHINE;
}
