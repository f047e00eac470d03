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
    GString *note = g_string_new(NULL);
    g_string_printf(note, "set %s, binding %" PRId64 ", %s", number(argument->set).text,
                    argument->binding, descriptor_kind_names[parameter->descriptor]);
    if (parameter->count != 1)
        g_string_append_printf(note, " x %s", number(parameter->count).text);
    if (parameter->descriptor == DESCRIPTOR_UNIFORM_BUFFER)
        g_string_append_printf(note, ", %s bytes", number(parameter->bytes).text);
    return g_string_free(g_string_append(note, parameter->is_unused ? ", unused" : ""), FALSE);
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
    for (Limit limit = LIMIT_UNIFORM_BUFFERS; limit <= LIMIT_INPUT_ATTACHMENTS; limit++)
        if (definition->descriptors[limit] != 0)
            append_figure(text, limit_rows[limit].property + strlen("max_"),
                          definition->descriptors[limit], *limit_field(device, limit));
}

// The push constants or the parameters, where the artifact puts them.
static void append_layout(GString *text, const InterfaceKernel *kernel, const Device *device) {
    const bool is_shader = kernel->reflected->stage != NULL;
    const Figure figure = is_shader ? FIGURE_PUSH_CONSTANT_BYTES : FIGURE_PARAM_BYTES;
    g_autoptr(GPtrArray) table = table_new();
    for (guint i = 0; i < kernel->reflected->arguments->len; i++) {
        const Argument *argument = kernel->reflected->arguments->pdata[i];
        const Argument *emitted = interface_emitted_argument(kernel, i);
        if (!emitted || emitted->offset == UNKNOWN)
            continue;
        g_autofree char *type = argument_type_text(argument);
        g_autofree char *bytes = g_strconcat(number(emitted->bytes).text, " bytes",
                                             argument->is_unused ? ", unused" : "", NULL);
        table_add(table, number(emitted->offset).text, argument->name,
                  argument->kind == ARGUMENT_SCALAR    ? "scalar"
                  : argument->kind == ARGUMENT_UNKNOWN ? "unknown"
                                                       : "address",
                  type, bytes);
    }
    if (table->len > 0 || kernel->figures[figure] > 0)
        append_figure(text, figure_names[figure], kernel->figures[figure],
                      is_shader ? device->max_push_constant_size : device->max_param_size);
    append_table(text, table);
}

static void append_varyings(GString *text, const Kernel *kernel, ArgumentKind kind) {
    g_autoptr(GPtrArray) table = table_new();
    for (guint i = 0; i < kernel->varyings->len; i++) {
        const Argument *varying = kernel->varyings->pdata[i];
        if (varying->kind != kind)
            continue;
        g_autoptr(GString) place = g_string_new("no location");
        if (varying->binding != UNKNOWN)
            g_string_printf(place, "location %" PRId64, varying->binding);
        if (varying->binding != UNKNOWN && varying->count > 1)
            g_string_append_printf(place, " to %s",
                                   number(figure_plus(varying->binding, varying->count - 1)).text);
        g_autofree char *type = argument_type_text(varying);
        table_add(table, place->str, varying->name, type, varying->detail);
    }
    if (table->len > 0)
        g_string_append(text, kind == ARGUMENT_INPUT ? "  inputs\n" : "  outputs\n");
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
    // A shader states its own layout, and has one of these only for the tensors that `bind` adds.
    if (kernel->reflected->stage && !definition->info.has_dynamic_meta)
        return;
    const char *address =
        element_names[definition->launch.address_bits == 64 ? ELEMENT_U64 : ELEMENT_U32];
    append_label(text, "info block");
    g_string_append_printf(text, "%s%s%s (a runtime's packing)\n", number(size).text,
                           size == UNKNOWN ? "" : " bytes",
                           definition->info.has_dynamic_meta ? ", then shapes and strides" : "");
    g_autoptr(GPtrArray) table = table_new();
    for (guint i = 0; i < definition->parameters->len; i++) {
        const Parameter *parameter = definition_parameter(definition, i);
        const Number offset = size == UNKNOWN ? (Number){"?"} : number(parameter->offset);
        g_autofree char *type = argument_type_text(kernel->arguments->pdata[i]);
        if (parameter->kind == PARAMETER_SCALAR && !parameter->is_stated)
            table_add(table, offset.text, parameter->name, "scalar", type);
        else if (parameter->offset != UNKNOWN)
            table_add(table, offset.text, parameter->name, "length", address);
        if (parameter->shape_offset == UNKNOWN)
            continue;
        table_add(table, number(parameter->shape_offset).text, parameter->name, "shape offset",
                  address);
        table_add(table, number(parameter->stride_offset).text, parameter->name, "stride offset",
                  address);
    }
    g_ptr_array_sort(table, compare_offsets);
    append_table(text, table);
}

