#include "model/program.h"

const char *const debug_level_names[] = {[DEBUG_NONE] = "none",
                                         [DEBUG_LINES] = "lines",
                                         [DEBUG_FULL] = "full",
                                         [DEBUG_LEVEL_TOTAL] = NULL};

const char *const op_class_names[] = {"load", "store",  "fadd",    "fmul",   "fdiv",
                                      "call", "branch", "barrier", "atomic", NULL};

static void function_free(void *data) {
    Function *function = data;
    g_array_unref(function->instructions);
    g_free(function);
}

static void variable_free(void *data) {
    g_array_unref(((Variable *)data)->ranges);
    g_free(data);
}

static void type_free(void *data) {
    g_array_unref(((Type *)data)->members);
    g_free(data);
}

static guint frame_hash(const void *data) {
    const Frame *frame = data;
    const guint place = frame->line * 8191U + frame->column;
    return (place * 31U + g_direct_hash(frame->caller)) * 31U + g_direct_hash(frame->function);
}

static gboolean frame_equal(const void *left_data, const void *right_data) {
    const Frame *left = left_data;
    const Frame *right = right_data;
    return left->function == right->function && left->file == right->file &&
           left->line == right->line && left->column == right->column &&
           left->caller == right->caller && left->end_line == right->end_line &&
           left->end_column == right->end_column;
}

Program *program_new(const char *description) {
    enum { CHUNK_BYTES = 8192 };
    Program *program = g_new(Program, 1);
    *program = (Program){
        .description = description,
        .preamble = g_string_new(NULL),
        .layout = g_string_new(NULL),
        .functions = g_ptr_array_new_with_free_func(function_free),
        .declarations = g_array_new(FALSE, FALSE, sizeof(Declaration)),
        .files = g_ptr_array_new_with_free_func(g_free),
        .scopes = g_ptr_array_new_with_free_func(g_free),
        .variables = g_ptr_array_new_with_free_func(variable_free),
        .types = g_ptr_array_new_with_free_func(type_free),
        .debug.others = g_ptr_array_new(),
        .kernels = kernels_new(),
        .strings = g_string_chunk_new(CHUNK_BYTES),
        .files_by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .frames = g_hash_table_new_full(frame_hash, frame_equal, g_free, NULL),
    };
    return program;
}

void program_free(Program *program) {
    g_string_free(program->preamble, TRUE);
    g_string_free(program->layout, TRUE);
    g_ptr_array_unref(program->functions);
    g_array_unref(program->declarations);
    g_ptr_array_unref(program->files);
    g_ptr_array_unref(program->scopes);
    g_ptr_array_unref(program->variables);
    g_ptr_array_unref(program->types);
    g_ptr_array_unref(program->debug.others);
    g_ptr_array_unref(program->kernels);
    g_hash_table_unref(program->files_by_path);
    g_hash_table_unref(program->frames);
    g_string_chunk_free(program->strings);
    g_free(program);
}

const char *program_string(Program *program, const char *text) {
    return text ? g_string_chunk_insert_const(program->strings, text) : NULL;
}

const char *program_printf(Program *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return program_string(program, text);
}

ProgramFile *program_file(Program *program, const char *path) {
    ProgramFile *file = g_hash_table_lookup(program->files_by_path, path);
    if (!file) {
        file = g_new0(ProgramFile, 1);
        file->path = program_string(program, path);
        g_ptr_array_add(program->files, file);
        g_hash_table_insert(program->files_by_path, (char *)file->path, file);
    }
    return file;
}

const Frame *program_frame(Program *program, Frame frame) {
    frame.function = program_string(program, frame.function ? frame.function : "");
    if (!frame.file)
        frame.file = program_file(program, "");
    Frame *shared = g_hash_table_lookup(program->frames, &frame);
    if (!shared) {
        shared = g_memdup2(&frame, sizeof frame);
        g_hash_table_add(program->frames, shared);
    }
    return shared;
}

Function *program_add_function(Program *program, const char *name) {
    Function *function = g_new0(Function, 1);
    function->name = function->symbol = program_string(program, name);
    function->instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_ptr_array_add(program->functions, function);
    return function;
}

Scope *program_add_scope(Program *program, ScopeKind kind, const char *name, const Scope *parent) {
    Scope *scope = g_new(Scope, 1);
    *scope =
        (Scope){kind, program_string(program, name ? name : ""), parent, .parameters = UNKNOWN};
    g_ptr_array_add(program->scopes, scope);
    return scope;
}

Variable *program_add_variable(Program *program, const char *name, const Scope *scope) {
    Variable *variable = g_new(Variable, 1);
    *variable = (Variable){.name = program_string(program, name ? name : ""),
                           .scope = scope,
                           .argument = UNKNOWN,
                           .ranges = g_array_new(FALSE, FALSE, sizeof(LiveRange))};
    g_ptr_array_add(program->variables, variable);
    return variable;
}

Type *program_add_type(Program *program, TypeKind kind, const char *name) {
    Type *type = g_new(Type, 1);
    *type = (Type){kind, program_string(program, name ? name : ""), .bits = UNKNOWN,
                   .count = UNKNOWN, .members = g_array_new(FALSE, FALSE, sizeof(Member))};
    g_ptr_array_add(program->types, type);
    return type;
}

static void append_line(GString *code, const char *indent, const char *text) {
    g_string_append(code, indent);
    g_string_append(code, text);
    g_string_append_c(code, '\n');
}

void function_append_code(const Function *function, GString *code) {
    if (function->heading)
        append_line(code, "", function->heading);
    else
        append_line(code, function->name, ":");
    for (guint i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        if (instruction->label)
            append_line(code, "", instruction->label);
        append_line(code, "    ", instruction->text);
    }
}

char *program_code(const Program *program) {
    GString *code = g_string_new(program->preamble->str);
    for (guint i = 0; i < program->functions->len; i++) {
        if (code->len > 0)
            g_string_append_c(code, '\n');
        function_append_code(program->functions->pdata[i], code);
    }
    return g_string_free(code, FALSE);
}

void program_count(const Program *program, size_t *instructions, size_t *with_line) {
    *instructions = *with_line = 0;
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        *instructions += 1;
        *with_line += instruction_has_line(at.instruction);
    }
}

bool cursor_next(Cursor *cursor) {
    const GPtrArray *functions = cursor->program->functions;
    for (; cursor->function_index < functions->len; cursor->function_index++) {
        cursor->function = functions->pdata[cursor->function_index];
        if (cursor->next_instruction < cursor->function->instructions->len) {
            cursor->instruction =
                function_instruction(cursor->function, cursor->next_instruction++);
            return true;
        }
        cursor->next_instruction = 0;
    }
    return false;
}

bool frames_on_same_lines(const Frame *left, const Frame *right) {
    for (; left != right; left = left->caller, right = right->caller)
        if (!left || !right || left->line != right->line || left->file != right->file ||
            !g_str_equal(left->function, right->function))
            return false;
    return true;
}
