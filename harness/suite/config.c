#include "suite/config.h"

#include "base/files.h"
#include "base/text.h"
#include "compilers/compiler.h"
#include "directive/words.h"
#include "suite/config_compilers.h"
#include "suite/presets.h"
#include "suite/scope.h"

static void normalizer_free(void *data) {
    Normalizer *normalizer = data;
    g_clear_pointer(&normalizer->pattern, g_regex_unref);
    g_free(normalizer->replacement);
    g_free(normalizer);
}

void config_free(Config *config) {
    g_clear_pointer(&config->inputs, inputs_free);
    g_free(config->root);
    g_free(config->path);
    g_free(config->fixtures);
    g_free(config->golden);
    g_free(config->dump_dir);
    overrides_free(config->overrides);
    g_ptr_array_unref(config->excluded);
    g_ptr_array_unref(config->validators);
    g_ptr_array_unref(config->normalizers);
    g_ptr_array_unref(config->devices);
    g_ptr_array_unref(config->compilers);
    g_ptr_array_unref(config->languages);
    g_free(config);
}

static void add_directive(Config *config, YamlFile *file, const yaml_node_t *node,
                          const char *text) {
    Override *override = config->overrides->all->pdata[config->overrides->all->len - 1];
    g_autoptr(GError) error = NULL;
    text += g_str_has_prefix(text, "//@") ? strlen("//@") : 0;
    if (!directives_add(override->directives, text, (Origin){config->path, yaml_file_line(node)},
                        &error))
        yaml_file_fail(file, node, "%s", error->message);
}

// Without its quotes, `- debug: none lines` is a mapping to YAML. It means the same.
static void add_unquoted_directives(Config *config, YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        g_autoptr(GPtrArray) values = yaml_file_texts(file, entry->value);
        g_autofree char *value = strings_join(values, " ");
        const bool lost_quotes = entry->value->type == YAML_SCALAR_NODE &&
                                 entry->value->data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        const int id = word_index(entry->key, directive_names);
        const char *quote =
            lost_quotes && id >= 0 && directive_is_quoted((DirectiveId)id) ? "\"" : "";
        g_autofree char *text = g_strconcat(entry->key, ": ", quote, value, quote, NULL);
        add_directive(config, file, entry->key_node, text);
    }
}

static void add_override(Config *config, YamlFile *file, const char *pattern, uint32_t line,
                         const yaml_node_t *directives) {
    overrides_add(config->overrides, pattern, line);
    g_autoptr(GPtrArray) items = yaml_file_items(file, directives);
    for (guint i = 0; i < items->len; i++) {
        const yaml_node_t *item = items->pdata[i];
        if (item->type == YAML_MAPPING_NODE)
            add_unquoted_directives(config, file, item);
        else if (yaml_file_text(file, item))
            add_directive(config, file, item, yaml_file_text(file, item));
    }
}

static void read_overrides(Config *config, YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GPtrArray) items = yaml_file_items(file, node);
    for (guint i = 0; i < items->len; i++) {
        const yaml_node_t *values[2];
        yaml_file_fields(file, items->pdata[i], (const char *const[]){"match", "directives", NULL},
                         values);
        const char *pattern = yaml_file_text(file, values[0]);
        if (pattern && values[1])
            add_override(config, file, pattern, yaml_file_line(values[0]), values[1]);
        else
            yaml_file_fail(file, items->pdata[i], "an override needs `match` and `directives`");
    }
}

static void read_normalizer(Config *config, YamlFile *file, const yaml_node_t *node) {
    const yaml_node_t *values[3];
    yaml_file_fields(file, node, (const char *const[]){"kind", "pattern", "replace", NULL}, values);
    const char *pattern = yaml_file_text(file, values[1]);
    const char *replacement = yaml_file_text(file, values[2]);
    if (!pattern || !*pattern || !values[2]) {
        yaml_file_fail(file, node, "a `normalize` entry needs `pattern` and `replace`");
        return;
    }
    Normalizer *normalizer = g_new0(Normalizer, 1);
    g_ptr_array_add(config->normalizers, normalizer);
    normalizer->origin = (Origin){config->path, yaml_file_line(node)};
    normalizer->replacement = g_strdup(replacement ? replacement : "");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) kinds = yaml_file_texts(file, values[0]);
    for (guint i = 0; i < kinds->len && !error; i++) {
        const int kind = word_choose("kind", kinds->pdata[i], output_names, &error);
        normalizer->kinds |= kind < 0 ? 0 : output_bit((OutputKind)kind);
    }
    if (kinds->len == 0)
        normalizer->kinds = UINT32_MAX;
    if (error || !(normalizer->pattern = g_regex_new(pattern, G_REGEX_MULTILINE, 0, &error)) ||
        !g_regex_check_replacement(normalizer->replacement, NULL, &error))
        yaml_file_fail(file, node, "%s", error->message);
}

