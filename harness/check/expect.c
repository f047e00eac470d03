#include "check/expect.h"

#include "golden/outputs.h"

static void expect_budget(Build *build, const Directive *directive) {
    if (build->interface)
        interface_check_budget(build->interface, directive->value.budget, directive->origin,
                               build->findings);
    else
        expectation_fail(build, CHECK_BUDGET, directive, "an invalid module has no figures");
}

static Expectation *const checks[DIRECTIVE_TOTAL] = {
#define X(id, name, quoted, parse, check) [DIRECTIVE_##id] = (check),
    EXPECTATIONS(X)
#undef X
};

uint32_t expectations_kinds(const Settings *settings) {
    uint32_t kinds = 0;
    for (guint i = 0; i < settings->expectations->len; i++)
        kinds |= ((const Directive *)settings->expectations->pdata[i])->reads;
    return kinds;
}

Finding *expectation_fail(Build *build, Check check, const Directive *directive, const char *format,
                          ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return findings_add(build->findings, check, directive->origin.file, directive->origin.line,
                        "%s", message);
}

const char *expectation_output(Build *build, Check check, const Directive *directive,
                               OutputKind kind) {
    const char *text = build_output(build, kind);
    if (!text)
        expectation_fail(build, build->program && build->program->invalid ? check : CHECK_DIRECTIVE,
                         directive, "this case has no `%s`", output_names[kind]);
    return text;
}

static bool has_lines(const Program *program) {
    for (Cursor at = {.program = program}; cursor_next(&at);)
        if (instruction_has_line(at.instruction))
            return true;
    return false;
}

bool expectation_check(Build *build, const Directive *directive) {
    // A fixture is refused if all of the directive's cases are at `none`. One of several may be.
    const bool has_other_cases = build->settings.id && build->settings.debug == DEBUG_NONE;
    if (directive->needs_lines_to_fail && !has_other_cases && !has_lines(build->program)) {
        expectation_fail(build, CHECK_DIRECTIVE, directive,
                         "%s: it could never fail, since no instruction has a line: scope it to "
                         "the cases that have debug info",
                         directive_names[directive->id]);
        return true;
    }
    if (checks[directive->id])
        checks[directive->id](build, directive);
    return checks[directive->id] != NULL;
}

void expectations_check(Build *build) {
    const bool expects_error = settings_expect_error(&build->settings);
    if (expects_error) {
        build_output(build, OUTPUT_LOG); // while it still has the device's refusals
        expect_errors(build);
    }
    for (guint i = 0; i < build->settings.expectations->len; i++) {
        const Directive *directive = build->settings.expectations->pdata[i];
        if (expects_error ? !directive->needs_program : build_succeeded(build))
            expectation_check(build, directive);
    }
}
