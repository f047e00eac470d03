// Target machines, which are kept from one compile to the next.
#include "compilers/llvm/job.h"

#include "bridge/machine.h"

// By triple, processor, features and level. A suite has few of these.
static GHashTable *machines;

void llvm_forget_machines(void) {
    if (machines)
        g_hash_table_steal_all(machines);
}

void llvm_drop_machines(void) {
    if (machines)
        g_hash_table_remove_all(machines);
}

static void machine_free(void *machine) {
    LLVMDisposeTargetMachine(machine);
}

static LLVMTargetMachineRef machine_new(LlvmJob *job, const char *triple) {
    const Backend *backend = &job->backend;
    backend->initialise();
    LLVMTargetRef target = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, NULL)) {
        findings_add(job->compilation->compiled->findings, CHECK_MACHINE,
                     source_path(job->settings->source), 0,
                     "LLVM %s was built without a back end for %s", llvm_version(), triple);
        return NULL;
    }
    if (job->as_llc)
        return bridge_llc_machine(target, triple, backend->cpu, backend->features,
                                  job->tuning.level, backend->position_independent);
    return LLVMCreateTargetMachine(
        target, triple, backend->cpu, backend->features, (LLVMCodeGenOptLevel)job->tuning.level,
        backend->position_independent ? LLVMRelocPIC : LLVMRelocDefault, LLVMCodeModelDefault);
}

LLVMTargetMachineRef llvm_machine(LlvmJob *job, const char *triple) {
    const Backend *backend = &job->backend;
    if (!machines)
        machines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, machine_free);
    g_autofree char *key =
        g_strdup_printf("%s %s %s %u %d %d", triple, backend->cpu, backend->features,
                        job->tuning.level, job->as_llc, backend->position_independent);
    LLVMTargetMachineRef machine = g_hash_table_lookup(machines, key);
    if (!machine && (machine = machine_new(job, triple)))
        g_hash_table_insert(machines, g_steal_pointer(&key), machine);
    if (machine && !job->as_llc)
        bridge_tune_machine(machine, &job->tuning);
    if (machine && job->as_llc)
        bridge_set_dwarf_directory(machine, job->tuning.dwarf_directory);
    return machine;
}
