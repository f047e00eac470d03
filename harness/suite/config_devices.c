#include "suite/config_devices.h"

#include "base/files.h"
#include "base/text.h"
#include "offline_device/named.h"
#include "offline_device/profile.h"
#include "suite/config.h"

typedef struct NamedDevice {
    char *name;
    // It starts from a profile, from another of the suite's, or else from a built-in one.
    Profile *profile;
    const struct NamedDevice *base;
    size_t builtin;
    GPtrArray *properties; // each a strings_new array: the property's name, then its values
} NamedDevice;

static void named_device_free(void *data) {
    NamedDevice *device = data;
    g_free(device->name);
    g_clear_pointer(&device->profile, profile_free);
    g_ptr_array_unref(device->properties);
    g_free(device);
}

GPtrArray *config_devices_new(void) {
    return g_ptr_array_new_with_free_func(named_device_free);
}

static void apply_named(const NamedDevice *named, Device *device) {
    if (named->profile)
        profile_apply(named->profile, device);
    else if (named->base)
        apply_named(named->base, device);
    else
        device_apply_builtin(device, named->builtin);
    g_strlcpy(device->name, named->name, sizeof device->name);
    for (guint i = 0; i < named->properties->len; i++) {
        const char *const *property = strings_vector(named->properties->pdata[i]);
        g_free(device_set(device, property[0], property + 1));
    }
}

static bool is_path(const char *name) {
    return strpbrk(name, "/#") || word_equal(path_extension(name), "json");
}

// Fills in what `start` starts from. The suite's own device wins over a built-in one.
static bool find_start(const GPtrArray *devices, const char *root, const char *name,
                       NamedDevice *start, GError **error) {
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; devices && i < devices->len; i++)
        g_ptr_array_add(names, g_strdup(((const NamedDevice *)devices->pdata[i])->name));
    const int own = word_index(name, strings_vector(names));
    if (devices && own >= 0)
        return (start->base = devices->pdata[own]) != NULL;
    if (root && is_path(name)) {
        g_autofree char *path = g_canonicalize_filename(name, root);
        return (start->profile = profile_read(path, error)) != NULL;
    }
    for (size_t i = 0; builtin_device_names[i]; i++)
        strings_add_once(names, builtin_device_names[i]);
    if (word_choose("device", name, strings_vector(names), error) < 0)
        return false;
    start->builtin = (size_t)word_index(name, builtin_device_names);
    return true;
}

static void read_from(const GPtrArray *devices, const char *root, YamlFile *file,
                      const YamlEntry *entry, NamedDevice *device) {
    const char *name = yaml_file_text(file, entry->value);
    g_autoptr(GError) error = NULL;
    if (!name)
        yaml_file_fail(file, entry->key_node, "from takes a device's name, or a profile's path");
    else if (!find_start(devices, root, name, device, &error))
        yaml_file_fail(file, entry->key_node, "from: %s%s", error->message,
                       is_path(name) ? "" : " (a device of the suite must stand above this one)");
}

static void read_device(GPtrArray *devices, const char *root, YamlFile *file,
                        const YamlEntry *named) {
    NamedDevice *device = g_new(NamedDevice, 1);
    *device = (NamedDevice){g_strdup(named->key), .properties = g_ptr_array_new_with_free_func(
                                                      (GDestroyNotify)g_ptr_array_unref)};
    if (word_equal(named->key, builtin_device_names[0]))
        yaml_file_fail(file, named->key_node, "'offline' is the device that all others start from");
    g_autoptr(GArray) entries = yaml_file_entries(file, named->value);
    for (guint i = 0; i < entries->len; i++)
        if (word_equal(g_array_index(entries, YamlEntry, i).key, "from"))
            read_from(devices, root, file, &g_array_index(entries, YamlEntry, i), device);
    g_ptr_array_add(devices, device);
    Device trial;
    device_init(&trial, 1);
    apply_named(device, &trial);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        if (word_equal(entry->key, "from"))
            continue;
        GPtrArray *property = yaml_file_texts(file, entry->value);
        g_autofree char *fault = device_set(&trial, entry->key, strings_vector(property));
        if (fault)
            yaml_file_fail(file, entry->key_node, "%s", fault);
        g_ptr_array_insert(property, 0, g_strdup(entry->key));
        g_ptr_array_add(device->properties, property);
    }
}

void config_read_devices(GPtrArray *devices, const char *root, YamlFile *file,
                         const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++)
        read_device(devices, root, file, &g_array_index(entries, YamlEntry, i));
}

// A profile's path counts only with a `folder` to start from.
static bool apply(const GPtrArray *devices, const char *folder, const char *name, Device *device,
                  GError **error) {
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    NamedDevice start = {.properties = none};
    if (!find_start(devices, folder, name, &start, error))
        return false;
    start.name = (char *)(start.profile ? path_name(name)
                          : start.base  ? start.base->name
                                        : builtin_device_names[start.builtin]);
    apply_named(&start, device);
    g_clear_pointer(&start.profile, profile_free);
    return true;
}

bool config_apply_device(const struct Config *config, const char *name, Device *device,
                         GError **error) {
    return apply(config->devices, NULL, name, device, error);
}

bool config_apply_device_or_profile(const struct Config *config, const char *name, Device *device,
                                    GError **error) {
    g_autofree char *here = g_get_current_dir();
    return apply(config ? config->devices : NULL, here, name, device, error);
}

bool device_for_program(const struct Config *config, const char *name, const Program *program,
                        Device *device, GError **error) {
    const char *arch = NULL;
    const Target *target =
        program->triple ? target_of_module(program->triple, program->cpu, &arch) : NULL;
    device_init(device, 1);
    device->plane_size_max = UNLIMITED;
    if (target)
        target->register_types(device, arch ? arch : target->default_arch);
    else
        target_register_common_types(device);
    // The first Vulkan that takes the module's version of SPIR-V.
    const Kernel *kernel = program->kernels->len > 0 ? program->kernels->pdata[0] : NULL;
    const uint32_t version = kernel ? kernel->spirv_version : 0;
    device->target_vulkan = (uint32_t)((version > 10) + (version > 13) + (version > 15));
    return config_apply_device_or_profile(config, name, device, error);
}

GPtrArray *config_device_names(const struct Config *config) {
    GPtrArray *names = strings_new();
    for (size_t i = 0; builtin_device_names[i]; i++)
        strings_add_once(names, builtin_device_names[i]);
    for (guint i = 0; config && i < config->devices->len; i++)
        strings_add_once(names, ((const NamedDevice *)config->devices->pdata[i])->name);
    return names;
}
