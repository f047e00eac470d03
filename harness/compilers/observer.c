#include "compilers/observer.h"

void machine_code_add_variable(Program *program, const char *name, uint32_t line,
                               const char *location) {
    Variable *variable = program_add_variable(program, name, NULL);
    variable->declared.line = line;
    if (location)
        variable_add_range(variable,
                           (LiveRange){program->functions->pdata[0], 0, 1, STORAGE_COMPUTED,
                                       program_string(program, location)});
}

bool observer_wants_passes(const Observer *observer) {
    return observer && observer->pass;
}

void observer_pass(const Observer *observer, const PassEvent *event) {
    if (observer_wants_passes(observer))
        observer->pass(observer->data, event);
}

void observer_file(const Observer *observer, const char *name, Contents contents, void *data) {
    if (!observer || !observer->file)
        return;
    g_autoptr(GBytes) bytes = contents(data);
    if (bytes)
        observer->file(observer->data, name, bytes);
}

void observer_bytes(const Observer *observer, const char *name, GBytes *contents) {
    if (observer && observer->file)
        observer->file(observer->data, name, contents);
}

bool observer_wants_checkpoints(const Observer *observer) {
    return observer && observer->checkpoint;
}

void observer_checkpoint(const Observer *observer, const char *extension, GBytes *input,
                         const char *command) {
    if (!observer_wants_checkpoints(observer))
        return;
    g_autofree char *name = g_strcanon(g_strconcat("input.", extension, NULL),
                                       G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".", '_');
    observer->checkpoint(observer->data, name, input, command);
}
