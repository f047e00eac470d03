// The `interface` golden: writing it, and reading its figures back.
#include <inttypes.h>

#include "base/text.h"
#include "interface/kernel.h"

#define KERNEL_HEADING "kernel "
enum { TABLE_COLUMNS = 6 };

typedef struct Number {
    char text[24];
} Number;

static Number number(int64_t figure) {
    Number result = {"unknown"};
    if (figure == UNLIMITED)
        result = (Number){"unbounded"};
    else if (figure != UNKNOWN)
        g_snprintf(result.text, sizeof result.text, "%" PRId64, figure);
    return result;
}

static void append_label(GString *text, const char *label) {
    g_string_append_printf(text, "  %-13s ", label);
}

// `limit` may be UNKNOWN, for none.
static void append_figure(GString *text, const char *label, int64_t figure, int64_t limit) {
    append_label(text, label);
    g_string_append(text, number(figure).text);
    if (figure != UNKNOWN && limit != UNKNOWN && limit != UNLIMITED)
        g_string_append_printf(text, " of %" PRId64, limit);
    g_string_append_c(text, '\n');
}

// A table is an array of rows, each a NULL-terminated vector of at most TABLE_COLUMNS cells.
static GPtrArray *table_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

#define table_add(table, ...)                                                                      \
    g_ptr_array_add(table, g_strdupv((char **)(const char *[]){__VA_ARGS__, NULL}))

static void append_table(GString *text, const GPtrArray *table) {
    int widths[TABLE_COLUMNS] = {0};
    for (guint row = 0; row < table->len; row++) {
        char **cells = table->pdata[row];
        for (size_t i = 0; cells[i]; i++)
            widths[i] = MAX(widths[i], (int)strlen(cells[i]));
    }
    for (guint row = 0; row < table->len; row++) {
        char **cells = table->pdata[row];
        g_string_append(text, "  ");
        for (size_t i = 0; cells[i]; i++)
            g_string_append_printf(text, "  %-*s", cells[i + 1] ? widths[i] : 0, cells[i]);
        g_string_append_c(text, '\n');
    }
}

static char *binding_note(const Parameter *parameter, const Argument *argument) {
    if (parameter->input)
        return g_strconcat("over ", parameter->input, NULL);
    if (argument->binding == UNKNOWN)
        return NULL;
    return g_strdup_printf("set %s, binding %" PRId64, number(argument->set).text,
                           argument->binding);
}

static void append_bindings(GString *text, const InterfaceKernel *kernel, const Device *device) {
    const Definition *definition = kernel->definition;
    append_figure(text, "bindings", definition->bindings, device->max_bindings);
    g_autoptr(GPtrArray) table = table_new();
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        if (parameter->kind == PARAMETER_SCALAR)
            continue;
        g_autofree char *type = argument_type_text(kernel->arguments->pdata[i]);
        g_autofree char *note = binding_note(parameter, kernel->arguments->pdata[i]);
        table_add(table, parameter->id == UNKNOWN ? "?" : number(parameter->id).text,
                  parameter->name, parameter_kind_names[parameter->kind], type,
                  access_names[parameter->access], note);
    }
    append_table(text, table);
}

static int compare_offsets(const void *left, const void *right) {
    const int64_t a = g_ascii_strtoll((*(char **const *)left)[0], NULL, 10);
    const int64_t b = g_ascii_strtoll((*(char **const *)right)[0], NULL, 10);
    return (a > b) - (a < b);
}

static void append_info(GString *text, const InterfaceKernel *kernel) {
    const Definition *definition = kernel->definition;
    const int64_t size = definition->info.dynamic_meta_offset;
    const int64_t word = definition->launch.address_bits / 8;
    const char *address = element_names[word == 8 ? ELEMENT_U64 : ELEMENT_U32];
    append_label(text, "info block");
    g_string_append_printf(text, "%s%s%s\n", number(size).text, size == UNKNOWN ? "" : " bytes",
                           definition->info.has_dynamic_meta ? ", then shapes and strides" : "");
    g_autoptr(GPtrArray) table = table_new();
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        const Number offset = size == UNKNOWN ? (Number){"?"} : number(parameter->offset);
        g_autofree char *type = argument_type_text(kernel->arguments->pdata[i]);
        if (parameter->kind == PARAMETER_SCALAR)
            table_add(table, offset.text, parameter->name, "scalar", type);
        else if (parameter->offset != UNKNOWN)
            table_add(table, offset.text, parameter->name, "length", address);
        if (parameter->shape_offset == UNKNOWN)
            continue;
        table_add(table, number(parameter->shape_offset).text, parameter->name, "shape offset",
                  address);
        table_add(table, number(parameter->shape_offset + word).text, parameter->name,
                  "stride offset", address);
    }
    g_ptr_array_sort(table, compare_offsets);
    append_table(text, table);
}

