// Where the names of some sources are declared and called. It is read from tokens, with no
// compiler, so every doubt is settled in favour of "it may be".
#pragma once

#include "source/source.h"

typedef struct SourceNames SourceNames;
typedef struct SourceName SourceName;

// `sources` is of Source, which must outlive the result. `defines` are NAME or NAME=VALUE, or NULL.
SourceNames *source_names_new(const GPtrArray *sources, const GPtrArray *defines);
void source_names_free(SourceNames *names);

// The symbol of a name such as "sum" or "tiles::sum<float>". NULL if the sources never spell it,
// as with built-ins, operators and what a compiler makes up.
const SourceName *source_names_find(const SourceNames *names, const char *name);

// Whether the sources declare a function that can only be reached by a call with its name.
bool source_name_is_plain_function(const SourceName *symbol);

// Whether the line is in a statement that may declare the symbol.
bool source_names_declared_at(const SourceNames *names, const SourceName *symbol,
                              const Source *source, uint32_t line);

// Whether the line has a call's name or one of its brackets, or starts the call's statement.
bool source_names_called_at(const SourceNames *names, const SourceName *symbol,
                            const Source *source, uint32_t line);

// Whether the line is in the use of a macro that could stand for any call or declaration.
bool source_names_macro_at(const SourceNames *names, const Source *source, uint32_t line);
