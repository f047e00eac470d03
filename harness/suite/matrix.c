// An axis may be scoped by any other, so the matrix is the product of every value that an axis
// could take, less the combinations that the directives deciding them do not list.
#include "suite/matrix.h"

#include "base/bounds.h"
#include "base/text.h"
#include "compilers/compiler.h"
#include "suite/sweep.h"

typedef struct Axis {
    DirectiveId id;
    void (*choose)(Axes *axes, const char *value);
    bool (*is_default)(const Case *test); // where no directive decides the axis
} Axis;

static bool reaches(const Case *test, const Target *target) {
    const Target *stated = test->fixture->module_target;
    if (!test->compiler) // check_reach reports it
        return target->is_host;
    const Target *first = target->last_step ? target->last_step->from : target;
    return compiler_reaches(test->compiler, target) &&
           !(test->compiler->keeps_triple && stated && stated != first);
}

static bool reaches_one_target(const Case *test) {
    size_t count = 0;
    for (size_t i = 0; targets[i]; i++)
        count += !targets[i]->last_step && reaches(test, targets[i]);
    return count == 1;
}

static void choose_variant(Axes *axes, const char *value) {
    axes->variant = value;
}

static bool is_default_variant(const Case *test) {
    return !*test->axes.variant;
}

// An axis has a target as "amdgpu-gfx1201".
static const Target *target_of_value(const char *value) {
    size_t index = 0;
    while (!g_str_has_prefix(value, targets[index]->name))
        index++;
    return targets[index];
}

static void choose_target(Axes *axes, const char *value) {
    axes->target = target_of_value(value);
    axes->arch = strchr(value, '-') + 1;
}

static bool is_default_target(const Case *test) {
    const Fixture *fixture = test->fixture;
    const Target *target = test->axes.target;
    // One with a last step needs tools that may be missing, so it is only had by asking.
    if (target->last_step || !reaches(test, target))
        return false;
    if (fixture->module_target)
        return target == fixture->module_target &&
               g_str_equal(test->axes.arch, fixture->module_arch);
    if (!g_str_equal(test->axes.arch, target->default_arch))
        return false;
    if (reaches_one_target(test))
        return true;
    const char *language = source_language(fixture->source)->name;
    for (size_t i = 0; targets[i]; i++)
        if (g_strcmp0(targets[i]->language, language) == 0 && reaches(test, targets[i]))
            return target == targets[i];
    if (source_language(fixture->source)->is_portable)
        return target->is_processor;
    return target->is_host && !test->compiler->keeps_triple;
}

static void choose_plane(Axes *axes, const char *value) {
    axes->plane = (uint32_t)g_ascii_strtoull(value, NULL, 10);
}

static bool is_default_plane(const Case *test) {
    return test->axes.plane == test->axes.target->default_plane(test->axes.arch);
}

static void choose_opt(Axes *axes, const char *value) {
    axes->opt = (uint32_t)g_ascii_strtoull(value, NULL, 10);
}

static bool is_default_opt(const Case *test) {
    return test->axes.opt == DEFAULT_OPT_LEVEL;
}

static void choose_debug(Axes *axes, const char *value) {
    axes->debug = (DebugLevel)word_index(value, debug_level_names);
}

static bool is_default_debug(const Case *test) {
    return test->axes.debug == test->fixture->module_debug;
}

// From the outermost to the innermost.
static const Axis axis_table[] = {
    {DIRECTIVE_VARIANTS, choose_variant, is_default_variant},
    {DIRECTIVE_TARGETS, choose_target, is_default_target},
    {DIRECTIVE_PLANE, choose_plane, is_default_plane},
    {DIRECTIVE_OPT, choose_opt, is_default_opt},
    {DIRECTIVE_DEBUG, choose_debug, is_default_debug},
};

enum {
    AXIS_TOTAL = G_N_ELEMENTS(axis_table),
    MAX_COMBINATIONS = 16 * MAX_CASES_PER_FIXTURE, // of the sweeps, before their scopes narrow them
    LONGEST_KEY = 230,                             // with a kind, it is a file's name
};

// Both arrays are indexed by DirectiveId, and only an axis has an entry.
typedef struct Matrix {
    Fixture *fixture;
    GPtrArray *values[DIRECTIVE_TOTAL]; // borrowed or interned strings
    const char *chosen[DIRECTIVE_TOTAL];
    Sweeps *sweeps;
    Case test;
} Matrix;

