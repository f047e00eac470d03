// `variable`: how the debug info describes a variable, and where it can be read.
#include <inttypes.h>

#include "base/text.h"
#include "check/expect.h"
#include "formats/symbols.h"
#include "golden/variable_text.h"

enum { VARIABLES_SHOWN = 4, NAMES_SHOWN = 20, LONGEST_ALIAS_CHAIN = 32 };

// What GLSL puts before `vec` and `mat`.
static char *glsl_prefix(const Type *scalar) {
    enum { PLAIN_BITS = 32, DOUBLE_BITS = 64 };
    const char letter = *scalar->encoding == 's' ? 'i' : *scalar->encoding;
    if (letter == 'f' && (scalar->bits == PLAIN_BITS || scalar->bits == DOUBLE_BITS))
        return g_strdup(scalar->bits == DOUBLE_BITS ? "d" : "");
    return letter == 'b' || scalar->bits == PLAIN_BITS
               ? g_strdup_printf("%c", letter)
               : g_strdup_printf("%c%" PRId64, letter, scalar->bits);
}

// SPIR-V gives a vector or a matrix no name: `float<3>` is `vec3` in GLSL, and `float3` in HLSL.
static bool is_vector_called(const Type *type, const char *name) {
    if (!type || type->kind != TYPE_VECTOR || !type->base)
        return false;
    const Type *column = type->base->kind == TYPE_VECTOR ? type->base : NULL;
    const Type *scalar = column ? column->base : type->base;
    if (!scalar || scalar->kind != TYPE_BASIC || !scalar->encoding)
        return false;
    g_autofree char *size =
        column ? g_strdup_printf("%" PRId64 "x%" PRId64, type->count, column->count)
               : g_strdup_printf("%" PRId64, type->count);
    g_autofree char *prefix = glsl_prefix(scalar);
    g_autofree char *glsl = g_strconcat(prefix, column ? "mat" : "vec", size, NULL);
    g_autofree char *hlsl = g_strconcat(scalar->name, size, NULL);
    g_autofree char *square = g_strdup_printf("%smat%" PRId64, prefix, type->count);
    return g_str_equal(name, glsl) || g_str_equal(name, hlsl) ||
           (column && column->count == type->count && g_str_equal(name, square));
}

// `uint` also answers to `unsigned int`, and `const float` to `float`.
static bool has_type(const Type *type, const char *written) {
    g_autofree char *wanted = text_replace(written, " ", "");
    for (int depth = 0; depth < LONGEST_ALIAS_CHAIN; depth++, type = type->base) {
        g_autofree char *text = type_text(type);
        g_autofree char *tight = text_replace(text, " ", "");
        if (g_str_equal(tight, wanted) || is_vector_called(type, wanted))
            return true;
        if (!type || (type->kind != TYPE_ALIAS && type->kind != TYPE_QUALIFIED))
            break;
    }
    return false;
}

static bool is_within(const Variable *variable, const GPtrArray *functions) {
    const Scope *scope = scope_function(variable->scope);
    for (guint i = 0; i < functions->len; i++) {
        if (!scope || !symbol_name_matches(scope->name, functions->pdata[i]))
            return false;
        scope = scope->kind == SCOPE_INLINED ? scope_function(scope->parent) : NULL;
    }
    return true;
}

static bool is_on_line(const Build *build, const Frame *frame, Place line) {
    const Place place =
        frame ? locator_place(build->locator, frame->file, frame->line) : (Place){0};
    return place.source == line.source && place.line == line.line;
}

static bool global_is_readable(const Build *build, const Variable *variable, Place line) {
    for (Cursor at = {.program = build->program}; cursor_next(&at);) {
        const uint32_t index = at.next_instruction - 1;
        for (guint i = 0; i < variable->ranges->len; i++) {
            const LiveRange *range = &g_array_index(variable->ranges, LiveRange, i);
            if ((!range->function ||
                 (range->function == at.function && range->first <= index && index < range->end)) &&
                is_on_line(build, at.instruction->frame, line))
                return true;
        }
    }
    return false;
}

static bool is_readable(const Build *build, const Liveness *liveness, const Variable *variable,
                        Place line) {
    if (!scope_function(variable->scope))
        return variable->is_global && global_is_readable(build, variable, line);
    g_autoptr(GArray) stretches = liveness_stretches(liveness, variable);
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        if (stretch->range && is_on_line(build, stretch->frame, line))
            return true;
    }
    return false;
}

