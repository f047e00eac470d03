// Joins a program's files and line numbers to the lines of source that they mean.
#pragma once

#include "model/program.h"
#include "source/line_map.h"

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

// Says that the program was compiled here from the main file, with those `defines` (NAME or
// NAME=VALUE), which must outlive the locator. Its paths are then right as they stand, and no tail
// of one is tried, unless the main file is itself a module that was built elsewhere.
void locator_set_compiled_here(Locator *locator, const GPtrArray *defines);
bool locator_compiled_here(const Locator *locator);

// The file on disk that `path` means, or NULL. One file always gives the same pointer.
const Source *locator_open(Locator *locator, const char *path);

// That file, or failing it the embedded text, or NULL.
const Source *locator_source(Locator *locator, const ProgramFile *file);

typedef struct Place {
    // NULL where the text cannot be had, or `#line` directives leave the line in doubt.
    const Source *source;
    // The physical line in `source`, which may be past its end; else the number as given.
    uint32_t line;
    const char *path;     // of `source`, else as the artifact has it
    const char *function; // that the artifact says it is in, or NULL; see source_line_name
} Place;

// Follows `#line` directives back to the physical line. `file` may be NULL.
Place locator_place(Locator *locator, const ProgramFile *file, uint32_t line);
// The same for a frame, with its function.
Place locator_frame_place(Locator *locator, const Frame *frame);

// What the source's `#line` directives do.
const LineMap *locator_line_map(Locator *locator, const Source *source);

// Whether the file is a compiler's or a library's own.
bool locator_is_system(Locator *locator, const ProgramFile *file);
// The innermost frame of the chain that is in no system header; NULL if all are.
const Frame *locator_user_frame(Locator *locator, const Frame *frame);

// The place as goldens name it: source_line_name, after "util.h: " if it is not in the main file,
// or "recipe.tmpl:500" where there is no text. The locator owns the string.
const char *locator_name(Locator *locator, Place place);
