#include "base/json.h"
#include "base/text.h"
#include "directive/values.h"
#include "directive/words.h"
#include "library/library.h"
#include "suite/config_devices.h"

KaratDevice *karat_device_new(uint32_t plane) {
    KaratDevice *device = g_new(KaratDevice, 1);
    device_init(&device->device, plane);
    return device;
}

void karat_device_free(KaratDevice *device) {
    g_free(device);
}

bool karat_device_add_types(KaratDevice *device, const char *target, char **error) {
    g_autoptr(GError) cause = NULL;
    const Target *found = NULL;
    const char *arch = NULL;
    if (!target_parse(target, &found, &arch, &cause))
        return library_fail(error, "%s", cause->message);
    found->register_types(&device->device, arch ? arch : found->default_arch);
    return true;
}

bool karat_device_from(KaratDevice *device, const char *name, char **error) {
    g_autoptr(GError) cause = NULL;
    return config_apply_device_or_profile(NULL, name, &device->device, &cause) ||
           library_fail(error, "%s", cause->message);
}

bool karat_device_set(KaratDevice *device, const char *property, const char *value, char **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) values = words_split(value, &cause);
    g_autofree char *fault = values ? device_set(&device->device, property, strings_vector(values))
                                    : g_strdup(cause->message);
    return !fault || library_fail(error, "%s", fault);
}

int64_t karat_device_get(const KaratDevice *device, const char *property, size_t axis) {
    g_autoptr(json_t) properties = device_to_json(&device->device);
    const json_t *value = json_object_get(properties, property);
    value = json_is_array(value) || axis > 0 ? json_array_get(value, axis) : value;
    if (json_is_boolean(value))
        return json_is_true(value);
    return json_is_integer(value) ? json_integer_value(value) : KARAT_UNKNOWN;
}

char *karat_device_json(const KaratDevice *device) {
    g_autoptr(json_t) properties = device_to_json(&device->device);
    GString *text = g_string_new(NULL);
    json_append(text, properties, JSON_INDENT(2));
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