// The parts of a claim, in the order in which a failure names them.
typedef enum Part {
    PART_NAME,
    PART_FUNCTION,
    PART_TYPE,
    PART_ARGUMENT,
    PART_LINE,
    PART_NONE,
} Part;

static Part first_untrue(const Build *build, const Liveness *liveness, const Variable *variable,
                         const VariableClaim *claim, Place line) {
    if (!g_str_equal(variable->name, claim->name))
        return PART_NAME;
    if (claim->frames && !is_within(variable, claim->frames))
        return PART_FUNCTION;
    if (claim->type && !has_type(variable->type, claim->type))
        return PART_TYPE;
    if (claim->argument != UNKNOWN && variable->argument != claim->argument)
        return PART_ARGUMENT;
    return claim->line.text && !is_readable(build, liveness, variable, line) ? PART_LINE
                                                                             : PART_NONE;
}

static char *complaint(const VariableClaim *claim, Part part) {
    g_autofree char *chain = claim->frames ? strings_join(claim->frames, " < ") : NULL;
    switch (part) {
    case PART_FUNCTION:
        return g_strdup_printf("is not in %s", chain);
    case PART_TYPE:
        return g_strdup_printf("is not of type %s", claim->type);
    case PART_ARGUMENT:
        return g_strdup_printf("is not argument %" PRId64, claim->argument);
    case PART_LINE:
        return g_strdup_printf("cannot be read at \"%s\"", claim->line.text);
    default:
        return g_strdup("is not in the debug info");
    }
}

static void append_names(Finding *finding, const Build *build) {
    const GPtrArray *variables = build->program->variables;
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < variables->len && names->len < NAMES_SHOWN; i++)
        strings_add_once(names, ((const Variable *)variables->pdata[i])->name);
    g_autofree char *list = strings_join(names, ", ");
    if (names->len > 0)
        finding_append(finding, "it has: %s%s", list, names->len == NAMES_SHOWN ? ", …" : "");
    else if (build->settings.debug != DEBUG_FULL)
        finding_append(finding,
                       "only `debug: full` has variables: scope the directive with [full]");
}

static void append_namesakes(Finding *finding, const Build *build, const Liveness *liveness,
                             const char *name) {
    const GPtrArray *variables = build->program->variables;
    for (guint i = 0, shown = 0; i < variables->len && shown < VARIABLES_SHOWN; i++) {
        const Variable *variable = variables->pdata[i];
        if (!g_str_equal(variable->name, name))
            continue;
        const Scope *function = scope_function(variable->scope);
        g_autoptr(GString) text = g_string_new(NULL);
        variable_append(text, variable, liveness, build->locator, 2);
        finding_append(finding, "in %s:\n%s", function ? function->name : "no function",
                       g_strchomp(text->str));
        shown++;
    }
}

static void append_blame(Finding *finding, const Build *build, const char *name) {
    g_autofree char *start = shell_karat("blame", build->settings.id);
    g_autoptr(GString) option = g_string_new(NULL);
    shell_append(option, name);
    if (!strstr(start, " -- "))
        finding_append(finding, "find the pass: %s --variable %s", start, option->str);
}

void expect_variable(Build *build, const Directive *directive) {
    const VariableClaim *claim = &directive->value.variable;
    Place line = {0};
    if (claim->line.text && !expectation_line(build, directive, claim->line, &line))
        return;
    const Liveness *liveness = build_liveness(build);
    const GPtrArray *variables = build->program->variables;
    Part furthest = PART_NAME;
    for (guint i = 0; i < variables->len && furthest != PART_NONE; i++) {
        const Part part = first_untrue(build, liveness, variables->pdata[i], claim, line);
        furthest = MAX(furthest, part);
    }
    if (furthest == PART_NONE)
        return;
    g_autofree char *words = complaint(claim, furthest);
    Finding *finding =
        expectation_fail(build, CHECK_VARIABLE, directive, "\"%s\" %s", claim->name, words);
    if (furthest == PART_NAME)
        append_names(finding, build);
    append_namesakes(finding, build, liveness, claim->name);
    if (build->settings.id && build->settings.debug == DEBUG_FULL &&
        (furthest == PART_NAME || furthest == PART_LINE))
        append_blame(finding, build, claim->name);
}
