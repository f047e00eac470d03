// What a build gives, as text: its goldens, and what `contains` and `show` read.
#pragma once

#include "build/build.h"

// With the suite's `normalize` applied, and as golden_clean leaves it. NULL if the build has no
// such output. The build owns it.
const char *build_output(Build *build, OutputKind kind);

// Appends the outputs of those kinds that the build has, each under a heading if `headings`.
void build_append_outputs(Build *build, uint32_t kinds, bool headings, GString *out);

// A copy of the text without the source's directive lines, so that no directive can match itself.
char *text_without_directives(const char *text, const Source *source);
