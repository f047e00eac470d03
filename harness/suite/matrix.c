// An axis may be scoped by any other, so the matrix is the product of every value that an axis
// could take, less the combinations that the directives deciding them do not list.
#include "suite/matrix.h"

#include "base/bounds.h"
#include "base/text.h"

typedef struct Matrix {
    Fixture *fixture;
    GPtrArray *values[AXIS_TOTAL]; // borrowed or interned strings
    const char *chosen[AXIS_TOTAL];
    Case test;
} Matrix;

static bool reaches(const Case *test, const Target *target) {
    const ExternalCompiler *compiler = case_compiler(test);
    const Fixture *fixture = test->fixture;
    if (!compiler && fixture->language == LANGUAGE_LLVM)
        return !fixture->module_target || fixture->module_target == target;
    if (!compiler)
        return fixture->language == LANGUAGE_OPENCL || target == &spirv_target;
    if (compiler->output == FORMAT_ELF)
        return target == &amdgpu_target || target == &cpu_target;
    if (compiler->output == FORMAT_SPIRV || compiler->output == FORMAT_PTX)
        return target == (compiler->output == FORMAT_SPIRV ? &spirv_target : &nvptx_target);
    return true;
}

static bool is_default_target(const Case *test) {
    const Fixture *fixture = test->fixture;
    const ExternalCompiler *compiler = case_compiler(test);
    if (!reaches(test, test->target))
        return false;
    if (fixture->module_target)
        return test->target == fixture->module_target &&
               g_str_equal(test->arch, fixture->module_arch);
    if (!g_str_equal(test->arch, test->target->default_arch))
        return false;
    if (compiler && (compiler->output == FORMAT_SPIRV || compiler->output == FORMAT_PTX))
        return true;
    if (fixture->language == LANGUAGE_OPENCL)
        return test->target != &spirv_target;
    if (compiler)
        return test->target == &cpu_target;
    return fixture->language != LANGUAGE_LLVM;
}

// The suite's `targets` are for fixtures of every language, so each takes those that it can reach.
static bool suite_targets_apply(const Case *test, const Directive *directive) {
    for (guint i = 0; i < directive->words->len; i++)
        for (size_t j = 0; targets[j]; j++)
            if (g_str_has_prefix(directive->words->pdata[i], targets[j]->name) &&
                reaches(test, targets[j]))
                return true;
    return false;
}

static bool axis_allows(const Matrix *matrix, DirectiveId axis) {
    const Case *test = &matrix->test;
    const Directive *directive = case_directive(test, axis);
    if (directive && axis == DIRECTIVE_TARGETS && !fixture_owns(test->fixture, directive)) {
        if (!reaches(test, test->target))
            return false;
        directive = suite_targets_apply(test, directive) ? directive : NULL;
    }
    if (directive)
        return word_index(matrix->chosen[axis], strings_vector(directive->words)) >= 0;
    switch (axis) {
    case DIRECTIVE_VARIANTS:
        return !*test->variant;
    case DIRECTIVE_TARGETS:
        return is_default_target(test);
    case DIRECTIVE_PLANE:
        return test->plane == test->target->default_plane(test->arch);
    case DIRECTIVE_OPT:
        return test->opt == DEFAULT_OPT_LEVEL;
    default:
        return test->debug == test->fixture->module_debug;
    }
}

static void add_case(const Matrix *matrix) {
    for (int axis = AXIS_TOTAL - 1; axis >= 0; axis--)
        if (!axis_allows(matrix, (DirectiveId)axis))
            return;
    Case *test = g_memdup2(&matrix->test, sizeof *test);
    test->id = g_strdup_printf("%s@%s-%s.p%u.O%u.%s%s%s", test->fixture->name, test->target->name,
                               test->arch, test->plane, test->opt, debug_level_names[test->debug],
                               *test->variant ? "." : "", test->variant);
    test->key = test->id + strlen(test->fixture->name) + 1;
    g_ptr_array_add(matrix->fixture->cases, test);
}

