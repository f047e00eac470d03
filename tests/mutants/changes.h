// What a mutant changed, in the words of the stock tools. A change is a line "PLACE: TEXT", with
// the words that differ as «old→new».
#pragma once

#include "tests/mutants/mutants.h"

void describe_spirv(const Subject *subject, Mutant mutant, GPtrArray *changes);
void describe_elf(const Subject *subject, Mutant mutant, GPtrArray *changes);
void describe_ptx(const Subject *subject, Mutant mutant, GPtrArray *changes);
void describe_llvm(const Subject *subject, Mutant mutant, GPtrArray *changes);
void describe_generated(const Subject *subject, Mutant mutant, GPtrArray *changes);

void add_change(GPtrArray *changes, const char *place, const char *text);
// Pairs the lines that a diff takes out with those that it puts in.
void add_differences(GPtrArray *changes, const char *place, const char *before, const char *after);
// Adds "no tool shows it" if there is no other change.
void add_unseen(GPtrArray *changes, const char *place);

// What a tool prints when the bytes are in the file "in", with single spaces and no encodings.
char *tool_output(const char *const *arguments, GBytes *bytes);
void add_tool_differences(GPtrArray *changes, const char *place, const char *const *arguments,
                          GBytes *original, GBytes *mutant);

char *regex_replace(const char *text, const char *pattern, const char *replacement);
