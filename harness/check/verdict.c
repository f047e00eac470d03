#include "check/verdict.h"

#include "base/files.h"
#include "base/text.h"
#include "suite/scope.h"

typedef struct Weights {
    uint64_t allowed;
    uint64_t denied;
} Weights;

static void weigh_layer(const Case *test, const GPtrArray *directives, bool all, Weights *weights) {
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        const bool deny = directive->id == DIRECTIVE_DENY;
        if ((!deny && directive->id != DIRECTIVE_ALLOW) || !scope_holds(directive, test) ||
            (word_index("all", strings_vector(directive->words)) >= 0) != all)
            continue;
        *(deny ? &weights->denied : &weights->allowed) |= directive->bits;
        *(deny ? &weights->allowed : &weights->denied) &= ~directive->bits;
    }
}

// The fixture wins over the suite, and a rule's name over `all`.
static Weights weights_of(const Case *test) {
    Weights weights = {0};
    for (guint i = 0; i < test->fixture->layers->len; i++) {
        weigh_layer(test, test->fixture->layers->pdata[i], true, &weights);
        weigh_layer(test, test->fixture->layers->pdata[i], false, &weights);
    }
    return weights;
}

uint64_t verdict_allowed(const Case *test) {
    return weights_of(test).allowed;
}

void verdict_weigh_rules(const Case *test, GPtrArray *findings) {
    const Weights weights = weights_of(test);
    for (guint i = findings->len; i-- > 0;) {
        Finding *finding = findings->pdata[i];
        if (weights.allowed & check_bit(finding->check))
            g_ptr_array_remove_index(findings, i);
        else if (weights.denied & check_bit(finding->check))
            finding->severity = SEVERITY_ERROR;
    }
}

void verdict_apply_known_bugs(const Case *test, uint64_t ran, GPtrArray *findings) {
    g_autoptr(GPtrArray) directives = case_directives(test, DIRECTIVE_KNOWN_BUG);
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = directives->pdata[i];
        const Check check = (Check)directive->numbers[0];
        bool seen = false;
        for (guint j = 0; j < findings->len; j++) {
            Finding *finding = findings->pdata[j];
            if (finding->check == check &&
                (finding->severity == SEVERITY_ERROR || check_kind(check) == WARNING_RULE)) {
                finding->severity = SEVERITY_ERROR;
                finding->known = seen = true;
            }
        }
        if (!seen && ran & check_bit(check))
            findings_add(findings, CHECK_KNOWN_BUG, directive->origin.file, directive->origin.line,
                         "'%s' is marked as a known bug, and it passes: remove the directive, or "
                         "scope it to the cases that still fail",
                         check_names[check]);
    }
}

CaseResult *verdict_begin(const Case *test) {
    CaseResult *result = case_result_new(test->id, test->fixture->name);
    result->key = g_strdup(test->key);
    result->target = g_strconcat(test->target->name, "-", test->arch, NULL);
    return result;
}

void verdict_conclude(CaseResult *result, const GPtrArray *findings, const char *root) {
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const bool absolute = finding->file && g_path_is_absolute(finding->file);
        g_autofree char *file =
            absolute ? path_relative(finding->file, root) : g_strdup(finding->file);
        g_autofree char *message = path_strip_folder(finding->message, root);
        Finding *copy =
            findings_add(result->findings, finding->check, file, finding->line, "%s", message);
        copy->severity = finding->severity;
        copy->known = finding->known;
        if (finding->known)
            result->status = STATUS_KNOWN_BUG;
    }
    if (findings_fail(result->findings))
        result->status = STATUS_FAIL;
}

bool verdict_is_acceptable(const CaseResult *result) {
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        const bool of_golden = finding->check == CHECK_GOLDEN ||
                               finding->check == CHECK_MISSING_GOLDEN ||
                               finding->check == CHECK_STALE_GOLDEN;
        if (finding->severity == SEVERITY_ERROR && !finding->known && !of_golden)
            return false;
    }
    return result->status == STATUS_FAIL;
}
