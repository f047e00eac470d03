// libkarat: karat's checks, for a compiler's own unit tests.
//
// No function exits or prints. One that can fail returns false or NULL, and sets `*error`, unless
// `error` is NULL, to a message for karat_free. Text that is returned as `char *` is the caller's,
// also for karat_free; `const char *` lasts as long as the object that it came from. Every *_free
// takes NULL. Use the library from one thread at a time.
#ifndef KARAT_KARAT_H
#define KARAT_KARAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

// A figure that nobody stated, or that does not exist.
#define KARAT_UNKNOWN INT64_C(-1)

const char *karat_version(void);
void karat_free(char *text);

// The number of the one line of the file that has `text`; comments do not count. With no such line,
// or several, it is 0 and the error lists the candidates.
uint32_t karat_source_line(const char *path, const char *text, char **error);

// ---- The offline device ----

typedef struct KaratDevice KaratDevice;

// Its type table starts empty.
KaratDevice *karat_device_new(uint32_t plane);
void karat_device_free(KaratDevice *device);
// Adds the types of a target, such as "spirv" or "amdgpu:gfx1100".
bool karat_device_add_types(KaratDevice *device, const char *target, char **error);
// As `from:` in karat.yaml: "vulkan-minimum", "webgpu", "h100", or the path of a Vulkan profile.
// Add the types first: the target also says which Vulkan "vulkan-minimum" is the minimum of.
bool karat_device_from(KaratDevice *device, const char *name, char **error);
// As under `devices:` in karat.yaml: ("max_cube_dim", "256 256 64"), ("buffer_types", "f32 u32").
bool karat_device_set(KaratDevice *device, const char *property, const char *value, char **error);
// A numeric property. `axis` picks from the three of a dimension, and is else 0.
int64_t karat_device_get(const KaratDevice *device, const char *property, size_t axis);
// What `karat device --json` prints.
char *karat_device_json(const KaratDevice *device);

// ---- The kernel builder ----

typedef struct KaratKernel KaratKernel;

typedef enum KaratArgumentKind {
    KARAT_BUFFER,
    KARAT_TENSOR,
    KARAT_TENSOR_MAP,
    KARAT_SCALAR,
    KARAT_UNIFORM_BUFFER,
    KARAT_SAMPLER,
    KARAT_SAMPLED_IMAGE,
    KARAT_COMBINED_SAMPLER,
    KARAT_STORAGE_IMAGE,
} KaratArgumentKind;

typedef struct KaratLaunch {
    uint32_t cube_dim[3];
    uint32_t shared_bytes;
    uint32_t address_bits; // 32 or 64
} KaratLaunch;

// Copies the device. With NULL for it, no limit and no type is checked.
KaratKernel *karat_kernel_new(const char *name, const KaratDevice *device);
void karat_kernel_free(KaratKernel *kernel);
// `type` is an element such as "f32", "u8" or "bool", or a vector such as "f16x4". Returns the id:
// bindings count from 0, and so do the scalars of each type. A fault waits for karat_kernel_build.
int64_t karat_kernel_add(KaratKernel *kernel, KaratArgumentKind kind, const char *name,
                         const char *type, bool writable);
// An output in the memory of the buffer or tensor `input`, whose id it shares.
int64_t karat_kernel_add_inplace(KaratKernel *kernel, const char *name, const char *type,
                                 const char *input);
// `count` descriptors at one set and binding; others there are their aliases. `bytes` is a buffer's
// size, or 0. The kind is any but KARAT_SCALAR.
int64_t karat_kernel_add_descriptor(KaratKernel *kernel, KaratArgumentKind kind, const char *name,
                                    uint32_t set, uint32_t binding, uint32_t count, uint64_t bytes);
