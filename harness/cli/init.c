#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/json.h"
#include "cli/command.h"
#include "compilers/compiler.h"
#include "suite/discovery.h"

static const char opencl_fixture[] =
    "// OpenCL C compiles for AMDGPU, NVPTX and the CPU. The directives are optional.\n"
    "//@ maps: \"x * x\" op fmul\n"
    "//@[amdgpu] maps: \"x * x\" in square < squares\n"
    "//@[amdgpu] budget: scratch=0\n"
    "\n"
    "float square(float x) {\n"
    "    return x * x;\n"
    "}\n"
    "\n"
    "kernel void squares(global const float *input, global float *output, uint count) {\n"
    "    uint position = get_global_id(0);\n"
    "    if (position < count)\n"
    "        output[position] = square(input[position]);\n"
    "}\n";

static const char glsl_fixture[] =
    "#version 450\n"
    "// GLSL compiles to SPIR-V. Each optimisation level here is a case of its own.\n"
    "//@ opt: 0 2\n"
    "//@ maps: \"values[position] * 2.0\" op fmul\n"
    "//@ count: 1 \"OpFMul\"\n"
    "\n"
    "layout(local_size_x = 64) in;\n"
    "layout(binding = 0) buffer Values { float values[]; };\n"
    "\n"
    "void main() {\n"
    "    uint position = gl_GlobalInvocationID.x;\n"
    "    values[position] = values[position] * 2.0;\n"
    "}\n";

#define CONFIGURATION                                                                              \
    "# A karat suite. Every key is optional.\n"                                                    \
    "fixtures: %s\n"                                                                               \
    "golden: golden\n"                                                                             \
    "\n"                                                                                           \
    "# Files and folders that hold no kernels to test.\n"                                          \
    "# exclude: [build]\n"                                                                         \
    "\n"                                                                                           \
    "# Directives for every fixture.\n"                                                            \
    "# defaults:\n"                                                                                \
    "#   - \"debug: none lines\"\n"                                                                \
    "\n"                                                                                           \
    "# Your own build of a compiler, here for the fixtures that end in .ll.\n"                     \
    "# compilers:\n"                                                                               \
    "#   trunk: {preset: llc, program: \"${LLVM_BIN}/llc\"}\n"

static const struct {
    const char *path;
    const char *text;
} starters[] = {
    {"fixtures/doubles.comp", glsl_fixture},
    {"fixtures/squares.cl", opencl_fixture},
};

// A link to nowhere counts: writing through it would make a file somewhere else.
static bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool write_new(const char *path, const char *text, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    FILE *file = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(path, "wxe") : NULL;
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) != 0)
        written = false;
    if (written)
        return true;
    error_set(error, ERROR_MACHINE, "cannot write %s: %s", path, g_strerror(errno));
    if (file)
        (void)remove(path);
    return false;
}

// Says how many kernels of each language the folder has. Returns whether it has any.
static bool adopt_kernels(const Config *config) {
    g_autoptr(GPtrArray) files = discovery_list_files(config, NULL);
    g_autoptr(json_t) counts = json_object();
    for (guint i = 0; files && i < files->len; i++) {
        const Language *language = language_of(NULL, files->pdata[i]);
        const Compiler *compiler = config_compiler_for(config, files->pdata[i], language);
        if (!compiler)
            continue;
        g_autofree char *what = g_strconcat(
            language->title, compiler->external ? ", through " : NULL, compiler->name, NULL);
        json_object_set_new(counts, what,
                            json_integer(json_integer_value(json_object_get(counts, what)) + 1));
    }
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at))
        printf("found %lld in %s\n", json_integer_value(json_object_iter_value(at)),
               json_object_iter_key(at));
    return json_object_size(counts) > 0;
}

static bool write_starters(const char *folder, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(starters); i++) {
        g_autofree char *path = g_build_filename(folder, starters[i].path, NULL);
        const bool kept = is_taken(path);
        if (!kept && !write_new(path, starters[i].text, error))
            return false;
        printf("%s %s\n", kept ? "kept " : "wrote", path);
    }
    return true;
}

ExitCode command_init(int argc, char **argv) {
    g_autoptr(GOptionContext) context =
        command_options("init", "[FOLDER]",
                        "Starts a suite in FOLDER, or in this folder: a karat.yaml for the kernels "
                        "that are there,\n"
                        "or with two small fixtures if there are none. It overwrites nothing.",
                        NULL);
    g_autoptr(GError) error = NULL;
    if (!command_parse(context, &argc, &argv, 0, 1, &error))
        return command_fail(error);
    const char *folder = argc > 1 ? argv[1] : "";
    g_autofree char *suite = g_build_filename(folder, "karat.yaml", NULL);
    if (is_taken(suite)) {
        printf("%s is there already, so nothing was written.\n", suite);
        return EXIT_PASSED;
    }
    g_autofree char *root = g_canonicalize_filename(*folder ? folder : ".", NULL);
    g_autoptr(Config) config = config_empty(root);
    const bool adopts = adopt_kernels(config);
    g_autofree char *text = g_strdup_printf(
        CONFIGURATION, adopts && g_str_equal(config->fixtures, root) ? "." : "fixtures");
    // `karat.yaml` is last, so that a second `init` finishes one that failed.
    if ((!adopts && !write_starters(folder, &error)) || !write_new(suite, text, &error))
        return command_fail(error);
    printf("wrote %s\n", suite);
    printf("\nNext%s%s:\n"
           "  karat update   write the goldens; read them, then commit them\n"
           "  karat run      compile again and compare\n",
           *folder ? ", in " : "", folder);
    return EXIT_PASSED;
}
