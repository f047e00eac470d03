#include "offline_device/profile.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/inputs.h"
#include "base/json.h"
#include "base/text.h"

// What each version makes every device have, of all that a shader can need.
static const char *const required[] = {
    "",
    "multiview subgroupSupportedOperations=VK_SUBGROUP_FEATURE_BASIC_BIT "
    "subgroupSupportedStages=VK_SHADER_STAGE_COMPUTE_BIT",
    "uniformBufferStandardLayout shaderSubgroupExtendedTypes",
    "maintenance4 vulkanMemoryModel vulkanMemoryModelDeviceScope bufferDeviceAddress "
    "shaderDemoteToHelperInvocation shaderZeroInitializeWorkgroupMemory shaderIntegerDotProduct",
    "scalarBlockLayout shaderInt8 shaderInt16 storageBuffer8BitAccess storageBuffer16BitAccess "
    "variablePointers variablePointersStorageBuffer fragmentStoresAndAtomics imageCubeArray "
    "sampleRateShading shaderImageGatherExtended shaderStorageImageExtendedFormats "
    "shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing "
    "shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing",
};

Profile *profile_minimum(uint32_t minor) {
    Profile *profile = g_new(Profile, 1);
    *profile = (Profile){minor, 0, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         json_object()};
    for (uint32_t version = 0; version <= minor && version < G_N_ELEMENTS(required); version++) {
        g_auto(GStrv) facts = g_strsplit(required[version], " ", -1);
        for (char **fact = facts; *fact; fact++)
            g_hash_table_add(profile->facts, g_strdup(*fact));
    }
    return profile;
}

void profile_free(Profile *profile) {
    g_hash_table_unref(profile->facts);
    json_decref(profile->figures);
    g_free(profile);
}

// Vulkan 1.1 gave these two members longer names.
static const char *usual_name(const char *member) {
    return g_str_equal(member, "supportedOperations") ? "subgroupSupportedOperations"
           : g_str_equal(member, "supportedStages")   ? "subgroupSupportedStages"
                                                      : member;
}

// A profile is the sum of its parts, so of two figures the higher holds.
static void add_figure(const Profile *profile, const char *member, json_t *value) {
    const json_t *old = json_object_get(profile->figures, member);
    const bool is_list = json_is_array(value);
    if (!old || json_number_value(is_list ? json_array_get(value, 0) : value) >=
                    json_number_value(is_list ? json_array_get(old, 0) : old))
        json_object_set(profile->figures, member, value);
}

// The same member stands in several of Vulkan's structs, so those do not count.
static void add_members(const Profile *profile, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        if (json_is_object(value))
            add_members(profile, value);
        else if (json_is_true(value))
            g_hash_table_add(profile->facts, g_strdup(key));
        else if (!json_is_false(value) && !json_is_string(json_array_get(value, 0)))
            add_figure(profile, key, value);
        for (size_t i = 0; json_is_string(json_array_get(value, i)); i++)
            g_hash_table_add(profile->facts,
                             g_strconcat(usual_name(key), "=",
                                         json_string_value(json_array_get(value, i)), NULL));
    }
}

static bool add_capabilities(const Profile *profile, const json_t *root, const json_t *names,
                             GError **error) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        // A list in the list has alternatives, of which a device is not sure to have any one.
        const char *name = json_string_value(json_array_get(names, i));
        const json_t *block = json_object_get(json_object_get(root, "capabilities"), name);
        if (name && !json_is_object(block))
            return error_set(error, ERROR_INPUT, "its \"capabilities\" lack '%s'", name);
        const char *extension = NULL;
        json_t *revision = NULL;
        json_object_foreach (json_object_get(block, "extensions"), extension, revision) {
            g_hash_table_add(profile->facts, g_strdup(extension));
        }
        add_members(profile, json_object_get(block, "features"));
        add_members(profile, json_object_get(block, "properties"));
    }
    return true;
}

