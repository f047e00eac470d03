#include "golden/debug_text.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/text.h"
#include "golden/types_text.h"
#include "golden/variable_text.h"

enum { DEEPEST_INDENT = 40, WRAP_COLUMN = 100 };

typedef struct Step {
    Place place;
    const Instruction *instruction;
} Step;

// What stands directly in one scope, or in none.
typedef struct Contents {
    GPtrArray *variables;
    GArray *steps;
    GPtrArray *scopes;
} Contents;

typedef struct Page {
    const Program *program;
    Locator *locator;
    Liveness *liveness;
    GHashTable *contents; // Scope, or NULL, or the Function of steps with no scope -> Contents
    GPtrArray *types;     // that the page has named so far
    GString *out;
} Page;

static void contents_free(void *data) {
    Contents *contents = data;
    g_ptr_array_unref(contents->variables);
    g_array_unref(contents->steps);
    g_ptr_array_unref(contents->scopes);
    g_free(contents);
}

static Contents *contents_of(const Page *page, const void *key) {
    Contents *contents = g_hash_table_lookup(page->contents, key);
    if (!contents) {
        contents = g_new(Contents, 1);
        *contents = (Contents){g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(Step)),
                               g_ptr_array_new()};
        g_hash_table_insert(page->contents, (void *)key, contents);
    }
    return contents;
}

static bool is_same_step(const Instruction *left, const Instruction *right) {
    return left->frame == right->frame && left->is_statement == right->is_statement &&
           left->ends_prologue == right->ends_prologue;
}

static void sort_into_scopes(const Page *page) {
    const Program *program = page->program;
    for (guint i = 0; i < program->scopes->len; i++) {
        Scope *scope = program->scopes->pdata[i];
        g_ptr_array_add(contents_of(page, scope->parent)->scopes, scope);
    }
    for (guint i = 0; i < program->variables->len; i++) {
        Variable *variable = program->variables->pdata[i];
        g_ptr_array_add(contents_of(page, variable->scope)->variables, variable);
    }
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        const Instruction *instruction = at.instruction;
        const bool located = instruction_has_line(instruction);
        if (!located && !instruction->ends_prologue)
            continue;
        const void *scope = instruction->scope;
        GArray *steps = contents_of(page, scope ? scope : at.function)->steps;
        if (steps->len > 0 &&
            is_same_step(g_array_index(steps, Step, steps->len - 1).instruction, instruction))
            continue;
        const Frame *frame = instruction->frame;
        const Step step = {
            located ? locator_frame_place(page->locator, frame) : (Place){.path = ""}, instruction};
        g_array_append_val(steps, step);
    }
}

static void append_step(const Page *page, const Step *step) {
    const Instruction *instruction = step->instruction;
    const Frame *frame = instruction->frame;
    GString *out = page->out;
    g_string_append(out, instruction->ends_prologue ? " prologue end" : "");
    g_string_append(out,
                    instruction->is_statement && page->program->marks_statements ? " stop " : " ");
    column_append(out, step->place, step->place.line != 0 ? frame->column : 0);
    if (step->place.line == 0 || frame->end_line == 0)
        return;
    if (frame->end_line != frame->line)
        position_append(g_string_append(out, " to "), page->locator,
                        (Position){frame->file, frame->end_line, frame->end_column},
                        instruction->scope);
    else if (frame->end_column != frame->column)
        column_append(g_string_append(out, " to "), step->place, frame->end_column);
}

static int compare_steps(const void *left, const void *right) {
    return place_compare(((const Step *)left)->place, ((const Step *)right)->place);
}

// Each line once, with its columns in the order of the code.
static void append_steps(const Page *page, GArray *steps, int indent) {
    GString *out = page->out;
    size_t line_start = 0;
    g_array_sort(steps, compare_steps);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const bool starts = i == 0 || compare_steps(step - 1, step) != 0;
        if (starts && step->place.line == 0)
            g_string_append_printf(out, "%*sno line", indent, "");
        else if (starts)
            g_string_append_printf(out, "%*sline `%s`", indent, "",
                                   locator_name(page->locator, step->place));
        if (starts || out->len - line_start >= WRAP_COLUMN) {
            line_start = out->len;
            g_string_append_printf(out, "\n%*s", indent + 3, "");
        }
        append_step(page, step);
        const bool ends = i + 1 == steps->len || compare_steps(step, step + 1) != 0;
        g_string_append_c(out, ends ? '\n' : ',');
    }
}

// What a header's functions have inside is the toolkit's, and would bury the user's.
static bool is_system(const Page *page, const Scope *scope) {
    const Scope *function = scope_function(scope);
    return function && function->start.file &&
           locator_is_system(page->locator, function->start.file);
}

