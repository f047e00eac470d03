#include "compilers/compiled.h"

#include "base/files.h"
#include "base/text.h"

const char *const stage_names[] = {[STAGE_FRONT_END] = "front end",
                                   [STAGE_OPTIMISER] = "optimiser",
                                   [STAGE_VALIDATOR] = "validator",
                                   [STAGE_BACK_END] = "back end"};

Compiled *compiled_new(void) {
    Compiled *compiled = g_new(Compiled, 1);
    *compiled = (Compiled){
        .commands = strings_new(),
        .dependencies = strings_new(),
        .included = g_hash_table_new(g_str_hash, g_str_equal),
        .other_headers = strings_new(),
        .findings = findings_new(),
    };
    for (Stage stage = 0; stage < STAGE_TOTAL; stage++)
        compiled->logs[stage] = g_string_new(NULL);
    return compiled;
}

void compiled_free(Compiled *compiled) {
    g_clear_pointer(&compiled->artifact.bytes, g_bytes_unref);
    g_clear_pointer(&compiled->kernels, g_ptr_array_unref);
    g_free(compiled->ir);
    g_free(compiled->assembly);
    g_clear_pointer(&compiled->side_files, scratch_free);
    g_clear_pointer(&compiled->module, g_bytes_unref);
    for (Stage stage = 0; stage < STAGE_TOTAL; stage++)
        g_string_free(compiled->logs[stage], TRUE);
    g_ptr_array_unref(compiled->commands);
    g_hash_table_unref(compiled->included);
    g_ptr_array_unref(compiled->dependencies);
    g_ptr_array_unref(compiled->other_headers);
    g_ptr_array_unref(compiled->findings);
    g_free(compiled);
}

void compiled_add_dependency(Compiled *compiled, const char *path) {
    if (g_hash_table_contains(compiled->included, path))
        return;
    char *copy = g_strdup(path);
    g_ptr_array_add(compiled->dependencies, copy);
    g_hash_table_add(compiled->included, copy);
}

char *compiled_log(const Compiled *compiled) {
    GString *log = g_string_new(NULL);
    for (Stage stage = 0; stage < STAGE_TOTAL; stage++) {
        g_string_append(log, compiled->logs[stage]->str);
        if (log->len > 0 && log->str[log->len - 1] != '\n')
            g_string_append_c(log, '\n');
    }
    return g_string_free(log, FALSE);
}
