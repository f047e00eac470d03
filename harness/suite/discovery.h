// Which files of a suite are fixtures.
#pragma once

#include "suite/config.h"

// A folder with a file of this name holds no fixtures. Dump folders get one.
#define IGNORE_MARKER ".karat-ignore"

// The names of the files under the fixtures folder, includes too, sorted. A folder that cannot be
// examined is ERROR_INPUT.
GPtrArray *discovery_list_files(const Config *config, GError **error);

typedef enum FileRole {
    FILE_FIXTURE,
    FILE_OTHER,
    FILE_WITH_IDLE_DIRECTIVES, // no compiler takes it, so nothing would read them
} FileRole;

// `path` is absolute, and may lie outside the fixtures folder, as an include's does. For
// FILE_WITH_IDLE_DIRECTIVES, `line` is that of the first.
FileRole discovery_role(const Config *config, const char *path, uint32_t *line);

// Adds the CHECK_DIRECTIVE error for such a file.
void discovery_report_idle(const char *path, uint32_t line, GPtrArray *findings);
