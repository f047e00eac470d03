// Walks a unit's functions, inlined calls and blocks, and the variables in them.
#include "formats/dwarf/reader.h"
#include "formats/symbols.h"

enum { MAX_DEPTH = 1000 };

// What an entry's children are in.
typedef struct Context {
    const Call *call;
    Scope *scope;        // NULL where variables are not wanted, or there is no code
    const Scope *unit;   // NULL where they are not wanted
    const GArray *spans; // of the scope; NULL in the unit
    // In a copy of an abstract function: from each of its variables that was added to the Variable
    // that waits for its locations, or to NULL. Its blocks that have code are keys too.
    GHashTable *added;
    bool is_wrapper; // the kernel's body is inlined here, and has the variables
    uint32_t depth;
} Context;

typedef struct SpanReader {
    const DwarfReader *reader;
    GArray *spans;
    bool of_unit;
} SpanReader;

static void on_range(void *data, DwarfRange range) {
    const SpanReader *into = data;
    const DwarfReader *reader = into->reader;
    const uint64_t start = dwarf_address(reader, range.section, range.start);
    const uint64_t limit = dwarf_address(reader, range.section, range.end);
    // LLVM's verifier compares ranges only with each other. `ld -r` leaves those of the code that
    // it dropped in no section, as bare offsets.
    const bool is_dropped =
        range.section == UINT64_MAX && range.start < reader->input->section_stride;
    if (reader->input->verify && !is_dropped &&
        !reader->input->holds_range(reader->input->data, start, limit, into->of_unit))
        dwarf_fault(reader, "an address range does not lie within its section");
    const guint end = dwarf_first_site(reader, limit);
    for (guint at = dwarf_first_site(reader, start);
         at < end && !dwarf_is_dropped(reader, start);) {
        const DwarfSite *site = dwarf_site(reader, at);
        const Span span = {at, MIN(end, at + site->function->instructions->len - site->index)};
        g_array_append_val(into->spans, span);
        at = span.end;
    }
}

static int compare_spans(const void *left, const void *right) {
    const guint one = ((const Span *)left)->first;
    const guint other = ((const Span *)right)->first;
    return (one > other) - (one < other);
}

static GArray *spans_of(const DwarfReader *reader, Die die) {
    const uint32_t tag = bridge_die_tag(die);
    SpanReader into = {reader, g_array_new(FALSE, FALSE, sizeof(Span)),
                       tag == DW_TAG_compile_unit || tag == DW_TAG_skeleton_unit};
    bridge_die_ranges(reader->dwarf, die, on_range, &into);
    g_array_sort(into.spans, compare_spans);
    return into.spans;
}

// An inner scope is read after the outer one, and so covers it.
static void cover(const DwarfReader *reader, const Context *context) {
    for (guint i = 0; i < context->spans->len; i++) {
        const Span span = g_array_index(context->spans, Span, i);
        for (guint at = span.first; at < span.end; at++) {
            reader->facts[at].call = context->call;
            site_instruction(dwarf_site(reader, at))->scope = context->scope;
        }
    }
}

static bool is_variable(uint32_t tag) {
    return tag == DW_TAG_variable || tag == DW_TAG_formal_parameter || tag == DW_TAG_constant;
}

static Variable *add_variable(DwarfReader *reader, Die die, Scope *scope) {
    const char *name = die_name(die) ? symbol_source_name(reader->program, die_name(die)) : NULL;
    Variable *variable = program_add_variable(reader->program, name, scope);
    variable->type = dwarf_type_of(reader, die);
    variable->declared = dwarf_declared_at(reader, die);
    variable->is_artificial = die_inherited(die, DW_AT_artificial).number != 0;
    // DWARF numbers the parameters by their order.
    if (bridge_die_tag(die) == DW_TAG_formal_parameter)
        variable->argument = scope->parameters == UNKNOWN ? 0 : ++scope->parameters;
    dwarf_note_attributes(reader, die);
    return variable;
}

