// The kernel's word that a file was saved or removed. Not every file system gives it.
#pragma once

#include <glib.h>

typedef struct FileEvents FileEvents;

// Never fails: where the kernel has nothing to give, there are no events.
FileEvents *file_events_new(void);
void file_events_free(FileEvents *events);

// Asks for the events of the folder that this file is in, or would be in.
void file_events_follow(FileEvents *events, const char *path);

// Waits for events, or for a signal, and returns their paths: none if the time ran out.
GPtrArray *file_events_wait(FileEvents *events, int milliseconds);
