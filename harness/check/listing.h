// A program beside its source, as the HTML report shows it.
#pragma once

#include "artifact/locator.h"

// Compact JSON text, since a run holds thousands. Files are named relative to `root`.
char *listing_new(const Program *program, Locator *locator, const char *root);
