// What a fixture's directives mean for one of its cases.
#include "base/text.h"
#include "suite/scope.h"

const Directive *case_directive(const Case *test, DirectiveId id) {
    const GPtrArray *layers = test->fixture->layers;
    const Directive *best = NULL;
    for (guint layer = layers->len; layer-- > 0 && !best;) {
        const GPtrArray *directives = layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            if (directive->id == id && (!best || directive->scope->len >= best->scope->len) &&
                scope_holds(directive, test))
                best = directive;
        }
    }
    return best;
}

GPtrArray *case_directives(const Case *test, DirectiveId id) {
    const GPtrArray *layers = test->fixture->layers;
    GPtrArray *found = g_ptr_array_new();
    for (guint layer = 0; layer < layers->len; layer++) {
        const GPtrArray *directives = layers->pdata[layer];
        const guint from_suite = found->len;
        for (guint i = 0; i < directives->len; i++) {
            Directive *directive = directives->pdata[i];
            if (directive->id == id && scope_holds(directive, test))
                g_ptr_array_add(found, directive);
        }
        if (layer + 1 == layers->len && found->len > from_suite && directive_role(id) == ROLE_LIST)
            g_ptr_array_remove_range(found, 0, from_suite);
    }
    return found;
}

const Case *case_undebugged(const Case *test) {
    const GPtrArray *cases = test->fixture->cases;
    for (guint i = 0; test->debug != DEBUG_NONE && i < cases->len; i++) {
        const Case *other = cases->pdata[i];
        if (other->debug == DEBUG_NONE && other->arch == test->arch && other->opt == test->opt &&
            other->plane == test->plane && other->variant == test->variant)
            return other;
    }
    return NULL;
}

const ExternalCompiler *case_compiler(const Case *test) {
    const Config *config = test->fixture->config;
    if (config->compilers->len == 0)
        return NULL;
    const Directive *directive = case_directive(test, DIRECTIVE_COMPILER);
    const ExternalCompiler *compiler = NULL;
    if (!directive)
        return config_compiler_for(config, test->fixture->name);
    config_find_compiler(config, directive->text, &compiler, NULL);
    return compiler;
}

bool case_has_ir(const Case *test) {
    const ExternalCompiler *compiler = case_compiler(test);
    const Language language = test->fixture->language;
    return compiler ? compiler->output == FORMAT_LLVM
                    : language == LANGUAGE_OPENCL || language == LANGUAGE_LLVM;
}

bool case_expects_error(const Case *test) {
    return case_directive(test, DIRECTIVE_ERROR) != NULL;
}

uint32_t case_golden_kinds(const Case *test) {
    const Directive *directive = case_directive(test, DIRECTIVE_GOLDEN);
    uint32_t kinds = directive ? (uint32_t)directive->bits
                               : 1U << OUTPUT_CODE | 1U << OUTPUT_LINES | 1U << OUTPUT_INTERFACE;
    if (test->debug == DEBUG_NONE)
        kinds &= ~(1U << OUTPUT_LINES);
    if (!case_has_ir(test))
        kinds &= ~(1U << OUTPUT_IR);
    return case_expects_error(test) ? kinds & 1U << OUTPUT_LOG : kinds;
}

char *case_golden_path(const Case *test, OutputKind kind) {
    return g_strconcat(test->fixture->config->golden, "/", test->fixture->name, "/", test->key, ".",
                       output_names[kind], NULL);
}

// Adds each word of a list setting, as a path from `folder` if that is not NULL.
static void add_words(GPtrArray *list, const Case *test, DirectiveId id, const char *folder) {
    g_autoptr(GPtrArray) directives = case_directives(test, id);
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        for (guint j = 0; j < directive->words->len; j++) {
            const char *word = directive->words->pdata[j];
            g_ptr_array_add(list, folder ? g_canonicalize_filename(word, folder) : g_strdup(word));
        }
    }
}

static size_t macro_name_length(const char *define) {
    return strcspn(define, "=(");
}