static const Directive *decide(const Case *test, DirectiveId id) {
    return scope_decide(test->fixture->layers, &test->axes, id);
}

static bool reaches_any(const Case *test, const GPtrArray *values) {
    for (guint i = 0; i < values->len; i++)
        if (reaches(test, target_of_value(values->pdata[i])))
            return true;
    return false;
}

static bool axis_allows(const Matrix *matrix, const Axis *axis) {
    const Case *test = &matrix->test;
    const Directive *directive = decide(test, axis->id);
    // The suite's `targets` are for fixtures of every language, so each takes those it can reach.
    if (directive && axis->id == DIRECTIVE_TARGETS &&
        directive->origin.file == test->fixture->config->path) {
        if (!reaches(test, test->axes.target))
            return false;
        directive = reaches_any(test, directive->value.list) ? directive : NULL;
    }
    if (!directive)
        return axis->is_default(test);
    return word_index(matrix->chosen[axis->id], strings_vector(directive->value.list)) >= 0;
}

static const Compiler *compiler_of(const Case *test) {
    const Fixture *fixture = test->fixture;
    const Language *language = source_language(fixture->source);
    const Directive *directive = decide(test, DIRECTIVE_COMPILER);
    const Compiler *own =
        directive ? config_compiler_named(fixture->config, directive->value.name, language)
                  : config_compiler_for(fixture->config, fixture->name, language);
    const Compiler *swapped = config_swapped_compiler(fixture->config, fixture->name, language);
    const GPtrArray *taken = own && own->external ? own->external->languages : NULL;
    // With `languages: []` it is a tool, as `opt` is, whose cases no compiler could stand in for.
    return swapped && !(taken && taken->len == 0) ? swapped : own;
}

static bool axes_allow(Matrix *matrix) {
    matrix->test.compiler = compiler_of(&matrix->test);
    for (size_t i = AXIS_TOTAL; i-- > 0;)
        if (!axis_allows(matrix, &axis_table[i]))
            return false;
    return true;
}

static const Case *add_case(Matrix *matrix) {
    Case *test = g_memdup2(&matrix->test, sizeof *test);
    const Axes *axes = &test->axes;
    test->id = g_strdup_printf("%s@%s-%s.p%u.O%u.%s%s%s%s", test->fixture->name, axes->target->name,
                               axes->arch, axes->plane, axes->opt, debug_level_names[axes->debug],
                               *axes->variant ? "." : "", axes->variant, axes->sweeps);
    test->key = test->id + strlen(test->fixture->name) + 1;
    test->expects_error = scope_decide(test->fixture->layers, axes, DIRECTIVE_ERROR) != NULL;
    g_ptr_array_add(matrix->fixture->cases, test);
    g_hash_table_insert(matrix->fixture->by_key, (char *)test->key, test);
    return test;
}

static void choose(Matrix *matrix, const Axis *axis, guint index) {
    matrix->chosen[axis->id] = matrix->values[axis->id]->pdata[index];
    axis->choose(&matrix->test.axes, matrix->chosen[axis->id]);
}

// Adds the cases that differ only in `debug`. Returns whether the other axes allow any.
static bool expand_debug(Matrix *matrix) {
    bool allowed = false;
    matrix->test.undebugged = NULL;
    for (guint i = 0; i < matrix->values[DIRECTIVE_DEBUG]->len; i++) {
        choose(matrix, &axis_table[AXIS_TOTAL - 1], i);
        if (!axes_allow(matrix))
            continue;
        allowed = true;
        const Case *test =
            sweeps_allow(matrix->sweeps, &matrix->test.axes) ? add_case(matrix) : NULL;
        if (test && test->axes.debug == DEBUG_NONE)
            matrix->test.undebugged = test;
    }
    return allowed;
}

static bool has_room(const Matrix *matrix) {
    return matrix->fixture->cases->len <= MAX_CASES_PER_FIXTURE;
}

// The sweeps come between the other axes and the last, `debug`.
static void expand(Matrix *matrix, size_t depth) {
    const Axis *axis = &axis_table[depth];
    for (guint i = 0;
         axis->id != DIRECTIVE_DEBUG && i < matrix->values[axis->id]->len && has_room(matrix);
         i++) {
        choose(matrix, axis, i);
        expand(matrix, depth + 1);
    }
    const uint64_t combinations = axis->id == DIRECTIVE_DEBUG ? sweeps_count(matrix->sweeps) : 0;
    for (uint64_t i = 0; i < combinations && has_room(matrix); i++) {
        sweeps_choose(matrix->sweeps, i, &matrix->test.axes);
        if (!expand_debug(matrix) && !sweeps_steer_other_axes(matrix->sweeps))
            return;
    }
}

