#include "target/target.h"

#include "base/text.h"
#include "bridge/processors.h"

const Target *const targets[] = {&spirv_target, &amdgpu_target, &nvptx_target, &cpu_target, NULL};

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
