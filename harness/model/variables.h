// What a debugger shows beside lines: scopes, variables and their types. The Program owns them all;
// see program_add_scope.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct Function;
struct ProgramFile;

// Where the source has something. The line is 0, and the file may be NULL, if the artifact has
// none.
typedef struct Position {
    const struct ProgramFile *file;
    uint32_t line;
    uint32_t column;
} Position;

typedef enum TypeKind {
    TYPE_BASIC,     // with an `encoding`
    TYPE_POINTER,   // to `base`; its `name` is "", or "&" or "&&" for a reference
    TYPE_ARRAY,     // `count` of `base`
    TYPE_VECTOR,    // the same; a matrix is a vector of vectors
    TYPE_COMPOSITE, // a struct, class or union, with `members`
    TYPE_ENUM,      // whose `members` have their value as their offset, and no type
    TYPE_ALIAS,     // a typedef of `base`
    TYPE_QUALIFIED, // `base`, with `name` as the qualifier: "const"
    TYPE_OTHER,     // `name` says what the reader found
} TypeKind;

typedef struct Member {
    const char *name; // "" for a base class or an anonymous member
    const struct Type *type;
    int64_t offset_bits; // UNKNOWN if the artifact has none
    int64_t bits;        // of a bit field, or as the artifact states it; else UNKNOWN
} Member;

// Types may form circles, in a bad artifact even with no composite among them. NULL is `void`, or a
// type that the artifact does not give.
typedef struct Type {
    TypeKind kind;
    const char *name;     // "" if it has none
    const char *keyword;  // of a composite: "struct", "class" or "union"; or NULL
    const char *encoding; // "float", "signed", "unsigned", "boolean", "signed_char", …; or NULL
    int64_t bits;         // or UNKNOWN
    const struct Type *base;
    int64_t count;   // or UNKNOWN
    GArray *members; // of Member
} Type;

typedef enum ScopeKind {
    SCOPE_UNIT,     // a compile unit, or a namespace in one
    SCOPE_FUNCTION, // a function that has code of its own
    SCOPE_INLINED,  // one inlined call of a function; its parent is the scope of the call
    SCOPE_BLOCK,
} ScopeKind;

// Scopes are concrete: each inlined call has its own, with its own blocks and variables.
typedef struct Scope {
    ScopeKind kind;
    const char *name; // a function's, as a Frame has it; else ""
    const struct Scope *parent;
    Position start;     // of the function or the block
    Position call;      // for SCOPE_INLINED
    int64_t parameters; // how many a function's type has, `this` too; or UNKNOWN
    const Type *result; // a function's
} Scope;

typedef enum Storage {
    STORAGE_REGISTER, // also a value of an IR
    STORAGE_MEMORY,
    STORAGE_CONSTANT,
    STORAGE_COMPUTED, // by an expression, or from pieces that are stored in different ways
} Storage;

// A run of instructions at each of which a debugger that stops before it can read a variable.
typedef struct LiveRange {
    const struct Function *function; // NULL for everywhere, as with a global
    uint32_t first;                  // indices of the function's instructions
    uint32_t end;
    Storage storage;
    // A constant's value, else what tells this place from another: "VGPR3", "fbreg -16", "%fmul1",
    // "bits 0-31: VGPR0, bits 32-63: VGPR1". It has no line number, path or raw id. May be NULL.
    const char *detail;
} LiveRange;

// A variable that is described but was optimised out is here too, with no location.
typedef struct Variable {
    const char *name;
    const Type *type;
    const Scope *scope; // NULL if the artifact gives none
    Position declared;
    int64_t argument;   // a parameter's number as the artifact has it, from 1; UNKNOWN for the rest
    bool is_global;     // static storage, or a global that the optimiser made local
    bool is_artificial; // such as `this`
    // One of the records that give it a location stands under no scope, or under another
    // function's. `stray_function` is then that function's name, or "" for no scope; else NULL.
    const char *stray_function;
    GArray *ranges; // of LiveRange; those of one function are in order, and do not overlap
} Variable;

// The function or the inlined call that a scope is, or is in; or NULL.
const Scope *scope_function(const Scope *scope);

// The type as C would write it, without its members: "const float *", "Tile", "float[4]".
char *type_text(const Type *type);

// Adds a range after the others, and joins it to the last if it goes on from that.
void variable_add_range(Variable *variable, LiveRange range);
