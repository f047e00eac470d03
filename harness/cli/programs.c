#include "cli/programs.h"

#include "base/text.h"
#include "target/target.h"

enum { MOST_SHOWN = 12 };

static bool is_for(const char *wanted, const char *triple, const char *cpu) {
    const char *arch = NULL;
    const Target *target = triple ? target_of_module(triple, cpu, &arch) : NULL;
    // An arch that the linked LLVM lacks is still picked by its name.
    if (cpu && (!target || !target->is_host))
        arch = cpu;
    g_autofree char *both = target ? g_strconcat(target->name, ":", arch, NULL) : NULL;
    return (arch && word_equal(wanted, arch)) ||
           (target && (word_equal(wanted, target->name) || word_equal(wanted, both)));
}

// One that cannot be read might be the one that is meant, so it is kept for its error.
static bool is_picked(const char *wanted, const Part *part) {
    if (part->name && word_equal(wanted, part->name))
        return true;
    if (part->triple)
        return is_for(wanted, part->triple, part->cpu);
    const Target *target = NULL;
    const char *arch = NULL;
    if (part->is_host && !(target_parse(wanted, &target, &arch, NULL) && target->is_host) &&
        word_index(wanted, target_host()->arches()) < 0)
        return false;
    g_autoptr(Program) program =
        part_read(part, (Artifact){.skip_validation = true, .skip_variables = true}, NULL);
    return !program || is_for(wanted, program->triple, program->cpu);
}

static char *list_names(const GPtrArray *parts) {
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(parts->len, MOST_SHOWN); i++) {
        const Part *part = parts->pdata[i];
        if (part->name)
            g_string_append_printf(list, "%s%s", i == 0 ? "; it has " : ", ", part->name);
    }
    if (parts->len > MOST_SHOWN)
        g_string_append_printf(list, " and %u more", parts->len - MOST_SHOWN);
    return g_string_free(list, FALSE);
}

GPtrArray *programs_pick(const ProgramWalk *walk, const char *path, GError **error) {
    g_autoptr(GPtrArray) parts = parts_of_file(path, error);
    if (!parts)
        return NULL;
    g_autofree char *names = list_names(parts);
    guint hosts = 0;
    for (guint i = 0; i < parts->len; i++)
        hosts += ((const Part *)parts->pdata[i])->is_host;
    const bool leaves_hosts = !walk->target && hosts > 0 && hosts < parts->len;
    for (guint i = parts->len; i-- > 0;) {
        const Part *part = parts->pdata[i];
        if (walk->target ? !is_picked(walk->target, part) : leaves_hosts && part->is_host)
            g_ptr_array_remove_index(parts, i);
    }
    if (leaves_hosts)
        walk->note(walk->data, path, "its host code was left out; --target cpu reads that");
    if (parts->len > 0)
        return g_steal_pointer(&parts);
    error_set(error, ERROR_INPUT, "%s has no program for '%s'%s", path, walk->target, names);
    return NULL;
}

void programs_walk(const ProgramWalk *walk, const GPtrArray *parts) {
    for (guint i = 0; i < parts->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Program) program = part_read(parts->pdata[i], walk->how, &error);
        g_autofree char *title = part_title(parts->pdata[i]);
        walk->visit(walk->data, parts->pdata[i], title, program, error);
    }
}
