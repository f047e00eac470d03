// The Language table: how a kind of source file is written, and what compiles it.
#pragma once

#include "model/program.h"
#include "source/syntax.h"

struct Source;

// What a compiler's output says of itself, where that is the fixture. The caller frees the strings.
typedef struct ModuleHeader {
    DebugLevel debug;
    char *triple; // each may be NULL
    char *cpu;
} ModuleHeader;

typedef struct Language {
    const char *name;              // as `language:` takes it
    const char *title;             // for messages
    const char *const *extensions; // NULL-terminated
    const char *staged_extension;  // one more, that counts only after a stage's: `a.frag.glsl`

    const char *comment; // starts a comment that runs to the end of the line
    const Syntax *syntax;
    bool declares_as_c; // a name is declared only after a type; else any mention may declare it

    // The name of its default compiler. With none, a file is an include, unless one of the suite's
    // compilers claims its extension.
    const char *compiler;
    bool has_stages;    // `stage:` applies to it
    bool is_portable;   // by default it is compiled for every processor
    const char *sample; // a smallest kernel, with which `doctor` tries the targets; or NULL
    // Only a module has this: a compiler's output, whose lines are those of another file.
    ModuleHeader (*read_header)(const struct Source *source);
} Language;

// The built-in rows, up to one with no name.
extern const Language languages[];

// The language of a file's extension: among the suite's `own` (of Language; may be NULL), then the
// built-in ones. A file of no known language is read as C is.
const Language *language_of(const GPtrArray *own, const char *path);

// The language of that name, in any letter case; or NULL, with an ERROR_INPUT that suggests one.
const Language *language_named(const GPtrArray *own, const char *name, GError **error);

// A suite's own language, whose literals are in double quotes. It copies the strings.
Language *language_new(const char *name, const char *const *extensions, const char *comment);
void language_free(Language *language);
