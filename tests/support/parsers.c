#include "tests/support/parsers.h"

#include <dlfcn.h>

#include "check/rules.h"
#include "formats/containers/container.h"
#include "formats/sass/sass.h"
#include "golden/lines_text.h"
#include "suite/fixture.h"

// No file is there, so nothing that an input names is read.
static const char nowhere[] = "/nonexistent";

static void feed_directives(const uint8_t *bytes, size_t size) {
    g_autoptr(Config) config = config_empty(nowhere);
    Source *source = source_from_text("/nonexistent/k.cl", NULL, (const char *)bytes, size, NULL);
    g_autoptr(Fixture) fixture = source ? fixture_from_source(config, "k.cl", source) : NULL;
    if (fixture && fixture->cases->len > 0)
        case_settings(fixture->cases->pdata[0]);
}

// Takes the program, which may be NULL.
static void use_program(Program *taken) {
    g_autoptr(Program) program = taken;
    if (!program)
        return;
    g_autoptr(Locator) locator = locator_new((const char *[]){nowhere, NULL}, NULL);
    g_autoptr(GPtrArray) findings = findings_new();
    rules_run(
        &(RuleInput){.program = program, .locator = locator, .path = "k", .unoptimized = true},
        findings);
    g_free(program_code(program));
    g_free(lines_text(program, locator, findings));
}

// A crash within LLVM abandons what the reader held, so a first reading hides from the leak
// checker.
static bool crashes_llvm(const Artifact *artifact) {
    void (*const hide)(void) = dlsym(RTLD_DEFAULT, "__lsan_disable");
    void (*const show)(void) = dlsym(RTLD_DEFAULT, "__lsan_enable");
    if (!artifact->format->reader_may_crash || !hide || !show)
        return false;
    hide();
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = artifact_read(artifact, &error);
    show();
    return !program && strstr(error->message, "LLVM crashed");
}

static void feed_artifact(const Format *format, const uint8_t *bytes, size_t size) {
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    // The validator is not ours.
    const Artifact artifact = {.format = format, .bytes = copy, .skip_validation = true};
    if (!crashes_llvm(&artifact))
        use_program(artifact_read(&artifact, NULL));
}

// What the parts hold is for the other parsers.
static void feed_containers(const uint8_t *bytes, size_t size) {
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    g_autoptr(GPtrArray) parts = parts_of_bytes(copy, "k", NULL);
    for (guint i = 0; parts && i < parts->len; i++) {
        g_autoptr(GBytes) unpacked = part_unpack(parts->pdata[i], NULL);
        g_free(part_title(parts->pdata[i]));
    }
}

Program *parser_read_cubin(const uint8_t *bytes, size_t size, GError **error) {
    static const char mark[] = "\n== listing ==\n";
    const uint8_t *end = size > 0 ? memmem(bytes, size, mark, strlen(mark)) : NULL;
    if (!end || end == bytes)
        return NULL;
    g_autoptr(GBytes) copy = g_bytes_new(bytes, (size_t)(end - bytes));
    g_autofree char *listing = g_strndup((const char *)end, size - (size_t)(end - bytes));
    g_autoptr(Object) object = object_open(copy, error);
    return object && object->header.e_machine == EM_CUDA
               ? cubin_read_listing(&(Artifact){.bytes = copy}, object, listing, error)
               : NULL;
}

static void feed_sass(const uint8_t *bytes, size_t size) {
    use_program(parser_read_cubin(bytes, size, NULL));
}

static void feed_spirv(const uint8_t *bytes, size_t size) {
    feed_artifact(&spirv_format, bytes, size);
}

static void feed_ptx(const uint8_t *bytes, size_t size) {
    feed_artifact(&ptx_format, bytes, size);
}

static void feed_elf(const uint8_t *bytes, size_t size) {
    feed_artifact(&elf_format, bytes, size);
}

static void feed_llvm(const uint8_t *bytes, size_t size) {
    feed_artifact(&llvm_format, bytes, size);
}

static void feed_generated(const uint8_t *bytes, size_t size) {
    feed_artifact(&text_format, bytes, size);
}

// The first line is also the text to look for.
static void feed_source(const uint8_t *bytes, size_t size) {
    g_autoptr(Source) source =
        source_from_text(size % 2 ? "k.cl" : "k.ll", NULL, (const char *)bytes, size, NULL);
    if (!source)
        return;
    uint32_t found = 0;
    source_find(source, source_line_text(source, 1), &found, NULL);
    for (uint32_t line = 0; line <= source_line_count(source) + 1; line++)
        g_free(source_line_name(source, line, NULL));
    line_map_free(line_map_new(source, NULL, NULL));
}

const Parser parsers[PARSER_TOTAL] = {
    {"directives", feed_directives},
    {"spirv", feed_spirv},
    {"ptx", feed_ptx},
    {"generated", feed_generated},
    {"source", feed_source},
    {"elf", feed_elf},
    {"sass", feed_sass},
    {"containers", feed_containers},
    {"llvm", feed_llvm},
};
