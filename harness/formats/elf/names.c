// Names in place of addresses.
#include "bridge/object.h"
#include "formats/elf/reader.h"

// A section's name can end in a symbol's, and ptxas joins two symbols' with "$".
void elf_append_name(GString *out, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *start = escaped;
    for (const char *at = escaped; (at = strpbrk(at, ".$")); at++) {
        if (*at == '$' || (escaped[0] == '.' && g_str_has_prefix(at, "._Z"))) {
            symbol_append(out, start, (size_t)(at - start));
            g_string_append_c(out, *at);
            start = at + 1;
        }
    }
    symbol_append(out, start, strlen(start));
}

char *elf_relocation_name(const Object *object, const Relocation *relocation) {
    const char *name = bridge_relocation_name(object->header.e_machine, relocation->type);
    return g_str_has_prefix(name, "R_") ? g_strdup(name)
                                        : g_strdup_printf("type %u", relocation->type);
}

static Symbol *append_name(const ElfReader *reader, const char *name, int64_t offset,
                           const char *suffix, GString *out) {
    elf_append_name(out, name);
    g_string_append(out, suffix);
    if (offset != 0)
        g_string_append_printf(out, "%+" G_GINT64_FORMAT, offset);
    return symbols_get(reader->symbols, name);
}

Symbol *elf_append_location(const ElfReader *reader, Location location, const char *suffix,
                            GString *out) {
    const Object *object = reader->object;
    const Section *section = object_section_at(object, location);
    const char *stub = g_hash_table_lookup(reader->stubs, GSIZE_TO_POINTER(location));
    if (stub)
        return append_name(reader, stub, 0, suffix, out);
    const Relocation *slot = section && g_str_has_prefix(section->name, ".got")
                                 ? object_relocation_in(object, location, location + 1)
                                 : NULL;
    if (slot && *slot->symbol.name) {
        g_autofree char *through_table = g_strconcat("@GOT", suffix, NULL);
        return elf_append_relocation(reader, slot, 0, through_table, out);
    }
    const ElfSymbol *symbol = object_symbol_at(object, location);
    if (symbol)
        return append_name(reader, symbol->name, (int64_t)(location - symbol->location), suffix,
                           out);
    if (section)
        append_name(reader, section->name, (int64_t)(location - section->start), suffix, out);
    else
        g_string_append_printf(out, "outside%s", suffix);
    return NULL;
}

// An assembler names a private symbol by its section and offset.
static bool is_by_section(const ElfReader *reader, const Relocation *relocation, int64_t bias,
                          Location *location) {
    *location = relocation->symbol.location + (uint64_t)relocation->addend + (uint64_t)bias;
    return (relocation->symbol.type == STT_SECTION || !*relocation->symbol.name) &&
           object_section_at(reader->object, *location) &&
           (!relocation->symbol.section ||
            object_section_at(reader->object, *location) == relocation->symbol.section);
}

Symbol *elf_append_relocation(const ElfReader *reader, const Relocation *relocation, int64_t bias,
                              const char *suffix, GString *out) {
    Location location = 0;
    if (is_by_section(reader, relocation, bias, &location))
        return elf_append_location(reader, location, suffix, out);
    Symbol *symbol =
        append_name(reader, relocation->symbol.name,
                    (int64_t)((uint64_t)relocation->addend + (uint64_t)bias), suffix, out);
    symbol->is_import |= relocation->symbol.is_undefined && relocation->symbol.type != STT_OBJECT &&
                         !g_str_equal(symbol->name, "_GLOBAL_OFFSET_TABLE_");
    return symbol;
}

static void replace(Decoding *decoding, size_t at, size_t length, const char *name) {
    g_string_erase(decoding->text, (gssize)at, (gssize)length);
    g_string_insert(decoding->text, (gssize)at, name);
    if (decoding->referenced)
        symbol_use(decoding->owner, decoding->referenced);
}

void decoding_name_location(Decoding *decoding, size_t at, size_t length, Location location,
                            const char *suffix) {
    g_autoptr(GString) name = g_string_new(NULL);
    if (location >= decoding->function_start && location < decoding->function_end &&
        (location > decoding->function_start || (decoding->ops & OP_BRANCH))) {
        decoding->jump = location;
        g_string_printf(name, "%c%s", LABEL_MARK, suffix);
    } else {
        decoding->referenced = elf_append_location(decoding->reader, location, suffix, name);
    }
    replace(decoding, at, length, name->str);
}

void decoding_name_relocation(Decoding *decoding, size_t at, size_t length, int64_t bias,
                              const char *suffix) {
    Location location = 0;
    if (is_by_section(decoding->reader, decoding->relocation, bias, &location)) {
        decoding_name_location(decoding, at, length, location, suffix);
        return;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    decoding->referenced =
        elf_append_relocation(decoding->reader, decoding->relocation, bias, suffix, name);
    replace(decoding, at, length, name->str);
}

size_t decoding_last_operand(const Decoding *decoding) {
    const char *space = strrchr(decoding->text->str, ' ');
    return space ? (size_t)(space + 1 - decoding->text->str) : decoding->text->len;
}
