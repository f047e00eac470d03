// A compiler's output, and reading a program back from it.
#pragma once

#include <llvm-c/Types.h>

#include "artifact/program.h"
#include "base/error.h"

// Borrows all that it points to.
typedef struct Artifact {
    Format format;
    GBytes *bytes;
    LLVMModuleRef module; // for FORMAT_LLVM, a module in memory in place of `bytes`
    // For SPIR-V, the environment to validate for, such as "vulkan1.2". NULL takes it from the
    // module.
    const char *environment;
    const char *source_path; // for FORMAT_TEXT, the file of a `#line` that names none; or NULL
    bool skip_validation;
} Artifact;

// Reads and validates. An artifact that cannot be read is ERROR_INPUT, with the cause. One that
// reads but does not validate is a Program whose `invalid` is set.
Program *artifact_read(const Artifact *artifact, GError **error);

// Tells the format from the contents. Anything else is ERROR_INPUT, with the formats karat reads.
bool artifact_detect(GBytes *bytes, Format *format, GError **error);

// Reads a file of any format, within the limit for an artifact.
Program *artifact_read_file(const char *path, GError **error);

// The readers behind artifact_read, one a format.
Program *spirv_read(const Artifact *artifact, GError **error);
Program *llvm_read(const Artifact *artifact, GError **error);
Program *elf_read(const Artifact *artifact, GError **error);
Program *ptx_read(const Artifact *artifact, GError **error);
Program *generated_text_read(const Artifact *artifact, GError **error);

// The Kernels of a module, without the cost of reading its instructions.
GPtrArray *llvm_kernels(LLVMModuleRef module);

// Whether the validator accepts a module. If not, ERROR_INPUT has its words.
bool spirv_validate(GBytes *module, const char *environment, GError **error);
