// SPIR-V. The arch is a Vulkan version; for LLVM's back end it stands for that Vulkan's SPIR-V.
#include "bridge/libspirv.h"
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>
#if __has_include(<llvm/Config/Targets.h>)
#include <llvm/Config/Targets.h>
#endif

#include "base/text.h"
#include "target/target.h"

static const struct {
    const char *arch;
    const char *triple;
} versions[] = {
    {"vulkan1.0", "spirv64v1.0-unknown-unknown"}, {"vulkan1.1", "spirv64v1.3-unknown-unknown"},
    {"vulkan1.2", "spirv64v1.5-unknown-unknown"}, {"vulkan1.3", "spirv64v1.6-unknown-unknown"},
    {"vulkan1.4", "spirv64v1.6-unknown-unknown"},
};

// Before LLVM 20 this back end was experimental, and a build may lack it.
static void initialise(void) {
#if LLVM_HAS_SPIRV_TARGET
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVAsmPrinter();
#endif
}

static const char *const *arches(void) {
    static const char *names[G_N_ELEMENTS(versions) + 1];
    spv_target_env known = SPV_ENV_UNIVERSAL_1_0;
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
        if (!names[i] && spvParseTargetEnv(versions[i].arch, &known))
            names[i] = versions[i].arch;
    return names;
}

static const char *arch_of_module(const char *triple, const char *cpu) {
    if (!g_str_has_prefix(triple, "spir"))
        return NULL;
    for (const char *const *arch = arches(); *arch; arch++)
        if (strstr(triple, *arch))
            return *arch;
    return g_strcmp0(cpu, "1.6") == 0 ? "vulkan1.3" : spirv_target.default_arch;
}

static uint32_t default_plane(G_GNUC_UNUSED const char *arch) {
    return 32;
}

static uint32_t planes(G_GNUC_UNUSED const char *arch) {
    return PLANES_UP_TO_128;
}

static void register_types(Device *device, const char *arch) {
    target_register_common_types(device);
    device_register_type(device, ELEMENT_F16, USE_AS_NUMBER | USE_DOT_PRODUCT);
    device->target_vulkan = (uint32_t)g_ascii_digit_value(arch[strlen("vulkan1.")]);
    device_register_type(device, ELEMENT_BF16, USE_CONVERSION | USE_BUFFER);
    device_register_type(device, ELEMENT_F32, USE_DOT_PRODUCT);
    device_register_type(device, ELEMENT_F64, USE_DOT_PRODUCT);
    if (strcmp(arch, "vulkan1.3") >= 0) {
        device_register_type(device, ELEMENT_I8, USE_DOT_PRODUCT);
        device_register_type(device, ELEMENT_U8, USE_DOT_PRODUCT);
    }
}

static Backend backend(const char *arch, G_GNUC_UNUSED uint32_t plane) {
    size_t version = 0;
    while (version + 1 < G_N_ELEMENTS(versions) && !word_equal(arch, versions[version].arch))
        version++;
    return (Backend){
        .triple = versions[version].triple,
        .cpu = "",
        .features = "",
        .file_name = "module.spv",
        .emits_object = true,
        .kernel_convention = LLVMSPIRKERNELCallConv,
        .embeds_source = true,
        .single_use = true,
        .initialise = initialise,
    };
}

const Target spirv_target = {
    .name = "spirv",
    .default_arch = "vulkan1.2",
    .format = &spirv_format,
    .arches = arches,
    .arch_of_module = arch_of_module,
    .default_plane = default_plane,
    .planes = planes,
    .register_types = register_types,
    .backend = backend,
};
