#include "formats/opencl_type.h"

#include <stdlib.h>

static const struct {
    const char *name;
    Element element;
} scalars[] = {
    {"half", ELEMENT_F16},           {"_Float16", ELEMENT_F16},      {"__bf16", ELEMENT_BF16},
    {"float", ELEMENT_F32},          {"double", ELEMENT_F64},        {"char", ELEMENT_I8},
    {"short", ELEMENT_I16},          {"int", ELEMENT_I32},           {"long", ELEMENT_I64},
    {"uchar", ELEMENT_U8},           {"ushort", ELEMENT_U16},        {"uint", ELEMENT_U32},
    {"ulong", ELEMENT_U64},          {"bool", ELEMENT_BOOL},         {"_Bool", ELEMENT_BOOL},
    {"signed char", ELEMENT_I8},     {"unsigned char", ELEMENT_U8},  {"unsigned int", ELEMENT_U32},
    {"unsigned short", ELEMENT_U16}, {"unsigned long", ELEMENT_U64},
};

// What follows the scalar's name gives the lanes; 0 if the name was only the start of another.
static uint32_t lanes_after(const char *rest) {
    static const char vector[] = " __attribute__((ext_vector_type(";
    char *end = NULL;
    if (g_str_has_prefix(rest, vector))
        return (uint32_t)strtoul(rest + strlen(vector), NULL, 10);
    if (*rest == '\0' || *rest == ')' || *rest == '[' || *rest == ' ')
        return 1;
    const unsigned long lanes = strtoul(rest, &end, 10);
    return *end == '\0' && (lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16)
               ? (uint32_t)lanes
               : 0;
}

static const char *skip_prefix(const char *text, const char *prefix) {
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

void argument_set_opencl_type(Argument *argument, const char *name) {
    g_autofree char *type = g_strchomp(g_strndup(name, strlen(name) - g_str_has_suffix(name, "*")));
    const char *plain = skip_prefix(skip_prefix(type, "_Atomic("), "atomic_");
    for (size_t i = 0; i < G_N_ELEMENTS(scalars) && !strchr(plain, '*'); i++) {
        const uint32_t lanes = g_str_has_prefix(plain, scalars[i].name)
                                   ? lanes_after(plain + strlen(scalars[i].name))
                                   : 0;
        if (lanes > 0) {
            argument->type = (ValueType){scalars[i].element, lanes};
            return;
        }
    }
    // An unnamed struct is "struct (unnamed at PATH:LINE:COLUMN)".
    if (*type && !g_str_equal(type, "void"))
        argument->type_name =
            g_strdup(strstr(type, " at ") ? "struct" : skip_prefix(type, "struct "));
}

Access access_from_opencl(const char *qualifier) {
    if (g_strcmp0(qualifier, "read_only") == 0)
        return ACCESS_READ;
    if (g_strcmp0(qualifier, "write_only") == 0)
        return ACCESS_WRITE;
    return g_strcmp0(qualifier, "read_write") == 0 ? ACCESS_READ_WRITE : ACCESS_UNKNOWN;
}
