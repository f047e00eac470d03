// The parts of the PTX reader.
#pragma once

#include "formats/format.h"
#include "formats/symbols.h"

typedef enum StatementKind {
    STATEMENT_DIRECTIVE, // starts with a dot; also a declaration and a function's heading
    STATEMENT_INSTRUCTION,
    STATEMENT_LABEL, // without its colon
    STATEMENT_OPEN,
    STATEMENT_CLOSE,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    uint32_t line;    // in the PTX
    const char *text; // with single spaces, and no comment or semicolon
} Statement;

// The Statements of a text, whose braces are balanced; else NULL, with ERROR_INPUT.
GArray *ptx_split(const char *text, GStringChunk *strings, GError **error);
// The length of the name, number or register that starts here.
size_t ptx_word_length(const char *at);
// What follows a directive's first word, if it is `name`; else NULL.
const char *ptx_directive(const Statement *statement, const char *name);
// What follows `word` and its spaces, if the text has it as a whole word; else NULL.
const char *ptx_after(const char *text, const char *word);

// Finds the next name, number or register, passing over strings and the dotted words of directives
// and types. NULL after the last.
const char *ptx_next_name(const char **rest, size_t *length);

// The statements between two braces.
typedef struct Block {
    const Statement *first;
    const Statement *end; // the closing brace
} Block;

typedef struct PtxReader {
    Program *program;
    GStringChunk *strings;
    GHashTable *symbols;
    struct Names *names;
    uint32_t version;          // 81 for 8.1
    int64_t dynamic_alignment; // of shared memory that the launch sizes; 0 if there is none

    GHashTable *files;    // of ProgramFile, by number
    GHashTable *sections; // of GString, by name
    GHashTable *section_sizes;
    // What a name stands for in a debug section: a label's offset there, or an address of our own.
    GHashTable *values;
    GPtrArray *variables;  // the name at each address from FIRST_VARIABLE_ADDRESS on
    GArray *sites;         // of DwarfSite
    uint64_t address;      // of the next instruction
    GHashTable *registers; // for each Function, its registers' names in `code`; NULL if not wanted
    bool has_inlined_at;
} PtxReader;

enum { FIRST_CODE_ADDRESS = 0x1000, FIRST_VARIABLE_ADDRESS = 0x40000000 };

// validate.c
// Keeps the first fault as the program's `invalid`.
void ptx_invalid(PtxReader *reader, uint32_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void ptx_check_types(PtxReader *reader, uint32_t line, const char *mnemonic);
// For a name in an instruction that nothing declares.
void ptx_check_predefined(PtxReader *reader, uint32_t line, const char *name);

// ptxas.c
// Lets the ptxas on the PATH judge the text, and sets `validator`. Does nothing if there is none,
// or it is too old for the text.
void ptx_judge_with_ptxas(Program *program, const char *text);

// declarations.c
// A declaration such as ".shared .align 4 .v2 .f32 tile[8][8], edge[8]". No NUL follows its words.
typedef struct PtxDeclaration {
    const char *space; // static: ".reg", ".shared"
    const char *type;  // ".f32"; the first word that is not known, if there is one; or NULL
    bool is_known;
    int64_t bits; // of all its lanes; 1 for a predicate, 0 for a texture or the like
    int64_t lanes;
    int64_t alignment;
    bool is_extern;
    bool is_visible;
    const char *pointee; // for `.ptr`, its space or ""; else NULL

    // Of the variable in hand:
    const char *name;
    size_t name_length;
    int64_t elements;
    int64_t family; // the 7 of "%r<7>"; else UNKNOWN
    const char *rest;
} PtxDeclaration;

// False if the text declares no variable.
bool ptx_declaration_begin(PtxDeclaration *declaration, const char *text);
// Takes the next variable in hand. False after the last.
bool ptx_declaration_next(PtxDeclaration *declaration);
int64_t ptx_declaration_bytes(const PtxDeclaration *declaration);
// Where the name starts in a function's heading; NULL if the directive is no such heading.
const char *ptx_function_name(const char *directive);

// debug.c
void ptx_read_file(PtxReader *reader, const char *operands);
// Gives a name its value in debug sections.
void ptx_define(PtxReader *reader, const char *name, size_t length, uint64_t value);
// A section can name the labels of a later one, so all are laid out before any is read.
void ptx_lay_out_section(PtxReader *reader, const char *name, Block block);
void ptx_read_section(PtxReader *reader, const char *name, Block block);
void ptx_read_dwarf(PtxReader *reader, bool skip_variables);
// The frame that a `.loc` gives. `seen` holds the function's earlier ones, by the text of their
// place. NULL if it is malformed or its file is not declared.
const Frame *ptx_read_location(PtxReader *reader, const Statement *statement,
                               const Function *function, GHashTable *seen);

// interface.c
void ptx_read_kernel(PtxReader *reader, Symbol *symbol, const char *heading, Block body);

// code.c
// Appends a directive with its names as `code` shows them.
void ptx_append_directive(GString *out, const char *text);
bool ptx_read_function(PtxReader *reader, Symbol *symbol, const Statement *heading, Block body,
                       GError **error);

// ops.c
uint32_t ptx_ops(const char *mnemonic, const char *operands, bool predicated);
// The width that an instruction's types give each of its `count` results; 1 for a predicate.
int64_t ptx_result_bits(const char *mnemonic, size_t count);
