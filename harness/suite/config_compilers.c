#include "suite/config_compilers.h"

#include "base/inputs.h"
#include "base/text.h"
#include "compilers/external/placeholders.h"
#include "directive/words.h"

#define COMPILER_KEYS(X)                                                                           \
    X(PRESET, "preset")                                                                            \
    X(PROGRAM, "program")                                                                          \
    X(COMMAND, "command")                                                                          \
    X(OUTPUT, "output")                                                                            \
    X(EXTENSIONS, "extensions")                                                                    \
    X(LANGUAGES, "languages")                                                                      \
    X(DEBUG, "debug")                                                                              \
    X(OPT, "opt")                                                                                  \
    X(SELECT, "select")                                                                            \
    X(PASSES, "passes")                                                                            \
    X(VERSION, "version")                                                                          \
    X(VALIDATE, "validate")                                                                        \
    X(ENV, "env")                                                                                  \
    X(WORKER, "worker")                                                                            \
    X(INPUTS, "inputs")                                                                            \
    X(INSTALL, "install")

enum {
#define X(id, name) KEY_##id,
    COMPILER_KEYS(X)
#undef X
        KEY_TOTAL
};

static const char *const keys[] = {
#define X(id, name) name,
    COMPILER_KEYS(X)
#undef X
        NULL};

// An entry of `compilers:`, and the preset whose keys stand for those that it leaves out.
typedef struct Entry {
    YamlFile *file;
    const yaml_node_t *values[KEY_TOTAL];
    const ExternalCompiler *preset; // all zero if it names none
} Entry;

// The text with the value of each ${VARIABLE}.
static char *read_text(YamlFile *file, const yaml_node_t *node, const char *text) {
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const size_t length = g_str_has_prefix(at, "${") ? strspn(at + 2, NAME_CHARACTERS) : 0;
        if (length == 0 || g_ascii_isdigit(at[2]) || at[2 + length] != '}') {
            g_string_append_c(out, *at++);
            continue;
        }
        g_autofree char *name = g_strndup(at + 2, length);
        const char *value = inputs_getenv(name);
        if (!value)
            yaml_file_fail(file, node, "the variable %s is not set", name);
        g_string_append(out, value ? value : "");
        at += length + strlen("${}");
    }
    return g_string_free(out, FALSE);
}

static GPtrArray *read_words(YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GPtrArray) items = yaml_file_items(file, node);
    GPtrArray *words = strings_new();
    for (guint i = 0; i < items->len; i++) {
        const char *text = yaml_file_text(file, items->pdata[i]);
        if (text)
            g_ptr_array_add(words, read_text(file, items->pdata[i], text));
    }
    return words;
}

static GPtrArray *read_arguments(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *arguments = read_words(file, node);
    for (guint i = 0; i < arguments->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!placeholders_check(arguments->pdata[i], &error))
            yaml_file_fail(file, node, "%s", error->message);
    }
    return arguments;
}

static GPtrArray *read_command(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *command = read_arguments(file, node);
    if (node->type != YAML_SEQUENCE_NODE || command->len == 0)
        yaml_file_fail(file, node,
                       "a command is a list of arguments, never a shell string: "
                       "[cc, \"{input}\", -o, \"{output}\"]");
    return command;
}

static GPtrArray *read_environment(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *environment = strings_new();
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        const char *text = yaml_file_text(file, entry->value);
        g_autofree char *value = read_text(file, entry->value, text ? text : "");
        g_ptr_array_add(environment, g_strconcat(entry->key, "=", value, NULL));
    }
    return environment;
}

static GPtrArray *read_choices(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *choices = choices_new();
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        const Choice choice = {g_strsplit_set(entry->key, " ,", -1),
                               read_arguments(file, entry->value)};
        g_ptr_array_add(choices, g_memdup2(&choice, sizeof choice));
    }
    return choices;
}

GPtrArray *config_read_extensions(YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GPtrArray) texts = yaml_file_texts(file, node);
    g_autofree char *list = strings_join(texts, " ");
    g_autoptr(GPtrArray) words = words_split(list, NULL);
    GPtrArray *extensions = strings_new();
    for (guint i = 0; words && i < words->len; i++) {
        const char *word = words->pdata[i];
        g_ptr_array_add(extensions, g_strdup(word + strspn(word, "*.")));
    }
    return extensions;
}

// The entry's own list, else the preset's, else NULL.
static GPtrArray *list_of(const Entry *entry, int key, GPtrArray *inherited,
                          GPtrArray *(*read)(YamlFile *, const yaml_node_t *)) {
    if (entry->values[key])
        return read(entry->file, entry->values[key]);
    return inherited ? g_ptr_array_ref(inherited) : NULL;
}

// A level that the table leaves out stands for no argument.
static void read_levels(const Entry *entry, int key, const char *const *names,
                        GPtrArray *const *inherited, GPtrArray **levels) {
    const yaml_node_t *values[OPT_LEVEL_TOTAL] = {NULL};
    yaml_file_fields(entry->file, entry->values[key], names, values);
    for (size_t i = 0; names[i]; i++) {
        if (entry->values[key])
            levels[i] = read_words(entry->file, values[i]);
        else if (inherited[i])
            levels[i] = g_ptr_array_ref(inherited[i]);
    }
}

static void replace_program(GPtrArray **command, const char *old, const char *program) {
    if (!*command || (*command)->len == 0 || !g_str_equal((*command)->pdata[0], old))
        return;
    g_autoptr(GPtrArray) shared = *command;
    *command = strings_new();
    for (guint i = 0; i < shared->len; i++)
        g_ptr_array_add(*command, g_strdup(i == 0 ? program : shared->pdata[i]));
}

