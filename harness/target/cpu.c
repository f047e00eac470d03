// x86-64 and AArch64 processors, as ELF objects. The arch "aarch64" is that family's baseline, as
// "x86-64" is the other's.
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "base/text.h"
#include "target/target.h"

static const char x86_triple[] = "x86_64-unknown-linux-gnu";
static const char arm_triple[] = "aarch64-unknown-linux-gnu";
static const char arm_baseline[] = "aarch64";

static void initialise_x86(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Target();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
}

static void initialise_arm(void) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
}

// The x86 processors, then the AArch64 baseline and its processors.
static const char *const *arches(void) {
    static GPtrArray *names;
    if (!names) {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86TargetMC();
        LLVMInitializeAArch64TargetInfo();
        LLVMInitializeAArch64TargetMC();
        names = strings_new();
        target_add_processors(names, x86_triple);
        g_ptr_array_add(names, g_strdup(arm_baseline));
        target_add_processors(names, arm_triple);
    }
    return strings_vector(names);
}

static bool is_arm(const char *arch) {
    return !word_equal(arch, cpu_target.default_arch) &&
           word_index(arch, arches()) >= word_index(arm_baseline, arches());
}

static const char *arch_of_module(const char *triple, const char *cpu) {
    const bool arm = g_str_has_prefix(triple, "aarch64") || g_str_has_prefix(triple, "arm64");
    if (!arm && !g_str_has_prefix(triple, "x86_64"))
        return NULL;
    const int index = cpu ? word_index(cpu, arches()) : -1;
    if (index >= 0 && is_arm(cpu) == arm)
        return arches()[index];
    return arm ? arm_baseline : cpu_target.default_arch;
}

static uint32_t default_plane(G_GNUC_UNUSED const char *arch) {
    return 32;
}

// A plane on a CPU is a loop, of any length.
static uint32_t planes(G_GNUC_UNUSED const char *arch) {
    return PLANES_UP_TO_128;
}

static void register_types(Device *device, G_GNUC_UNUSED const char *arch) {
    target_register_common_types(device);
    device_register_type(device, ELEMENT_F16, USE_AS_NUMBER);
    device_register_type(device, ELEMENT_BF16, USE_AS_NUMBER);
}

static Backend backend(const char *arch, G_GNUC_UNUSED uint32_t plane) {
    const bool arm = is_arm(arch);
    return (Backend){
        .triple = arm ? arm_triple : x86_triple,
        .cpu = word_equal(arch, arm_baseline) ? "generic" : arch,
        .features = "",
        .cpu_option = arm ? "-mcpu=" : "-march=",
        .file_name = "object.o",
        .emits_object = true,
        .has_assembly = true,
        .position_independent = true,
        .kernel_convention = LLVMCCallConv,
        .fixed_triple = true,
        .embeds_source = true,
        .initialise = arm ? initialise_arm : initialise_x86,
    };
}

const Target cpu_target = {
    .name = "cpu",
    .default_arch = "x86-64",
    .format = &elf_format,
    .is_processor = true,
    .is_host = true,
    .arches = arches,
    .arch_of_module = arch_of_module,
    .is_same_arch = word_equal,
    .default_plane = default_plane,
    .planes = planes,
    .register_types = register_types,
    .backend = backend,
};
