// Whole files and folders.
#pragma once

#include "base/error.h"

// Reads a regular file of at most `limit` bytes; a NUL follows the data, outside its size.
// `what` names the limit in the refusal: "a source", "an artifact". Failures are ERROR_INPUT.
GBytes *file_read(const char *path, size_t limit, const char *what, GError **error);

// file_read, then text_decode.
char *file_read_text(const char *path, size_t limit, const char *what, GError **error);

// A text that changes when the file does, and starts with that time in microseconds. NULL if there
// is no such file.
char *file_stamp(const char *path);

// Creates the parent folders and writes the file in place. Failures are ERROR_MACHINE.
bool file_write(const char *path, const void *data, size_t size, GError **error);

// A new private folder under $TMPDIR, removed with all in it when its g_autoptr leaves scope.
typedef struct Scratch {
    char *path;
} Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

// Deletes a file or a folder with its contents. Never follows a link.
void folder_remove(const char *path);

// The names in a folder, sorted by byte. NULL, with ERROR_INPUT, if it cannot be read.
GPtrArray *folder_list(const char *path, GError **error);

// What follows `folder` and a slash in `path`, or NULL if `path` is not under it.
const char *path_under(const char *path, const char *folder);

// The way from `folder` to `path`, with ".." as needed. Both must be absolute and canonical.
char *path_relative(const char *path, const char *folder);

// The absolute path with no link in it, as far as it exists.
char *path_real(const char *path);

// What follows the last slash or backslash: an artifact may come from Windows.
const char *path_name(const char *path);

// What follows the last dot of the file's name, or "".
const char *path_extension(const char *path);

// Whether a glob matches a name. "*" also matches slashes, and "**/" no folder at all.
bool path_matches(const char *glob, const char *name);

// A copy of the text in which paths under `folder` start from there.
char *path_strip_folder(const char *text, const char *folder);