static void read_program(const Entry *entry, ExternalCompiler *compiler) {
    const char *text = yaml_file_text(entry->file, entry->values[KEY_PROGRAM]);
    if (!text || !compiler->command || compiler->command->len == 0)
        return;
    g_autofree char *program = read_text(entry->file, entry->values[KEY_PROGRAM], text);
    g_autofree char *old = g_strdup(compiler->command->pdata[0]);
    replace_program(&compiler->command, old, program);
    replace_program(&compiler->version, old, program);
    if (!entry->values[KEY_INSTALL])
        g_clear_pointer(&compiler->install, g_free);
}

static void read_lists(const Entry *entry, ExternalCompiler *compiler) {
    const ExternalCompiler *preset = entry->preset;
    compiler->command = list_of(entry, KEY_COMMAND, preset->command, read_command);
    compiler->extensions =
        list_of(entry, KEY_EXTENSIONS, preset->extensions, config_read_extensions);
    compiler->languages = list_of(entry, KEY_LANGUAGES, preset->languages, read_words);
    compiler->choices = list_of(entry, KEY_SELECT, preset->choices, read_choices);
    compiler->passes = list_of(entry, KEY_PASSES, preset->passes, read_arguments);
    compiler->version = list_of(entry, KEY_VERSION, preset->version, read_command);
    compiler->validate = list_of(entry, KEY_VALIDATE, preset->validate, read_command);
    compiler->environment = list_of(entry, KEY_ENV, preset->environment, read_environment);
    compiler->inputs = list_of(entry, KEY_INPUTS, preset->inputs, read_words);
    if (!compiler->environment)
        compiler->environment = strings_new();
    read_levels(entry, KEY_DEBUG, debug_level_names, preset->debug, compiler->debug);
    read_levels(entry, KEY_OPT, (const char *const[]){"0", "1", "2", "3", NULL}, preset->opt,
                compiler->opt);
}

static void read_output(const Entry *entry, Compiler *row) {
    const char *output = yaml_file_text(entry->file, entry->values[KEY_OUTPUT]);
    g_autoptr(GError) error = NULL;
    if (!output)
        row->output = entry->preset->row.output;
    else if (!word_equal(output, "native"))
        row->output = format_named(output, &error);
    if (error)
        yaml_file_fail(entry->file, entry->values[KEY_OUTPUT], "%s", error->message);
    row->keeps_triple = !row->output;
}

static void read_worker(const Entry *entry, ExternalCompiler *compiler) {
    static const char *const answers[] = {"false", "true", "no", "yes", NULL};
    const yaml_node_t *node = entry->values[KEY_WORKER];
    const char *text = yaml_file_text(entry->file, node);
    if (text && word_index(text, answers) < 0)
        yaml_file_fail(entry->file, node, "`worker` is true or false");
    compiler->is_worker = text && word_index(text, answers) % 2 == 1;
    if (compiler->is_worker && !placeholders_used(compiler->command, PLACEHOLDER_OUTPUT))
        yaml_file_fail(
            entry->file, node,
            "a worker answers on its standard output, so its command needs \"{output}\"");
    for (guint i = 0; compiler->is_worker && i < compiler->environment->len; i++)
        if (placeholders_any(compiler->environment->pdata[i]))
            yaml_file_fail(entry->file, node,
                           "a worker serves many cases, so its `env` cannot have a placeholder");
}

static const ExternalCompiler *read_preset(const Entry *entry, const GPtrArray *presets) {
    static const ExternalCompiler none;
    const char *name = yaml_file_text(entry->file, entry->values[KEY_PRESET]);
    g_autoptr(GError) error = NULL;
    const ExternalCompiler *preset = name ? external_named("preset", name, presets, &error) : NULL;
    if (error)
        yaml_file_fail(entry->file, entry->values[KEY_PRESET], "%s", error->message);
    return preset ? preset : &none;
}

static ExternalCompiler *read_compiler(YamlFile *file, const YamlEntry *named,
                                       const GPtrArray *presets) {
    Entry entry = {.file = file};
    yaml_file_fields(file, named->value, keys, entry.values);
    entry.preset = read_preset(&entry, presets);
    ExternalCompiler *compiler = external_new(named->key);
    const char *install = yaml_file_text(file, entry.values[KEY_INSTALL]);
    compiler->install = g_strdup(install ? install : entry.preset->install);
    read_lists(&entry, compiler);
    read_program(&entry, compiler);
    read_worker(&entry, compiler);
    compiler->row.version = compiler->version ? external_version : NULL;
    read_output(&entry, &compiler->row);
    if (!compiler->command ||
        !(yaml_file_text(file, entry.values[KEY_OUTPUT]) || entry.preset->command))
        yaml_file_fail(file, named->key_node,
                       "the compiler '%s' needs `command` and `output`, or a `preset`", named->key);
    if (word_equal(named->key, "builtin"))
        yaml_file_fail(file, named->key_node, "'builtin' names karat's own compilers");
    return compiler;
}

GPtrArray *config_compilers_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)external_free);
}

void config_read_compilers(GPtrArray *compilers, const GPtrArray *presets, YamlFile *file,
                           const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(compilers,
                        read_compiler(file, &g_array_index(entries, YamlEntry, i), presets));
}

void config_read_validators(GPtrArray *validators, YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        g_autoptr(GError) error = NULL;
        ExternalCompiler *validator = external_new(entry->key);
        g_ptr_array_add(validators, validator);
        validator->row.output = format_named(entry->key, &error);
        validator->validate = read_command(file, entry->value);
        if (error)
            yaml_file_fail(file, entry->key_node, "%s", error->message);
        else if (!placeholders_used(validator->validate, PLACEHOLDER_OUTPUT))
            yaml_file_fail(file, entry->key_node,
                           "the validator would never see the artifact: give it \"{output}\"");
    }
}
