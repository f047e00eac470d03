#include "suite/fixture.h"

#include "base/files.h"
#include "base/text.h"
#include "directive/reader.h"
#include "suite/idle.h"
#include "suite/matrix.h"

static void read_module_header(Fixture *fixture) {
    const Language *language = source_language(fixture->source);
    if (!language->read_header)
        return;
    const ModuleHeader header = language->read_header(fixture->source);
    fixture->module_debug = header.debug;
    if (header.triple)
        fixture->module_target = target_of_module(header.triple, header.cpu, &fixture->module_arch);
    g_free(header.triple);
    g_free(header.cpu);
}

static bool has_code(const Source *source) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (*source_line_code(source, line))
            return true;
    return false;
}

// What a back end prints for an empty module is worth a test: its version line, say.
static bool tests_back_end_alone(const GPtrArray *directives) {
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        if (directive->id == DIRECTIVE_PIPELINE && !*directive->value.name)
            return true;
    }
    return false;
}

static void case_free(void *data) {
    Case *test = data;
    g_clear_pointer(&test->settings, settings_free);
    g_free(test->id);
    g_free(test);
}

Fixture *fixture_new(const Config *config, const char *name) {
    Fixture *fixture = g_new(Fixture, 1);
    *fixture = (Fixture){
        .config = config,
        .name = g_strdup(name),
        .path = g_canonicalize_filename(name, config->fixtures),
        .module_debug = DEBUG_LINES,
        .layers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .cases = g_ptr_array_new_with_free_func(case_free),
        .by_key = g_hash_table_new(g_str_hash, g_str_equal),
        .findings = findings_new(),
    };
    return fixture;
}

// The language that the last of the layers' `language` directives names, or NULL. With a `stage`,
// `a.glsl` is what `a.frag.glsl` is.
static const Language *stated_language(const Fixture *fixture) {
    const Directive *directive = scope_decide(fixture->layers, NULL, DIRECTIVE_LANGUAGE);
    if (directive)
        return language_named(fixture->config->languages, directive->value.name, NULL);
    for (const Language *language = languages; language->name; language++)
        if (g_strcmp0(language->staged_extension, path_extension(fixture->name)) == 0 &&
            !source_language(fixture->source)->compiler)
            return language;
    return NULL;
}

// Reads the source again if the layers so far give it another language.
static void follow_language(Fixture *fixture) {
    const Language *language = stated_language(fixture);
    if (!language || language == source_language(fixture->source))
        return;
    g_autoptr(Source) first = fixture->source;
    size_t size = 0;
    const char *data = g_bytes_get_data(source_bytes(first), &size);
    fixture->source = source_from_text(source_path(first), language, data, size, NULL);
}

// A file's own `language` is written with the comment marker that its name gives it.
static GPtrArray *read_layers(Fixture *fixture) {
    g_autoptr(GPtrArray) overrides = config_overrides_of(fixture->config, fixture->name);
    for (guint i = 0; i < overrides->len; i++)
        g_ptr_array_add(fixture->layers,
                        g_ptr_array_ref(((Override *)overrides->pdata[i])->directives));
    follow_language(fixture);
    GPtrArray *own = directives_read(fixture->source, fixture->path, fixture->findings);
    g_ptr_array_add(fixture->layers, own);
    g_autofree char *marker = g_strdup(source_language(fixture->source)->comment);
    follow_language(fixture);
    const Language *language = source_language(fixture->source);
    if (!g_str_equal(marker, language->comment))
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "language: %s starts a comment with %s, and not %s: name it in an override "
                     "in " CONFIG_NAME,
                     language->title, language->comment, marker);
    return own;
}

Fixture *fixture_from_source(const Config *config, const char *name, Source *source) {
    Fixture *fixture = fixture_new(config, name);
    fixture->source = source;
    const GPtrArray *own = read_layers(fixture);
    // A mistyped `variants` would make an unknown tag of each of its names.
    if (fixture->findings->len == 0)
        config_check_names(config, fixture->layers, own, fixture->findings);
    if (!has_code(fixture->source) && !tests_back_end_alone(own))
        findings_add(fixture->findings, CHECK_COMPILE, fixture->path, 1,
                     "the fixture is empty: it has no code");
    read_module_header(fixture);
    if (fixture->findings->len == 0)
        matrix_expand(fixture);
    if (fixture->findings->len == 0)
        idle_check_fixture(fixture);
    if (fixture->findings->len > 0)
        g_ptr_array_set_size(fixture->cases, 0);
    return fixture;
}

Fixture *fixture_load(const Config *config, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, config->fixtures);
    g_autoptr(GError) error = NULL;
    Source *source = source_load(path, language_of(config->languages, name), &error);
    if (source)
        return fixture_from_source(config, name, source);
    Fixture *fixture = fixture_new(config, name);
    findings_add(fixture->findings, CHECK_COMPILE, path, 1, "%s", error->message);
    return fixture;
}

void fixture_free(Fixture *fixture) {
    g_hash_table_unref(fixture->by_key);
    g_ptr_array_unref(fixture->cases);
    g_ptr_array_unref(fixture->layers);
    g_ptr_array_unref(fixture->findings);
    g_clear_pointer(&fixture->source, source_free);
    g_free(fixture->name);
    g_free(fixture->path);
    g_free(fixture);
}

const Case *fixture_find_case(const Fixture *fixture, const char *key) {
    return fixture->cases->len > 0 ? g_hash_table_lookup(fixture->by_key, key) : NULL;
}
