// Where a variable is, at each instruction of its scope.
#include "formats/dwarf/reader.h"

// The address classes that NVIDIA gives to a register, and to memory of one call.
enum { CLASS_REGISTER = 2, CLASS_LOCAL = 6, CLASS_PARAMETER = 7 };

typedef struct Stay {
    Span span;
    Storage storage;
    const char *detail;
} Stay;

typedef struct LocationReader {
    const DwarfReader *reader;
    Variable *variable;
    const GArray *spans;
    int64_t address_class;
    GArray *stays;
} LocationReader;

static void add_stay(const LocationReader *into, Span span, Storage storage, const char *detail) {
    const Stay stay = {span, storage, program_string(into->reader->program, detail)};
    if (into->spans)
        g_array_append_val(into->stays, stay);
    else if (into->variable->ranges->len == 0)
        variable_add_range(into->variable, (LiveRange){.storage = storage, .detail = stay.detail});
}

static void note_lifetime(const LocationReader *into, const DwarfOperation *operations,
                          size_t count, Storage storage) {
    bool is_static = false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t code = operations[i].code;
        is_static |= code == DW_OP_addr || code == DW_OP_addrx || code == DW_OP_GNU_addr_index ||
                     code == DW_OP_form_tls_address || code == DW_OP_GNU_push_tls_address;
    }
    if (into->address_class == CLASS_LOCAL || into->address_class == CLASS_PARAMETER ||
        into->variable->argument != UNKNOWN)
        is_static = false;
    if (!into->spans)
        into->variable->is_global = is_static || storage == STORAGE_CONSTANT;
    else if (storage == STORAGE_MEMORY)
        into->variable->is_global = is_static;
}

static void on_expression(void *data, const DwarfRange *range, const DwarfOperation *operations,
                          size_t count) {
    const LocationReader *into = data;
    const DwarfReader *reader = into->reader;
    Span span = {0, G_MAXUINT};
    if (range) {
        const uint64_t start = dwarf_address(reader, range->section, range->start);
        span = (Span){dwarf_first_site(reader, start),
                      dwarf_first_site(reader, dwarf_address(reader, range->section, range->end))};
        if (span.first >= span.end || dwarf_is_dropped(reader, start))
            return;
    }
    const Function *function =
        into->spans && into->spans->len > 0
            ? dwarf_site(reader, g_array_index(into->spans, Span, 0).first)->function
            : NULL;
    g_autoptr(GString) detail = g_string_new(NULL);
    Storage storage = STORAGE_COMPUTED;
    if (!expression_describe(reader,
                             (Expression){operations, count, function, into->variable->type},
                             &storage, detail))
        return;
    if (into->address_class != UNKNOWN &&
        (storage == STORAGE_MEMORY || into->address_class != CLASS_REGISTER))
        g_string_append_printf(detail, " in class %" G_GINT64_FORMAT, into->address_class);
    if (!range)
        note_lifetime(into, operations, count, storage);
    add_stay(into, span, storage, detail->str);
}

static void read_constant(const LocationReader *into, DwarfValue value) {
    g_autoptr(GString) detail = g_string_new(NULL);
    const uint64_t number = GUINT64_TO_LE(value.number);
    if (value.text) {
        g_autofree char *escaped = g_strescape(value.text, NULL);
        g_string_printf(detail, "\"%s\"", escaped);
    } else {
        constant_append(into->variable->type, value.block ? value.block : (const uint8_t *)&number,
                        value.block ? value.size : sizeof number, detail);
    }
    add_stay(into, (Span){0, G_MAXUINT}, STORAGE_CONSTANT, detail->str);
}

static int compare_stays(const void *left, const void *right) {
    const guint one = ((const Stay *)left)->span.first;
    const guint other = ((const Stay *)right)->span.first;
    return (one > other) - (one < other);
}

// Keeps what is within the scope. Where entries overlap, the one that starts first holds.
static void add_ranges(const LocationReader *into) {
    g_array_sort(into->stays, compare_stays);
    guint done = 0;
    for (guint i = 0, j = 0; i < into->stays->len && j < into->spans->len;) {
        const Stay *stay = &g_array_index(into->stays, Stay, i);
        const Span *scope = &g_array_index(into->spans, Span, j);
        const guint first = MAX(done, MAX(stay->span.first, scope->first));
        const guint end = MIN(stay->span.end, scope->end);
        if (first < end) {
            const DwarfSite *site = dwarf_site(into->reader, first);
            variable_add_range(into->variable,
                               (LiveRange){site->function, site->index, site->index + end - first,
                                           stay->storage, stay->detail});
            done = end;
        }
        i += stay->span.end == end;
        j += scope->end == end;
    }
}

void dwarf_read_locations(DwarfReader *reader, Die die, Variable *variable, const GArray *spans) {
    g_autoptr(GArray) stays = g_array_new(FALSE, FALSE, sizeof(Stay));
    const DwarfValue address_class = die_inherited(die, DW_AT_address_class);
    LocationReader into = {reader, variable, spans,
                           address_class.is_number ? (int64_t)address_class.number : UNKNOWN,
                           stays};
    const DwarfValue location = die_inherited(die, DW_AT_location);
    const DwarfValue constant = die_inherited(die, DW_AT_const_value);
    variable->is_global = !spans && variable->argument == UNKNOWN;
    if (location.is_present)
        bridge_die_expressions(reader->dwarf, location.owner, DW_AT_location, on_expression, &into);
    else if (constant.is_present)
        read_constant(&into, constant);
    if (spans)
        add_ranges(&into);
}
