// Joins a program's files and line numbers to the lines of source that they mean.
#pragma once

#include "model/program.h"
#include "source/source.h"

typedef struct Locator Locator;

// `roots` are the folders, NULL-terminated, in which a relative path is looked for, in order. A
// path that is in none is tried there by its ever shorter tails, for artifacts built elsewhere.
// `own_languages` are a suite's, or NULL; they must outlive it.
Locator *locator_new(const char *const *roots, const GPtrArray *own_languages);
void locator_free(Locator *locator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Locator, locator_free)

// Lends the locator the file under test, which it then need not read. Lines of other files are
// named with their file.
void locator_set_main(Locator *locator, const Source *source);

// The file on disk that `path` means, or NULL. One file always gives the same pointer.
const Source *locator_open(Locator *locator, const char *path);

// That file, or failing it the embedded text, or NULL.
const Source *locator_source(Locator *locator, const ProgramFile *file);

typedef struct Place {
    // NULL where the text cannot be had, or `#line` directives leave the line in doubt.
    const Source *source;
    // The physical line in `source`, which may be past its end; else the number as given.
    uint32_t line;
    const char *path; // of `source`, else as the artifact has it
} Place;

// Follows `#line` directives back to the physical line. `file` may be NULL.
Place locator_place(Locator *locator, const ProgramFile *file, uint32_t line);

// The place as goldens name it: source_line_name, after "util.h: " if it is not in the main file,
// or "recipe.tmpl:500" where there is no text. The locator owns the string.
const char *locator_name(Locator *locator, Place place);
