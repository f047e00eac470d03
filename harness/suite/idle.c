#include "suite/idle.h"

#include "compilers/compiler.h"
#include "directive/check_lines.h"

enum { CASES_SHOWN = 6 };

static const char *why_no_golden(uint32_t goldens, const Case *test) {
    const uint32_t of_debug_info = output_bit(OUTPUT_LINES) | output_bit(OUTPUT_DEBUG);
    if (goldens & output_bit(OUTPUT_IR) && !compiler_has_ir(test->compiler))
        return "only a case that goes through LLVM has `ir`";
    if (goldens && !(goldens & ~of_debug_info) && test->axes.debug == DEBUG_NONE)
        return "a case at `debug: none` has no `lines` or `debug` golden";
    return NULL;
}

// A command gets a setting only through its placeholder.
static const char *why_not_passed_on(const Compiler *compiler, const Directive *directive) {
    static const struct {
        DirectiveId id;
        Placeholder placeholder;
        const char *reason;
    } passed[] = {
        {DIRECTIVE_FLAGS, PLACEHOLDER_FLAGS, "the compiler's command has no {flags}"},
        {DIRECTIVE_DEFINE, PLACEHOLDER_DEFINES, "the compiler's command has no {defines}"},
        {DIRECTIVE_SWEEP, PLACEHOLDER_DEFINES, "the compiler's command has no {defines}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        if (directive->id == passed[i].id &&
            !external_uses(compiler->external, passed[i].placeholder))
            return passed[i].reason;
    const bool has_passes = directive->id == DIRECTIVE_PIPELINE && *directive->value.name;
    return (has_passes && !compiler_has_ir(compiler)) || directive->id == DIRECTIVE_SPIRV_DEBUG
               ? "only karat's own compilers take it: give the command's own options with `flags:`"
               : NULL;
}

static const char *why_rule_finds_nothing(Check rule, const Case *test) {
    if (rule == CHECK_UNVALIDATED || rule == CHECK_UNSTABLE)
        return NULL;
    if (rule == CHECK_DEBUG_CHANGES_CODE && !case_undebugged(test))
        return "`debug-changes-code` could never fail, since it compares two cases: write "
               "`debug: none lines`";
    if (rule == CHECK_UNLOCATED && test->axes.opt != 0)
        return "`unlocated` could never fail, since it judges only unoptimised code: write `opt: "
               "0`";
    const bool of_variables =
        rule == CHECK_VARIABLE_SCOPE || rule == CHECK_ARGUMENT_NUMBER || rule == CHECK_DEBUG_TYPE;
    if (of_variables && test->axes.debug != DEBUG_FULL && !test->compiler->external)
        return "a rule of variables could never fail, since its cases have none: write `debug: "
               "full`";
    return test->axes.debug == DEBUG_NONE
               ? "it could never fail, since its cases have no debug info: write `debug: lines`"
               : NULL;
}

// Why the directive does nothing in a case for which it holds, or NULL. `rule` is one of those
// that it denies, or CHECK_TOTAL.
static const char *why_idle_in(const Case *test, const Directive *directive, Check rule) {
    const Fixture *fixture = test->fixture;
    if (rule != CHECK_TOTAL)
        return why_rule_finds_nothing(rule, test);
    if (directive->needs_program && test->expects_error)
        return "it would never be checked: each of its cases expects an `error`";
    if (directive->needs_lines_to_fail && test->axes.debug == DEBUG_NONE)
        return "it could never fail, since its cases have no debug info: write `debug: lines`";
    if (directive->id == DIRECTIVE_GOLDEN)
        return why_no_golden(directive->value.golden.kinds, test);
    if (directive->id == DIRECTIVE_STAGE && !source_language(fixture->source)->has_stages &&
        !test->compiler->external)
        return "only a shader has a stage";
    return test->compiler->external ? why_not_passed_on(test->compiler, directive) : NULL;
}

static const char *why_idle_in_all(const Fixture *fixture, const Directive *directive, Check rule) {
    const char *reason = "its scope matches no case of this fixture";
    for (guint i = 0; reason && i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        if (scope_could_hold(directive, &test->axes, fixture->layers))
            reason = why_idle_in(test, directive, rule);
    }
    return reason;
}

static const char *why_idle(const Fixture *fixture, const Directive *directive) {
    const char *reason = why_idle_in_all(fixture, directive, CHECK_TOTAL);
    if (directive->id != DIRECTIVE_DENY || directive->value.rules.has_all)
        return reason;
    for (Check rule = 0; !reason && rule < CHECK_TOTAL; rule++)
        if (directive->value.rules.rules & check_bit(rule))
            reason = why_idle_in_all(fixture, directive, rule);
    return reason;
}

bool directive_takes_effect(const Fixture *fixture, const Directive *directive) {
    return why_idle_in_all(fixture, directive, CHECK_TOTAL) == NULL;
}

static void check_own_directives(Fixture *fixture) {
    const GPtrArray *own = fixture->layers->pdata[fixture->layers->len - 1];
    for (guint i = 0; i < own->len; i++) {
        const Directive *directive = own->pdata[i];
        const char *reason = why_idle(fixture, directive);
        if (!reason)
            continue;
        Finding *finding =
            findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, directive->origin.line,
                         "%s: %s", directive_names[directive->id], reason);
        for (guint j = 0; j < MIN(fixture->cases->len, CASES_SHOWN); j++)
            finding_append(finding, "%s %s", j == 0 ? "the cases:" : "          ",
                           ((const Case *)fixture->cases->pdata[j])->key);
    }
}

void idle_check_fixture(Fixture *fixture) {
    check_own_directives(fixture);
    g_autoptr(GPtrArray) filechecks = g_ptr_array_new();
    for (guint layer = 0; layer < fixture->layers->len; layer++) {
        const GPtrArray *directives = fixture->layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            Directive *directive = directives->pdata[i];
            if (directive->id == DIRECTIVE_FILECHECK && directive_takes_effect(fixture, directive))
                g_ptr_array_add(filechecks, directive);
        }
    }
    if (fixture->findings->len == 0)
        check_lines_examine(fixture->source, filechecks, fixture->findings);
}
