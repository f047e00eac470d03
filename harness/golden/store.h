// The only code that changes a golden folder. It follows no link within the folder.
#pragma once

#include "base/error.h"

typedef struct GoldenStore GoldenStore;

// Makes the folder and locks it. If another process has the lock it waits, or without `wait` fails
// with G_FILE_ERROR_AGAIN. Other failures here and below are ERROR_MACHINE.
GoldenStore *golden_store_open(const char *folder, bool wait, GError **error);
void golden_store_free(GoldenStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoldenStore, golden_store_free)

// `name` is relative to the folder. The file is at every moment whole, old or new.
bool golden_store_write(GoldenStore *store, const char *name, const char *text, GError **error);

// Also removes the folders that this leaves empty.
bool golden_store_remove(GoldenStore *store, const char *name, GError **error);

// Removes what a killed update left, unless an update is running.
void golden_store_sweep(const char *folder);
