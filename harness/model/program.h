// The program: what any artifact says, in one shape. Checks see nothing else of a compiler's work.
// A Program owns every string, file and frame that its parts point to.
#pragma once

#include <glib.h>

#include "model/kernel.h"
#include "model/variables.h"

typedef enum DebugLevel {
    DEBUG_NONE,
    DEBUG_LINES,
    DEBUG_FULL,
    DEBUG_LEVEL_TOTAL,
} DebugLevel;

// Indexed by DebugLevel, and NULL-terminated.
extern const char *const debug_level_names[];

// What an instruction does. It can do several things: a fused multiply-add is OP_FMUL | OP_FADD,
// and a dual instruction has the classes of both halves. Subtraction is OP_FADD.
typedef enum OpClass {
    OP_LOAD = 1 << 0,
    OP_STORE = 1 << 1,
    OP_FADD = 1 << 2,
    OP_FMUL = 1 << 3,
    OP_FDIV = 1 << 4,
    OP_CALL = 1 << 5,
    OP_BRANCH = 1 << 6,
    OP_BARRIER = 1 << 7,
    OP_ATOMIC = 1 << 8,
    OP_CONDITIONAL = 1 << 9, // with OP_BRANCH
    // The compiler's own, not the source's: a prologue, a spill or reload, a parameter copy, an
    // entry wrapper, a variable's allocation, a phi or a merge marker. It needs no line.
    OP_HOUSEKEEPING = 1 << 10,
} OpClass;

// The words that `maps: … op` takes, indexed by bit number, and NULL-terminated.
extern const char *const op_class_names[];

typedef struct ProgramFile {
    const char *path; // as the artifact has it, joined to the folder that it gives
    const char *text; // embedded source without what the compiler put before it, or NULL
    const char *md5;  // in lower-case hex, or NULL
} ProgramFile;

// Frames are shared: two chains are the same exactly when their pointers are.
typedef struct Frame {
    const char *function;    // as the source names it: no mangling, no parameters; "" if unknown
    const ProgramFile *file; // never NULL
    uint32_t line;           // 0 where the compiler gave none
    uint32_t column;
    const struct Frame *caller; // the place this was inlined at, or NULL
    uint32_t end_line;          // where the format gives a range; else 0
    uint32_t end_column;
} Frame;

typedef struct Instruction {
    const char *text;     // one line, as the `code` golden has it
    const char *mnemonic; // one word; "v_dual_mul_f32::v_dual_add_f32" for a dual instruction
    const char *label;    // the label before it, such as "BB1:" or "%Label2 = OpLabel", or NULL
    const char *callee;   // for OP_CALL, the source name of the function if it is known
    const Frame *frame;   // innermost first; NULL if the artifact has no location for it
    uint64_t address;     // ELF: as llvm-symbolizer takes it; SPIR-V: byte offset; else an index
    uint32_t ops;         // OpClass bits
    bool is_statement;    // a breakpoint can be set here
    bool ends_prologue;   // a breakpoint on the function is set here
    const Scope *scope;   // the innermost; NULL if it is under none, or scopes were not read
} Instruction;

typedef struct Function {
    const char *name;     // as the source names it
    const char *symbol;   // in LLVM IR, the name that no other function has; else `name`
    const char *heading;  // its first lines in `code`, without the last newline; NULL for "name:"
    GArray *instructions; // of Instruction
    const Frame *opening; // for the prologue that a later assembler adds; NULL if none does
} Function;

typedef enum DeclarationKind {
    DECLARATION_FUNCTION,
    DECLARATION_VARIABLE, // also a parameter
    DECLARATION_MEMBER,
} DeclarationKind;

// Readers leave out what the artifact marks as artificial.
typedef struct Declaration {
    DeclarationKind kind;
    const char *name;
    const ProgramFile *file; // NULL if the artifact gives none
    uint32_t line;
    uint32_t column;
} Declaration;

