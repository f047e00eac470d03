#include "tests/support/parsers.h"

#include "check/rules.h"
#include "formats/format.h"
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

static void feed_artifact(const Format *format, const uint8_t *bytes, size_t size) {
    g_autoptr(GBytes) copy = g_bytes_new(bytes, size);
    // The validator is not ours.
    g_autoptr(Program) program =
        artifact_read(&(Artifact){.format = format, .bytes = copy, .skip_validation = true}, NULL);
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
        g_free(source_line_name(source, line));
    source_line_marks(source);
}

const Parser parsers[PARSER_TOTAL] = {
    {"directives", feed_directives},
    {"spirv", feed_spirv},
    {"ptx", feed_ptx},
    {"generated", feed_generated},
    {"source", feed_source},
    {"elf", feed_elf},
    {"llvm", feed_llvm},
};
