// Constants and variables are part of the code: on a CPU, a changed literal shows only here.
#include <stddef.h>

#include "formats/elf/reader.h"

enum { WORD_BYTES = 4, WORDS_PER_LINE = 8, MAX_BYTES_SHOWN = 64 * 1024 };

static void append_strings(GString *out, const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size;) {
        g_autofree char *string =
            g_strndup((const char *)data + at, strnlen((const char *)data + at, size - at));
        g_autofree char *escaped = g_strescape(string, NULL);
        g_string_append_printf(out, "    \"%s\"\n", escaped);
        at += strlen(string) + 1;
    }
}

void elf_append_words(GString *out, const uint8_t *data, size_t size) {
    for (size_t at = 0; at < size; at += WORD_BYTES) {
        uint32_t word = 0;
        memcpy(&word, data + at, MIN(WORD_BYTES, size - at));
        g_string_append_printf(out, " 0x%0*x", (int)MIN(WORD_BYTES, size - at) * 2, word);
    }
}

static bool is_zero(const uint8_t *data, size_t size) {
    return size == 0 || (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
}

// In an unlinked file the bytes under a relocation may be its addend.
static void append_word(const ElfReader *reader, Symbol *owner, const uint8_t *data, Location start,
                        Location end, GString *out) {
    const Relocation *first = object_relocation_in(reader->object, start, end);
    for (const Relocation *one = first; one;
         one = object_next_relocation(reader->object, one, end)) {
        Symbol *used = elf_append_relocation(reader, one, 0, "", g_string_append_c(out, ' '));
        if (used)
            symbol_use(owner, used);
        if (one->location != start)
            g_string_append_printf(out, "@byte%u", (unsigned)(one->location - start));
    }
    if (!first || !(reader->object->is_linked || is_zero(data, end - start)))
        elf_append_words(out, data, end - start);
}

static void append_words(const ElfReader *reader, Symbol *owner, const uint8_t *data,
                         Location start, Location end, GString *out) {
    for (uint64_t at = 0; at < end - start; at += WORD_BYTES) {
        if (at / WORD_BYTES % WORDS_PER_LINE == 0)
            g_string_append(out, at == 0 ? "   " : "\n   ");
        append_word(reader, owner, data + at, start + at, start + MIN(at + WORD_BYTES, end - start),
                    out);
    }
    g_string_append_c(out, '\n');
}

static void append_checksum(GString *out, const uint8_t *data, size_t size) {
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data, size);
    g_string_append_printf(out, "    %zu bytes with SHA-256 %s\n", size, sum);
}

void elf_read_piece(const ElfReader *reader, const Section *section, Location start, Location end) {
    const ElfSymbol *symbol = object_symbol_at(reader->object, start);
    const bool is_descriptor = symbol && amdgpu_is_descriptor(reader->object, symbol, start, end);
    GString *out = is_descriptor || !(section->header.sh_flags & SHF_ALLOC)
                       ? reader->program->layout
                       : reader->program->preamble;
    const uint8_t *data = section->data ? section->data + (start - section->start) : NULL;
    const bool is_plain = !object_relocation_in(reader->object, start, end);
    const bool is_blank = !data || (is_plain && is_zero(data, end - start));
    if (!symbol && is_blank && start > section->start && end < section_end(section) &&
        end - start < section->header.sh_addralign)
        return; // it only aligns the next symbol
    Symbol *owner = NULL;
    if (object_section_at(reader->object, start) == section)
        owner = elf_append_location(reader, start, "", out);
    else
        elf_append_name(out, section->name);
    g_string_append(out, ":\n");
    if (is_blank)
        g_string_append_printf(out, "    %" G_GUINT64_FORMAT " zero bytes\n", end - start);
    else if (is_descriptor)
        amdgpu_append_descriptor(reader, data, start);
    else if (is_plain && end - start > MAX_BYTES_SHOWN)
        append_checksum(out, data, end - start);
    else if (is_plain && (section->header.sh_flags & SHF_STRINGS) &&
             section->header.sh_entsize == 1)
        append_strings(out, data, end - start);
    else
        append_words(reader, owner ? owner : symbols_get(reader->symbols, section->name), data,
                     start, end, out);
}

static void read_pieces(const ElfReader *reader, const Section *section) {
    const GArray *symbols = reader->object->symbols;
    for (Location start = section->start; start < section_end(section);) {
        const guint next = locations_search(symbols, offsetof(ElfSymbol, location), start + 1);
        const ElfSymbol *symbol = object_symbol_at(reader->object, start);
        Location end = section_end(section);
        if (next < symbols->len)
            end = MIN(end, g_array_index(symbols, ElfSymbol, next).location);
        if (symbol && symbol->location == start && symbol->size > 0)
            end = start + MIN(symbol->size, end - start);
        elf_read_piece(reader, section, start, end);
        start = end;
    }
}

// The other entries are addresses and sizes of the linker's own tables.
static void read_dynamic(const ElfReader *reader, const Section *section) {
    GString *out = reader->program->layout;
    const Section *strings = object_section(reader->object, section->header.sh_link);
    for (uint64_t i = 0; i < section->header.sh_size / sizeof(Elf64_Dyn); i++) {
        Elf64_Dyn entry;
        memcpy(&entry, section->data + i * sizeof entry, sizeof entry);
        const char *name = section_string(strings, entry.d_un.d_val);
        if (name && (entry.d_tag == DT_NEEDED || entry.d_tag == DT_SONAME)) {
            elf_append_name(g_string_append(out, entry.d_tag == DT_NEEDED ? "needs " : "soname "),
                            name);
            g_string_append_c(out, '\n');
        } else if (entry.d_tag == DT_FLAGS || entry.d_tag == DT_FLAGS_1) {
            g_string_append_printf(out, "dynamic flags%s %#" G_GINT64_MODIFIER "x\n",
                                   entry.d_tag == DT_FLAGS ? "" : " 1", entry.d_un.d_val);
        }
    }
}

bool elf_read_data(ElfReader *reader, bool (*is_read_elsewhere)(const Section *section),
                   GError **error) {
    for (guint i = 0; i < reader->object->sections->len; i++) {
        const Section *section = object_section(reader->object, i);
        const bool is_code = section_is_code(section) && (section->header.sh_flags & SHF_ALLOC);
        if (!section_is_shown(section) || is_code ||
            (is_read_elsewhere && is_read_elsewhere(section)))
            continue;
        if (section->header.sh_type == SHT_DYNAMIC)
            read_dynamic(reader, section);
        else if (section->header.sh_type != SHT_NOTE)
            read_pieces(reader, section);
        else if (!elf_read_notes(reader, section, error))
            return false;
    }
    return true;
}
