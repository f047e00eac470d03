// What the rules share: one pass over a program and its sources, and the way to report.
#pragma once

#include "base/files.h"
#include "check/rules.h"
#include "source/names.h"

// A frame, however many instructions have it.
typedef struct Site {
    const Frame *frame;
    const char *function;           // the frame's, or failing that the one that holds it
    const Instruction *instruction; // the first with this frame anywhere in its chain
    bool innermost;                 // some instruction is here, and not only inlined here
    Place place;                    // context_place
} Site;

typedef struct RuleContext {
    const RuleInput *input;
    const Program *program;
    Check check;           // of the rule that is running
    GArray *sites;         // of Site, in the order of the instructions
    bool has_lines;        // whether any instruction has one
    GPtrArray *sources;    // of Source: the program's files and includes, but the system's
    GPtrArray *includes;   // the paths of the files that the compile is known to have included
    GHashTable *templates; // the Sources that another's `#line` names
    GHashTable *marked;    // the name of each file in a `#line`, without its folder
    GHashTable *stale;     // the ProgramFiles whose text or checksum is not the file's

    GPtrArray *findings;
    GHashTable *reported;
    SourceNames *names;
} RuleContext;

RuleContext *context_new(const RuleInput *input, GPtrArray *findings);
void context_free(RuleContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleContext, context_free)

// As locator_place, but with no source where the text is not what the compiler read, or is the
// system's, so that the rules have nothing to hold against the line.
Place context_place(const RuleContext *context, const ProgramFile *file, uint32_t line);

// The names in the sources, indexed at the first call.
const SourceNames *context_names(RuleContext *context);

// The other source whose line the declaration has in place of one of its own file's, or NULL.
const Source *context_misfiled(RuleContext *context, const Declaration *declaration);

// Adds a finding of the running rule, or returns NULL if it has one with that message. The message
// must keep to what Finding says of a first line. A place with no line means the input's path.
Finding *rule_report(RuleContext *context, Place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// "function", "variable" or "member".
const char *declaration_kind_name(DeclarationKind kind);

// Whether the file's embedded text is of other text than the source's.
bool embedded_text_differs(const ProgramFile *file, const Source *source);

// Fills in `sources`, `includes`, `templates`, `marked` and `stale`.
void context_find_sources(RuleContext *context);

void rule_invalid(RuleContext *context);
void rule_no_lines(RuleContext *context);
void rule_no_statements(RuleContext *context);
void rule_no_variables(RuleContext *context);
void rule_stray_debug(RuleContext *context);
void rule_unvalidated(RuleContext *context);
void rule_unknown_file(RuleContext *context);
void rule_line_range(RuleContext *context);
void rule_not_code(RuleContext *context);
void rule_declaration(RuleContext *context);
void rule_unlocated(RuleContext *context);
void rule_call_site(RuleContext *context);
void rule_variable_scope(RuleContext *context);
void rule_argument_number(RuleContext *context);
void rule_debug_type(RuleContext *context);
void rule_source_text(RuleContext *context);
void rule_debug_changes_code(RuleContext *context);
