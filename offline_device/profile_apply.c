// From a Vulkan profile to a device's properties.
#include <math.h>

#include "base/text.h"
#include "offline_device/limit_table.h"
#include "offline_device/profile.h"
#include "offline_device/registry.h"

static bool has(const Profile *profile, const char *fact) {
    return g_hash_table_contains(profile->facts, fact);
}

static bool has_bit(const Profile *profile, const char *member, const char *bit) {
    g_autofree char *fact = g_strconcat(member, "=", bit, NULL);
    return has(profile, fact);
}

// "VK_VERSION_1_2", or an extension.
static bool has_part(const Profile *profile, const char *name) {
    if (!strstr(name, "_VERSION_1_"))
        return has(profile, name);
    return g_ascii_strtoull(strrchr(name, '_') + 1, NULL, 10) <= profile->minor;
}

static bool has_any(const Profile *profile, const char *list) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++)
        if (has_part(profile, *name))
            return true;
    return false;
}

static bool enables(const Profile *profile, const Enabler *way) {
    if (way->member &&
        !(way->value ? has_bit(profile, way->member, way->value) : has(profile, way->member)))
        return false;
    return (!way->version || has_part(profile, way->version)) &&
           (!way->extension || has(profile, way->extension)) &&
           (!way->needs || has_any(profile, way->needs));
}

static NameSet enabled(const Profile *profile, bool extensions) {
    const GPtrArray *requirements = registry_requirements();
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < requirements->len; i++) {
        const Requirement *requirement = requirements->pdata[i];
        bool is_enabled = false;
        for (guint j = 0; j < requirement->enablers->len; j++)
            is_enabled |= enables(profile, &g_array_index(requirement->enablers, Enabler, j));
        if (is_enabled && requirement->is_extension == extensions)
            g_ptr_array_add(names, g_strdup(requirement->name));
    }
    return name_set_of(names);
}

static NameSet features(const Profile *profile) {
    g_autoptr(GPtrArray) names = strings_new();
    for (const char *const *name = vulkan_feature_names; *name; name++)
        if (has(profile, *name))
            g_ptr_array_add(names, g_strdup(*name));
    return name_set_of(names);
}

static NameSet plane_stages(const Profile *profile) {
    static const char *const bits[][2] = {{"compute", "COMPUTE_BIT"},
                                          {"vertex", "VERTEX_BIT"},
                                          {"fragment", "FRAGMENT_BIT"},
                                          {"geometry", "GEOMETRY_BIT"},
                                          {"tess-control", "TESSELLATION_CONTROL_BIT"},
                                          {"tess-evaluation", "TESSELLATION_EVALUATION_BIT"},
                                          {"mesh", "MESH_BIT_EXT"},
                                          {"task", "TASK_BIT_EXT"},
                                          {"ray-generation", "RAYGEN_BIT_KHR"},
                                          {"intersection", "INTERSECTION_BIT_KHR"},
                                          {"any-hit", "ANY_HIT_BIT_KHR"},
                                          {"closest-hit", "CLOSEST_HIT_BIT_KHR"},
                                          {"miss", "MISS_BIT_KHR"},
                                          {"callable", "CALLABLE_BIT_KHR"}};
    g_autoptr(GPtrArray) names = strings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(bits); i++) {
        g_autofree char *bit = g_strconcat("VK_SHADER_STAGE_", bits[i][1], NULL);
        if (has_bit(profile, "subgroupSupportedStages", bit))
            g_ptr_array_add(names, g_strdup(bits[i][0]));
    }
    return name_set_of(names);
}

static const json_t *stated(const Profile *profile, const char *member, size_t axis, size_t axes) {
    const json_t *value = json_object_get(profile->figures, member);
    return axes > 1 ? json_array_get(value, axis) : value;
}

static int64_t figure(const Profile *profile, const char *member, size_t axis, size_t axes,
                      int64_t otherwise) {
    const json_t *value = stated(profile, member, axis, axes);
    if (!json_is_number(value))
        return otherwise;
    return json_number_value(value) >= (double)UNLIMITED
               ? UNLIMITED
               : llround(fmax(json_number_value(value), 0));
}

