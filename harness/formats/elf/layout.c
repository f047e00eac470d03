// The header, the sections and the symbols, without the offsets and indices that debug info moves.
#include <stddef.h>

#include "base/files.h"
#include "bridge/object.h"
#include "formats/elf/reader.h"

// docs/goldens.md says why each of these is left out.
static const char *const ignored_sections[] = {
    ".comment",       ".eh_frame",     ".eh_frame_hdr",      ".sframe",        ".llvm_addrsig",
    ".gnu_debug*",    ".gdb_index",    ".note.gnu.build-id", ".hash",          ".gnu.hash",
    ".gnu.version*",  ".got",          ".got.plt",           ".plt*",          ".iplt",
    ".relro_padding", ".relr.dyn",     ".note.nv.tkinfo",    ".note.nv.cuver", ".note.nv.cuinfo",
    ".nv.merc.*",     ".nv.capmerc.*", ".GCC.command.line",
};

bool section_is_shown(const Section *section) {
    const uint32_t type = section->header.sh_type;
    for (size_t i = 0; i < G_N_ELEMENTS(ignored_sections); i++)
        if (strchr(ignored_sections[i], '*') ? path_matches(ignored_sections[i], section->name)
                                             : g_str_equal(ignored_sections[i], section->name))
            return false;
    return type != SHT_NULL && type != SHT_SYMTAB && type != SHT_DYNSYM && type != SHT_STRTAB &&
           type != SHT_SYMTAB_SHNDX && type != SHT_GROUP && !section_has_relocations(section) &&
           !section_is_debug(section);
}

static void append_word(GString *out, const char *const *words, size_t count, const char *what,
                        uint32_t code) {
    if (code < count && words[code])
        g_string_append(out, words[code]);
    else
        g_string_append_printf(out, "%s %u", what, code);
}

static void append_header(const ElfReader *reader, GString *out) {
    static const char *const types[] = {NULL, "relocatable", "executable", "shared object"};
    const Elf64_Ehdr *header = &reader->object->header;
    append_word(g_string_append(out, "ELF "), types, G_N_ELEMENTS(types), "type", header->e_type);
    g_string_append_printf(out, ", ABI %u version %u, flags %#x", header->e_ident[EI_OSABI],
                           header->e_ident[EI_ABIVERSION], header->e_flags);
    if (header->e_ident[EI_VERSION] != EV_CURRENT || header->e_version != EV_CURRENT)
        g_string_append_printf(out, ", version %u.%u", header->e_ident[EI_VERSION],
                               header->e_version);
    if (header->e_entry != 0)
        elf_append_location(reader, header->e_entry, "", g_string_append(out, ", entry "));
    g_string_append_c(out, '\n');
}

// The file keeps no symbol's own alignment, only what its place gives it.
static uint64_t alignment_of(const ElfSymbol *symbol) {
    const uint64_t bits = symbol->raw.st_value | MAX(symbol->section->header.sh_addralign, 1);
    return bits & -bits;
}

static void append_place(const ElfReader *reader, const ElfSymbol *symbol, GString *out) {
    if (!symbol->section) {
        if (symbol->raw.st_value != 0 && !(symbol->is_undefined && reader->object->is_linked))
            g_string_append_printf(out, ", value %" G_GUINT64_FORMAT, symbol->raw.st_value);
        return;
    }
    g_string_append_printf(out, ", align %" G_GUINT64_FORMAT, alignment_of(symbol));
    const ElfSymbol *holder = object_symbol_at(reader->object, symbol->location);
    if (symbol->type == STT_TLS)
        g_string_append_printf(out, ", offset %" G_GUINT64_FORMAT, symbol->raw.st_value);
    else if (!holder || holder->name != symbol->name ||
             object_section_at(reader->object, symbol->location) != symbol->section)
        elf_append_location(reader, symbol->location, "", g_string_append(out, ", at "));
}

static void append_symbol(const ElfReader *reader, const ElfSymbol *symbol, GString *out) {
    static const char *const types[] = {"symbol", "object", "function", NULL,
                                        NULL,     "common", "tls"};
    static const char *const bindings[] = {"local", "global", "weak"};
    static const char *const visibilities[] = {"", " internal", " hidden", " protected"};
    const uint8_t other = symbol->raw.st_other;
    append_word(g_string_append(out, "    "), types, G_N_ELEMENTS(types), "type", symbol->type);
    elf_append_name(g_string_append_c(out, ' '), symbol->name);
    append_word(g_string_append(out, ": "), bindings, G_N_ELEMENTS(bindings), "binding",
                ELF64_ST_BIND(symbol->raw.st_info));
    g_string_append(out, visibilities[ELF64_ST_VISIBILITY(other)]);
    if (other != ELF64_ST_VISIBILITY(other))
        g_string_append_printf(out, ", flags %#x", other - ELF64_ST_VISIBILITY(other));
    // A function's size shows in its instructions.
    if (section_is_code(symbol->section) && symbol->type == STT_FUNC)
        g_string_append(out, symbol->size == 0 ? ", no size" : "");
    else if (symbol->size != 0)
        g_string_append_printf(out, ", %" G_GUINT64_FORMAT " bytes", symbol->size);
    append_place(reader, symbol, out);
    g_string_append_c(out, '\n');
}

