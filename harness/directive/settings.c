#include "directive/settings.h"

#include "base/bounds.h"
#include "base/text.h"
#include "source/stage.h"

Settings *settings_new(const Source *source, const Target *target, const char *arch,
                       uint32_t plane) {
    Settings *settings = g_new(Settings, 1);
    *settings = (Settings){
        .root = "/",
        .source = source,
        .target = target,
        .arch = arch,
        .plane = plane,
        .opt = DEFAULT_OPT_LEVEL,
        .debug = DEBUG_LINES,
        .defines = strings_new(),
        .includes = strings_new(),
        .flags = strings_new(),
        .specializations = strings_new(),
        .cube_dim = {64, 1, 1},
        .checked = true,
        .address_bits = 32,
        .binds = g_array_new(FALSE, FALSE, sizeof(Bind)),
        .device_name = "offline",
        .goldens =
            output_bit(OUTPUT_CODE) | output_bit(OUTPUT_LINES) | output_bit(OUTPUT_INTERFACE),
        .expectations = g_ptr_array_new(),
        .errors = g_ptr_array_new(),
        .known_bugs = g_ptr_array_new(),
        .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
        .memory_mebibytes = DEFAULT_MEMORY_MEBIBYTES,
    };
    if (source_language(source)->has_stages) {
        const char *stage = shader_stage_of(source_path(source));
        settings->stage = stage ? stage : "compute";
    }
    device_init(&settings->device, settings->plane);
    target->register_types(&settings->device, settings->arch);
    return settings;
}

void settings_free(Settings *settings) {
    g_ptr_array_unref(settings->defines);
    g_ptr_array_unref(settings->includes);
    g_ptr_array_unref(settings->flags);
    g_ptr_array_unref(settings->specializations);
    g_array_unref(settings->binds);
    g_ptr_array_unref(settings->expectations);
    g_ptr_array_unref(settings->errors);
    g_ptr_array_unref(settings->known_bugs);
    g_free(settings);
}

Settings *settings_default(const Source *source, const Target *target) {
    const char *arch = target->default_arch;
    return settings_new(source, target, arch, target->default_plane(arch));
}

// Of two values for one macro the later wins, without the compiler's complaint.
static void drop_redefined(Settings *settings) {
    g_autoptr(GHashTable) later = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = settings->defines->len; i-- > 0;) {
        const char *define = settings->defines->pdata[i];
        if (g_hash_table_add(later, g_strndup(define, strcspn(define, "=("))))
            continue;
        g_ptr_array_remove_index(settings->defines, i);
        settings->own_defines -= i < settings->own_defines;
    }
}

void settings_finish_defines(Settings *settings) {
    const struct {
        const char *name;
        int64_t value;
    } own[] = {
        {"PLANE_DIM", settings->plane},
        {"CUBE_DIM_X", settings->cube_dim[0]},
        {"CUBE_DIM_Y", settings->cube_dim[1]},
        {"CUBE_DIM_Z", settings->cube_dim[2]},
        {"MAX_SHARED_MEMORY", settings->device.max_shared_memory_size},
        {"CHECKED", settings->checked},
        {"ADDRESS_BITS", settings->address_bits},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_insert(
            settings->defines, (gint)i,
            g_strdup_printf("KARAT_%s=%" G_GINT64_FORMAT, own[i].name, own[i].value));
    settings->own_defines = G_N_ELEMENTS(own);
    drop_redefined(settings);
}
