// Constants and variables are part of the code: on a CPU, a changed literal shows only here.
#include <stddef.h>

#include "formats/elf/reader.h"

enum { WORD_BYTES = 4, WORDS_PER_LINE = 8 };

static bool holds_data(const Section *section) {
    static const char *const prefixes[] = {".rodata", ".data", ".lrodata", ".ldata", ".tdata"};
    for (size_t i = 0; section->data && i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(section->name, prefixes[i]))
            return true;
    return false;
}

static void append_strings(GString *out, const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size;) {
        g_autofree char *string =
            g_strndup((const char *)data + at, strnlen((const char *)data + at, size - at));
        g_autofree char *escaped = g_strescape(string, NULL);
        g_string_append_printf(out, "    \"%s\"\n", escaped);
        at += strlen(string) + 1;
    }
}

static void append_words(const ElfReader *reader, Symbol *owner, const Section *section,
                         Location start, Location end) {
    GString *out = reader->program->preamble;
    guint count = 0;
    for (Location at = start; at < end; at += MIN(WORD_BYTES, end - at)) {
        const size_t size = MIN(WORD_BYTES, end - at);
        const Relocation *relocation = object_relocation_in(reader->object, at, at + size);
        uint32_t word = 0;
        memcpy(&word, section->data + (at - section->start), size);
        g_string_append(out, count == 0 ? "    " : count % WORDS_PER_LINE == 0 ? "\n    " : " ");
        Symbol *used = relocation ? elf_append_relocation(reader, relocation, 0, "", out) : NULL;
        if (used)
            symbol_use(owner, used);
        if (!relocation)
            g_string_append_printf(out, "0x%0*x", (int)size * 2, word);
        count++;
    }
    g_string_append_c(out, '\n');
}

static bool is_zero(const uint8_t *data, size_t size) {
    return size == 0 || (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
}

static void append_piece(const ElfReader *reader, const Section *section, Location start,
                         Location end) {
    GString *out = reader->program->preamble;
    const ElfSymbol *symbol = object_symbol_at(reader->object, start);
    const uint8_t *data = section->data + (start - section->start);
    const bool is_blank =
        is_zero(data, end - start) && !object_relocation_in(reader->object, start, end);
    // A kernel descriptor repeats the metadata, and holds the distance to the code.
    if (symbol ? g_str_has_suffix(symbol->name, ".kd") : is_blank && start > section->start)
        return;
    Symbol *owner = elf_append_location(reader, start, "", out);
    g_string_append(out, ":\n");
    if (is_blank)
        g_string_append_printf(out, "    %" G_GUINT64_FORMAT " zero bytes\n", end - start);
    else if ((section->header.sh_flags & SHF_STRINGS) && section->header.sh_entsize == 1)
        append_strings(out, data, end - start);
    else
        append_words(reader, owner ? owner : symbols_get(reader->symbols, section->name), section,
                     start, end);
}

void elf_read_data(ElfReader *reader) {
    const GArray *symbols = reader->object->symbols;
    for (guint i = 0; i < reader->object->loaded->len; i++) {
        const Section *section = reader->object->loaded->pdata[i];
        for (Location start = section->start;
             holds_data(section) && start < section_end(section);) {
            const guint next = locations_search(symbols, offsetof(ElfSymbol, location), start + 1);
            const ElfSymbol *symbol = object_symbol_at(reader->object, start);
            Location end = section_end(section);
            if (next < symbols->len)
                end = MIN(end, g_array_index(symbols, ElfSymbol, next).location);
            if (symbol && symbol->location == start && symbol->size > 0)
                end = start + MIN(symbol->size, end - start);
            append_piece(reader, section, start, end);
            start = end;
        }
    }
}