static void read_language(Config *config, YamlFile *file, const YamlEntry *named) {
    const yaml_node_t *values[2];
    yaml_file_fields(file, named->value, (const char *const[]){"extensions", "comment", NULL},
                     values);
    g_autoptr(GPtrArray) extensions = config_read_extensions(file, values[0]);
    const char *text = yaml_file_text(file, values[1]);
    g_autofree char *comment = g_strstrip(g_strdup(text ? text : ""));
    if (extensions->len == 0 || !*comment)
        yaml_file_fail(file, named->key_node,
                       "the language '%s' needs `extensions` and `comment`, whose marker is best "
                       "put in quotes",
                       named->key);
    else
        g_ptr_array_add(config->languages,
                        language_new(named->key, strings_vector(extensions), comment));
}

static void read_folder(const Config *config, YamlFile *file, const yaml_node_t *node,
                        char **folder) {
    const char *text = yaml_file_text(file, node);
    if (!text)
        return;
    g_autofree char *slashed = g_strdelimit(g_strdup(text), "\\", '/');
    g_free(*folder);
    *folder = g_canonicalize_filename(slashed, config->root);
}

// Names and tags are checked last, since what they name may stand anywhere in the file.
static void check_names_and_tags(const Config *config, YamlFile *file) {
    g_autoptr(GPtrArray) layers = g_ptr_array_new();
    for (guint i = 0; i < config->overrides->all->len; i++)
        g_ptr_array_add(layers, ((Override *)config->overrides->all->pdata[i])->directives);
    g_autoptr(GPtrArray) findings = findings_new();
    for (guint i = 0; i < layers->len; i++)
        config_check_names(config, layers, layers->pdata[i], findings);
    if (findings->len > 0) {
        const Finding *first = findings->pdata[0];
        yaml_file_fail(file, &(yaml_node_t){.start_mark.line = first->line - 1}, "%s",
                       first->message);
    }
}

static void read_suite(Config *config, YamlFile *file, const yaml_node_t *root) {
    enum {
        FIXTURES,
        GOLDEN,
        DUMP_DIR,
        DEFAULTS,
        OVERRIDES,
        NORMALIZE,
        DEVICES,
        COMPILERS,
        LANGUAGES,
        VALIDATORS,
        EXCLUDE,
        TOTAL
    };
    static const char *const keys[] = {"fixtures",  "golden",     "dump_dir", "defaults",
                                       "overrides", "normalize",  "devices",  "compilers",
                                       "languages", "validators", "exclude",  NULL};
    const yaml_node_t *values[TOTAL];
    yaml_file_fields(file, root, keys, values);
    read_folder(config, file, values[FIXTURES], &config->fixtures);
    read_folder(config, file, values[GOLDEN], &config->golden);
    read_folder(config, file, values[DUMP_DIR], &config->dump_dir);
    if (g_str_equal(config->fixtures, config->golden) ||
        path_under(config->fixtures, config->golden))
        yaml_file_fail(file, values[GOLDEN] ? values[GOLDEN] : values[FIXTURES],
                       "the golden folder holds goldens alone: it cannot hold the fixtures");
    if (values[DEFAULTS])
        add_override(config, file, "*", yaml_file_line(values[DEFAULTS]), values[DEFAULTS]);
    read_overrides(config, file, values[OVERRIDES]);
    g_autoptr(GPtrArray) normalizers = yaml_file_items(file, values[NORMALIZE]);
    for (guint i = 0; i < normalizers->len; i++)
        read_normalizer(config, file, normalizers->pdata[i]);
    config_read_devices(config->devices, config->root, file, values[DEVICES]);
    config_read_compilers(config->compilers, presets(), file, values[COMPILERS]);
    config_read_validators(config->validators, file, values[VALIDATORS]);
    g_ptr_array_extend_and_steal(config->excluded, yaml_file_texts(file, values[EXCLUDE]));
    g_autoptr(GArray) own_languages = yaml_file_entries(file, values[LANGUAGES]);
    for (guint i = 0; i < own_languages->len; i++)
        read_language(config, file, &g_array_index(own_languages, YamlEntry, i));
    check_names_and_tags(config, file);
}

