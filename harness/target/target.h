// The targets that karat compiles for. Each is one file here and one row of `targets`.
#pragma once

#include "formats/format.h"
#include "offline_device/device.h"

// How printf reaches the host.
typedef enum PrintfStyle {
    PRINTF_CALL,     // the call stays as it is
    PRINTF_HOSTCALL, // AMDGPU's __ockl_printf_* sequence
    PRINTF_VPRINTF,  // CUDA's vprintf, with the arguments in a buffer
} PrintfStyle;

// What LLVM and clang need to know of one arch at one plane size. The strings are never freed.
typedef struct Backend {
    const char *triple;
    const char *cpu;
    const char *features;
    const char *cpu_option; // clang's, such as "-mcpu="; NULL if it takes none
    const char *clang_cpu;  // where clang does not know `cpu`, the nearest that it does; else NULL
    const char *clang_option; // one more that clang needs for this arch and plane, or NULL
    const char *libclc;       // its file in libclc's folder, or NULL
    const char *file_name;    // of the artifact, in a dump
    PrintfStyle printf_style;
    uint32_t kernel_convention; // an LLVMCallConv
    bool emits_object;          // and not text
    bool has_assembly;          // it can print its object as assembly too
    bool position_independent;
    bool fixed_triple;    // a module's own triple could ask for another object format than ELF
    bool embeds_source;   // whether its tools accept DWARF 5, with checksums and source text
    bool needs_libdevice; // it has no instruction and no library call for exp, log and their like
    bool single_use;      // a module leaves state behind that spoils the next one in the process
    void (*initialise)(void); // registers the back end with LLVM; may be called again
} Backend;

// How another target's artifact becomes this one's, through programs that karat does not link.
typedef struct LastStep {
    const struct Target *from;
    const char *const *programs; // all that making and reading it needs, NULL-terminated
    const char *source;          // where to get them
    const char *file_name;       // of what the command writes
    // Adds the words of the command to a strings_new array.
    void (*command)(GPtrArray *words, const char *arch, uint32_t opt, DebugLevel debug,
                    const char *input);
    // What the command says of code that must first be linked, and the option that puts that off.
    const char *unlinked_message;
    const char *unlinked_option;
} LastStep;

typedef struct Target {
    const char *name;
    const char *default_arch;
    const Format *format; // of its artifacts
    const char *language; // the name of one that is for this target by default, or NULL
    bool is_processor;    // a portable kernel is compiled for it by default
    bool is_host;         // the default where neither the compiler nor the language has one
    // Every arch that the back end knows, NULL-terminated. Never freed.
    const char *const *(*arches)(void);
    // The arch for a module with this triple and CPU (NULL if it names none), or NULL if the triple
    // is another target's.
    const char *(*arch_of_module)(const char *triple, const char *cpu);
    // Whether a module for `cpu` is one for `arch`. NULL where a validator judges that.
    bool (*is_same_arch)(const char *arch, const char *cpu);
    uint32_t (*default_plane)(const char *arch);
    // The plane sizes that the arch can run. Each is a power of two, so they are OR-ed together.
    uint32_t (*planes)(const char *arch);
    void (*register_types)(Device *device, const char *arch);
    Backend (*backend)(const char *arch, uint32_t plane);
    const LastStep *last_step; // or NULL
} Target;

// The arch of a back end that is given no processor. No list of `arches` has it.
#define GENERIC_ARCH "generic"

// NULL-terminated.
extern const Target *const targets[];

// The one that `is_host`.
const Target *target_host(void);

// Reads "amdgpu" or "amdgpu:gfx1201". `arch` is NULL if it names none.
bool target_parse(const char *word, const Target **target, const char **arch, GError **error);

// The target and arch of a module with this triple and CPU (which may be NULL), or NULL.
const Target *target_of_module(const char *triple, const char *cpu, const char **arch);

// Whether an artifact for this triple and CPU (which may be NULL) is one for the target and arch.
bool target_fits(const Target *target, const char *arch, const char *triple, const char *cpu);

// The row's `backend`, for GENERIC_ARCH too.
Backend target_backend(const Target *target, const char *arch, uint32_t plane);

// Adds to a strings_new array the options that tell clang the triple and the processor.
void backend_add_clang_options(const Backend *backend, GPtrArray *options);

// For the targets' own files.
extern const Target spirv_target, amdgpu_target, nvptx_target, sass_target, cpu_target;

enum {
    PLANES_UP_TO_128 = 255,
    USE_AS_NUMBER = USE_CONVERSION | USE_ARITHMETIC | USE_BUFFER,
};

// Registers what every target has: the integers, `f32`, `f64` and `bool`.
void target_register_common_types(Device *device);

// Adds to a strings_new array the processors that a registered back end has for `triple`, without
// its placeholders ("generic").
void target_add_processors(GPtrArray *names, const char *triple);
