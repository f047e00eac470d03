// `golden: digest`: one file for a fixture, with a line for each case. Tabs part its key, a hash of
// each kind, and each kernel's figures:
//     cpu-x86-64.p32.O2.lines	code=5f1c… lines=90ab…	k: instructions=18 stack=0
#pragma once

#include "model/result.h"
#include "suite/fixture.h"

#define DIGEST_KIND "digest"
#define DIGEST_NAME "cases." DIGEST_KIND

char *digest_path(const Config *config, const char *fixture);

typedef struct DigestLine {
    char *text;      // with no newline
    uint32_t number; // in the file; 0 for a new line
} DigestLine;

// Maps each key in the file to its DigestLine. A file that is not there has none. NULL, with
// ERROR_INPUT, if it cannot be read or has a key twice.
GHashTable *digest_read(const char *path, GError **error);

// Changes to digest files, gathered so that each file is written once.
typedef struct DigestEdits DigestEdits;
DigestEdits *digest_edits_new(void);
void digest_edits_free(DigestEdits *edits);

// Takes in a Difference of that kind, for the file at the absolute `path`: the lines that its diff
// removes go, and its `actual` comes.
void digest_edits_add(DigestEdits *edits, const char *path, const Difference *difference);

// The paths of the files, sorted.
GPtrArray *digest_edits_paths(const DigestEdits *edits);
// The new text of one of them, or NULL if no line is left.
char *digest_edits_text(const DigestEdits *edits, const char *path);
