// The flags of an `.ll` fixture, which are llc's, and the `-mllvm` options of any other.
#include "compilers/llvm/job.h"

#include <llvm-c/Target.h>

#include "base/text.h"
#include "bridge/machine.h"

// llc reads these itself. All others are options of LLVM's libraries.
static const char *const own_flags[] = {"mtriple",     "march",           "mcpu", "mattr",
                                        "asm-verbose", "dwarf-directory", NULL};

bool llvm_flags_are_llcs(const Settings *settings) {
    return settings->compiler == &llvm_ir_compiler;
}

// Which of `own_flags` stands at `*flag`, or NULL. Moves to its last word.
static const char *take_own_flag(const char *const **flag, const char **value) {
    const char *name = **flag + strspn(**flag, "-");
    const size_t length = strcspn(name, "=");
    for (const char *const *own = own_flags; *own && name > **flag; own++) {
        if (strlen(*own) != length || strncmp(name, *own, length) != 0)
            continue;
        const bool detached = !name[length] && **own == 'm' && (*flag)[1];
        *value = name[length] ? name + length + 1 : detached ? *++*flag : "1";
        return *own;
    }
    return NULL;
}

// The values of all such flags, with commas between; or for `last`, the last. NULL if there is
// none.
static char *own_value(const Settings *settings, const char *name, bool last) {
    g_autoptr(GPtrArray) values = strings_new();
    for (const char *const *flag = strings_vector(settings->flags);
         *flag && llvm_flags_are_llcs(settings); flag++) {
        const char *value = NULL;
        if (g_strcmp0(take_own_flag(&flag, &value), name) != 0)
            continue;
        g_ptr_array_set_size(values, last ? 0 : (gint)values->len);
        g_ptr_array_add(values, g_strdup(value));
    }
    return values->len > 0 ? strings_join(values, ",") : NULL;
}

GPtrArray *llvm_options(const Settings *settings) {
    GPtrArray *options = strings_new();
    const char *const *flags = strings_vector(settings->flags);
    const char *value = NULL;
    // The flags of an external compiler's case are that compiler's alone.
    for (const char *const *flag = flags; *flag && !settings->compiler->external; flag++) {
        if (strcmp(*flag, "-mllvm") == 0 && flag[1])
            g_ptr_array_add(options, g_strdup(*++flag));
        else if (g_str_has_prefix(*flag, "-mllvm="))
            g_ptr_array_add(options, g_strdup(*flag + strlen("-mllvm=")));
        else if (llvm_flags_are_llcs(settings) && !take_own_flag(&flag, &value) &&
                 !llvm_plugin_of(*flag))
            g_ptr_array_add(options, g_strdup(*flag));
    }
    return options;
}

const char *llvm_plugin_of(const char *flag) {
    static const char *const options[] = {"fpass-plugin=", "load-pass-plugin="};
    const char *name = flag + strspn(flag, "-");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (g_str_has_prefix(name, options[i]))
            return name + strlen(options[i]);
    return NULL;
}

// A plugin cannot be unloaded, and may be rebuilt between two cases.
bool llvm_sets_options(const Settings *settings) {
    for (const char *const *flag = strings_vector(settings->flags); *flag; flag++)
        if (llvm_plugin_of(*flag))
            return true;
    g_autoptr(GPtrArray) options = llvm_options(settings);
    return options->len > 0;
}

static bool load_plugins(LlvmJob *job) {
    for (const char *const *flag = strings_vector(job->settings->flags);
         *flag && !job->settings->compiler->external; flag++) {
        if (!llvm_plugin_of(*flag))
            continue;
        char *path = g_canonicalize_filename(llvm_plugin_of(*flag), job->settings->root);
        g_ptr_array_add(job->plugins, path);
        job->compilation->compiled->is_unrepeatable = true;
        if (!bridge_load_plugin(path, llvm_job_log(job)))
            return compilation_fail(job->compilation, NULL);
    }
    return true;
}

static Switch own_switch(const Settings *settings, const char *name) {
    g_autofree char *value = own_value(settings, name, true);
    if (!value)
        return SWITCH_UNSET;
    return g_str_equal(value, "0") || word_equal(value, "false") ? SWITCH_OFF : SWITCH_ON;
}

static bool take_own_flags(LlvmJob *job) {
    const Settings *settings = job->settings;
    Backend *backend = &job->backend;
    g_autofree char *cpu = own_value(settings, "mcpu", true);
    g_autofree char *more = own_value(settings, "mattr", false);
    if (settings_skip_optimiser(settings)) {
        backend->position_independent = backend->fixed_triple = false;
        if (settings->plane == settings->target->default_plane(settings->arch))
            backend->features = "";
    }
    g_autofree char *features =
        g_strconcat(backend->features, *backend->features && more ? "," : "", more, NULL);
    backend->features = g_intern_string(features);
    job->terse_assembly = own_switch(settings, "asm-verbose") == SWITCH_OFF;
    job->tuning.dwarf_directory = own_switch(settings, "dwarf-directory");
    if (!cpu || g_str_equal(cpu, backend->cpu))
        return true;
    backend->cpu = g_intern_string(cpu);
    return g_str_equal(settings->arch, GENERIC_ARCH) ||
           llvm_job_fail(job, NULL, "-mcpu=%s would make this no %s case: write `targets: %s:%s`",
                         cpu, settings->arch, settings->target->name, cpu);
}

char *llvm_flag_triple(const Settings *settings, const char *module_triple) {
    g_autofree char *triple = own_value(settings, "mtriple", true);
    g_autofree char *arch = own_value(settings, "march", true);
    if (!arch)
        return triple ? LLVMNormalizeTargetTriple(triple) : NULL;
    g_autofree char *host = LLVMGetDefaultTargetTriple();
    g_autofree char *whole = LLVMNormalizeTargetTriple(triple           ? triple
                                                       : *module_triple ? module_triple
                                                                        : host);
    return g_strconcat(g_str_equal(arch, "x86-64") ? "x86_64" : arch, strchrnul(whole, '-'), NULL);
}

bool llvm_apply_options(LlvmJob *job) {
    const Settings *settings = job->settings;
    g_autoptr(GPtrArray) options = llvm_options(settings);
    if (!load_plugins(job) || !take_own_flags(job))
        return false;
    job->as_llc = settings_skip_optimiser(settings) ||
                  (llvm_flags_are_llcs(settings) &&
                   (options->len > 0 || job->tuning.dwarf_directory != SWITCH_UNSET));
    if (job->as_llc)
        bridge_register_llc_flags();
    if (options->len == 0)
        return true;
    llvm_drop_machines(); // a machine reads some options when it is made
    job->backend.initialise();
    g_ptr_array_insert(options, 0, g_strdup("error")); // the program's name starts each message
    if (bridge_parse_options((int)options->len, strings_vector(options), llvm_job_log(job)))
        return true;
    g_string_replace(job->compilation->compiled->logs[job->stage], "'error --help'",
                     "'llc --help-hidden'", 0);
    return compilation_fail(job->compilation, NULL);
}
