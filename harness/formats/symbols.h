// What the readers of LLVM IR, ELF and PTX share: who uses whom, and names as the source has them.
#pragma once

#include "model/program.h"

// clang 22 moves each OpenCL kernel's body into a function with this prefix, and calls that.
#define KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

// A function or a variable.
typedef struct Symbol {
    char *name;
    Function *function; // its instructions, if they were read
    bool is_import;     // a function that the artifact lacks
    bool is_kernel;
    bool is_used;
    bool is_visible;    // outside the artifact; only PTX sets it
    bool calls_unknown; // it has a call whose target cannot be told
    int64_t instructions;
    int64_t shared_bytes;
    int64_t shared_alignment;
    int64_t shared_order; // in memory; among equals the most aligned comes first
    int64_t local_bytes;
    int64_t registers;
    GHashTable *uses; // a set of Symbols, or NULL
} Symbol;

// A table from name to Symbol, which owns them.
GHashTable *symbols_new(void);
// Finds the symbol or adds it.
Symbol *symbols_get(GHashTable *symbols, const char *name);
void symbol_use(Symbol *user, Symbol *used);

// The sums over a function and all that it reaches.
typedef struct Reach {
    int64_t shared_bytes;
    int64_t local_bytes; // UNLIMITED with recursion, or a call whose target cannot be told
    int64_t registers;
} Reach;

// Also sets the kernel's imports and its count of instructions.
Reach symbol_reach(Symbol *root, Kernel *kernel);

// Adds a kernel under its source name, or under `symbol` if another has that name.
Kernel *kernels_add_symbol(GPtrArray *kernels, const char *symbol);

// Without mangling, parameters, hashes, places in the source, or the prefix of a kernel's body:
// "k<float>", or `qualified`, "ns::k<float>". It also takes a name from debug info.
char *symbol_demangle(const char *symbol, bool qualified);
// The same, unqualified, and with "<...>" for long template arguments.
const char *symbol_source_name(Program *program, const char *symbol);

// Whether a user who writes `wanted` means a function or a kernel of that name. Spaces do not
// count, and the namespaces or the template arguments may be left out: "k" means each "ns::k<T>".
bool symbol_name_matches(const char *name, const char *wanted);

// Appends the first `length` bytes of a symbol as `code` shows it: a kernel's body is "NAME.body",
// and the hashes of the file's path that compilers put in private names are left out.
void symbol_append(GString *out, const char *symbol, size_t length);

// Leaves one function for each kernel. A body that was inlined and that nothing calls is dropped;
// any other is put after its wrapper, whose instructions become housekeeping if it calls the body.
// Scopes and variables follow their instructions.
void symbols_hide_wrappers(GHashTable *symbols, Program *program);

// Drops each declaration that repeats an earlier one, as a wrapper's and a header's do.
void declarations_drop_repeats(Program *program);

// Gives out "%load1", "%load2", "%fmul1": adding an instruction renames only those of its kind.
// `counts` is a table from g_hash_table_new(NULL, NULL).
const char *value_name_next(Program *program, GHashTable *counts, const char *stem, size_t length);

// Sets each instruction's address to its index, for a format that has no addresses.
void program_number_instructions(Program *program);

// A row of a table that gives instructions their OpClass bits.
typedef struct OpPattern {
    const char *pattern; // a name, in which "*" stands for any characters
    uint32_t ops;
} OpPattern;

// The bits of the first row that matches; the last row must be {"*", …}.
uint32_t ops_matching(const OpPattern *table, const char *name);