bool profile_check(const Profile *profile, GError **error) {
    for (Limit limit = 0; limit < LIMIT_TOTAL; limit++) {
        const LimitRow *row = &limit_rows[limit];
        const char *member = row->names[API_VULKAN];
        for (size_t axis = 0;
             member && json_object_get(profile->figures, member) && axis < row->axes; axis++) {
            const json_t *value = stated(profile, member, axis, row->axes);
            if (!json_is_number(value) || json_number_value(value) < 0)
                return error_set(error, ERROR_INPUT, "its %s is not %s", member,
                                 row->axes > 1 ? "three numbers" : "a number from 0");
        }
    }
    return true;
}

static void apply_limits(const Profile *profile, Device *device) {
    enum { COMPONENTS = 4, LEAST_COMPONENTS = 64 };
    for (Limit limit = 0; limit < LIMIT_TOTAL; limit++) {
        const LimitRow *row = &limit_rows[limit];
        for (size_t axis = 0; row->vulkan_minimum[0] != 0 && axis < row->axes; axis++)
            limit_field(device, limit)[axis] =
                figure(profile, row->names[API_VULKAN], axis, row->axes, row->vulkan_minimum[axis]);
    }
    device->max_varyings =
        MIN(figure(profile, "maxVertexOutputComponents", 0, 1, LEAST_COMPONENTS),
            figure(profile, "maxFragmentInputComponents", 0, 1, LEAST_COMPONENTS)) /
        COMPONENTS;
    device->max_units_per_mesh_cube =
        MIN(device->max_units_per_mesh_cube,
            figure(profile, "maxTaskWorkGroupInvocations", 0, 1, UNLIMITED));
    const int64_t plane = figure(profile, "subgroupSize", 0, 1, UNKNOWN);
    // A profile that many devices meet has the least size, and no most.
    device->has_own_plane_sizes = plane != UNKNOWN && json_object_get(profile->figures, "vendorID");
    if (device->has_own_plane_sizes) {
        device->plane_size_min = figure(profile, "minSubgroupSize", 0, 1, plane);
        device->plane_size_max = figure(profile, "maxSubgroupSize", 0, 1, plane);
    }
}

static void apply_buffer_types(const Profile *profile, Device *device) {
    static const struct {
        const char *fact; // NULL where every device has it
        const char *types[4];
    } rows[] = {{NULL, {"f32", "i32", "u32"}},
                {"storageBuffer8BitAccess", {"i8", "u8"}},
                {"storageBuffer16BitAccess", {"f16", "i16", "u16"}},
                {"shaderInt64", {"i64", "u64"}},
                {"shaderFloat64", {"f64"}},
                {"VK_KHR_shader_bfloat16", {"bf16"}}};
    g_autoptr(GPtrArray) types = strings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        for (size_t j = 0; rows[i].types[j] && (!rows[i].fact || has(profile, rows[i].fact)); j++)
            strings_add_once(types, rows[i].types[j]);
    g_free(device_set(device, "buffer_types", strings_vector(types)));
}

void profile_apply(const Profile *profile, Device *device) {
    static const int64_t spirv_versions[] = {10, 13, 15, 16};
    apply_limits(profile, device);
    apply_buffer_types(profile, device);
    device->max_vector_size = 4;
    device->max_spirv_version = spirv_versions[MIN(profile->minor, 3)];
    if (has(profile, "VK_KHR_spirv_1_4"))
        device->max_spirv_version = MAX(device->max_spirv_version, 14);
    device->capabilities = enabled(profile, false);
    device->extensions = enabled(profile, true);
    device->features = features(profile);
    device->plane_stages = plane_stages(profile);
    device->non_semantic_info = name_set_has(device->extensions, "SPV_KHR_non_semantic_info");
    device->is_past_registry = profile->patch > registry_patch_version();
    device->api = API_VULKAN;
}
