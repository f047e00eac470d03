#include "source/columns.h"

#include "source/lexer.h"

enum { LONGEST_NAME = 24, TAB_COLUMNS = 8 };

// A token, or the part of a long literal that is on one line.
typedef struct Span {
    uint32_t offset;
    uint32_t length;
    uint32_t line;
    uint32_t column;
    uint32_t occurrence; // among the line's spans with this name, from 1
    uint32_t tabs;       // on the line, up to its end
    bool in_decorator;
} Span;

struct Columns {
    const char *text;
    GArray *spans; // of Span, in order
};

static char *span_text(const Columns *columns, const Span *span) {
    const char *text = columns->text + span->offset;
    if (span->length <= LONGEST_NAME)
        return g_strndup(text, span->length);
    const char *cut = g_utf8_find_prev_char(text, text + LONGEST_NAME + 1);
    return g_strdup_printf("%.*s...", cut ? (int)(cut - text) : 0, text);
}

static void add_span(Columns *columns, GHashTable *counts, Span span) {
    char *name = span_text(columns, &span);
    span.occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, name, GUINT_TO_POINTER(span.occurrence));
    g_array_append_val(columns->spans, span);
}

Columns *columns_new(const Language *language, const char *text) {
    Columns *columns = g_new(Columns, 1);
    *columns = (Columns){text, g_array_new(FALSE, FALSE, sizeof(Span))};
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *line_start = text;
    uint32_t tabs = 0;
    for (LineLexer at = line_lexer_start(language, text); line_lexer_next(&at);) {
        for (uint32_t i = 0; i < at.length; i++)
            tabs += at.text[i] == '\t';
        if (*at.text == '\n') {
            tabs = 0;
            line_start = at.text + 1;
            g_hash_table_remove_all(counts);
        } else if (lexeme_is_token(at.whole.kind)) {
            add_span(columns, counts,
                     (Span){.offset = (uint32_t)(at.text - text),
                            .length = at.length,
                            .line = at.line,
                            .column = (uint32_t)(at.text - line_start) + 1,
                            .tabs = tabs,
                            .in_decorator = at.whole.in_decorator});
        }
    }
    return columns;
}

void columns_free(Columns *columns) {
    g_array_unref(columns->spans);
    g_free(columns);
}

// How many spans start at or before that place.
static guint spans_up_to(const Columns *columns, uint32_t line, uint32_t column) {
    guint low = 0;
    for (guint high = columns->spans->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const Span *span = &g_array_index(columns->spans, Span, middle);
        if (span->line < line || (span->line == line && span->column <= column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const Span *span_on_line(const Columns *columns, guint index, uint32_t line) {
    const Span *span =
        index < columns->spans->len ? &g_array_index(columns->spans, Span, index) : NULL;
    return span && span->line == line ? span : NULL;
}

static char *span_name(const Columns *columns, const char *relation, const Span *span) {
    g_autofree char *text = span_text(columns, span);
    if (span->occurrence == 1)
        return g_strconcat(relation, text, NULL);
    return g_strdup_printf("%s%s#%u", relation, text, span->occurrence);
}

char *columns_name(const Columns *columns, uint32_t line, uint32_t column) {
    if (column == 0)
        return g_strdup("(no column)");
    const guint count = spans_up_to(columns, line, column);
    const Span *span = span_on_line(columns, count - 1, line);
    const Span *next = span_on_line(columns, count, line);
    // Column 1 is what many compilers give for "the line", however it is indented.
    if (!span)
        return next ? span_name(columns, column == 1 ? "" : "before ", next)
                    : g_strdup("(no code)");
    const uint32_t end = span->column + span->length;
    if (column < end)
        return span_name(columns, column == span->column ? "" : "inside ", span);
    return next || column == end ? span_name(columns, "after ", span) : g_strdup("(past the end)");
}

static const Span *last_span(const Columns *columns, uint32_t line) {
    return span_on_line(columns, spans_up_to(columns, line, UINT32_MAX) - 1, line);
}

uint32_t columns_width(const Columns *columns, uint32_t line) {
    const Span *last = last_span(columns, line);
    return last ? last->column - 1 + last->length + last->tabs * (TAB_COLUMNS - 1) : 0;
}

bool columns_in_decorator(const Columns *columns, uint32_t line) {
    const Span *last = last_span(columns, line);
    return last && last->in_decorator;
}
