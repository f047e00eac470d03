// The compilers that need no `karat.yaml`. They are data, in compilers/external/presets.yaml.
#pragma once

#include "compilers/external/external.h"

// Of ExternalCompiler. Never freed.
const GPtrArray *presets(void);
