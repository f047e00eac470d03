// Target machines, which are kept from one compile to the next, and LLVM's own options.
#include "compilers/llvm/job.h"

#include "base/text.h"

static const char features_flag[] = "-mattr=";

// By triple, processor, features and level. A suite has few of these.
static GHashTable *machines;

void llvm_forget_machines(void) {
    if (machines)
        g_hash_table_steal_all(machines);
}

static bool flags_are_llvms(const Settings *settings) {
    return settings->compiler == &llvm_ir_compiler;
}

GPtrArray *llvm_options(const Settings *settings) {
    GPtrArray *options = strings_new();
    const char *const *flags = strings_vector(settings->flags);
    // The flags of an external compiler's case are that compiler's alone.
    for (const char *const *flag = flags; *flag && !settings->compiler->external; flag++) {
        if (strcmp(*flag, "-mllvm") == 0 && flag[1])
            g_ptr_array_add(options, g_strdup(*++flag));
        else if (g_str_has_prefix(*flag, "-mllvm="))
            g_ptr_array_add(options, g_strdup(*flag + strlen("-mllvm=")));
        else if (flags_are_llvms(settings) && !g_str_has_prefix(*flag, features_flag))
            g_ptr_array_add(options, g_strdup(*flag));
    }
    return options;
}

bool llvm_sets_options(const Settings *settings) {
    g_autoptr(GPtrArray) options = llvm_options(settings);
    return options->len > 0;
}

bool llvm_apply_options(LlvmJob *job) {
    g_autoptr(GPtrArray) options = llvm_options(job->settings);
    if (options->len == 0)
        return true;
    // A machine reads some options when it is made.
    if (machines)
        g_hash_table_remove_all(machines);
    job->backend.initialise();
    g_ptr_array_insert(options, 0, g_strdup("error")); // the program's name starts each message
    return bridge_parse_options((int)options->len, strings_vector(options), llvm_job_log(job)) ||
           compilation_fail(job->compilation, NULL);
}

char *llvm_features(const LlvmJob *job) {
    GString *features = g_string_new(job->backend.features);
    for (const char *const *flag = strings_vector(job->settings->flags); *flag; flag++)
        if (flags_are_llvms(job->settings) && g_str_has_prefix(*flag, features_flag))
            g_string_append_printf(features, "%s%s", features->len > 0 ? "," : "",
                                   *flag + strlen(features_flag));
    return g_string_free(features, FALSE);
}

static void machine_free(void *machine) {
    LLVMDisposeTargetMachine(machine);
}

LLVMTargetMachineRef llvm_machine(LlvmJob *job, const char *triple) {
    const Backend *backend = &job->backend;
    if (!machines)
        machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, machine_free);
    g_autofree char *features = llvm_features(job);
    g_autofree char *key =
        g_strdup_printf("%s %s %s %u", triple, backend->cpu, features, job->tuning.level);
    LLVMTargetMachineRef machine = g_hash_table_lookup(machines, key);
    if (machine)
        return machine;

    backend->initialise();
    LLVMTargetRef target = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, NULL)) {
        findings_add(job->compilation->compiled->findings, CHECK_MACHINE,
                     source_path(job->settings->source), 0,
                     "LLVM %s was built without a back end for %s", llvm_version(), triple);
        return NULL;
    }
    machine = LLVMCreateTargetMachine(
        target, triple, backend->cpu, features, (LLVMCodeGenOptLevel)job->tuning.level,
        backend->position_independent ? LLVMRelocPIC : LLVMRelocDefault, LLVMCodeModelDefault);
    g_hash_table_insert(machines, g_steal_pointer(&key), machine);
    return machine;
}