// What an artifact says of its debug info as a whole. Each string is NULL where it says nothing.
typedef struct DebugFacts {
    const char *format;    // with its version: "DWARF 5", "NonSemantic.Shader.DebugInfo.100"
    const char *kind;      // "full", or "line tables"
    const char *language;  // of the source
    const char *directory; // of the compile
    // Whatever else a debugger could see and the model has no place for, a line each, with no line
    // number, address, raw id or tool version in it.
    GPtrArray *others;
} DebugFacts;

typedef struct Program {
    const char *description; // for messages: "SPIR-V with OpLine", "PTX", "AMDGPU ELF"
    // What it is for, in LLVM's words: "amdgcn-amd-amdhsa" and "gfx1201", "nvptx64-nvidia-cuda" and
    // "sm_90". SPIR-V has "spirv" and its version, "1.5". Each is NULL if the artifact does not
    // say.
    const char *triple;
    const char *cpu;
    GString *preamble; // what `code` has before the functions: types, globals, constant data
    GString *layout;   // what `interface` has after the kernels: an object's sections and metadata
    GPtrArray *functions; // of Function
    GArray *declarations; // of Declaration
    GPtrArray *files;     // of ProgramFile
    GPtrArray *scopes;    // of Scope, each after its parent
    GPtrArray *variables; // of Variable, in the artifact's order
    GPtrArray *types;     // of Type
    DebugFacts debug;
    bool marks_statements;  // whether its format has `is_statement` and `ends_prologue`
    GPtrArray *kernels;     // of Kernel
    const char *debug_data; // the first sign of debug info, such as "OpLine"; NULL if there is none
    bool has_inline_chains; // whether an inlined instruction's frame has its callers
    bool has_offsets;       // whether addresses count bytes, and not instructions
    bool embeds_includes;   // whether, if it embeds its source, it should embed the includes too
    const char *invalid;    // why the format's validator rejects it, or NULL
    const char *unvalidated; // why the validator could not judge it, or NULL
    const char *validator;   // the program that judged it, if that is not the linked one; or NULL

    GStringChunk *strings;
    GHashTable *files_by_path;
    GHashTable *frames;
} Program;

// `description` must outlive it.
Program *program_new(const char *description);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// For readers. Instructions and declarations are appended to their arrays, with strings from
// program_string; the functions below copy their own.
const char *program_string(Program *program, const char *text); // NULL gives NULL
const char *program_printf(Program *program, const char *format, ...) G_GNUC_PRINTF(2, 3);
ProgramFile *program_file(Program *program, const char *path); // finds it or adds it
const Frame *program_frame(Program *program, Frame frame);
Function *program_add_function(Program *program, const char *name);

// Each is added with nothing else known.
Scope *program_add_scope(Program *program, ScopeKind kind, const char *name, const Scope *parent);
Variable *program_add_variable(Program *program, const char *name, const Scope *scope);
Type *program_add_type(Program *program, TypeKind kind, const char *name);

// The `code` text: the instructions alone, with no debug records, addresses, paths or versions.
char *program_code(const Program *program);

void function_append_code(const Function *function, GString *code);

// Counts all instructions, and those whose innermost frame has a line.
void program_count(const Program *program, size_t *instructions, size_t *with_line);

static inline const Instruction *function_instruction(const Function *function, size_t index) {
    return &g_array_index(function->instructions, Instruction, index);
}

// Whether two chains have the same functions, files and lines, whatever their columns.
bool frames_on_same_lines(const Frame *left, const Frame *right);

static inline bool instruction_has_line(const Instruction *instruction) {
    return instruction->frame && instruction->frame->line != 0;
}

// Visits every instruction in order:
//     for (Cursor at = {.program = program}; cursor_next(&at);)
typedef struct Cursor {
    const Program *program;
    const Function *function;
    const Instruction *instruction;
    guint function_index;
    guint next_instruction;
} Cursor;
bool cursor_next(Cursor *cursor);
