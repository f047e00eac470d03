// One directive, parsed: `[amdgpu,!O0] name: value`.
#pragma once

#include "directive/settings.h"
#include "directive/table.h"
#include "model/finding.h"

// A source line by its text: "text", or "util.h":"text".
typedef struct LineText {
    const char *file; // NULL for the file that the case's lines are in
    const char *text;
} LineText;

typedef struct Mapping {
    LineText line;
    uint32_t op;             // an OpClass, or 0 for any
    const GPtrArray *frames; // the functions of `in`, innermost first; or NULL
} Mapping;

// What is NULL, or UNKNOWN, may be anything.
typedef struct VariableClaim {
    const char *name;
    const char *type;
    int64_t argument;
    const GPtrArray *frames; // as in Mapping
    LineText line;           // on which it can be read
} VariableClaim;

typedef struct FileCheck {
    const GPtrArray *prefixes; // empty for `none`
    const GPtrArray *options;  // FileCheck's own
    OutputKind kind;
} FileCheck;

typedef struct Search {
    const char *text;
    GRegex *regex; // in place of `text`
    OutputKind kind;
    int64_t count; // for `count`
} Search;

typedef struct Sweep {
    const char *macro;
    const GPtrArray *values;
    GHashTable *listed; // the same, as a set
} Sweep;

typedef struct GoldenChoice {
    uint32_t kinds; // output_bit
    bool digest;
    const GPtrArray *passes; // the names after "passes="
} GoldenChoice;

typedef struct KnownBug {
    Check check;
    const char *text; // that the failure's first line has, or NULL
    const char *kind; // the name of the golden that differs, or NULL
} KnownBug;

typedef struct RuleChoice {
    uint64_t rules; // check_bit
    bool has_all;
} RuleChoice;

// What a value says. Which member it is goes with the directive's parser.
typedef union DirectiveValue {
    const GPtrArray *list; // of strings; an axis's values are in canonical form
    const char *name;
    int64_t cube_dim[3];
    bool checked;
    uint32_t address_bits;
    SpirvDebug spirv_debug;
    double seconds;
    uint64_t mebibytes; // 0 for `none`
    Bind bind;
    Sweep sweep;
    GoldenChoice golden;
    KnownBug known_bug;
    RuleChoice rules;
    Mapping mapping;
    VariableClaim variable;
    Search search;
    FileCheck filecheck;
    const GArray *budget; // of BudgetTerm
} DirectiveValue;

typedef struct Directive {
    DirectiveId id;
    Origin origin;    // borrows its file
    GPtrArray *scope; // tags, each with "!" before it if it must be absent
    char *text;       // the value as written
    DirectiveValue value;
    uint32_t reads;           // the outputs that an expectation searches, as output_bit
    bool needs_program;       // it is an expectation that a refused kernel cannot meet
    bool needs_lines_to_fail; // it holds for any program that has no debug info
    GArray *owned;            // all that `value` points to
} Directive;

// Indexed by DirectiveId, and NULL-terminated.
extern const char *const directive_names[];
Role directive_role(DirectiveId id);
// Whether its value has a text in quotes.
bool directive_is_quoted(DirectiveId id);

// Puts what the directive says into the settings, which then borrow from it.
void directive_apply(const Directive *directive, Settings *settings);

// Parses what follows "//@". A fault is an ERROR_INPUT with the nearest valid word, and no place.
Directive *directive_parse(const char *text, Origin origin, GError **error);
void directive_free(Directive *directive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directive, directive_free)

// An array that owns its Directives.
GPtrArray *directives_new(void);

// Adds a directive, unless `directives` decides the same thing for the same scope already.
bool directives_add(GPtrArray *directives, const char *text, Origin origin, GError **error);
