#include "offline_device/named.h"

#include "base/embed.h"
#include "offline_device/profile.h"

// What `vulkaninfo --json` reports of the card, cut down to what a shader can need.
EMBED(h100_profile, EMBEDDED_FILE("offline_device/h100.json"));

#define SET(device, property, ...)                                                                 \
    g_free(device_set(device, property, (const char *const[]){__VA_ARGS__, NULL}))

const char *const builtin_device_names[] = {"offline", "vulkan-minimum", "webgpu", "h100", NULL};

// The least of the version that the target is for.
static void apply_vulkan_minimum(Device *device) {
    g_autoptr(Profile) profile = profile_minimum(device->target_vulkan);
    profile_apply(profile, device);
}

// The default limits of the specification, with no optional feature. WebGPU takes no SPIR-V, so the
// capabilities are those that have a counterpart in WGSL.
static void apply_webgpu(Device *device) {
    enum { VULKAN_MINOR = 2 };
    g_autoptr(Profile) profile = profile_minimum(VULKAN_MINOR);
    profile_apply(profile, device);
    device->api = API_WEBGPU;
    device->max_units_per_cube = 256;
    SET(device, "max_cube_dim", "256", "256", "64");
    device->max_bindings = 8;
    device->max_uniform_buffer_size = 65536;
    device->max_push_constant_size = 0;
    device->max_input_attachments = 0;
    device->max_fragment_outputs = 8;
    device->shared_variable_rounding = 16;
    device->max_resources = device->max_spirv_version = UNLIMITED;
    SET(device, "capabilities", "Matrix", "Shader", "Sampled1D", "Image1D", "ImageQuery",
        "DerivativeControl", "SampleRateShading", "SampledCubeArray",
        "StorageImageExtendedFormats");
    SET(device, "extensions", "SPV_KHR_storage_buffer_storage_class",
        "SPV_KHR_terminate_invocation");
    SET(device, "features", "fragmentStoresAndAtomics", "maintenance4",
        "shaderZeroInitializeWorkgroupMemory");
}

// Beside its profile, what CUDA reports.
static void apply_h100(Device *device) {
    g_autoptr(Profile) profile = profile_parse(h100_profile, NULL, NULL);
    profile_apply(profile, device);
    device->api = API_UNKNOWN;
    device->max_static_shared_memory_size = device->max_shared_memory_size;
    device->max_shared_memory_size = 232448;
    device->compute_capability = 90;
    device->max_param_size = 32764;
    device->max_registers_per_cube = 65536;
    device->max_vector_size = UNLIMITED;
    device->num_streaming_multiprocessors = 132;
    device->cache_size = 52428800;
    device_register_type(device, ELEMENT_BF16, USE_BUFFER);
}

void device_apply_builtin(Device *device, size_t index) {
    static void (*const appliers[])(Device *) = {NULL, apply_vulkan_minimum, apply_webgpu,
                                                 apply_h100};
    g_strlcpy(device->name, builtin_device_names[index], sizeof device->name);
    if (appliers[index])
        appliers[index](device);
}