static void append_heading(const Page *page, const Scope *scope, int indent) {
    GString *out = page->out;
    if (scope->kind == SCOPE_BLOCK) {
        g_string_append_printf(out, "%*sblock, from ", indent, "");
    } else {
        g_autofree char *result = type_text(scope->result);
        g_ptr_array_add(page->types, (Type *)scope->result);
        g_string_append_printf(out, "%s%*s%s %s: %s", indent == 0 ? "\n" : "", indent, "",
                               scope->kind == SCOPE_INLINED ? "inlined" : "function", scope->name,
                               result);
        if (scope->parameters != UNKNOWN)
            g_string_append_printf(out, ", takes %" PRId64, scope->parameters);
        g_string_append(out, ", from ");
    }
    if (is_system(page, scope))
        g_string_append(out, "a system header");
    else
        position_append(out, page->locator, scope->start, scope);
    if (scope->kind == SCOPE_INLINED) {
        g_string_append_printf(out, "\n%*scalled in ", indent + 4, "");
        position_append(out, page->locator, scope->call, scope->parent);
    }
    g_string_append_c(out, '\n');
}

static void append_variables(const Page *page, const GPtrArray *variables, int indent) {
    for (guint i = 0; i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        const ProgramFile *file = variable->declared.file;
        if (variable->is_global && file && locator_is_system(page->locator, file))
            continue;
        variable_append(page->out, variable, page->liveness, page->locator, indent);
        g_ptr_array_add(page->types, (Type *)variable->type);
    }
}

// Of a system header's scopes, only the calls that the user's code makes are shown. Returns the
// indent for the scopes in it.
static int append_scope(const Page *page, const Scope *scope, int indent) {
    const Contents *contents = contents_of(page, scope);
    const bool outermost = !scope || scope->kind == SCOPE_UNIT;
    const int inner = MIN(indent + 2, DEEPEST_INDENT);
    if (is_system(page, scope)) {
        const bool is_users_call = scope->kind == SCOPE_INLINED && !is_system(page, scope->parent);
        if (is_users_call)
            append_heading(page, scope, indent);
        return is_users_call ? inner : indent;
    }
    if (!outermost)
        append_heading(page, scope, indent);
    else if (contents->variables->len > 0 || contents->steps->len > 0)
        g_string_append(page->out, scope ? "\nunit\n" : "\nunder no scope\n");
    append_variables(page, contents->variables, inner);
    append_steps(page, contents->steps, inner);
    return outermost ? indent : inner;
}

typedef struct Pending {
    const Scope *scope;
    int indent;
} Pending;

// With no recursion, since an artifact decides how deep its scopes are.
static void append_scopes(const Page *page) {
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_append_vals(stack, &(Pending){0}, 1);
    while (stack->len > 0) {
        const Pending next = g_array_index(stack, Pending, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        const int inner = append_scope(page, next.scope, next.indent);
        const GPtrArray *scopes = contents_of(page, next.scope)->scopes;
        for (guint i = scopes->len; i-- > 0;)
            g_array_append_vals(stack, &(Pending){scopes->pdata[i], inner}, 1);
    }
}

static void append_unscoped_code(const Page *page) {
    for (guint i = 0; i < page->program->functions->len; i++) {
        const Function *function = page->program->functions->pdata[i];
        const Contents *contents = g_hash_table_lookup(page->contents, function);
        if (!contents)
            continue;
        g_string_append_printf(page->out, "\ncode of %s under no scope\n", function->name);
        append_steps(page, contents->steps, 2);
    }
}

static void append_fact(GString *out, const char *name, const char *value) {
    if (value)
        g_string_append_printf(out, "%s: %s\n", name, value);
}

// Outside the suite a folder is the machine's, so only the name counts.
static const char *short_path(const char *path, const char *root) {
    const char *inside = path_under(path, root);
    return inside ? inside : g_path_is_absolute(path) ? path_name(path) : path;
}

static void append_files(const Page *page, const char *root) {
    const Program *program = page->program;
    g_autoptr(GPtrArray) lines = strings_new();
    for (guint i = 0; i < program->files->len; i++) {
        const ProgramFile *file = program->files->pdata[i];
        if (*file->path && !locator_is_system(page->locator, file))
            g_ptr_array_add(lines,
                            g_strdup_printf("file %s: %s, %s\n", short_path(file->path, root),
                                            file->text ? "source embedded" : "no source",
                                            file->md5 ? "MD5 embedded" : "no checksum"));
    }
    strings_sort(lines);
    for (guint i = 0; i < lines->len; i++)
        g_string_append(page->out, lines->pdata[i]);
}

static void append_facts(const Page *page, const char *root) {
    const Program *program = page->program;
    GString *out = page->out;
    const DebugFacts *facts = &program->debug;
    const char *none = program->debug_data ? program->description : "none";
    append_fact(out, "format", facts->format ? facts->format : none);
    append_fact(out, "kind", facts->kind);
    append_fact(out, "language", facts->language);
    append_fact(out, "directory", g_strcmp0(facts->directory, root) == 0 ? "." : facts->directory);
    append_files(page, root);
    for (guint i = 0; i < facts->others->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)facts->others->pdata[i]);
}

char *debug_text(const Program *program, Locator *locator, const char *root) {
    g_autoptr(Liveness) liveness = liveness_new(program);
    g_autoptr(GHashTable) contents = g_hash_table_new_full(NULL, NULL, NULL, contents_free);
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    const Page page = {program, locator, liveness, contents, types, g_string_new(NULL)};
    append_facts(&page, root);
    sort_into_scopes(&page);
    append_scopes(&page);
    append_unscoped_code(&page);
    types_append(page.out, types);
    return g_string_free(page.out, FALSE);
}
