// NVIDIA's GPUs, as PTX.
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "base/text.h"
#include "target/target.h"

static const char triple[] = "nvptx64-nvidia-cuda";

static void initialise(void) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXAsmPrinter();
}

static const char *const *arches(void) {
    static GPtrArray *names;
    if (!names) {
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTargetMC();
        names = strings_new();
        target_add_processors(names, triple);
    }
    return strings_vector(names);
}

static const char *arch_of_module(const char *module_triple, const char *cpu) {
    if (!g_str_has_prefix(module_triple, "nvptx"))
        return NULL;
    const int index = cpu ? word_index(cpu, arches()) : -1;
    return index < 0 ? nvptx_target.default_arch : arches()[index];
}

// Code for sm_90a uses all that an sm_90 has.
static bool is_same_arch(const char *arch, const char *cpu) {
    return g_str_has_prefix(cpu, arch) && !g_ascii_isdigit(cpu[strlen(arch)]);
}

static uint32_t warp_size(G_GNUC_UNUSED const char *arch) {
    return 32;
}

// 90 for "sm_90a".
static uint64_t capability(const char *arch) {
    return g_ascii_strtoull(arch + strlen("sm_"), NULL, 10);
}

static void register_types(Device *device, const char *arch) {
    const uint32_t stored = USE_CONVERSION | USE_BUFFER;
    target_register_common_types(device);
    device_register_type(device, ELEMENT_F16, capability(arch) >= 53 ? USE_AS_NUMBER : stored);
    if (capability(arch) >= 61) {
        device_register_type(device, ELEMENT_I8, USE_DOT_PRODUCT);
        device_register_type(device, ELEMENT_U8, USE_DOT_PRODUCT);
    }
    device_register_type(device, ELEMENT_BF16, capability(arch) >= 80 ? USE_AS_NUMBER : stored);
}

// Left alone, clang takes the PTX version from the host's CUDA. 7.8 has the warp-level built-ins
// and serves up to sm_90; the back end raises nothing, so later chips get what they first had.
static const char *ptx_feature(const char *arch) {
    const uint64_t number = capability(arch);
    if (number == 110 || number == 88)
        return "+ptx90";
    if (number > 90)
        return "+ptx88";
    return g_str_has_suffix(arch, "a") ? "+ptx80" : "+ptx78";
}

static Backend backend(const char *arch, G_GNUC_UNUSED uint32_t plane) {
    g_autofree char *option = g_strconcat("--cuda-feature=", ptx_feature(arch), NULL);
    // clang knows no families, such as sm_100f.
    g_autofree char *member =
        g_str_has_suffix(arch, "f") ? g_strndup(arch, strlen(arch) - 1) : NULL;
    return (Backend){
        .triple = triple,
        .cpu = arch,
        .features = ptx_feature(arch),
        .cpu_option = "-march=",
        .clang_cpu = g_intern_string(member),
        .clang_option = g_intern_string(option),
        .libclc = "nvptx64--nvidiacl.bc",
        .file_name = "assembly.ptx",
        .printf_style = PRINTF_VPRINTF,
        .kernel_convention = LLVMPTXKernelCallConv,
        .needs_libdevice = true,
        .initialise = initialise,
    };
}

const Target nvptx_target = {
    .name = "nvptx",
    .default_arch = "sm_90",
    .format = &ptx_format,
    .language = "cuda",
    .is_processor = true,
    .arches = arches,
    .arch_of_module = arch_of_module,
    .is_same_arch = is_same_arch,
    .default_plane = warp_size,
    .planes = warp_size,
    .register_types = register_types,
    .backend = backend,
};
