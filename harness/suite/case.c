// What a fixture's directives mean for one of its cases.
#include "base/text.h"
#include "compilers/compiler.h"
#include "suite/fixture.h"

static bool names_all_rules(const Directive *directive) {
    return (directive->id == DIRECTIVE_DENY || directive->id == DIRECTIVE_ALLOW) &&
           directive->value.rules.has_all;
}

// The directives of one layer that hold for the case. `all` goes first, so that a rule's name wins.
static GPtrArray *holding(const Case *test, const GPtrArray *layer) {
    GPtrArray *found = g_ptr_array_new();
    gint general = 0;
    for (guint i = 0; i < layer->len; i++)
        if (scope_holds(layer->pdata[i], &test->axes, test->fixture->layers))
            g_ptr_array_insert(found, names_all_rules(layer->pdata[i]) ? general++ : -1,
                               layer->pdata[i]);
    return found;
}

static void apply_directives(const Case *test, Settings *settings) {
    const GPtrArray *layers = test->fixture->layers;
    bool replaced[DIRECTIVE_TOTAL] = {false}; // a fixture's own list replaces the suite's
    g_autoptr(GPtrArray) own = holding(test, layers->pdata[layers->len - 1]);
    for (guint i = 0; i < own->len; i++) {
        const DirectiveId id = ((const Directive *)own->pdata[i])->id;
        replaced[id] = directive_role(id) == ROLE_LIST;
    }
    for (guint layer = 0; layer < layers->len; layer++) {
        const bool is_own = layer + 1 == layers->len;
        g_autoptr(GPtrArray) directives =
            is_own ? g_ptr_array_ref(own) : holding(test, layers->pdata[layer]);
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            if (directive_role(directive->id) == ROLE_ONE
                    ? directive == scope_decide(layers, &test->axes, directive->id)
                    : is_own || !replaced[directive->id])
                directive_apply(directive, settings);
        }
    }
}

static void drop_goldens_not_made(Settings *settings) {
    if (settings->debug == DEBUG_NONE)
        settings->goldens &= ~(output_bit(OUTPUT_LINES) | output_bit(OUTPUT_DEBUG));
    if (!compiler_has_ir(settings->compiler))
        settings->goldens &= ~output_bit(OUTPUT_IR);
    if (settings_expect_error(settings))
        settings->goldens &= output_bit(OUTPUT_LOG);
}

static bool tests_only_assembly(const Settings *settings) {
    const uint32_t texts = output_bit(OUTPUT_ASSEMBLY) | output_bit(OUTPUT_LOG);
    for (guint i = 0; i < settings->expectations->len; i++) {
        const Directive *directive = settings->expectations->pdata[i];
        if (directive->needs_program && !(directive->reads & texts))
            return false;
    }
    return settings_skip_optimiser(settings) && settings->goldens == 0 && settings->denied == 0 &&
           settings->expectations->len + settings->errors->len > 0;
}

static Settings *resolve(const Case *test) {
    const Fixture *fixture = test->fixture;
    const Config *config = fixture->config;
    const Axes *axes = &test->axes;
    Settings *settings = settings_new(fixture->source, axes->target, axes->arch, axes->plane);
    settings->id = test->id;
    settings->root = config->root;
    settings->compiler = test->compiler;
    settings->names_triple = fixture->module_target == axes->target;
    settings->languages = config->languages;
    settings->normalizers = config->normalizers;
    settings->opt = axes->opt;
    settings->debug = axes->debug;
    settings->validators = config->validators;
    if (axes->debug == DEBUG_FULL)
        settings->goldens |= output_bit(OUTPUT_DEBUG);
    settings->keep_debug = source_language(fixture->source)->read_header != NULL;
    apply_directives(test, settings);
    axes_add_swept(axes, settings->defines);
    config_apply_device(config, settings->device_name, &settings->device, NULL);
    settings_finish_defines(settings);
    drop_goldens_not_made(settings);
    settings->only_assembly = tests_only_assembly(settings);
    return settings;
}

// `list` asks for none, and a worker only for its own cases.
const Settings *case_settings(const Case *test) {
    if (!test->settings)
        ((Case *)test)->settings = resolve(test);
    return test->settings;
}

const Case *case_undebugged(const Case *test) {
    return test->undebugged;
}

char *case_golden_path(const Case *test, OutputKind kind) {
    return g_strconcat(test->fixture->config->golden, "/", test->fixture->name, "/", test->key, ".",
                       output_names[kind], NULL);
}

char *case_command(const Case *test, const char *command) {
    g_autoptr(GString) words = g_string_new(command);
    if (test->fixture->config->swapped)
        shell_append(g_string_append(words, " --compiler"), test->fixture->config->swapped);
    return shell_karat(words->str, test->id);
}
