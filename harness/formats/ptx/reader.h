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

// The statements between two braces.
typedef struct Block {
    const Statement *first;
    const Statement *end; // the closing brace
} Block;

typedef struct PtxReader {
    Program *program;
    GHashTable *symbols;
    GHashTable *files;    // of ProgramFile, by number
    GHashTable *sections; // of GString, by name
    GHashTable *offsets;  // of each label in its section
} PtxReader;

// debug.c
void ptx_read_file(PtxReader *reader, const char *operands);
void ptx_read_section(PtxReader *reader, const char *name, Block block);
void ptx_read_declarations(PtxReader *reader);
// The frame that a `.loc` gives. `seen` holds the function's earlier ones, by the text of their
// place. NULL if it is malformed or its file is not declared.
const Frame *ptx_read_location(PtxReader *reader, const char *operands, const Function *function,
                               GHashTable *seen);

// interface.c
// The name in the heading of a function, to g_free; NULL if the directive is no such heading.
char *ptx_function_name(const char *directive);
// Adds the variable that the directive declares, if it declares one. A function's own local
// variables count for `owner`, which may be NULL.
void ptx_declare_variable(PtxReader *reader, const char *directive, Symbol *owner);
void ptx_read_kernel(PtxReader *reader, const char *heading, Block body);

// code.c
// Appends a directive with its names as `code` shows them.
void ptx_append_directive(GString *out, const char *text);
bool ptx_read_function(PtxReader *reader, Symbol *symbol, const char *heading, Block body,
                       GError **error);

// ops.c
uint32_t ptx_ops(const char *mnemonic, const char *operands, bool predicated);
