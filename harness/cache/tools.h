// The builds of karat and of all that it compiles with in its own process.
#pragma once

#include <glib.h>

void tools_append_identity(GString *out);
