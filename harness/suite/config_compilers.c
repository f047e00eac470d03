#include "suite/config_compilers.h"

#include "base/text.h"
#include "compilers/external/external.h"
#include "compilers/external/placeholders.h"
#include "directive/words.h"

static void compiler_free(void *data) {
    ExternalCompiler *compiler = data;
    g_free((char *)compiler->row.name);
    g_clear_pointer(&compiler->command, g_ptr_array_unref);
    g_clear_pointer(&compiler->extensions, g_ptr_array_unref);
    g_clear_pointer(&compiler->version, g_ptr_array_unref);
    g_clear_pointer(&compiler->validate, g_ptr_array_unref);
    g_clear_pointer(&compiler->environment, g_ptr_array_unref);
    for (size_t i = 0; i < DEBUG_LEVEL_TOTAL; i++)
        g_clear_pointer(&compiler->debug[i], g_ptr_array_unref);
    for (size_t i = 0; i < OPT_LEVEL_TOTAL; i++)
        g_clear_pointer(&compiler->opt[i], g_ptr_array_unref);
    g_free(compiler);
}

static GPtrArray *read_command(YamlFile *file, const yaml_node_t *node) {
    if (!node)
        return NULL;
    GPtrArray *command = yaml_file_texts(file, node);
    if (node->type != YAML_SEQUENCE_NODE || command->len == 0)
        yaml_file_fail(file, node,
                       "a command is a list of arguments, never a shell string: "
                       "[cc, \"{input}\", -o, \"{output}\"]");
    for (guint i = 0; i < command->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!placeholders_check(command->pdata[i], &error))
            yaml_file_fail(file, node, "%s", error->message);
    }
    return command;
}

// A level that the table leaves out stands for no argument.
static void read_levels(YamlFile *file, const yaml_node_t *node, const char *const *names,
                        GPtrArray **levels) {
    const yaml_node_t *values[OPT_LEVEL_TOTAL] = {NULL};
    yaml_file_fields(file, node, names, values);
    for (size_t i = 0; node && names[i]; i++)
        levels[i] = yaml_file_texts(file, values[i]);
}

static GPtrArray *read_environment(YamlFile *file, const yaml_node_t *node) {
    GPtrArray *environment = strings_new();
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        const char *value = yaml_file_text(file, entry->value);
        g_ptr_array_add(environment, g_strconcat(entry->key, "=", value, NULL));
    }
    return environment;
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

static ExternalCompiler *read_compiler(YamlFile *file, const YamlEntry *entry) {
    enum { COMMAND, OUTPUT, EXTENSIONS, DEBUG, OPT, VERSION, VALIDATE, ENV, KEY_TOTAL };
    static const char *const keys[] = {"command", "output",   "extensions", "debug", "opt",
                                       "version", "validate", "env",        NULL};
    const yaml_node_t *values[KEY_TOTAL];
    yaml_file_fields(file, entry->value, keys, values);
    ExternalCompiler *compiler = g_new0(ExternalCompiler, 1);
    compiler->command = read_command(file, values[COMMAND]);
    compiler->extensions = config_read_extensions(file, values[EXTENSIONS]);
    compiler->version = read_command(file, values[VERSION]);
    compiler->validate = read_command(file, values[VALIDATE]);
    compiler->environment = read_environment(file, values[ENV]);
    read_levels(file, values[DEBUG], debug_level_names, compiler->debug);
    read_levels(file, values[OPT], (const char *const[]){"0", "1", "2", "3", NULL}, compiler->opt);

    const char *output = yaml_file_text(file, values[OUTPUT]);
    g_autoptr(GError) error = NULL;
    compiler->row = (Compiler){
        .name = g_strdup(entry->key),
        .output = output ? format_named(output, &error) : NULL,
        .compile = external_compile,
        .version = compiler->version ? external_version : NULL,
        .external = compiler,
    };
    if (error)
        yaml_file_fail(file, values[OUTPUT], "%s", error->message);
    if (!compiler->command || !output)
        yaml_file_fail(file, entry->key_node, "the compiler '%s' needs `command` and `output`",
                       entry->key);
    if (word_equal(entry->key, "builtin"))
        yaml_file_fail(file, entry->key_node, "'builtin' names karat's own compilers");
    return compiler;
}

GPtrArray *config_compilers_new(void) {
    return g_ptr_array_new_with_free_func(compiler_free);
}

void config_read_compilers(GPtrArray *compilers, YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(compilers, read_compiler(file, &g_array_index(entries, YamlEntry, i)));
}

void config_read_validators(GPtrArray *validators, YamlFile *file, const yaml_node_t *node) {
    g_autoptr(GArray) entries = yaml_file_entries(file, node);
    for (guint i = 0; i < entries->len; i++) {
        const YamlEntry *entry = &g_array_index(entries, YamlEntry, i);
        g_autoptr(GError) error = NULL;
        ExternalCompiler *validator = g_new0(ExternalCompiler, 1);
        g_ptr_array_add(validators, validator);
        validator->row.name = g_strdup(entry->key);
        validator->row.output = format_named(entry->key, &error);
        validator->validate = read_command(file, entry->value);
        if (error)
            yaml_file_fail(file, entry->key_node, "%s", error->message);
        else if (!placeholders_used(validator->validate, PLACEHOLDER_OUTPUT))
            yaml_file_fail(file, entry->key_node,
                           "the validator would never see the artifact: give it \"{output}\"");
    }
}
