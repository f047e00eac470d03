// NVIDIA's GPUs, as the machine code that ptxas makes of PTX.
#include "base/text.h"
#include "target/target.h"

static const char file_name[] = "code.cubin";

static const char *const *arches(void) {
    return nvptx_target.arches();
}

static const char *arch_of_module(const char *triple, const char *cpu) {
    return g_str_equal(triple, "sass") ? nvptx_target.arch_of_module("nvptx64", cpu) : NULL;
}

static uint32_t warp_size(const char *arch) {
    return nvptx_target.planes(arch);
}

static void register_types(Device *device, const char *arch) {
    nvptx_target.register_types(device, arch);
}

static Backend backend(const char *arch, uint32_t plane) {
    return nvptx_target.backend(arch, plane);
}

// As under nvcc, ptxas optimises fully unless it is told not to, and not at all for a debugger.
static void command(GPtrArray *words, const char *arch, uint32_t opt, DebugLevel debug,
                    const char *input) {
    strings_add_once(words, "ptxas");
    g_ptr_array_add(words, g_strconcat("-arch=", arch, NULL));
    if (opt == 0 || debug == DEBUG_FULL)
        strings_add_once(words, "-O0");
    if (debug != DEBUG_NONE)
        strings_add_once(words, debug == DEBUG_FULL ? "-g" : "-lineinfo");
    strings_add_once(words, input);
    strings_add_once(words, "-o");
    strings_add_once(words, file_name);
}

const Target sass_target = {
    .name = "sass",
    .default_arch = "sm_90",
    .format = &elf_format,
    .arches = arches,
    .arch_of_module = arch_of_module,
    .default_plane = warp_size,
    .planes = warp_size,
    .register_types = register_types,
    .backend = backend,
    .last_step =
        &(const LastStep){
            .from = &nvptx_target,
            .programs = (const char *const[]){"ptxas", "nvdisasm", NULL},
            .source = "NVIDIA's CUDA toolkit, or conda-forge's cuda-nvcc-tools and cuda-nvdisasm",
            .file_name = file_name,
            .command = command,
            .unlinked_message = "Unresolved extern",
            .unlinked_option = "-c",
        },
};
