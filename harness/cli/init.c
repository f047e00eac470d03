#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/command.h"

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

static const char configuration[] =
    "# A karat suite. Every key is optional.\n"
    "fixtures: fixtures\n"
    "golden: golden\n"
    "\n"
    "# Directives for every fixture.\n"
    "# defaults:\n"
    "#   - \"debug: none lines\"\n"
    "\n"
    "# Your own compiler, here for the fixtures that end in .cu.\n"
    "# compilers:\n"
    "#   nvcc:\n"
    "#     command: [nvcc, -ptx, \"-arch={arch}\", \"{debug}\", \"{defines}\", \"{input}\", -o, "
    "\"{output}\"]\n"
    "#     output: ptx\n"
    "#     extensions: [cu]\n"
    "#     debug: {none: [], lines: [-lineinfo], full: [-G]}\n";

// `karat.yaml` is last, so that a second `init` finishes one that failed.
static const struct {
    const char *path;
    const char *text;
} starters[] = {
    {"fixtures/doubles.comp", glsl_fixture},
    {"fixtures/squares.cl", opencl_fixture},
    {"karat.yaml", configuration},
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

ExitCode command_init(int argc, char **argv) {
    g_autoptr(GOptionContext) context = command_options(
        "init", "[FOLDER]",
        "Starts a suite in FOLDER, or in this folder: a karat.yaml and two small fixtures.\n"
        "It overwrites nothing.",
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
    for (size_t i = 0; i < G_N_ELEMENTS(starters); i++) {
        g_autofree char *path = g_build_filename(folder, starters[i].path, NULL);
        const bool kept = is_taken(path);
        if (!kept && !write_new(path, starters[i].text, &error))
            return command_fail(error);
        printf("%s %s\n", kept ? "kept " : "wrote", path);
    }
    printf("\nNext%s%s:\n"
           "  karat update   write the goldens; read them, then commit them\n"
           "  karat run      compile again and compare\n",
           *folder ? ", in " : "", folder);
    return EXIT_PASSED;
}