// Nothing outside the file sees a local label or constant, and debug info adds some.
static bool is_listed(const ElfSymbol *symbol) {
    if (ELF64_ST_BIND(symbol->raw.st_info) == STB_LOCAL &&
        (symbol->type == STT_NOTYPE || symbol->type == STT_SECTION || symbol->type == STT_FILE))
        return false;
    return !symbol->section || section_is_shown(symbol->section);
}

static int compare_symbols(const void *left_data, const void *right_data) {
    const ElfSymbol *left = left_data;
    const ElfSymbol *right = right_data;
    if (left->raw.st_shndx != right->raw.st_shndx)
        return left->raw.st_shndx - right->raw.st_shndx;
    if (left->section && left->location != right->location)
        return left->location < right->location ? -1 : 1;
    return strcmp(left->name, right->name);
}

// An instruction shows the symbol of its relocation, but not always the type.
static void append_relocation_types(const Object *object, const Section *section, GString *out) {
    g_autoptr(json_t) counts = json_object();
    const GArray *all = object->relocations;
    for (guint i = locations_search(all, offsetof(Relocation, location), section->start);
         i < all->len && g_array_index(all, Relocation, i).location < section_end(section); i++) {
        g_autofree char *name = elf_relocation_name(object, &g_array_index(all, Relocation, i));
        json_object_set_new(counts, name,
                            json_integer(json_integer_value(json_object_get(counts, name)) + 1));
    }
    const char *name = NULL;
    const json_t *count = NULL;
    json_object_foreach (counts, name, count)
        g_string_append_printf(out, "    relocations %s: %lld\n", name, json_integer_value(count));
}

static void append_flags(uint64_t flags, GString *out) {
    static const char letters[] = "wax-MSILOGTC";
    for (size_t bit = 0; letters[bit]; bit++) {
        if (letters[bit] != '-' && (flags >> bit & 1)) {
            g_string_append_c(out, letters[bit]);
            flags ^= 1ULL << bit;
        }
    }
    if (flags != 0)
        g_string_append_printf(out, "+%#" G_GINT64_MODIFIER "x", flags);
}

static void append_section(const Object *object, const Section *section, GString *out) {
    const Elf64_Shdr *header = &section->header;
    const char *type = bridge_section_type_name(object->header.e_machine, header->sh_type);
    const Section *linked = header->sh_link != 0 ? object_section(object, header->sh_link) : NULL;
    elf_append_name(g_string_append(out, "section "), section->name);
    if (g_str_has_prefix(type, "SHT_"))
        g_string_append_printf(out, ": %s \"", type + strlen("SHT_"));
    else
        g_string_append_printf(out, ": type %#x \"", header->sh_type);
    append_flags(header->sh_flags, out);
    g_string_append_printf(out, "\", align %" G_GUINT64_FORMAT, header->sh_addralign);
    if (header->sh_entsize != 0)
        g_string_append_printf(out, ", entries of %" G_GUINT64_FORMAT, header->sh_entsize);
    if (header->sh_link != 0)
        elf_append_name(g_string_append(out, ", link "), linked ? linked->name : "outside");
    // In a cubin it is the index of a section or a symbol.
    if (header->sh_info != 0 && object->header.e_machine != EM_CUDA)
        g_string_append_printf(out, ", info %u", header->sh_info);
    if (header->sh_addr != 0 && !(object->is_linked && (header->sh_flags & SHF_ALLOC)))
        g_string_append_printf(out, ", address %#" G_GINT64_MODIFIER "x", header->sh_addr);
    g_string_append_c(out, '\n');
    append_relocation_types(object, section, out);
}

static void append_special_index(uint16_t index, GString *out) {
    if (index == SHN_UNDEF || index == SHN_ABS || index == SHN_COMMON)
        g_string_append(out, index == SHN_UNDEF ? "undefined:\n"
                             : index == SHN_ABS ? "absolute:\n"
                                                : "common:\n");
    else
        g_string_append_printf(out, "special section %#x:\n", index);
}

void elf_read_layout(ElfReader *reader) {
    const Object *object = reader->object;
    GString *out = reader->program->layout;
    g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    for (guint i = 0; i < object->all_symbols->len; i++)
        if (is_listed(&g_array_index(object->all_symbols, ElfSymbol, i)))
            g_array_append_val(symbols, g_array_index(object->all_symbols, ElfSymbol, i));
    g_array_sort(symbols, compare_symbols);
    append_header(reader, out);
    guint next = 0;
    for (guint index = 0; index < object->sections->len || next < symbols->len; index++) {
        const Section *section = index < SHN_LORESERVE ? object_section(object, index) : NULL;
        const ElfSymbol *all = (const ElfSymbol *)symbols->data;
        if (section && section_is_shown(section))
            append_section(object, section, out);
        else if (next < symbols->len && all[next].raw.st_shndx == index)
            append_special_index((uint16_t)index, out);
        for (; next < symbols->len && all[next].raw.st_shndx == index; next++)
            append_symbol(reader, &all[next], out);
    }
}