static void choose(Matrix *matrix, DirectiveId axis, const char *value) {
    Case *test = &matrix->test;
    matrix->chosen[axis] = value;
    if (axis == DIRECTIVE_VARIANTS) {
        test->variant = value;
    } else if (axis == DIRECTIVE_TARGETS) {
        for (size_t i = 0; targets[i]; i++)
            if (g_str_has_prefix(value, targets[i]->name))
                test->target = targets[i];
        test->arch = strchr(value, '-') + 1;
    } else if (axis == DIRECTIVE_DEBUG) {
        test->debug = (DebugLevel)word_index(value, debug_level_names);
    } else {
        *(axis == DIRECTIVE_OPT ? &test->opt : &test->plane) =
            (uint32_t)g_ascii_strtoull(value, NULL, 10);
    }
}

static void expand(Matrix *matrix, int axis) {
    if (axis == AXIS_TOTAL) {
        add_case(matrix);
        return;
    }
    const GPtrArray *values = matrix->values[axis];
    for (guint i = 0; i < values->len && matrix->fixture->cases->len <= MAX_CASES_PER_FIXTURE;
         i++) {
        choose(matrix, (DirectiveId)axis, values->pdata[i]);
        expand(matrix, axis + 1);
    }
}

static void offer(Matrix *matrix, DirectiveId axis, const char *value) {
    if (word_index(value, strings_vector(matrix->values[axis])) < 0)
        g_ptr_array_add(matrix->values[axis], (char *)value);
}

static void offer_target(Matrix *matrix, const Target *target, const char *arch) {
    g_autofree char *value = g_strconcat(target->name, "-", arch, NULL);
    offer(matrix, DIRECTIVE_TARGETS, g_intern_string(value));
}

static void offer_defaults(Matrix *matrix) {
    const Fixture *fixture = matrix->fixture;
    offer(matrix, DIRECTIVE_VARIANTS, "");
    offer(matrix, DIRECTIVE_OPT, (const char *[]){"0", "1", "2", "3"}[DEFAULT_OPT_LEVEL]);
    if (fixture->module_target)
        offer_target(matrix, fixture->module_target, fixture->module_arch);
    for (size_t i = 0; targets[i]; i++)
        offer_target(matrix, targets[i], targets[i]->default_arch);
    for (guint i = 0; i < matrix->values[DIRECTIVE_TARGETS]->len; i++) {
        choose(matrix, DIRECTIVE_TARGETS, matrix->values[DIRECTIVE_TARGETS]->pdata[i]);
        g_autofree char *plane =
            g_strdup_printf("%u", matrix->test.target->default_plane(matrix->test.arch));
        offer(matrix, DIRECTIVE_PLANE, g_intern_string(plane));
    }
}

static void check_reach(Fixture *fixture) {
    for (guint i = 0; i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        const Directive *directive = case_directive(test, DIRECTIVE_TARGETS);
        if (!case_compiler(test) && fixture->language == LANGUAGE_OTHER) {
            findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                         "no built-in compiler reads this kind of file");
            return;
        }
        if (directive && !reaches(test, test->target) && !case_has_ir(test)) {
            findings_add(fixture->findings, CHECK_DIRECTIVE, directive->origin.file,
                         directive->origin.line,
                         "targets: this file's compiler has no output for %s", test->target->name);
            return;
        }
    }
}

void matrix_expand(Fixture *fixture) {
    Matrix matrix = {.fixture = fixture, .test.fixture = fixture};
    for (size_t axis = 0; axis < AXIS_TOTAL; axis++)
        matrix.values[axis] = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t level = 0; level < DEBUG_LEVEL_TOTAL; level++)
        offer(&matrix, DIRECTIVE_DEBUG, debug_level_names[level]);
    for (guint layer = fixture->layers->len; layer-- > 0;) {
        const GPtrArray *directives = fixture->layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            for (guint j = 0; (int)directive->id < AXIS_TOTAL && j < directive->words->len; j++)
                offer(&matrix, directive->id, directive->words->pdata[j]);
        }
    }
    offer_defaults(&matrix);
    expand(&matrix, 0);
    for (size_t axis = 0; axis < AXIS_TOTAL; axis++)
        g_ptr_array_unref(matrix.values[axis]);

    if (fixture->cases->len > MAX_CASES_PER_FIXTURE)
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the matrix has more than 1,024 cases, which is the limit for a fixture");
    else if (fixture->cases->len == 0)
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1, "%s",
                     fixture->language == LANGUAGE_LLVM && !fixture->module_target
                         ? "the module names no triple that karat knows: add `;@ targets: …`"
                         : "the axes and their scopes leave no case");
    else
        check_reach(fixture);
}
