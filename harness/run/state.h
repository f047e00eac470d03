// The folder `.karat`, where a run leaves what the next command may want. Git ignores it.
#pragma once

#include "model/result.h"
#include "suite/config.h"

// The absolute path of a file or folder in it.
char *state_path(const Config *config, const char *name);
// Makes the folder.
bool state_prepare(const Config *config, GError **error);

// The set of ids that failed when they last ran.
GHashTable *state_failed_ids(const Config *config);
// Brings that set up to date. With `whole`, the run had every case that there is.
void state_note_failures(const Config *config, const RunResult *run, bool whole);