static char *find_root(const char *start) {
    for (g_autofree char *folder = g_strdup(start);;) {
        g_autofree char *path = g_build_filename(folder, CONFIG_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&folder);
        if (g_str_equal(folder, "/"))
            return g_strdup(start);
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
}

Config *config_empty(const char *root) {
    Config *config = g_new0(Config, 1);
    config->root = g_strdup(root);
    config->path = g_build_filename(config->root, CONFIG_NAME, NULL);
    config->golden = g_build_filename(config->root, "golden", NULL);
    g_autofree char *usual = g_build_filename(config->root, "fixtures", NULL);
    config->fixtures = g_strdup(g_file_test(usual, G_FILE_TEST_IS_DIR) ? usual : config->root);
    config->overrides = overrides_new();
    config->excluded = strings_new();
    config->normalizers = g_ptr_array_new_with_free_func(normalizer_free);
    config->devices = config_devices_new();
    config->compilers = config_compilers_new();
    config->validators = config_compilers_new();
    config->languages = g_ptr_array_new_with_free_func((GDestroyNotify)language_free);
    return config;
}

// A suite that is silently not configured would pass without its rules and targets.
static bool refuse_misnamed_file(const Config *config, GError **error) {
    g_autoptr(GPtrArray) names = folder_list(config->root, NULL);
    for (guint i = 0; names && i < names->len; i++)
        if (word_equal(names->pdata[i], CONFIG_NAME) || word_equal(names->pdata[i], "karat.yml"))
            return error_set(error, ERROR_INPUT, "%s would be ignored: name it " CONFIG_NAME,
                             (const char *)names->pdata[i]);
    return true;
}

Config *config_load(const char *folder, GError **error) {
    g_autofree char *start = g_canonicalize_filename(folder, NULL);
    g_autofree char *top = find_root(start);
    g_autoptr(Config) config = config_empty(top);
    if (!g_file_test(config->path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return refuse_misnamed_file(config, error) ? g_steal_pointer(&config) : NULL;
    config->inputs = inputs_start();
    YamlFile file;
    const yaml_node_t *root = yaml_file_open(&file, config->path);
    if (root)
        read_suite(config, &file, root);
    inputs_finish(config->inputs);
    return yaml_file_close(&file, error) ? g_steal_pointer(&config) : NULL;
}

// The suite's compiler or the preset of that name; NULL for "builtin". Else ERROR_INPUT.
static bool find_compiler(const Config *config, const char *name, const Compiler **found,
                          GError **error) {
    *found = NULL;
    if (word_equal(name, "builtin"))
        return true;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_extend(all, config->compilers, NULL, NULL);
    g_ptr_array_extend(all, (GPtrArray *)presets(), NULL, NULL);
    const ExternalCompiler *compiler = external_named("compiler", name, all, error);
    *found = compiler ? &compiler->row : NULL;
    return compiler != NULL;
}

static const Compiler *default_compiler(const Config *config, const Language *language) {
    const Compiler *found = compiler_builtin(language->compiler);
    if (!found && language->compiler)
        find_compiler(config, language->compiler, &found, NULL);
    return found;
}

const Compiler *config_compiler_named(const Config *config, const char *name,
                                      const Language *language) {
    const Compiler *found = NULL;
    if (!find_compiler(config, name, &found, NULL))
        return NULL;
    return found ? found : compiler_builtin(language->compiler);
}

const Compiler *config_compiler_for(const Config *config, const char *path,
                                    const Language *language) {
    for (guint i = 0; i < config->compilers->len; i++) {
        const ExternalCompiler *compiler = config->compilers->pdata[i];
        if (external_claims(compiler, path, language))
            return &compiler->row;
    }
    return default_compiler(config, language);
}

bool config_swap_compiler(Config *config, const char *name, GError **error) {
    const Compiler *found = NULL;
    if (!find_compiler(config, name, &found, error))
        return false;
    config->swapped = g_intern_string(name);
    return true;
}

const Compiler *config_swapped_compiler(const Config *config, const char *path,
                                        const Language *language) {
    const Compiler *compiler =
        config->swapped ? config_compiler_named(config, config->swapped, language) : NULL;
    return compiler && (!compiler->external || external_takes(compiler->external, path, language))
               ? compiler
               : NULL;
}

static bool check_name(const Config *config, const Directive *directive, GError **error) {
    const Compiler *found = NULL;
    if (directive->id == DIRECTIVE_COMPILER)
        return find_compiler(config, directive->value.name, &found, error);
    if (directive->id == DIRECTIVE_LANGUAGE)
        return language_named(config->languages, directive->value.name, error) != NULL;
    Device trial;
    device_init(&trial, 1);
    return directive->id != DIRECTIVE_DEVICE ||
           config_apply_device(config, directive->value.name, &trial, error);
}

void config_check_names(const Config *config, const GPtrArray *layers, const GPtrArray *directives,
                        GPtrArray *findings) {
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        g_autoptr(GError) error = NULL;
        if (!scope_check_tags(directive, layers, &error) || !check_name(config, directive, &error))
            findings_add(findings, CHECK_DIRECTIVE, directive->origin.file, directive->origin.line,
                         "%s", error->message);
    }
}

static char *path_from_root(const Config *config, const char *name) {
    g_autofree char *path = g_build_filename(config->fixtures, name, NULL);
    return g_strdup(path_under(path, config->root));
}

GPtrArray *config_overrides_of(const Config *config, const char *name) {
    g_autofree char *from_root = path_from_root(config, name);
    return overrides_matching(config->overrides, name, from_root);
}

bool config_excludes(const Config *config, const char *name) {
    g_autofree char *from_root = config->excluded->len > 0 ? path_from_root(config, name) : NULL;
    for (guint i = 0; i < config->excluded->len; i++) {
        const char *pattern = config->excluded->pdata[i];
        g_autofree char *within =
            g_strconcat(pattern, g_str_has_suffix(pattern, "/") ? "*" : "/*", NULL);
        if (path_matches(pattern, name) || path_matches(within, name) ||
            (from_root && (path_matches(pattern, from_root) || path_matches(within, from_root))))
            return true;
    }
    return false;
}