static GPtrArray *arguments_table(const Kernel *kernel, ArgumentKind kind) {
    GPtrArray *table = table_new();
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const Argument *argument = kernel->arguments->pdata[i];
        if (argument->kind != kind)
            continue;
        g_autofree char *type = argument_type_text(argument);
        if (kind == ARGUMENT_SHARED)
            table_add(table, "+", argument->name, type, "sized at launch");
        else
            table_add(table, number(argument->binding).text, argument->name, type);
    }
    return table;
}

static void append_resources(GString *text, const InterfaceKernel *kernel, const Device *device) {
    append_figure(text, figure_names[FIGURE_SHARED_BYTES], kernel->figures[FIGURE_SHARED_BYTES],
                  device->max_shared_memory_size);
    g_autoptr(GPtrArray) shared = arguments_table(kernel->reflected, ARGUMENT_SHARED);
    append_table(text, shared);
    // A target's own figures mean nothing on the others, which leave them out.
    for (size_t figure = 0; figure < FIGURE_TOTAL; figure++)
        if (figure == FIGURE_INSTRUCTIONS ||
            (figure != FIGURE_SHARED_BYTES && kernel->figures[figure] != UNKNOWN))
            append_figure(text, figure_names[figure], kernel->figures[figure], UNKNOWN);
}

static void append_list(GString *text, const char *heading, const GPtrArray *strings) {
    if (strings->len > 0)
        g_string_append_printf(text, "  %s\n", heading);
    for (guint i = 0; i < strings->len; i++)
        g_string_append_printf(text, "    %s\n", (const char *)strings->pdata[i]);
}

static void append_kernel(GString *text, const InterfaceKernel *kernel, const Settings *settings) {
    const Definition *definition = kernel->definition;
    const int64_t *dim = definition->launch.cube_dim;
    g_string_append_printf(text, KERNEL_HEADING "%s\n", definition->name);
    append_label(text, "launch");
    g_string_append_printf(text, "cube %s x %s x %s, plane %s, %s, u%u addresses\n",
                           number(dim[0]).text, number(dim[1]).text, number(dim[2]).text,
                           number(kernel->plane != UNKNOWN ? kernel->plane : settings->plane).text,
                           settings->checked ? "checked" : "unchecked", settings->address_bits);
    append_figure(text, "units", definition->units, settings->device.max_units_per_cube);
    append_bindings(text, kernel, &settings->device);
    append_info(text, kernel);
    g_autoptr(GPtrArray) constants = arguments_table(kernel->reflected, ARGUMENT_SPECIALISATION);
    if (constants->len > 0)
        g_string_append(text, "  specialisation constants\n");
    append_table(text, constants);
    append_resources(text, kernel, &settings->device);
    append_list(text, "imports", kernel->imports);
    append_list(text, "warnings", definition->warnings);
}

char *interface_text(const Interface *interface) {
    GString *text = g_string_new(interface->kernels->len == 0 ? "no kernels\n" : NULL);
    for (guint i = 0; i < interface->kernels->len; i++) {
        g_string_append(text, i > 0 ? "\n" : "");
        append_kernel(text, interface->kernels->pdata[i], interface->settings);
    }
    return g_string_free(text, FALSE);
}

// Reads a line that append_figure wrote into `figures`; any other line adds nothing.
static void read_figure(json_t *figures, const char *line) {
    if (strspn(line, " ") != 2)
        return;
    g_autofree char *name = g_strndup(line + 2, strcspn(line + 2, " "));
    const char *value = line + 2 + strlen(name);
    char *end = NULL;
    const int64_t figure = g_ascii_strtoll(value, &end, 10);
    if (end != value && g_strv_contains(budget_figure_names, name))
        json_object_set_new(figures, name, json_integer(figure));
}

// {"kernel": {"vgprs": 24, …}, …}
static json_t *read_figures(const char *golden) {
    json_t *kernels = json_object();
    json_t *figures = NULL;
    g_autofree char *valid = g_utf8_make_valid(golden, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (g_str_has_prefix(lines[i], KERNEL_HEADING)) {
            figures = json_object();
            json_object_set_new(kernels, g_strchomp(lines[i] + strlen(KERNEL_HEADING)), figures);
        } else if (figures) {
            read_figure(figures, lines[i]);
        }
    }
    return kernels;
}

json_t *interface_moved_figures(const char *before, const char *after) {
    g_autoptr(json_t) old_kernels = read_figures(before);
    g_autoptr(json_t) new_kernels = read_figures(after);
    json_t *moved = json_array();
    const char *kernel = NULL;
    json_t *figures = NULL;
    json_object_foreach (new_kernels, kernel, figures) {
        const char *name = NULL;
        json_t *figure = NULL;
        json_object_foreach (figures, name, figure) {
            json_t *old = json_object_get(json_object_get(old_kernels, kernel), name);
            if (old && !json_equal(old, figure))
                json_array_append_new(moved, json_pack("{ss ss sO sO}", "kernel", kernel, "figure",
                                                       name, "before", old, "after", figure));
        }
    }
    return moved;
}