// With the profiles that it builds on. Each leaves `root` as it is read, so none is read twice.
static bool add_profile(const Profile *profile, const json_t *root, const char *name,
                        GError **error) {
    enum { MOST_PROFILES = 256 };
    json_t *all = json_object_get(root, "profiles");
    g_autoptr(json_t) described = json_incref(json_object_get(all, name));
    if (json_object_size(all) > MOST_PROFILES)
        return error_set(error, ERROR_INPUT, "it has over %d profiles", MOST_PROFILES);
    if (!described)
        return error_set(error, ERROR_INPUT, "it builds on '%s', which is not in the file", name);
    json_object_set_new(all, name, json_null());
    const json_t *bases = json_object_get(described, "profiles");
    for (size_t i = 0; json_is_string(json_array_get(bases, i)); i++)
        if (!add_profile(profile, root, json_string_value(json_array_get(bases, i)), error))
            return false;
    return add_capabilities(profile, root, json_object_get(described, "capabilities"), error);
}

static char *choose(json_t *profiles, const char *name, GError **error) {
    g_autoptr(GPtrArray) names = strings_new();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (profiles, key, value) {
        g_ptr_array_add(names, g_strdup(key));
    }
    const int index = name ? word_choose("profile", name, strings_vector(names), error) : 0;
    if (name || names->len == 1)
        return index < 0 ? NULL : g_strdup(names->pdata[index]);
    g_autofree char *list = strings_join(names, ", ");
    error_set(error, ERROR_INPUT, "it has several profiles: put # and one of %s after its name",
              list);
    return NULL;
}

static Profile *start_profile(const json_t *described, GError **error) {
    const char *version = json_text_at(described, "api-version");
    if (!version || !g_regex_match_simple("^1\\.\\d(\\.\\d{1,4})?$", version, 0, 0)) {
        error_set(error, ERROR_INPUT, "its profile has no \"api-version\" such as \"1.3.204\"");
        return NULL;
    }
    if (json_array_size(json_object_get(described, "capabilities")) == 0) {
        error_set(error, ERROR_INPUT, "its profile lists no \"capabilities\"");
        return NULL;
    }
    Profile *profile = profile_minimum((uint32_t)g_ascii_digit_value(version[2]));
    profile->patch = version[3] ? (uint32_t)g_ascii_strtoull(version + 4, NULL, 10) : 0;
    return profile;
}

Profile *profile_parse(const char *text, const char *name, GError **error) {
    json_error_t fault;
    // Some limits are past the largest signed integer.
    g_autoptr(json_t) root = json_loads(text, JSON_DECODE_INT_AS_REAL, &fault);
    json_t *profiles = json_object_get(root, "profiles");
    if (!root) {
        error_set(error, ERROR_INPUT, "it is not JSON: line %d: %s", fault.line, fault.text);
        return NULL;
    }
    if (json_object_size(profiles) == 0) {
        error_set(error, ERROR_INPUT, "it has no \"profiles\", as `vulkaninfo --json` writes them");
        return NULL;
    }
    g_autofree char *chosen = choose(profiles, name, error);
    g_autoptr(Profile) profile =
        chosen ? start_profile(json_object_get(profiles, chosen), error) : NULL;
    return profile && add_profile(profile, root, chosen, error) && profile_check(profile, error)
               ? g_steal_pointer(&profile)
               : NULL;
}

Profile *profile_read(const char *path, GError **error) {
    inputs_note_file(path);
    const char *mark = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : strchr(path_name(path), '#');
    g_autofree char *file = mark ? g_strndup(path, (gsize)(mark - path)) : g_strdup(path);
    g_autofree char *text = file_read_text(file, MAX_SOURCE_BYTES, "a profile", error);
    Profile *profile = text ? profile_parse(text, mark ? mark + 1 : NULL, error) : NULL;
    if (text && !profile)
        g_prefix_error(error, "cannot take %s as a Vulkan profile: ", file);
    return profile;
}
