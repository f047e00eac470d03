// Reading the words, quoted texts and numbers of a directive's value.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

// Splits at spaces and commas, but not within quotes, which it removes, or brackets, nor at the
// spaces round an "=", unless what follows has an "=" of its own: "A= B=1" is two words.
GPtrArray *words_split(const char *value, GError **error);

bool words_number(const char *word, int64_t least, int64_t most, int64_t *number, GError **error);

// These take something from the front of `*at`, with the spaces after it.
void words_skip_spaces(const char **at);
// Up to the next space or quote. Never NULL.
char *words_take(const char **at);
// Whether that keyword, in any letter case, was there.
bool words_take_keyword(const char **at, const char *keyword);
// A text in double quotes, within which \" is a quote and \\ a backslash. It may not be blank.
char *words_take_text(const char **at, GError **error);
// A regular expression between slashes, which may not match the empty text.
GRegex *words_take_regex(const char **at, GError **error);
// Fails if anything is left.
bool words_end(const char *at, GError **error);
