#include "suite/fixture.h"

#include "base/files.h"
#include "base/text.h"
#include "suite/matrix.h"
#include "suite/scope.h"

Language language_of(const char *path) {
    static const char *const extensions[] = {"comp", "hlsl", "spvasm", "cl", "ll", NULL};
    const int language = word_index(path_extension(path), extensions);
    return language < 0 ? LANGUAGE_OTHER : (Language)language;
}

static bool code_has(const Source *source, const char *text) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (strstr(source_line_code(source, line), text))
            return true;
    return false;
}

// The first quoted text after `key`, or NULL.
static char *quoted_after(const Source *source, const char *key) {
    for (uint32_t line = 1; line <= source_line_count(source); line++) {
        const char *at = strstr(source_line_code(source, line), key);
        const char *quote = at ? strchr(at + strlen(key), '"') : NULL;
        if (quote)
            return g_strndup(quote + 1, strcspn(quote + 1, "\""));
    }
    return NULL;
}

// The matrix needs these before any compiler has read the module.
static void read_module_header(Fixture *fixture) {
    const Source *source = fixture->source;
    if (fixture->language == LANGUAGE_SPIRV_ASSEMBLY) {
        fixture->module_debug = code_has(source, "NonSemantic.Shader.DebugInfo") ? DEBUG_FULL
                                : code_has(source, "OpLine ")                    ? DEBUG_LINES
                                                                                 : DEBUG_NONE;
    } else if (fixture->language == LANGUAGE_LLVM) {
        fixture->module_debug = code_has(source, "FullDebug")        ? DEBUG_FULL
                                : code_has(source, "!DICompileUnit") ? DEBUG_LINES
                                                                     : DEBUG_NONE;
        g_autofree char *triple = quoted_after(source, "target triple");
        g_autofree char *cpu = quoted_after(source, "\"target-cpu\"");
        for (size_t i = 0; triple && targets[i] && !fixture->module_arch; i++)
            if ((fixture->module_arch = g_strdup(targets[i]->arch_of_module(triple, cpu))))
                fixture->module_target = targets[i];
    }
}

static bool needs_a_program(const Directive *directive) {
    const DirectiveId id = directive->id;
    if (id == DIRECTIVE_CONTAINS || id == DIRECTIVE_ABSENT || id == DIRECTIVE_COUNT)
        return directive->kind != OUTPUT_LOG;
    return id == DIRECTIVE_MAPS || id == DIRECTIVE_UNMAPPED || id == DIRECTIVE_FILECHECK ||
           id == DIRECTIVE_BUDGET;
}

// Why the directive would never take effect, or NULL.
static const char *why_idle(const Fixture *fixture, const Directive *directive) {
    const char *reason = "its scope matches no case of this fixture";
    const bool wants_ir = directive->id == DIRECTIVE_GOLDEN && directive->bits & 1U << OUTPUT_IR;
    const bool only_lines =
        directive->id == DIRECTIVE_GOLDEN && directive->bits == 1U << OUTPUT_LINES;
    for (guint i = 0; i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        if (!scope_could_hold(directive, test))
            continue;
        if (needs_a_program(directive) && case_expects_error(test))
            reason = "it would never be checked: each of its cases expects an `error`";
        else if (wants_ir && !case_has_ir(test))
            reason = "only a case that goes through LLVM has `ir`";
        else if (only_lines && test->debug == DEBUG_NONE)
            reason = "a case at `debug: none` has no `lines` golden";
        else
            return NULL;
    }
    return reason;
}

static void check_directives_take_effect(Fixture *fixture, const GPtrArray *own) {
    for (guint i = 0; i < own->len; i++) {
        const Directive *directive = own->pdata[i];
        const char *reason = why_idle(fixture, directive);
        if (!reason)
            continue;
        Finding *finding =
            findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, directive->origin.line,
                         "%s: %s", directive_names[directive->id], reason);
        enum { CASES_SHOWN = 6 };
        for (guint j = 0; j < MIN(fixture->cases->len, CASES_SHOWN); j++)
            finding_append(finding, "%s %s", j == 0 ? "the cases:" : "          ",
                           ((const Case *)fixture->cases->pdata[j])->key);
    }
}

static bool has_code(const Source *source) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (*source_line_code(source, line))
            return true;
    return false;
}

static void case_free(void *data) {
    g_free(((Case *)data)->id);
    g_free(data);
}

static Fixture *fixture_new(const Config *config, const char *name) {
    Fixture *fixture = g_new(Fixture, 1);
    *fixture = (Fixture){
        .config = config,
        .name = g_strdup(name),
        .path = g_canonicalize_filename(name, config->fixtures),
        .language = language_of(name),
        .module_debug = DEBUG_LINES,
        .layers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .cases = g_ptr_array_new_with_free_func(case_free),
        .findings = findings_new(),
    };
    return fixture;
}

Fixture *fixture_from_source(const Config *config, const char *name, Source *source) {
    Fixture *fixture = fixture_new(config, name);
    fixture->source = source;
    for (guint i = 0; i < config->overrides->len; i++) {
        const Override *override = config->overrides->pdata[i];
        if (override_matches(config, override, name))
            g_ptr_array_add(fixture->layers, g_ptr_array_ref(override->directives));
    }
    GPtrArray *own = directives_read(source, fixture->findings);
    g_ptr_array_add(fixture->layers, own);
    // A mistyped `variants` would make an unknown tag of each of its names.
    if (fixture->findings->len == 0)
        scope_check_words(config, fixture->layers, own, fixture->findings);
    if (!has_code(source))
        findings_add(fixture->findings, CHECK_COMPILE, fixture->path, 1,
                     "the fixture is empty: it has no code");
    read_module_header(fixture);
    if (fixture->findings->len == 0)
        matrix_expand(fixture);
    if (fixture->findings->len == 0)
        check_directives_take_effect(fixture, own);
    if (fixture->findings->len > 0)
        g_ptr_array_set_size(fixture->cases, 0);
    return fixture;
}

Fixture *fixture_load(const Config *config, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, config->fixtures);
    g_autoptr(GError) error = NULL;
    Source *source = source_load(path, &error);
    if (source)
        return fixture_from_source(config, name, source);
    Fixture *fixture = fixture_new(config, name);
    findings_add(fixture->findings, CHECK_COMPILE, path, 1, "%s", error->message);
    return fixture;
}

Fixture *fixture_for_artifact(const Config *config, Source *source, uint32_t opt,
                              DebugLevel debug) {
    Fixture *fixture = fixture_new(config, source_path(source));
    fixture->source = source;
    fixture->language = LANGUAGE_OTHER;
    const char *arch = cpu_target.default_arch;
    const Case test = {fixture, "",    &cpu_target, arch, cpu_target.default_plane(arch),
                       opt,     debug, .key = ""};
    g_ptr_array_add(fixture->cases, g_memdup2(&test, sizeof test));
    return fixture;
}

void fixture_free(Fixture *fixture) {
    g_ptr_array_unref(fixture->cases);
    g_ptr_array_unref(fixture->layers);
    g_ptr_array_unref(fixture->findings);
    g_clear_pointer(&fixture->source, source_free);
    g_free(fixture->module_arch);
    g_free(fixture->name);
    g_free(fixture->path);
    g_free(fixture);
}

const Case *fixture_find_case(const Fixture *fixture, const char *key) {
    for (guint i = 0; i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        if (g_str_equal(test->key, key))
            return test;
    }
    return NULL;
}

bool fixture_owns(const Fixture *fixture, const Directive *directive) {
    return directive->origin.file != fixture->config->path;
}