// Of two values for one macro the later wins, without the compiler's complaint.
static void drop_redefined(GPtrArray *defines) {
    for (guint i = defines->len; i-- > 0;) {
        const size_t length = macro_name_length(defines->pdata[i]);
        for (guint later = i + 1; later < defines->len; later++) {
            if (macro_name_length(defines->pdata[later]) == length &&
                strncmp(defines->pdata[later], defines->pdata[i], length) == 0) {
                g_ptr_array_remove_index(defines, i);
                break;
            }
        }
    }
}

static void add_defines(Settings *settings, const Case *test) {
    const struct {
        const char *name;
        int64_t value;
    } own[] = {
        {"PLANE_DIM", settings->plane},
        {"CUBE_DIM_X", settings->cube_dim[0]},
        {"CUBE_DIM_Y", settings->cube_dim[1]},
        {"CUBE_DIM_Z", settings->cube_dim[2]},
        {"MAX_SHARED_MEMORY", settings->device.max_shared_memory_size},
        {"CHECKED", settings->checked},
        {"ADDRESS_BITS", settings->address_bits},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_add(settings->defines,
                        g_strdup_printf("KARAT_%s=%" G_GINT64_FORMAT, own[i].name, own[i].value));
    add_words(settings->defines, test, DIRECTIVE_DEFINE, NULL);
    drop_redefined(settings->defines);
}

static void add_binds(Settings *settings, const Case *test) {
    g_autoptr(GPtrArray) directives = case_directives(test, DIRECTIVE_BIND);
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        const char *const *words = strings_vector(directive->words);
        const Bind bind = {words[0], (BindKind)directive->numbers[0], words[2], directive->origin};
        g_array_append_val(settings->binds, bind);
    }
}

static void apply_single_settings(Settings *settings, const Case *test) {
    const Directive *directive = NULL;
    if ((directive = case_directive(test, DIRECTIVE_ENTRY)))
        settings->entry = directive->text;
    if ((directive = case_directive(test, DIRECTIVE_PIPELINE)))
        settings->pipeline = directive->text;
    if ((directive = case_directive(test, DIRECTIVE_CUBE_DIM)))
        memcpy(settings->cube_dim, directive->numbers, sizeof settings->cube_dim);
    if ((directive = case_directive(test, DIRECTIVE_MODE)))
        settings->checked = directive->numbers[0] != 0;
    if ((directive = case_directive(test, DIRECTIVE_ADDRESS)))
        settings->address_bits = directive->numbers[0] != 0 ? 64 : 32;
    if ((directive = case_directive(test, DIRECTIVE_SPIRV_DEBUG)))
        settings->spirv_debug = (SpirvDebug)directive->numbers[0];
    if ((directive = case_directive(test, DIRECTIVE_TIMEOUT)))
        settings->timeout_seconds = directive->seconds;
    if ((directive = case_directive(test, DIRECTIVE_MEMORY)))
        settings->memory_mebibytes = (uint64_t)directive->numbers[0];
    if ((directive = case_directive(test, DIRECTIVE_DEVICE)))
        config_apply_device(test->fixture->config, directive->text, &settings->device, NULL);
}

Settings *case_settings(const Case *test) {
    const Fixture *fixture = test->fixture;
    Settings *settings = settings_new(fixture->source, fixture->language, test->target);
    settings->root = fixture->config->root;
    settings->compiler = case_compiler(test);
    settings->arch = test->arch;
    settings->plane = test->plane;
    settings->opt = test->opt;
    settings->debug = test->debug;
    settings->keep_debug =
        source_is_assembly(fixture->source) && !case_directive(test, DIRECTIVE_DEBUG);
    device_init(&settings->device, test->plane);
    test->target->register_types(&settings->device, test->arch);
    apply_single_settings(settings, test);

    g_autofree char *folder = g_path_get_dirname(fixture->path);
    add_words(settings->includes, test, DIRECTIVE_INCLUDE, folder);
    add_words(settings->flags, test, DIRECTIVE_FLAGS, NULL);
    add_defines(settings, test);
    add_binds(settings, test);
    return settings;
}

char *case_command(const Case *test, const char *command) {
    return shell_karat(command, test->id);
}
