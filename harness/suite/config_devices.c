#include "suite/config_devices.h"

#include "base/text.h"
#include "suite/config.h"

typedef struct NamedDevice {
    char *name;
    GPtrArray *properties; // each a strings_new array: the property's name, then its values
} NamedDevice;

static void named_device_free(void *data) {
    NamedDevice *device = data;
    g_free(device->name);
    g_ptr_array_unref(device->properties);
    g_free(device);
}

GPtrArray *config_devices_new(void) {
    return g_ptr_array_new_with_free_func(named_device_free);
}

static void read_device(GPtrArray *devices, YamlFile *file, const YamlEntry *named) {
    NamedDevice *device = g_new(NamedDevice, 1);
    *device = (NamedDevice){g_strdup(named->key),
                            g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_ptr_array_add(devices, device);
    if (word_equal(named->key, "offline"))
        yaml_file_fail(file, named->key_node, "'offline' is the device that all others start from");
    Device trial;
    device_init(&trial, 1);
    g_autoptr(GArray) entries = yaml_file_entries(file, named->value);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        GPtrArray *property = yaml_file_texts(file, entry->value);
        g_autofree char *fault = device_set(&trial, entry->key, strings_vector(property));
        if (fault)
            yaml_file_fail(file, entry->key_node, "%s", fault);
        g_ptr_array_insert(property, 0, g_strdup(entry->key));
        g_ptr_array_add(device->properties, property);
    }
}

void config_read_devices(GPtrArray *devices, G_GNUC_UNUSED const char *root, YamlFile *file,
                         const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++)
        read_device(devices, file, &g_array_index(entries, YamlEntry, i));
}

bool config_apply_device(const struct Config *config, const char *name, Device *device,
                         GError **error) {
    const GPtrArray *devices = config->devices;
    g_autofree const char **names = g_new0(const char *, devices->len + 2);
    names[0] = "offline";
    for (guint i = 0; i < devices->len; i++)
        names[i + 1] = ((const NamedDevice *)devices->pdata[i])->name;
    const int index = word_choose("device", name, names, error);
    if (index <= 0)
        return index == 0;
    const NamedDevice *named = devices->pdata[index - 1];
    g_strlcpy(device->name, named->name, sizeof device->name);
    for (guint i = 0; i < named->properties->len; i++) {
        const char *const *property = strings_vector(named->properties->pdata[i]);
        g_free(device_set(device, property[0], property + 1));
    }
    return true;
}
