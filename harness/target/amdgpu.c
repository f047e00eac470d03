// AMD's GPUs, as HSA code objects.
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

#include "base/text.h"
#include "bridge/processors.h"
#include "target/target.h"

static const char triple[] = "amdgcn-amd-amdhsa";

static void initialise(void) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
}

static const char *const *arches(void) {
    static GPtrArray *names;
    if (!names) {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        names = strings_new();
        target_add_processors(names, triple);
    }
    return strings_vector(names);
}

static const char *arch_of_module(const char *module_triple, const char *cpu) {
    if (!g_str_has_prefix(module_triple, "amdgcn") && !g_str_has_prefix(module_triple, "r600"))
        return NULL;
    const int index = cpu ? word_index(cpu, arches()) : -1;
    return index < 0 ? amdgpu_target.default_arch : arches()[index];
}

// An object knows "tahiti" as gfx600.
static bool is_same_arch(const char *arch, const char *cpu) {
    return g_str_equal(arch, cpu) || bridge_is_same_amdgpu(arch, cpu);
}

// gfx10 and later. Older chips have three digits or a code name.
static bool is_rdna(const char *arch) {
    return g_str_has_prefix(arch, "gfx1");
}

static uint32_t default_plane(const char *arch) {
    return is_rdna(arch) ? 32 : 64;
}

static uint32_t planes(const char *arch) {
    if (g_str_has_prefix(arch, "gfx125"))
        return 32;
    return is_rdna(arch) ? 32 | 64 : 64;
}

static bool has_dot_products(const char *arch) {
    static const char *const older[] = {"gfx906",  "gfx908",         "gfx90a",          "gfx1011",
                                        "gfx1012", "gfx9-4-generic", "gfx10-3-generic", NULL};
    static const char *const families[] = {"gfx94", "gfx95", "gfx103", "gfx11", "gfx12"};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_str_has_prefix(arch, families[i]))
            return true;
    return word_index(arch, older) >= 0;
}

static void register_types(Device *device, const char *arch) {
    target_register_common_types(device);
    device_register_type(device, ELEMENT_F16, USE_AS_NUMBER);
    device_register_type(device, ELEMENT_BF16, USE_AS_NUMBER);
    if (has_dot_products(arch)) {
        device_register_type(device, ELEMENT_F16, USE_DOT_PRODUCT);
        device_register_type(device, ELEMENT_I8, USE_DOT_PRODUCT);
        device_register_type(device, ELEMENT_U8, USE_DOT_PRODUCT);
    }
}

static Backend backend(const char *arch, uint32_t plane) {
    const bool wide = is_rdna(arch) && plane == 64;
    return (Backend){
        .triple = triple,
        .cpu = arch,
        .features = wide ? "+wavefrontsize64" : "",
        .cpu_option = "-mcpu=",
        .clang_option = wide ? "-mwavefrontsize64" : NULL,
        .libclc = LLVM_VERSION_MAJOR >= 22 ? "amdgcn-amd-amdhsa.bc" : "amdgcn--amdhsa.bc",
        .file_name = "object.o",
        .emits_object = true,
        .has_assembly = true,
        .printf_style = PRINTF_HOSTCALL,
        .kernel_convention = LLVMAMDGPUKERNELCallConv,
        .position_independent = true,
        .embeds_source = true,
        .initialise = initialise,
    };
}

const Target amdgpu_target = {
    .name = "amdgpu",
    .default_arch = "gfx1201",
    .format = &elf_format,
    .language = "hip",
    .is_processor = true,
    .arches = arches,
    .arch_of_module = arch_of_module,
    .is_same_arch = is_same_arch,
    .default_plane = default_plane,
    .planes = planes,
    .register_types = register_types,
    .backend = backend,
};
