#include "suite/settings.h"

#include "base/bounds.h"
#include "base/text.h"

const char *const debug_level_names[] = {"none", "lines", "full", NULL};

Settings *settings_new(const Source *source, Language language, const Target *target) {
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){
        .root = "/",
        .source = source,
        .language = language,
        .target = target,
        .arch = target->default_arch,
        .plane = target->default_plane(target->default_arch),
        .opt = DEFAULT_OPT_LEVEL,
        .debug = DEBUG_LINES,
        .defines = strings_new(),
        .includes = strings_new(),
        .flags = strings_new(),
        .cube_dim = {64, 1, 1},
        .checked = true,
        .address_bits = 32,
        .binds = g_array_new(FALSE, FALSE, sizeof(Bind)),
        .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
        .memory_mebibytes = DEFAULT_MEMORY_MEBIBYTES,
    };
    device_init(&settings->device, settings->plane);
    target->register_types(&settings->device, settings->arch);
    return settings;
}

void settings_free(Settings *settings) {
    g_ptr_array_unref(settings->defines);
    g_ptr_array_unref(settings->includes);
    g_ptr_array_unref(settings->flags);
    g_array_unref(settings->binds);
    g_free(settings);
}
