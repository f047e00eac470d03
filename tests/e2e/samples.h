// Small suites for the end-to-end tests. Each is written into the working directory.
#pragma once

#include "model/program.h"
#include "tests/support/test.h"

// The kernels, in which "x * x" is one line, of the function `square`.
extern const char opencl_kernel[];
extern const char glsl_kernel[];

#define AMDGPU_GOLDEN "golden/k.cl/amdgpu-gfx1201.p32.O2.lines"
#define SPIRV_GOLDEN "golden/k.comp/spirv-vulkan1.2.p32.O2.lines"

// Write fixtures/k.cl and fixtures/k.comp, with these lines first.
void put_opencl(const char *directives);
void put_glsl(const char *directives);

// A suite whose `.gen` fixtures are shell scripts that print their own artifact, as generated text.
// `more` is further keys of that compiler, each line indented by four spaces.
void put_script_suite(const char *more);
// A fixture of that suite which passes, and whose code has `word`.
void put_script(const char *name, const char *word);

// Runs `karat ARGUMENTS`, which must exit with that status. Returns all that it printed.
#define karat(status, ...) all_printed(assert_exit(status, sh("karat " __VA_ARGS__)))

static inline const char *all_printed(Outcome outcome) {
    return outcome.all;
}

// The path and checksum of every golden.
const char *goldens(void);
// The case of that id, or whose id starts so, in a JSON report.
const json_t *case_in(const char *report, const char *id);

// The program of an artifact that must be readable.
Program *program_in(const char *path);
