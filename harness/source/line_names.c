// Naming a line by its text. Lines are counted within their function, so that one function's names
// do not change with another's.
#include "source/functions.h"
#include "source/parts.h"

enum { LONGEST_CODE = 200, START_SHOWN = 80, HASH_DIGITS = 8 };

typedef struct NamedLine {
    const char *code;     // shortened; one pointer for one text
    const char *function; // likewise; NULL outside functions
    uint32_t number;
    uint32_t occurrence; // among the function's lines with this code, from 1
} NamedLine;

typedef struct LineNames {
    GStringChunk *strings;
    GArray *lines;      // of NamedLine: those with code, in order
    GHashTable *shared; // the code that several functions have
} LineNames;

void line_names_free(LineNames *names) {
    g_string_chunk_free(names->strings);
    g_array_unref(names->lines);
    g_hash_table_unref(names->shared);
    g_free(names);
}

static const char *shortened(LineNames *names, const char *code) {
    if (strlen(code) <= LONGEST_CODE)
        return g_string_chunk_insert_const(names->strings, code);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, code, -1);
    const char *cut = g_utf8_find_prev_char(code, code + START_SHOWN + 1);
    g_autofree char *text =
        g_strdup_printf("%.*s ... (%.*s)", cut ? (int)(cut - code) : 0, code, HASH_DIGITS, hash);
    return g_string_chunk_insert_const(names->strings, text);
}

static void find_functions(LineNames *names, const Source *source) {
    g_auto(Tokens) tokens = tokens_scan(source);
    g_autoptr(GArray) definitions = definitions_find(source, tokens.code);
    guint next = 0;
    for (guint i = 0; i < definitions->len; i++) {
        const Definition definition = g_array_index(definitions, Definition, i);
        const Token *name = token_at(tokens.code, definition.name);
        g_autofree char *text = g_strndup(name->text, name->length);
        const char *function = g_string_chunk_insert_const(names->strings, text);
        for (; next < names->lines->len; next++) {
            NamedLine *line = &g_array_index(names->lines, NamedLine, next);
            if (line->number > token_at(tokens.code, definition.last)->line)
                break;
            if (line->number >= token_at(tokens.code, definition.first)->line)
                line->function = function;
        }
    }
}

static guint hash_line(const void *data) {
    const NamedLine *line = data;
    return g_direct_hash(line->code) * 31U + g_direct_hash(line->function);
}

static gboolean is_twin(const void *left_data, const void *right_data) {
    const NamedLine *left = left_data;
    const NamedLine *right = right_data;
    return left->code == right->code && left->function == right->function;
}

static void count_occurrences(LineNames *names) {
    g_autoptr(GHashTable) last = g_hash_table_new(hash_line, is_twin);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < names->lines->len; i++) {
        NamedLine *line = &g_array_index(names->lines, NamedLine, i);
        const NamedLine *twin = g_hash_table_lookup(last, line);
        line->occurrence = twin ? twin->occurrence + 1 : 1;
        g_hash_table_add(last, line);
        if (!twin && !g_hash_table_add(seen, (char *)line->code))
            g_hash_table_add(names->shared, (char *)line->code);
    }
}

static LineNames *line_names_new(const Source *source) {
    enum { CHUNK_BYTES = 4096 };
    LineNames *names = g_new(LineNames, 1);
    *names =
        (LineNames){g_string_chunk_new(CHUNK_BYTES), g_array_new(FALSE, FALSE, sizeof(NamedLine)),
                    g_hash_table_new(NULL, NULL)};
    for (uint32_t number = 1; number <= source_line_count(source); number++) {
        const char *code = source_line_code(source, number);
        if (*code)
            g_array_append_vals(names->lines,
                                &(NamedLine){.code = shortened(names, code), .number = number}, 1);
    }
    find_functions(names, source);
    count_occurrences(names);
    return names;
}

static const NamedLine *code_at_or_above(const Source *source, uint32_t number) {
    if (!source->line_names)
        ((Source *)source)->line_names = line_names_new(source);
    const GArray *lines = source->line_names->lines;
    guint low = 0;
    for (guint high = lines->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(lines, NamedLine, middle).number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &g_array_index(lines, NamedLine, low - 1) : NULL;
}

uint32_t source_code_above(const Source *source, uint32_t line) {
    const NamedLine *named = code_at_or_above(source, line);
    return named ? named->number : 0;
}

static bool is_expected(const NamedLine *line, const char *function) {
    g_autofree char *spelt = function ? name_as_spelt(function) : NULL;
    return spelt && g_strcmp0(spelt, line->function) == 0;
}

char *source_line_name(const Source *source, uint32_t line, const char *function) {
    const NamedLine *named = code_at_or_above(source, line);
    if (!named)
        return g_strdup_printf("(no code, %u from the top)", line);
    GString *name = g_string_new(NULL);
    if (named->number != line)
        g_string_printf(name, "(no code, %u below) ", line - named->number);
    g_string_append(name, named->code);
    if (named->occurrence > 1)
        g_string_append_printf(name, "  #%u", named->occurrence);
    if (g_hash_table_contains(source->line_names->shared, named->code) &&
        !is_expected(named, function))
        g_string_append_printf(name, "  (in %s)",
                               named->function ? named->function : "no function");
    return g_string_free(name, FALSE);
}
