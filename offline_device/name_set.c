#include "offline_device/name_set.h"

#include "base/text.h"
#include "offline_device/registry.h"
#include "source/stage.h"

#define WIDTHS(before, after) before "16" after, before "32" after, before "64" after
#define FLOAT_ATOMICS(place)                                                                       \
    WIDTHS("shader" place "Float", "Atomics"), WIDTHS("shader" place "Float", "AtomicAdd"),        \
        WIDTHS("shader" place "Float", "AtomicMinMax")

const char *const vulkan_feature_names[] = {"scalarBlockLayout",
                                            "uniformBufferStandardLayout",
                                            "workgroupMemoryExplicitLayoutScalarBlockLayout",
                                            "maintenance4",
                                            "fragmentStoresAndAtomics",
                                            "vertexPipelineStoresAndAtomics",
                                            "meshShader",
                                            "taskShader",
                                            "shaderSubgroupExtendedTypes",
                                            "shaderZeroInitializeWorkgroupMemory",
                                            "shaderSubgroupClock",
                                            "shaderDeviceClock",
                                            "shaderBufferInt64Atomics",
                                            "shaderSharedInt64Atomics",
                                            "shaderImageInt64Atomics",
                                            FLOAT_ATOMICS("Buffer"),
                                            FLOAT_ATOMICS("Shared"),
                                            FLOAT_ATOMICS("Image"),
                                            WIDTHS("shaderDenormPreserveFloat", ""),
                                            WIDTHS("shaderDenormFlushToZeroFloat", ""),
                                            WIDTHS("shaderSignedZeroInfNanPreserveFloat", ""),
                                            WIDTHS("shaderRoundingModeRTEFloat", ""),
                                            WIDTHS("shaderRoundingModeRTZFloat", ""),
                                            NULL};

NameSet name_set_of(GPtrArray *names) {
    strings_sort(names);
    g_autofree char *joined = strings_join(names, " ");
    g_autofree char *padded = g_strconcat(" ", joined, " ", NULL);
    return g_intern_string(padded);
}

bool name_set_has(NameSet set, const char *name) {
    g_autofree char *padded = set ? g_strconcat(" ", name, " ", NULL) : NULL;
    return !set || (!strchr(name, ' ') && strstr(set, padded));
}

static GPtrArray *names_in(NameSet set) {
    GPtrArray *names = strings_new();
    g_auto(GStrv) words = g_strsplit(set ? set : "", " ", -1);
    for (char **word = words; *word; word++)
        if (**word)
            g_ptr_array_add(names, g_strdup(*word));
    return names;
}

json_t *name_set_to_json(NameSet set) {
    if (!set)
        return json_null();
    g_autoptr(GPtrArray) names = names_in(set);
    json_t *array = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(array, json_string(names->pdata[i]));
    return array;
}

// An extension of Vulkan stands for those of SPIR-V that it brings.
static char *resolve_extension(const char *word, GPtrArray *names) {
    const GPtrArray *requirements = registry_requirements();
    for (guint i = 0; i < requirements->len; i++) {
        const Requirement *requirement = requirements->pdata[i];
        bool is_meant = word_equal(word, requirement->name);
        for (guint j = 0; j < requirement->enablers->len; j++)
            is_meant |=
                g_strcmp0(word, g_array_index(requirement->enablers, Enabler, j).extension) == 0;
        if (is_meant && requirement->is_extension)
            g_ptr_array_add(names, g_strdup(requirement->name));
    }
    if (names->len == 0 && g_regex_match_simple("^SPV_\\w+$", word, G_REGEX_RAW, 0))
        g_ptr_array_add(names, g_strdup(word));
    return names->len > 0 ? NULL
                          : g_strdup_printf("'%s' is no extension of SPIR-V, such as "
                                            "SPV_KHR_8bit_storage, and brings none",
                                            word);
}

static char *resolve_capability(const char *word, GPtrArray *names) {
    const char *name = registry_capability_named(word);
    const char *nearest = name ? NULL : word_nearest(word, registry_capability_names());
    if (name)
        g_ptr_array_add(names, g_strdup(name));
    return name ? NULL
                : g_strdup_printf(
                      "unknown capability '%s'; %s%s%s one that is newer than karat's "
                      "SPIR-V headers goes by its number",
                      word, nearest ? "did you mean '" : "SPIR-V's name is wanted, as in Float64,",
                      nearest ? nearest : "", nearest ? "'? Else," : " and");
}

char *name_set_resolve(const char *property, const char *word, GPtrArray *names) {
    if (g_str_equal(property, "extensions"))
        return resolve_extension(word, names);
    if (g_str_equal(property, "capabilities"))
        return resolve_capability(word, names);
    const bool is_stage = g_str_equal(property, "plane_stages");
    const char *const *known = is_stage ? shader_stage_names : vulkan_feature_names;
    const int index = word_index(word, known);
    if (index < 0)
        return word_unknown(is_stage ? "stage" : "feature", word, known);
    g_ptr_array_add(names, g_strdup(known[index]));
    return NULL;
}

static char *apply_word(GPtrArray *set, const char *property, const char *word) {
    g_autoptr(GPtrArray) names = strings_new();
    char *fault = name_set_resolve(property, word + (*word == '+' || *word == '-'), names);
    for (guint i = 0, index = 0; i < names->len; i++) {
        if (*word != '-')
            strings_add_once(set, names->pdata[i]);
        else if (g_ptr_array_find_with_equal_func(set, names->pdata[i], g_str_equal, &index))
            g_ptr_array_remove_index(set, index);
    }
    return fault;
}

char *name_set_change(NameSet *set, const char *property, const char *const *values) {
    if (values[0] && !values[1] && word_equal(values[0], "unlimited")) {
        *set = NULL;
        return NULL;
    }
    const bool changes = values[0] && (*values[0] == '+' || *values[0] == '-');
    g_autoptr(GPtrArray) names = names_in(changes ? *set : NULL);
    for (size_t i = 0; values[i]; i++) {
        if ((*values[i] == '+' || *values[i] == '-') != changes)
            return g_strdup_printf("%s takes a whole list, or names that each have a + or a -",
                                   property);
        char *fault = apply_word(names, property, values[i]);
        if (fault)
            return fault;
    }
    if (changes && !*set)
        return g_strdup_printf("this device has all %s, so + and - have no list to change: give "
                               "the whole list, or start `from:` a device that has one",
                               property);
    *set = name_set_of(names);
    return NULL;
}
