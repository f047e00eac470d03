#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/pick.h"
#include "cli/source_roots.h"

typedef struct DeviceOptions {
    char *plane;
    char *target;
    gboolean json;
} DeviceOptions;

static bool describe(const DeviceOptions *options, const char *name, Device *device,
                     GError **error) {
    enum { DEFAULT_PLANE = 32 };
    const char *arch = NULL;
    const Target *target = NULL;
    if (options->target && !target_parse(options->target, &target, &arch, error))
        return false;
    arch = target && !arch ? target->default_arch : arch;
    guint64 plane = target ? target->default_plane(arch) : DEFAULT_PLANE;
    if (options->plane &&
        (!g_ascii_string_to_unsigned(options->plane, 10, 1, UINT32_MAX, &plane, NULL) ||
         (plane & (plane - 1)) != 0))
        return error_set(error, ERROR_INPUT, "--plane takes a power of two, not '%s'",
                         options->plane);
    if (target && !(target->planes(arch) & plane))
        return error_set(error, ERROR_INPUT, "%s:%s cannot run a plane size of %u", target->name,
                         arch, (uint32_t)plane);
    device_init(device, (uint32_t)plane);
    if (target)
        target->register_types(device, arch);
    if (!name)
        return true;
    g_autoptr(Config) config = pick_config(error);
    return config && config_apply_device_or_profile(config, name, device, error);
}

// A karat.yaml with a fault in it does not hide the built-in ones.
static void print_names(void) {
    g_autoptr(Config) config = pick_config(NULL);
    g_autoptr(GPtrArray) names = config_device_names(config);
    g_autofree char *list = strings_join(names, ", ");
    g_autofree char *text = g_strconcat("\ndevices: ", list, "\n", NULL);
    print_safely(text);
}

ExitCode command_device(int argc, char **argv) {
    DeviceOptions options = {0};
    const GOptionEntry entries[] = {
        {"plane", 0, 0, G_OPTION_ARG_FILENAME, &options.plane,
         "The plane size (default: the target's, or 32)", "N"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &options.target,
         "With the types that this target registers", "TARGET[:ARCH]"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL};
    g_autoptr(GOptionContext) context = command_options(
        "device", "[NAME]",
        "Prints the properties of a built-in device, of one in karat.yaml, or of a Vulkan profile\n"
        "at that path. With no name it prints the offline device, and lists the others.\n"
        "Nothing is read from this machine. The type table is empty until a target fills it.",
        entries);
    g_autoptr(GError) error = NULL;
    Device device;
    const bool described = command_parse(context, &argc, &argv, 0, 1, &error) &&
                           describe(&options, argc > 1 ? argv[1] : NULL, &device, &error);
    g_free(options.plane);
    g_free(options.target);
    if (!described)
        return command_fail(error);
    if (options.json) {
        g_autoptr(json_t) object = device_to_json(&device);
        json_dumpf(object, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        g_autofree char *text = device_to_text(&device);
        print_safely(text);
        if (argc < 2)
            print_names();
    }
    return EXIT_PASSED;
}
