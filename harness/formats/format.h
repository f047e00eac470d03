// The Format table: the kinds of artifact, and reading a program back from one. Each format is a
// folder here and one row of `formats`.
#pragma once

#include "base/error.h"
#include "model/program.h"

typedef struct Format Format;

// Borrows all that it points to.
typedef struct Artifact {
    const Format *format;
    GBytes *bytes;
    struct LLVMOpaqueModule *module; // between LLVM's passes, a module in place of `bytes`
    // The arch to validate for, such as "vulkan1.2". NULL takes it from the artifact.
    const char *environment;
    const char *source_path; // for generated text, the file of a `#line` that names none; or NULL
    bool skip_validation;
    bool skip_variables;       // leave out scopes, variables and types, which nothing will ask for
    bool uses_installed_tools; // a newer spirv-val, or ptxas, on the PATH judges it
    uint32_t plane;   // the wave size of AMDGPU code that does not state its own; 0 if unknown
    const char *path; // the file that it came from, for the files that it names; or NULL
} Artifact;

struct Format {
    const char *name;        // as `output:` takes it
    const char *description; // in the list of what karat reads
    const char *extension;   // of its files

    // How to detect it: by its first four bytes, or by the first line of a text that any format's
    // pattern matches. Either may be NULL.
    const char *const *magic_numbers; // NULL-terminated
    const char *telling_line;

    Program *(*read)(const Artifact *artifact, GError **error);
    // The artifact as text for a person, or NULL if it cannot be printed. May itself be NULL.
    GBytes *(*print)(const Artifact *artifact);
    const char *printed_extension;
    // Judges the artifact without reading it, for `blame`. ERROR_INPUT has the validator's words.
    // May be NULL.
    bool (*validate)(const Artifact *artifact, GError **error);

    const Format *stands_for; // the format that it is a spelling of, or NULL
    bool reader_may_crash; // LLVM's readers of bitcode, objects and machine code do, on bad files
    bool needs_back_end;   // karat's own optimiser and back end take it on to any target
    bool is_source;        // it is source text, for any target
};

extern const Format spirv_format, llvm_format, elf_format, ptx_format, assembly_format, text_format;

// NULL-terminated.
extern const Format *const formats[];

// The format of that name. An unknown one is ERROR_INPUT, with the nearest.
const Format *format_named(const char *name, GError **error);

// Tells the format from the contents. Anything else is ERROR_INPUT, with the formats karat reads.
const Format *format_detect(GBytes *bytes, GError **error);

// Reads and validates. An artifact that cannot be read is ERROR_INPUT, with the cause. One that
// reads but does not validate is a Program whose `invalid` is set.
Program *artifact_read(const Artifact *artifact, GError **error);
