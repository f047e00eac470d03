// What PTX declares: functions, variables, and each kernel's parameters and sizes.
#include "formats/ptx/reader.h"

enum { PLANE_SIZE = 32 };

// Where the name starts in a function's heading, or NULL.
static const char *name_in(const char *heading) {
    const char *at = ptx_after(heading, ".entry");
    at = at ? at : ptx_after(heading, ".func");
    // An attribute and the result come first.
    for (int depth = 0; at && *at && (depth > 0 || ptx_word_length(at) == 0); at++) {
        depth += (*at == '(') - (*at == ')');
        at += *at == '.' ? ptx_word_length(at + 1) : 0;
    }
    return at && *at ? at : NULL;
}

char *ptx_function_name(const char *directive) {
    const char *name = name_in(directive);
    return name ? g_strndup(name, ptx_word_length(name)) : NULL;
}

// A declaration such as ".shared .align 4 .v2 .f32 tile[8][8]".
typedef struct PtxVariable {
    const char *name; // no NUL follows it
    char type;        // 'b', 'u', 's' or 'f'; 0 for an opaque one
    int64_t bits;
    int64_t count;
    int64_t alignment;
} PtxVariable;

static int64_t number_at(const char *text) {
    const uint64_t number = g_ascii_strtoull(text, NULL, 0);
    return (int64_t)MIN(number, INT32_MAX);
}

static PtxVariable parse_variable(const char *text) {
    PtxVariable variable = {.count = 1};
    const char *at = text + strspn(text, " ");
    while (*at == '.' || g_ascii_isdigit(*at)) {
        if (g_str_has_prefix(at, ".align "))
            variable.alignment = number_at(at + strlen(".align "));
        else if (at[0] == '.' && at[1] == 'v' && g_ascii_isdigit(at[2]))
            variable.count = number_at(at + 2);
        else if (at[0] == '.' && at[1] && strchr("busf", at[1]) && g_ascii_isdigit(at[2]))
            variable.type = at[1], variable.bits = number_at(at + 2);
        at += 1 + ptx_word_length(at + 1);
        at += strspn(at, " ");
    }
    variable.name = at;
    for (at += ptx_word_length(at); *at == '['; at += *at == ']') {
        const int64_t count = variable.count * number_at(at + 1);
        variable.count = MIN(count, UINT32_MAX);
        at += strcspn(at, "]");
    }
    return variable;
}

void ptx_declare_variable(PtxReader *reader, const char *directive, Symbol *owner) {
    const bool shared = ptx_after(directive, ".shared");
    if (!shared && !(owner && ptx_after(directive, ".local")))
        return;
    const PtxVariable variable = parse_variable(directive);
    const int64_t element = MIN(variable.bits, UINT8_MAX) / 8;
    if (!shared) {
        owner->local_bytes += variable.count * element;
        return;
    }
    g_autofree char *name = g_strndup(variable.name, ptx_word_length(variable.name));
    Symbol *symbol = symbols_get(reader->symbols, name);
    symbol->shared_bytes = variable.count * element;
    symbol->shared_alignment = variable.alignment > 0 ? variable.alignment : element;
}

// Compilers write `.u32` for signed and unsigned alike, so only a float's type is known.
static void describe_parameter(Argument *argument, const char *text, PtxVariable variable) {
    if (ptx_after(text, ".ptr")) {
        argument->kind = ptx_after(text, ".shared") ? ARGUMENT_SHARED : ARGUMENT_BUFFER;
    } else if (!variable.type) {
        argument->kind = ARGUMENT_IMAGE;
    } else if (variable.type == 'f' || variable.bits != 64 || variable.count != 1) {
        argument->kind = ARGUMENT_SCALAR;
        if (variable.type == 'f' && variable.count == 1 && variable.bits >= 32)
            argument->type = (ValueType){variable.bits == 64 ? ELEMENT_F64 : ELEMENT_F32, 1};
    }
}

// Returns the Arguments by their names in the PTX.
static GHashTable *read_parameters(Kernel *kernel, const char *list) {
    GHashTable *arguments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = list; *at == '(' || *at == ','; at += strcspn(at, ",)")) {
        at++;
        g_autofree char *text = g_strndup(at, strcspn(at, ",)"));
        const PtxVariable variable = parse_variable(text);
        if (ptx_word_length(variable.name) == 0)
            break;
        char *name = g_strndup(variable.name, ptx_word_length(variable.name));
        Argument *argument =
            kernel_add_argument(kernel, strstr(name, "_param_") ? NULL : name, ARGUMENT_UNKNOWN);
        describe_parameter(argument, text, variable);
        g_hash_table_insert(arguments, name, argument);
    }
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

void ptx_read_kernel(PtxReader *reader, const char *heading, Block body) {
    g_autofree char *name = ptx_function_name(heading);
    Kernel *kernel = kernels_add_symbol(reader->program->kernels, name);
    const char *list = name_in(heading) + strlen(name);
    g_autoptr(GHashTable) arguments = read_parameters(kernel, list + strspn(list, " "));
    find_buffers(arguments, body);
    const char *size = ptx_after(heading, ".reqntid");
    for (size_t axis = 0; size && axis < G_N_ELEMENTS(kernel->cube_dim); axis++) {
        kernel->cube_dim[axis] = g_ascii_isdigit(*size) ? number_at(size) : 1;
        size += ptx_word_length(size);
        size += strspn(size, ", ");
    }
    const Reach reach = symbol_reach(symbols_get(reader->symbols, name), kernel);
    kernel->plane = PLANE_SIZE;
    kernel->figures[FIGURE_SHARED_BYTES] = reach.shared_bytes;
    kernel->figures[FIGURE_REGISTERS] = reach.registers;
    kernel->figures[FIGURE_LOCAL_BYTES] = reach.local_bytes;
}
