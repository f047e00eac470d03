// Records what a piece of work depends on outside this process: each file that it read or looked
// for, each program that it ran, and the environment. file_read and process_run note their own;
// code that reaches outside in another way must note it, or spoil the recording.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Inputs Inputs;

// Notes go to the recording that started last, until it is paused or finished. With none they cost
// nothing. The other four take NULL.
Inputs *inputs_start(void);
void inputs_pause(Inputs *inputs);
void inputs_resume(Inputs *inputs);
// For work that takes turns: gives the recording that notes went to until now, or NULL.
Inputs *inputs_exchange(Inputs *inputs);
// Spoils it if an input has changed since it started.
void inputs_finish(Inputs *inputs);
// Whether a finished recording is sound, and each input is still as it was.
bool inputs_unchanged(const Inputs *inputs);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

// Its contents and where its links lead, or that it is a folder or not there.
void inputs_note_file(const char *path);
// The same for a folder and all that is under it.
void inputs_note_tree(const char *path);
// The whole environment, and the program by its file's stamp. A bare name is noted in each folder
// of the PATH, which `additions` may set (NAME=VALUE; or NULL). `folder` is where it runs, or NULL.
void inputs_note_program(const char *name, const char *folder, const char *const *additions);
// g_getenv, with a note.
const char *inputs_getenv(const char *name);
// All that a finished recording has.
void inputs_note_all(const Inputs *other);
// What is in a temporary folder is the work's own.
void inputs_ignore_folder(const char *path);
// The work is done by a program that may remember what it read for this process before.
void inputs_reach_back(void);
// The work could go another way on the same inputs.
void inputs_spoil(void);

// The inputs and their states, as "a(ayay)" and floating. NULL if the recording is spoiled.
GVariant *inputs_to_variant(const Inputs *inputs);
// Whether each of those is still in that state.
bool inputs_still_hold(GVariant *recorded);