static void offer(Matrix *matrix, DirectiveId axis, const char *value) {
    if (word_index(value, strings_vector(matrix->values[axis])) < 0)
        g_ptr_array_add(matrix->values[axis], (char *)value);
}

static void offer_number(Matrix *matrix, DirectiveId axis, uint32_t number) {
    g_autofree char *value = g_strdup_printf("%u", number);
    offer(matrix, axis, g_intern_string(value));
}

static void offer_target(Matrix *matrix, const Target *target, const char *arch) {
    g_autofree char *value = g_strconcat(target->name, "-", arch, NULL);
    offer(matrix, DIRECTIVE_TARGETS, g_intern_string(value));
}

static void offer_stated(Matrix *matrix) {
    const GPtrArray *layers = matrix->fixture->layers;
    for (guint layer = layers->len; layer-- > 0;) {
        const GPtrArray *directives = layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            for (guint j = 0; matrix->values[directive->id] && j < directive->value.list->len; j++)
                offer(matrix, directive->id, directive->value.list->pdata[j]);
        }
    }
}

static void offer_defaults(Matrix *matrix) {
    const Fixture *fixture = matrix->fixture;
    offer(matrix, DIRECTIVE_VARIANTS, "");
    offer_number(matrix, DIRECTIVE_OPT, DEFAULT_OPT_LEVEL);
    if (fixture->module_target)
        offer_target(matrix, fixture->module_target, fixture->module_arch);
    for (size_t i = 0; targets[i]; i++)
        offer_target(matrix, targets[i], targets[i]->default_arch);
    for (guint i = 0; i < matrix->values[DIRECTIVE_TARGETS]->len; i++) {
        Axes axes = {0};
        choose_target(&axes, matrix->values[DIRECTIVE_TARGETS]->pdata[i]);
        offer_number(matrix, DIRECTIVE_PLANE, axes.target->default_plane(axes.arch));
    }
}

static void check_reach(Fixture *fixture) {
    for (guint i = 0; i < fixture->cases->len; i++) {
        const Case *test = fixture->cases->pdata[i];
        const Directive *directive = decide(test, DIRECTIVE_TARGETS);
        if (!test->compiler) {
            findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                         "no built-in compiler reads this kind of file");
            return;
        }
        if (strlen(test->key) > LONGEST_KEY) {
            findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                         "the key %s is longer than a golden's name can be: shorten the sweeps",
                         test->key);
            return;
        }
        if (directive && !compiler_reaches(test->compiler, test->axes.target)) {
            findings_add(
                fixture->findings, CHECK_DIRECTIVE, directive->origin.file, directive->origin.line,
                "targets: this file's compiler has no output for %s", test->axes.target->name);
            return;
        }
    }
}

void matrix_expand(Fixture *fixture) {
    g_autoptr(Sweeps) sweeps = sweeps_new(fixture->layers);
    const bool too_many = sweeps_count(sweeps) > MAX_COMBINATIONS;
    Matrix matrix = {.fixture = fixture, .sweeps = sweeps, .test.fixture = fixture};
    for (size_t i = 0; i < AXIS_TOTAL; i++)
        matrix.values[axis_table[i].id] = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t level = 0; level < DEBUG_LEVEL_TOTAL; level++)
        offer(&matrix, DIRECTIVE_DEBUG, debug_level_names[level]);
    offer_stated(&matrix);
    offer_defaults(&matrix);
    if (!too_many)
        expand(&matrix, 0);
    for (size_t i = 0; i < AXIS_TOTAL; i++)
        g_ptr_array_unref(matrix.values[axis_table[i].id]);

    const Compiler *compiler = matrix.test.compiler;
    if (too_many || !has_room(&matrix))
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the matrix has more than 16,384 cases, which is the limit for a fixture");
    else if (fixture->cases->len == 0)
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1, "%s",
                     compiler && compiler->keeps_triple && !fixture->module_target
                         ? "the module names no triple that karat knows: add `;@ targets: …`"
                         : "the axes and their scopes leave no case");
    else
        check_reach(fixture);
}
