// Reads a cubin: an ELF file whose instructions only NVIDIA's nvdisasm can print.
#pragma once

#include "formats/elf/object.h"
#include "formats/format.h"

// ERROR_MACHINE if there is no nvdisasm on the PATH.
Program *cubin_read(const Artifact *artifact, const Object *object, GError **error);

// The same, given what `nvdisasm -c` prints for it.
Program *cubin_read_listing(const Artifact *artifact, const Object *object, const char *listing,
                            GError **error);
