#include "cache/cache.h"

#include "base/text.h"
#include "cache/store.h"
#include "cache/tools.h"

// Texts are bytes, since they need not be UTF-8.
#define FINDING_TYPE "(uuubayay)"
// Inputs, findings, outputs, dependencies, kernels, the listing, the checks that ran, and whether
// it was valid.
#define ENTRY_TYPE "(a(ayay)a" FINDING_TYPE "a(uay)aayayaytb)"

struct Cache {
    Store *store;
    GChecksum *run; // of all that the cases share
    json_t *versions;
    // The last fixture's text, and `run` with that added.
    GBytes *source;
    GChecksum *fixture;
};

static void add_bytes(GChecksum *sum, const void *data, size_t size) {
    g_checksum_update(sum, (const guchar *)&size, sizeof size);
    if (size > 0)
        g_checksum_update(sum, data, (gssize)size);
}

static void add_text(GChecksum *sum, const char *text) {
    add_bytes(sum, text, text ? strlen(text) : 0);
}

// The resolved settings follow from these texts, so no new setting can be left out of the key.
Cache *cache_new(const Config *config, const char *folder, uint64_t most_bytes,
                 const char *options) {
    g_autoptr(GVariant) files = config->inputs ? inputs_to_variant(config->inputs) : NULL;
    if (config->inputs && !files)
        return NULL;
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){store_new(folder, most_bytes), g_checksum_new(G_CHECKSUM_SHA256),
                     .versions = json_object()};
    // A finding names `karat.yaml` by the way from here.
    g_autofree char *here = g_get_current_dir();
    add_text(cache->run, here);
    g_autoptr(GString) tools = g_string_new(NULL);
    tools_append_identity(tools);
    add_bytes(cache->run, tools->str, tools->len);
    add_bytes(cache->run, files ? g_variant_get_data(files) : NULL,
              files ? g_variant_get_size(files) : 0);
    add_text(cache->run, config->root);
    add_text(cache->run, config->swapped);
    add_text(cache->run, options);
    return cache;
}

static void forget_fixture(Cache *cache) {
    g_clear_pointer(&cache->source, g_bytes_unref);
    g_clear_pointer(&cache->fixture, g_checksum_free);
}

void cache_free(Cache *cache) {
    forget_fixture(cache);
    g_checksum_free(cache->run);
    json_decref(cache->versions);
    store_free(cache->store);
    g_free(cache);
}

bool cache_take_versions(Cache *cache, json_t *toolchain) {
    g_autoptr(json_t) before = json_copy(cache->versions);
    json_object_update(cache->versions, toolchain);
    return !json_equal(before, cache->versions);
}

// An upgrade may leave a compiler's own program as it was, as one of a Python package does.
static void add_versions(GChecksum *sum, const Cache *cache, const Case *test) {
    g_autofree char *other_name = g_strconcat(test->compiler->name, " (compiler)", NULL);
    add_text(sum, test->compiler->name);
    add_text(sum, json_text_at(cache->versions, test->compiler->name));
    add_text(sum, json_text_at(cache->versions, other_name));
}

static char *key_of(Cache *cache, const Case *test) {
    GBytes *source = source_bytes(test->fixture->source);
    if (cache->source != source) {
        forget_fixture(cache);
        cache->source = g_bytes_ref(source);
        cache->fixture = g_checksum_copy(cache->run);
        add_bytes(cache->fixture, g_bytes_get_data(source, NULL), g_bytes_get_size(source));
    }
    g_autoptr(GChecksum) sum = g_checksum_copy(cache->fixture);
    add_text(sum, test->fixture->path);
    add_text(sum, test->id);
    add_versions(sum, cache, test);
    return g_strdup(g_checksum_get_string(sum));
}

GVariant *findings_pack(const GPtrArray *findings) {
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a" FINDING_TYPE));
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_variant_builder_add(&list, "(uuub^ay^ay)", finding->check, finding->severity,
                              finding->line, finding->file != NULL,
                              finding->file ? finding->file : "", finding->message);
    }
    return g_variant_ref_sink(g_variant_builder_end(&list));
}

static void unpack_findings(GVariant *list, GPtrArray *findings) {
    GVariantIter each;
    g_variant_iter_init(&each, list);
    uint32_t check = 0;
    uint32_t severity = 0;
    uint32_t line = 0;
    gboolean has_file = FALSE;
    const char *file = NULL;
    const char *message = NULL;
    while (g_variant_iter_next(&each, "(uuub^&ay^&ay)", &check, &severity, &line, &has_file, &file,
                               &message))
        findings_add(findings, (Check)check, has_file ? file : NULL, line, "%s", message)
            ->severity = (Severity)severity;
}

// An output that the build lacks is compared as an empty one.
static GVariant *pack_outputs(const Build *build) {
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a(uay)"));
    for (OutputKind kind = 0; kind < OUTPUT_TOTAL; kind++)
        if (build->settings.goldens & output_bit(kind))
            g_variant_builder_add(&list, "(u^ay)", kind,
                                  build->outputs[kind] ? build->outputs[kind] : "");
    return g_variant_builder_end(&list);
}

static void unpack_outputs(GVariant *list, Build *build) {
    GVariantIter each;
    g_variant_iter_init(&each, list);
    uint32_t kind = 0;
    for (const char *text; g_variant_iter_next(&each, "(u^&ay)", &kind, &text);)
        if (kind < OUTPUT_TOTAL && !build->outputs[kind])
            build->outputs[kind] = g_strdup(text);
}

void cache_put(Cache *cache, const Case *test, const Checked *checked, GVariant *findings,
               const Inputs *inputs) {
    GVariant *states = inputs_to_variant(inputs);
    if (!states)
        return;
    Build *build = checked->build;
    g_autoptr(GString) kernels = g_string_new(NULL);
    json_append(kernels, build_kernels(build), JSON_COMPACT);
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new("(@*@*@*^aay^ay^aytb)", states, findings, pack_outputs(build),
                      strings_vector(build->compiled->dependencies), kernels->str,
                      checked->listing ? checked->listing : "", checked->ran,
                      build->program && !build->program->invalid));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(entry);
    g_autofree char *key = key_of(cache, test);
    store_put(cache->store, key, bytes);
}

bool cache_get(Cache *cache, const Case *test, Checked *checked) {
    g_autofree char *key = key_of(cache, test);
    g_autoptr(GBytes) bytes = store_get(cache->store, key);
    if (!bytes)
        return false;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autoptr(GVariant) states = NULL;
    g_autoptr(GVariant) findings = NULL;
    g_autoptr(GVariant) outputs = NULL;
    g_autofree const char **dependencies = NULL;
    const char *kernels = NULL;
    const char *listing = NULL;
    gboolean was_valid = FALSE;
    g_variant_get(entry, "(@*@*@*^a&ay^&ay^&aytb)", &states, &findings, &outputs, &dependencies,
                  &kernels, &listing, &checked->ran, &was_valid);
    if (!inputs_still_hold(states))
        return false;
    Build *build = checked->build = build_empty(case_settings(test));
    unpack_findings(findings, build->findings);
    unpack_outputs(outputs, build);
    for (const char **path = dependencies; *path; path++)
        compiled_add_dependency(build->compiled, *path);
    build->kernels = json_loads(kernels, 0, NULL);
    build->was_valid = was_valid;
    checked->listing = *listing ? g_strdup(listing) : NULL;
    return true;
}
