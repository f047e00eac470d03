// `debug-changes-code`: code or bindings differ from the same case at `debug: none`.
#include "base/diff.h"
#include "check/rules/context.h"
#include "check/rules/running_code.h"

// Names are debug info, and may differ.
static bool same_argument(const Argument *left, const Argument *right) {
    return left->kind == right->kind && left->set == right->set && left->binding == right->binding;
}

static guint count_bindings(const Kernel *kernel) {
    guint count = 0;
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const ArgumentKind kind = ((const Argument *)kernel->arguments->pdata[i])->kind;
        count += kind == ARGUMENT_BUFFER || kind == ARGUMENT_IMAGE;
    }
    return count;
}

// A specialisation constant need not be given, so one more is no change unless the code uses it.
static GPtrArray *passed_arguments(const Kernel *kernel) {
    GPtrArray *passed = g_ptr_array_new();
    for (guint i = 0; i < kernel->arguments->len; i++)
        if (((const Argument *)kernel->arguments->pdata[i])->kind != ARGUMENT_SPECIALISATION)
            g_ptr_array_add(passed, kernel->arguments->pdata[i]);
    return passed;
}

static bool check_kernel(RuleContext *context, const Kernel *kernel, const Kernel *plain) {
    if (count_bindings(kernel) != count_bindings(plain))
        return rule_report(context, (Place){0},
                           "debug info changes the bindings of '%s' from %u to %u", kernel->name,
                           count_bindings(plain), count_bindings(kernel));
    g_autoptr(GPtrArray) ours = passed_arguments(kernel);
    g_autoptr(GPtrArray) theirs = passed_arguments(plain);
    bool same = ours->len == theirs->len;
    for (guint i = 0; same && i < ours->len; i++)
        same = same_argument(ours->pdata[i], theirs->pdata[i]);
    return !same && rule_report(context, (Place){0}, "debug info changes the arguments of '%s'",
                                kernel->name);
}

static void append_diff(Finding *finding, const char *before, const char *after) {
    enum { CONTEXT_LINES = 1, MOST_LINES = 16 };
    g_autofree char *diff = diff_unified(before, after, CONTEXT_LINES);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(diff), "\n", MOST_LINES + 1);
    finding_append(finding, "from `debug: none` to this case:");
    for (size_t i = 0; lines[i]; i++)
        finding_append(finding, "%s", i < MOST_LINES ? lines[i] : "...");
}

void rule_debug_changes_code(RuleContext *context) {
    const Program *plain = context->input->undebugged;
    if (!plain)
        return;
    bool reported = false;
    for (guint i = 0; i < context->program->kernels->len; i++) {
        const Kernel *kernel = context->program->kernels->pdata[i];
        const Kernel *twin = kernels_find(plain->kernels, kernel->name);
        reported |= twin && check_kernel(context, kernel, twin);
    }
    // Other bindings mean other code: that is one fault.
    if (reported)
        return;
    g_autofree char *before = running_code(plain);
    g_autofree char *after = running_code(context->program);
    if (!g_str_equal(before, after))
        append_diff(rule_report(context, (Place){0}, "debug info changes the code"), before, after);
}
