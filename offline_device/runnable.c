// Whose machine code a device runs.
#include <inttypes.h>

#include "offline_device/device.h"

// PTX is compiled for any later GPU, and a cubin runs on the later ones of its major version, as
// does code with the suffix "f". Code with the suffix "a" runs on that one GPU.
static bool runs_arch(int64_t capability, const char *arch, bool is_cubin) {
    enum { MINORS = 10 };
    char *suffix = NULL;
    const int64_t wanted = g_ascii_strtoll(arch + strcspn(arch, G_CSET_DIGITS), &suffix, 10);
    if (*suffix == 'a')
        return wanted == capability;
    const bool needs_family = is_cubin || *suffix == 'f';
    return wanted <= capability && (!needs_family || wanted / MINORS == capability / MINORS);
}

char *device_refuse_code(const Device *device, const char *triple, const char *cpu) {
    const int64_t capability = device->compute_capability;
    if (capability == UNKNOWN || capability == UNLIMITED || !triple ||
        g_str_has_prefix(triple, "spirv"))
        return NULL;
    const bool is_cubin = g_str_equal(triple, "sass");
    const bool is_nvidia = is_cubin || g_str_has_prefix(triple, "nvptx");
    if (is_nvidia && (!cpu || runs_arch(capability, cpu, is_cubin)))
        return NULL;
    const char *kind = is_cubin ? "SASS" : "PTX";
    return g_strdup_printf("it is %s for %s, but device '%s' is NVIDIA's sm_%" PRId64
                           " (compute_capability), by what CUDA calls major and minor: compile for "
                           "that, as with `targets: sass:sm_%" PRId64 "`",
                           is_nvidia ? kind : "code", cpu ? cpu : triple, device->name, capability,
                           capability);
}
