// One program beside its source, in the page that the HTML report uses.
#pragma once

#include "base/error.h"
#include "source/locator.h"

// Writes the page to `path`, or to standard output for "-". `title` names the artifact. `findings`
// stand on their lines, and may be NULL. Failures are ERROR_MACHINE.
bool html_write_program(const char *path, const char *title, const Program *program,
                        Locator *locator, const GPtrArray *findings, GError **error);
