// `bind` directives, matched with the arguments of reflected kernels.
#include "base/text.h"
#include "interface/kernel.h"

const Argument *binds_argument(const Kernel *kernel, const char *name) {
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const Argument *argument = kernel->arguments->pdata[i];
        if (g_str_equal(argument->name, name))
            return argument;
    }
    guint64 index = 0;
    if (g_str_has_prefix(name, "arg") &&
        g_ascii_string_to_unsigned(name + strlen("arg"), 10, 0, G_MAXUINT, &index, NULL) &&
        index < kernel->arguments->len)
        return kernel->arguments->pdata[index];
    return NULL;
}

static bool may_be_buffer(const Argument *argument) {
    return argument && (argument->kind == ARGUMENT_BUFFER || argument->kind == ARGUMENT_UNKNOWN);
}

static const Bind *first_bind(const GArray *binds, const Kernel *kernel, const Argument *argument) {
    for (guint i = 0; i < binds->len; i++) {
        const Bind *bind = &g_array_index(binds, Bind, i);
        if (binds_argument(kernel, bind->argument) == argument &&
            (bind->kind != BIND_INPLACE || binds_argument(kernel, bind->other)))
            return bind;
    }
    return NULL;
}

// Why a bind whose names the kernel has does not hold for it, or NULL if it does.
static char *misfit(const GArray *binds, const Bind *bind, const Kernel *kernel) {
    const Argument *argument = binds_argument(kernel, bind->argument);
    if (!may_be_buffer(argument))
        return g_strdup_printf("'%s' is not a buffer", bind->argument);
    if (first_bind(binds, kernel, argument) != bind)
        return g_strdup_printf("'%s' is bound twice", bind->argument);
    if (bind->kind != BIND_INPLACE)
        return NULL;
    const Argument *input = binds_argument(kernel, bind->other);
    if (input == argument)
        return g_strdup_printf("'%s' cannot be in place of itself", bind->argument);
    const Bind *input_bind = first_bind(binds, kernel, input);
    if (!may_be_buffer(input) || (input_bind && input_bind->kind != BIND_TENSOR))
        return g_strdup_printf("'%s' is not a buffer or a tensor with a binding of its own",
                               bind->other);
    return NULL;
}

const Bind *binds_find(const GArray *binds, const Kernel *kernel, guint index) {
    const Bind *bind = first_bind(binds, kernel, kernel->arguments->pdata[index]);
    g_autofree char *fault = bind ? misfit(binds, bind, kernel) : NULL;
    return fault ? NULL : bind;
}

static char *unknown_argument(const GPtrArray *kernels, const char *name) {
    g_autoptr(GPtrArray) names = strings_new();
    for (guint k = 0; k < kernels->len; k++) {
        const Kernel *kernel = kernels->pdata[k];
        for (guint i = 0; i < kernel->arguments->len; i++)
            strings_add_once(names, ((const Argument *)kernel->arguments->pdata[i])->name);
    }
    if (names->len == 0)
        return g_strdup_printf("unknown argument '%s'; no kernel here has any", name);
    if (strings_contain(names, name))
        return g_strdup_printf("'%s' belongs to another kernel", name);
    return word_unknown("argument", name, strings_vector(names));
}

static char *bind_fault(const GArray *binds, const Bind *bind, const GPtrArray *kernels) {
    g_autofree char *fault = NULL;
    const char *missing = bind->argument;
    for (guint k = 0; k < kernels->len; k++) {
        const Kernel *kernel = kernels->pdata[k];
        if (!binds_argument(kernel, bind->argument))
            continue;
        if (bind->kind == BIND_INPLACE && !binds_argument(kernel, bind->other)) {
            missing = bind->other;
            continue;
        }
        g_free(fault);
        fault = misfit(binds, bind, kernel);
        if (!fault)
            return NULL;
    }
    return fault ? g_steal_pointer(&fault) : unknown_argument(kernels, missing);
}

void binds_check(const GArray *binds, const GPtrArray *kernels, GPtrArray *findings) {
    for (guint i = 0; i < binds->len; i++) {
        const Bind *bind = &g_array_index(binds, Bind, i);
        g_autofree char *fault = bind_fault(binds, bind, kernels);
        if (fault)
            findings_add(findings, CHECK_DIRECTIVE, bind->origin.file, bind->origin.line,
                         "bind: %s", fault);
    }
}