// A copy may leave out the variables that have no location in it; a debugger still lists them.
static void add_abstract_variables(DwarfReader *reader, Die origin, const Context *context) {
    g_hash_table_insert(context->added, (void *)origin.entry, NULL);
    FOR_EACH_CHILD(child, origin) {
        if (!is_variable(bridge_die_tag(child)) || die_has(child, DW_AT_declaration))
            continue;
        Variable *variable = add_variable(reader, child, context->scope);
        dwarf_read_locations(reader, child, variable, context->spans);
        g_hash_table_insert(context->added, (void *)child.entry, variable);
    }
}

// The same for the variables of the abstract blocks that the copy has no code for.
static void add_lost_blocks(DwarfReader *reader, Die origin, const Context *context,
                            uint32_t depth) {
    FOR_EACH_CHILD(block, origin) {
        if (bridge_die_tag(block) != DW_TAG_lexical_block || depth > MAX_DEPTH)
            continue;
        Scope *scope = NULL;
        FOR_EACH_CHILD(child, block) {
            if (!is_variable(bridge_die_tag(child)) || die_has(child, DW_AT_declaration) ||
                g_hash_table_contains(context->added, child.entry))
                continue;
            if (!scope)
                scope = program_add_scope(reader->program, SCOPE_BLOCK, NULL, context->scope);
            add_variable(reader, child, scope);
        }
        add_lost_blocks(reader, block, context, depth + 1);
    }
}

static void read_variable(DwarfReader *reader, Die die, const Context *context) {
    if (!context->scope || context->is_wrapper || die_has(die, DW_AT_declaration))
        return;
    void *origin = context->added ? (void *)die_origin(die).entry : NULL;
    Variable *variable = origin ? g_hash_table_lookup(context->added, origin) : NULL;
    if (origin)
        g_hash_table_insert(context->added, origin, NULL);
    if (variable) {
        variable->scope = context->scope;
        g_array_set_size(variable->ranges, 0);
    } else {
        variable = add_variable(reader, die, context->scope);
    }
    dwarf_read_locations(reader, die, variable, context->spans);
}

static void read_children(DwarfReader *reader, Die die, Context context);

static void read_block(DwarfReader *reader, Die die, Context context) {
    g_autoptr(GArray) spans = NULL;
    if (context.scope && context.spans) {
        context.scope = program_add_scope(reader->program, SCOPE_BLOCK, NULL, context.scope);
        context.scope->start = dwarf_declared_at(reader, die);
        context.is_wrapper = false;
        if (die_has(die, DW_AT_low_pc) || die_has(die, DW_AT_ranges)) {
            spans = spans_of(reader, die);
            context.spans = spans;
            cover(reader, &context);
        }
        if (context.added && die_origin(die).entry)
            add_abstract_variables(reader, die_origin(die), &context);
    }
    read_children(reader, die, context);
}

static Call call_of(const DwarfReader *reader, Die die) {
    const char *linkage_name = die_inherited(die, DW_AT_linkage_name).text;
    if (!linkage_name)
        linkage_name = die_inherited(die, DW_AT_MIPS_linkage_name).text;
    const char *name = die_name(die) ? die_name(die) : linkage_name;
    return (Call){
        .function = symbol_source_name(reader->program, name ? name : ""),
        .origin = die_origin(die).entry ? die_origin(die).entry : die.entry,
        .may_be_wrapper = bridge_die_tag(die) == DW_TAG_subprogram &&
                          (!linkage_name || !g_str_has_prefix(linkage_name, "_Z")),
    };
}

// With line tables alone, a kernel's body has only its name: that of another, unmangled function,
// which only clang's wrapper can be.
static bool is_body_of(const Call *inlined, const Call *outer) {
    return outer->may_be_wrapper && outer->function == inlined->function &&
           outer->origin != inlined->origin;
}

static bool has_body(const DwarfReader *reader, Die die, const Call *call) {
    FOR_EACH_CHILD(child, die) {
        if (bridge_die_tag(child) != DW_TAG_inlined_subroutine)
            continue;
        const Call inlined = call_of(reader, child);
        if (is_body_of(&inlined, call))
            return true;
    }
    return false;
}

static Scope *add_function_scope(DwarfReader *reader, Die die, const Context *outer,
                                 const Call *call) {
    const bool is_inlined = bridge_die_tag(die) == DW_TAG_inlined_subroutine;
    Scope *scope =
        program_add_scope(reader->program, is_inlined ? SCOPE_INLINED : SCOPE_FUNCTION,
                          call->function, is_inlined && outer->scope ? outer->scope : outer->unit);
    scope->start = dwarf_declared_at(reader, die);
    scope->call = dwarf_called_at(reader, die);
    scope->result = dwarf_type_of(reader, die);
    scope->parameters = 0;
    dwarf_note_attributes(reader, die);
    return scope;
}