// What the compiled kernel asks of the device: the figures "push_constant_bytes", "param_bytes",
// "registers" (for each unit) and "max_units" (its launch bound), or one more name for
// "capabilities", "extensions" or "features". A fault waits for karat_kernel_build.
void karat_kernel_need(KaratKernel *kernel, const char *what, const char *value);
// Once, after the last argument. A NULL launch is cubes of 64 with 32-bit addresses. The error has
// every refusal, one a line.
bool karat_kernel_build(KaratKernel *kernel, const KaratLaunch *launch, char **error);

// These are KARAT_UNKNOWN, or "", before the build. Offsets are in bytes, in the info block.
const char *karat_kernel_warnings(const KaratKernel *kernel);
int64_t karat_kernel_bindings(const KaratKernel *kernel);
// Of a scalar's value, or of a buffer's length.
int64_t karat_kernel_offset(const KaratKernel *kernel, const char *argument);
int64_t karat_kernel_static_meta_offset(const KaratKernel *kernel);
int64_t karat_kernel_dynamic_meta_offset(const KaratKernel *kernel);

// ---- The kernel dump ----

typedef struct KaratDump KaratDump;

// Returns text from malloc, which the dump frees, or NULL to write nothing.
typedef char *(*KaratDumpText)(void *data);

// Starts the kernel's folder under `folder`, or for NULL under $KARAT_DUMP_DIR. With neither it
// returns NULL, on which the functions below do nothing, so call them unconditionally.
KaratDump *karat_dump_open(const char *folder, const char *kernel);
// Writes the next numbered file, such as "0003-inline.ll".
void karat_dump_pass(KaratDump *dump, const char *pass, const char *extension, KaratDumpText text,
                     void *data);
void karat_dump_file(KaratDump *dump, const char *name, const void *bytes, size_t size);
// Writes the index and frees the dump. Fails if any file could not be written.
bool karat_dump_close(KaratDump *dump, char **error);

// ---- Programs ----

typedef struct KaratProgram KaratProgram;

typedef enum KaratReadFlags {
    KARAT_UNOPTIMIZED = 1 << 0, // every load, store, call and condition needs a line
    KARAT_NO_DEBUG = 1 << 1,    // it must have no debug info
} KaratReadFlags;

typedef struct KaratFrame {
    const char *function;
    const char *file;
    uint32_t line;
    uint32_t column;
} KaratFrame;

// Reads SPIR-V, LLVM IR or bitcode, ELF, PTX, or generated source with #line directives. `source`
// is the file that it was compiled from, or NULL. `flags` are KaratReadFlags.
KaratProgram *karat_program_read(const void *bytes, size_t size, const char *source, uint32_t flags,
                                 char **error);
// Compiles a fixture in this process, with the karat.yaml above it. `tags`, such as "amdgpu O2",
// must leave one of its cases; NULL will do for a fixture that has one.
KaratProgram *karat_program_compile(const char *fixture, const char *tags, char **error);
void karat_program_free(KaratProgram *program);

// Runs the rules. Fails on any finding, warnings too.
bool karat_program_verify(const KaratProgram *program, char **error);
// Checks an expectation as a fixture writes it, without the "//@": `maps: "x * x" op fmul`.
bool karat_program_expect(KaratProgram *program, const char *expectation, char **error);
// The text of a golden: "code", "lines", "interface", "ir" or "log".
const char *karat_program_text(KaratProgram *program, const char *kind, char **error);

size_t karat_program_instruction_count(const KaratProgram *program);
// NULL past the last.
const char *karat_program_instruction(const KaratProgram *program, size_t index);
// Depth 0 is the instruction's own line, and 1 where that was inlined. False if there is none.
bool karat_program_frame(const KaratProgram *program, size_t index, size_t depth,
                         KaratFrame *frame);

// ---- Goldens ----

// Fails with a diff if the file differs, and if it is missing. Line ends and a BOM do not count.
bool karat_golden_compare(const char *path, const char *text, char **error);
// Writes the file, with its folders, in one step. Leaves one that is the same alone.
bool karat_golden_update(const char *path, const char *text, char **error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
