// Text as people save and type it, and lists of strings.
#pragma once

#include "base/error.h"

// Bytes as clean text: no BOM, and LF for CRLF. Other bytes stay, valid UTF-8 or not.
// UTF-16 or a NUL is ERROR_INPUT, "`name` ...: save it as UTF-8".
char *text_decode(const char *data, size_t size, const char *name, GError **error);

// A copy that is safe on a terminal and in XML: valid UTF-8, with each control character but tab
// and newline spelled \xNN.
char *text_printable(const char *text);

// A copy with every `old` replaced.
char *text_replace(const char *text, const char *old, const char *replacement);

size_t text_count_lines(const char *text);

// Equal but for ASCII letter case.
bool word_equal(const char *left, const char *right);

// The index of `word` in the NULL-terminated `words`, in any letter case, or -1.
int word_index(const char *word, const char *const *words);

// The one of `words` that `word` is most likely a slip for, or NULL if none is near.
const char *word_nearest(const char *word, const char *const *words);

// "unknown `what` 'word'; did you mean 'x'?", or with the list of `words` if none is near.
char *word_unknown(const char *what, const char *word, const char *const *words);

// word_index, but a word that is not there is an ERROR_INPUT with word_unknown's message.
int word_choose(const char *what, const char *word, const char *const *words, GError **error);

// Appends one word of a shell command, quoted if it needs it, after a space unless it is the first.
void shell_append(GString *command, const char *word);

// "karat COMMAND OPERAND" for a shell, with karat named as it was started. `operand` may be NULL.
char *shell_karat(const char *command, const char *operand);

// An array that owns its strings. Its pdata is NULL-terminated, and never NULL itself.
GPtrArray *strings_new(void);
void strings_sort(GPtrArray *strings);
bool strings_contain(const GPtrArray *strings, const char *string);
// Adds a copy unless the array has that string already.
void strings_add_once(GPtrArray *strings, const char *string);
const char *const *strings_vector(const GPtrArray *strings);
char *strings_join(const GPtrArray *strings, const char *separator);
