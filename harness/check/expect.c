#include "check/expect.h"

#include "check/outputs.h"

static void expect_budget(Build *build, const Directive *directive) {
    if (build->interface)
        interface_check_budget(build->interface, directive->value, directive->origin,
                               build->findings);
    else
        expectation_fail(build, CHECK_BUDGET, directive, "an invalid module has no figures");
}

static const struct {
    DirectiveId id;
    Expectation *check;
} expectations[] = {
    {DIRECTIVE_MAPS, expect_maps},         {DIRECTIVE_UNMAPPED, expect_unmapped},
    {DIRECTIVE_CONTAINS, expect_contains}, {DIRECTIVE_ABSENT, expect_absent},
    {DIRECTIVE_COUNT, expect_count},       {DIRECTIVE_FILECHECK, expect_filecheck},
    {DIRECTIVE_BUDGET, expect_budget},
};

uint32_t expectations_kinds(const Case *test) {
    uint32_t kinds = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        g_autoptr(GPtrArray) directives = case_directives(test, expectations[i].id);
        for (guint j = 0; j < directives->len; j++)
            kinds |= 1U << ((const Directive *)directives->pdata[j])->kind;
    }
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

bool expectation_check(Build *build, const Directive *directive) {
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        if (expectations[i].id == directive->id) {
            expectations[i].check(build, directive);
            return true;
        }
    }
    return false;
}

void expectations_check(Build *build) {
    g_autoptr(GPtrArray) errors = case_directives(build->test, DIRECTIVE_ERROR);
    if (errors->len > 0) {
        build_output(build, OUTPUT_LOG); // while it still has the device's refusals
        expect_errors(build, errors);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(expectations); i++) {
        g_autoptr(GPtrArray) directives = case_directives(build->test, expectations[i].id);
        for (guint j = 0; j < directives->len; j++) {
            const Directive *directive = directives->pdata[j];
            if (errors->len > 0 ? directive->kind == OUTPUT_LOG : build->program != NULL)
                expectations[i].check(build, directive);
        }
    }
}
