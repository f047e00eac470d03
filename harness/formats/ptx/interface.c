// A PTX kernel's parameters, sizes and figures.
#include "formats/ptx/reader.h"

enum {
    PLANE_SIZE = 32,
    FIRST_VERSION_WITH_LARGE_PARAMETERS = 81,
    SMALL_PARAMETER_BYTES = 4352,
    LARGE_PARAMETER_BYTES = 32764,
};

// Compilers write `.u32` for signed and unsigned alike, so only a float's type is known.
static void describe_parameter(Argument *argument, const PtxDeclaration *parameter) {
    const bool is_single = parameter->elements == 1 && parameter->lanes == 1;
    const bool is_float = parameter->type && parameter->type[1] == 'f' && parameter->type[2] != '1';
    if (g_strcmp0(parameter->pointee, ".tex") == 0 ||
        (parameter->is_known && parameter->bits == 0)) {
        argument->kind = ARGUMENT_IMAGE;
    } else if (parameter->pointee) {
        argument->kind =
            g_str_equal(parameter->pointee, ".shared") ? ARGUMENT_SHARED : ARGUMENT_BUFFER;
    } else if (is_float || parameter->bits != 64 || !is_single) {
        argument->kind = ARGUMENT_SCALAR;
        if (is_float && is_single)
            argument->type = (ValueType){parameter->bits == 64 ? ELEMENT_F64 : ELEMENT_F32, 1};
    }
}

// Returns the Arguments by their names in the PTX.
static GHashTable *read_parameters(Kernel *kernel, const char *list) {
    GHashTable *arguments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int64_t end = 0;
    PtxDeclaration parameter;
    for (const char *at = list;
         (*at == '(' || *at == ',') && ptx_declaration_begin(&parameter, at + 1) &&
         ptx_declaration_next(&parameter);
         at = parameter.rest) {
        char *name = g_strndup(parameter.name, parameter.name_length);
        Argument *argument =
            kernel_add_argument(kernel, strstr(name, "_param_") ? NULL : name, ARGUMENT_UNKNOWN);
        describe_parameter(argument, &parameter);
        argument->offset = figure_round_up(end, parameter.alignment);
        argument->bytes = ptx_declaration_bytes(&parameter);
        end = figure_plus(argument->offset, argument->bytes);
        g_hash_table_insert(arguments, name, argument);
    }
    kernel->figures[FIGURE_PARAM_BYTES] = end;
    return arguments;
}

// nvcc does not mark pointers. One that the kernel turns into a global address is a buffer.
static void find_buffers(GHashTable *arguments, Block body) {
    for (const Statement *at = body.first; at < body.end; at++) {
        const bool loads = g_str_has_prefix(at->text, "ld.param.");
        const char *comma = strchr(at->text, ',');
        if (!comma || !(loads || g_str_has_prefix(at->text, "cvta.to.global.")))
            continue;
        const char *source = comma + strspn(comma, ", [");
        g_autofree char *name = g_strndup(source, ptx_word_length(source));
        Argument *argument = g_hash_table_lookup(arguments, name);
        if (!argument || argument->kind != ARGUMENT_UNKNOWN)
            continue;
        const char *target = strchr(at->text, ' ');
        if (!loads)
            argument->kind = ARGUMENT_BUFFER;
        else if (target)
            g_hash_table_insert(arguments, g_strndup(target + 1, ptx_word_length(target + 1)),
                                argument);
    }
}

// False if the heading lacks that directive.
static bool read_sizes(const char *heading, const char *directive, int64_t sizes[3]) {
    const char *at = ptx_after(heading, directive);
    for (size_t axis = 0; at && axis < 3; axis++) {
        sizes[axis] = g_ascii_isdigit(*at) ? (uint32_t)g_ascii_strtoull(at, NULL, 0) : 1;
        at += ptx_word_length(at);
        at += strspn(at, ", ");
    }
    return at;
}

static void read_launch(const PtxReader *reader, const char *heading, Kernel *kernel) {
    int64_t bound[3];
    read_sizes(heading, ".reqntid", kernel->cube_dim);
    if (read_sizes(heading, ".maxntid", bound)) {
        kernel->max_units =
            figure_times(figure_times(bound[0], (uint64_t)bound[1]), (uint64_t)bound[2]);
        kernel->bound_name = ".maxntid";
    }
    kernel->api = API_CUDA;
    kernel->plane = PLANE_SIZE;
    kernel->max_param_bytes = reader->version < FIRST_VERSION_WITH_LARGE_PARAMETERS
                                  ? SMALL_PARAMETER_BYTES
                                  : LARGE_PARAMETER_BYTES;
}

void ptx_read_kernel(PtxReader *reader, Symbol *symbol, const char *heading, Block body) {
    Kernel *kernel = kernels_add_symbol(reader->program->kernels, symbol->name);
    const char *list = ptx_function_name(heading) + strlen(symbol->name);
    g_autoptr(GHashTable) arguments = read_parameters(kernel, list + strspn(list, " "));
    find_buffers(arguments, body);
    read_launch(reader, heading, kernel);
    const Reach reach = symbol_reach(symbol, kernel);
    // ptxas pads for what the launch adds, whether this kernel uses that or not.
    kernel->figures[FIGURE_SHARED_BYTES] =
        figure_round_up(reach.shared_bytes, MAX(reader->dynamic_alignment, 1));
    kernel->figures[FIGURE_REGISTERS] = reach.registers;
    kernel->figures[FIGURE_LOCAL_BYTES] = reach.local_bytes;
}