static char *constant_note(const Kernel *kernel, const Argument *constant) {
    GString *note = g_string_new("default ");
    g_string_append(note, constant->detail ? constant->detail : "unknown");
    for (int axis = 0; axis < 3; axis++)
        if (kernel->cube_dim_id[axis] == constant->binding)
            g_string_append_printf(note, ", the cube's %c", 'x' + axis);
    return g_string_free(note, FALSE);
}

static GPtrArray *arguments_table(const Kernel *kernel, ArgumentKind kind) {
    GPtrArray *table = table_new();
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const Argument *argument = kernel->arguments->pdata[i];
        if (argument->kind != kind)
            continue;
        g_autofree char *type = argument_type_text(argument);
        g_autofree char *note = constant_note(kernel, argument);
        if (kind == ARGUMENT_SHARED)
            table_add(table, "+", argument->name, type, "sized at launch");
        else
            table_add(table, number(argument->binding).text, argument->name, type, note);
    }
    return table;
}

static void append_resources(GString *text, const InterfaceKernel *kernel, const Device *device) {
    if (!kernel->reflected->lacks_cube)
        append_figure(
            text, figure_names[FIGURE_SHARED_BYTES], kernel->figures[FIGURE_SHARED_BYTES],
            figure_exceeds(device->max_shared_memory_size, device->max_static_shared_memory_size)
                ? device->max_static_shared_memory_size
                : device->max_shared_memory_size);
    g_autoptr(GPtrArray) shared = arguments_table(kernel->reflected, ARGUMENT_SHARED);
    append_table(text, shared);
    // A target's own figures mean nothing on the others, which leave them out.
    for (size_t figure = 0; figure < FIGURE_TOTAL; figure++)
        if (figure == FIGURE_INSTRUCTIONS ||
            (figure != FIGURE_SHARED_BYTES && figure != FIGURE_PUSH_CONSTANT_BYTES &&
             figure != FIGURE_PARAM_BYTES && kernel->figures[figure] != UNKNOWN))
            append_figure(text, figure_names[figure], kernel->figures[figure], UNKNOWN);
}

static void append_list(GString *text, const char *heading, const GPtrArray *strings) {
    if (strings->len > 0)
        g_string_append_printf(text, "  %s\n", heading);
    for (guint i = 0; i < strings->len; i++)
        g_string_append_printf(text, "    %s\n", (const char *)strings->pdata[i]);
}

static void append_words(GString *text, const char *label, const GPtrArray *strings) {
    if (strings->len == 0)
        return;
    g_autofree char *words = strings_join(strings, " ");
    append_label(text, label);
    g_string_append_printf(text, "%s\n", words);
}

static void append_launch(GString *text, const InterfaceKernel *kernel, const Settings *settings) {
    const Definition *definition = kernel->definition;
    const int64_t *dim = definition->launch.cube_dim;
    if (kernel->reflected->stage) {
        append_label(text, "stage");
        g_string_append_printf(text, "%s\n", kernel->reflected->stage);
    }
    if (kernel->reflected->lacks_cube)
        return;
    append_label(text, "launch");
    g_string_append_printf(text, "cube %s x %s x %s, plane %s, %s, u%u addresses\n",
                           number(dim[0]).text, number(dim[1]).text, number(dim[2]).text,
                           number(interface_kernel_plane(kernel, settings)).text,
                           settings->checked ? "checked" : "unchecked", settings->address_bits);
    append_figure(text, "units", definition->units, settings->device.max_units_per_cube);
    if (kernel->emitted->max_units != UNKNOWN) {
        append_label(text, "bound");
        g_string_append_printf(text, "%s units (%s)\n", number(kernel->emitted->max_units).text,
                               kernel->emitted->bound_name);
    }
}

static void append_kernel(GString *text, const InterfaceKernel *kernel, const Settings *settings) {
    const Definition *definition = kernel->definition;
    g_string_append_printf(text, KERNEL_HEADING "%s\n", definition->name);
    append_launch(text, kernel, settings);
    append_varyings(text, kernel->reflected, ARGUMENT_INPUT);
    append_varyings(text, kernel->reflected, ARGUMENT_OUTPUT);
    append_bindings(text, kernel, &settings->device);
    append_layout(text, kernel, &settings->device);
    append_info(text, kernel);
    g_autoptr(GPtrArray) constants = arguments_table(kernel->reflected, ARGUMENT_SPECIALISATION);
    if (constants->len > 0)
        g_string_append(text, "  specialisation constants\n");
    append_table(text, constants);
    append_words(text, "specialize", settings->specializations);
    append_words(text, "capabilities", kernel->emitted->capabilities);
    append_words(text, "extensions", kernel->emitted->extensions);
    append_words(text, "features", kernel->emitted->features);
    append_resources(text, kernel, &settings->device);
    append_list(text, "imports", kernel->emitted->imports);
    append_list(text, "warnings", definition->warnings);
    append_list(text, "not judged", definition->doubts);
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
    if (g_strv_contains(budget_figure_names, name) && (end != value || strstr(value, "unbounded")))
        json_object_set_new(figures, name, json_integer(end != value ? figure : UNLIMITED));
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