static void read_function(DwarfReader *reader, Die die, const Context *outer) {
    g_autoptr(GArray) spans = spans_of(reader, die);
    Call *call = g_new(Call, 1);
    g_ptr_array_add(reader->calls, call);
    *call = call_of(reader, die);
    const bool is_inlined = bridge_die_tag(die) == DW_TAG_inlined_subroutine && outer->call;
    const bool is_body = is_inlined && is_body_of(call, outer->call);
    reader->has_inlined_call |= is_inlined;
    if (is_inlined && !is_body) {
        const Position place = dwarf_called_at(reader, die);
        call->caller =
            program_frame(reader->program, (Frame){outer->call->function, place.file, place.line,
                                                   place.column, .caller = outer->call->caller});
    }
    Context context = {call, .unit = outer->unit, .spans = spans, .depth = outer->depth};
    if (outer->unit && spans->len > 0) {
        context.scope = is_body ? outer->scope : add_function_scope(reader, die, outer, call);
        context.is_wrapper = call->may_be_wrapper && has_body(reader, die, call);
    }
    cover(reader, &context);
    const Die origin = context.scope && !context.is_wrapper ? die_origin(die) : (Die){0};
    g_autoptr(GHashTable) added = context.added =
        origin.entry ? g_hash_table_new(NULL, NULL) : NULL;
    if (added)
        add_abstract_variables(reader, origin, &context);
    read_children(reader, die, context);
    if (added)
        add_lost_blocks(reader, origin, &context, context.depth);
}

static void read_entry(DwarfReader *reader, Die die, Context context) {
    const uint32_t tag = bridge_die_tag(die);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
        read_function(reader, die, &context);
    } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
               tag == DW_TAG_catch_block) {
        read_block(reader, die, context);
    } else if (is_variable(tag)) {
        read_variable(reader, die, &context);
    } else if (tag == DW_TAG_namespace || tag == DW_TAG_module ||
               tag == DW_TAG_GNU_formal_parameter_pack) {
        read_children(reader, die, context);
    } else {
        if (context.scope)
            dwarf_note_entry(reader, die);
        // A type can hold functions that have code.
        context.scope = NULL;
        read_children(reader, die, context);
    }
}

static void read_children(DwarfReader *reader, Die die, Context context) {
    if (++context.depth > MAX_DEPTH) {
        dwarf_fault(reader, "its entries are nested over 1,000 deep");
        return;
    }
    FOR_EACH_CHILD(child, die) {
        read_entry(reader, child, context);
    }
}

// A debugger finds no line for an instruction that lies outside its unit.
static void verify_unit_ranges(const DwarfReader *reader, Die unit) {
    g_autoptr(GArray) spans = spans_of(reader, unit);
    // A linker that folds a function into another drops its range, and keeps its lines.
    const bool is_linked = reader->input->section_stride == 0;
    if (!is_linked && spans->len == 0 && die_has(unit, DW_AT_high_pc) &&
        g_hash_table_contains(reader->with_lines, unit.unit))
        dwarf_fault(reader, "a unit's address range has none of the code in its line table");
    for (guint i = 0, covered = 0; i < spans->len; i++) {
        const Span span = g_array_index(spans, Span, i);
        const DwarfSite *site = dwarf_site(reader, span.first);
        if (span.first > covered && site->index > 0 &&
            reader->input->is_inside_function(reader->input->data, site->address))
            dwarf_fault(reader, "a unit's address range starts inside a function");
        covered = MAX(covered, span.end);
    }
}

void dwarf_read_scopes(DwarfReader *reader, Die unit) {
    Context context = {0};
    if (reader->input->verify)
        verify_unit_ranges(reader, unit);
    if (!reader->input->skip_variables) {
        context.unit = context.scope = program_add_scope(reader->program, SCOPE_UNIT, NULL, NULL);
        dwarf_note_attributes(reader, unit);
    }
    read_children(reader, unit, context);
}
