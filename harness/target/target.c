#include "target/target.h"

#include "base/text.h"
#include "bridge/processors.h"

const Target *const targets[] = {&spirv_target, &amdgpu_target, &nvptx_target,
                                 &cpu_target,   &sass_target,   NULL};

const Target *target_host(void) {
    return &cpu_target;
}

bool target_parse(const char *word, const Target **target, const char **arch, GError **error) {
    g_autoptr(GPtrArray) names = strings_new();
    for (size_t i = 0; targets[i]; i++)
        g_ptr_array_add(names, g_strdup(targets[i]->name));
    // A case's id has a dash where a directive has a colon, and people copy from ids.
    const size_t length = strcspn(word, ":-");
    g_autofree char *name = g_strndup(word, length);
    const int index = word_choose("target", name, strings_vector(names), error);
    if (index < 0)
        return false;
    *target = targets[index];
    *arch = NULL;
    if (!word[length])
        return true;
    if ((*target)->is_processor && word_equal(word + length + 1, GENERIC_ARCH)) {
        *arch = GENERIC_ARCH;
        return true;
    }
    const char *const *arches = (*target)->arches();
    const int known = word_choose("arch", word + length + 1, arches, error);
    *arch = known < 0 ? NULL : arches[known];
    return known >= 0;
}

const Target *target_of_module(const char *triple, const char *cpu, const char **arch) {
    for (size_t i = 0; targets[i]; i++)
        if ((*arch = targets[i]->arch_of_module(triple, cpu)))
            return targets[i];
    return NULL;
}

bool target_fits(const Target *target, const char *arch, const char *triple, const char *cpu) {
    const char *possible = target->arch_of_module(triple, arch);
    if (!possible || !target->is_same_arch || g_str_equal(arch, GENERIC_ARCH))
        return possible != NULL;
    return g_str_equal(possible, arch) && (!cpu || target->is_same_arch(arch, cpu));
}

Backend target_backend(const Target *target, const char *arch, uint32_t plane) {
    Backend backend = target->backend(arch, plane);
    if (g_str_equal(arch, GENERIC_ARCH)) {
        backend.cpu = "";
        backend.cpu_option = backend.clang_option = NULL;
    }
    return backend;
}

void backend_add_clang_options(const Backend *backend, GPtrArray *options) {
    g_ptr_array_add(options, g_strconcat("--target=", backend->triple, NULL));
    if (backend->cpu_option)
        g_ptr_array_add(options,
                        g_strconcat(backend->cpu_option,
                                    backend->clang_cpu ? backend->clang_cpu : backend->cpu, NULL));
    if (backend->clang_option)
        g_ptr_array_add(options, g_strdup(backend->clang_option));
}

void target_register_common_types(Device *device) {
    static const Element numbers[] = {ELEMENT_F32, ELEMENT_F64, ELEMENT_I8, ELEMENT_I16,
                                      ELEMENT_I32, ELEMENT_I64, ELEMENT_U8, ELEMENT_U16,
                                      ELEMENT_U32, ELEMENT_U64};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        device_register_type(device, numbers[i], USE_AS_NUMBER);
    device_register_type(device, ELEMENT_BOOL, USE_CONVERSION);
}

static void add_processor(void *names, const char *name) {
    if (!g_str_has_prefix(name, "generic"))
        g_ptr_array_add(names, g_strdup(name));
}

void target_add_processors(GPtrArray *names, const char *triple) {
    bridge_each_processor(triple, add_processor, names);
}
