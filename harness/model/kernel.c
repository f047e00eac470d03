#include "model/kernel.h"

#include "base/text.h"

const char *const figure_names[] = {
#define X(id, name) name,
    FIGURES(X)
#undef X
        NULL};

static void argument_free(void *data) {
    Argument *argument = data;
    g_free(argument->name);
    g_free(argument->type_name);
    g_free(argument->detail);
    g_free(argument);
}

static void kernel_free(void *data) {
    Kernel *kernel = data;
    g_free(kernel->name);
    g_ptr_array_unref(kernel->arguments);
    g_ptr_array_unref(kernel->imports);
    g_ptr_array_unref(kernel->varyings);
    g_array_unref(kernel->shared_sizes);
    g_ptr_array_unref(kernel->capabilities);
    g_ptr_array_unref(kernel->extensions);
    g_ptr_array_unref(kernel->features);
    g_free(kernel);
}

GPtrArray *kernels_new(void) {
    return g_ptr_array_new_with_free_func(kernel_free);
}

Kernel *kernels_add(GPtrArray *kernels, const char *name) {
    Kernel *kernel = g_new(Kernel, 1);
    *kernel = (Kernel){
        .name = g_strdup(name),
        .arguments = g_ptr_array_new_with_free_func(argument_free),
        .imports = strings_new(),
        .cube_dim = {UNKNOWN, UNKNOWN, UNKNOWN},
        .plane = UNKNOWN,
        .max_units = UNKNOWN,
        .max_param_bytes = UNKNOWN,
        .cube_dim_id = {UNKNOWN, UNKNOWN, UNKNOWN},
        .varyings = g_ptr_array_new_with_free_func(argument_free),
        .shared_sizes = g_array_new(FALSE, FALSE, sizeof(int64_t)),
        .capabilities = strings_new(),
        .extensions = strings_new(),
        .features = strings_new(),
    };
    for (size_t i = 0; i < FIGURE_TOTAL; i++)
        kernel->figures[i] = UNKNOWN;
    g_ptr_array_add(kernels, kernel);
    return kernel;
}

Kernel *kernels_find(const GPtrArray *kernels, const char *name) {
    for (guint i = 0; i < kernels->len; i++) {
        Kernel *kernel = kernels->pdata[i];
        if (g_str_equal(kernel->name, name))
            return kernel;
    }
    return NULL;
}

static Argument *add_argument(GPtrArray *arguments, const char *name, ArgumentKind kind) {
    Argument *argument = g_new(Argument, 1);
    *argument = (Argument){
        .name = name && *name ? g_strdup(name) : g_strdup_printf("arg%u", arguments->len),
        .kind = kind,
        .type = {ELEMENT_UNKNOWN, 1},
        .set = UNKNOWN,
        .binding = UNKNOWN,
        .count = 1,
        .offset = UNKNOWN,
        .bytes = UNKNOWN,
    };
    g_ptr_array_add(arguments, argument);
    return argument;
}

Argument *kernel_add_argument(Kernel *kernel, const char *name, ArgumentKind kind) {
    return add_argument(kernel->arguments, name, kind);
}

Argument *kernel_add_varying(Kernel *kernel, const char *name, ArgumentKind kind) {
    return add_argument(kernel->varyings, name, kind);
}
