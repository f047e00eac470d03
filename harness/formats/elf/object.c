#include "formats/elf/object.h"

#include <stddef.h>

#include "bridge/object.h"

enum { SECTION_BASE_SHIFT = 40 };

Section *object_section(const Object *object, uint64_t index) {
    return index < object->sections->len ? &g_array_index(object->sections, Section, index) : NULL;
}

const Section *object_section_named(const Object *object, const char *name) {
    for (guint i = 0; i < object->sections->len; i++)
        if (g_str_equal(object_section(object, i)->name, name))
            return object_section(object, i);
    return NULL;
}

static bool within(const Object *object, uint64_t offset, uint64_t size) {
    return offset <= object->size && size <= object->size - offset;
}

const char *section_string(const Section *table, uint64_t offset) {
    if (!table || !table->data || offset >= table->header.sh_size ||
        table->data[table->header.sh_size - 1] != '\0')
        return NULL;
    return (const char *)table->data + offset;
}

Location object_location(const Object *object, uint64_t section, uint64_t address) {
    return object->is_linked ? address : (section << SECTION_BASE_SHIFT) + address;
}

static bool read_header(Object *object, GError **error) {
    Elf64_Ehdr *header = &object->header;
    if (memcmp(object->data, ELFMAG, MIN(object->size, SELFMAG)) != 0)
        return error_set(error, ERROR_INPUT, "it is not an ELF file");
    if (object->size < sizeof *header)
        return error_set(error, ERROR_INPUT, "the ELF file is cut short, in its header");
    memcpy(header, object->data, sizeof *header);
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
        return error_set(error, ERROR_INPUT, "karat reads only 64-bit little-endian ELF");
    if (header->e_shoff == 0 || header->e_shnum == 0 || header->e_shentsize != sizeof(Elf64_Shdr))
        return error_set(error, ERROR_INPUT,
                         "the ELF file has no section table, or one of over 65,279 sections");
    if (!within(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return error_set(error, ERROR_INPUT,
                         "the ELF file is cut short: it has %zu bytes, and its section table ends "
                         "at byte %" G_GUINT64_FORMAT,
                         object->size, header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr));
    object->is_linked = header->e_type != ET_REL && header->e_machine != EM_CUDA;
    return true;
}

static int compare_locations(Location left, Location right) {
    return (left > right) - (left < right);
}

static int compare_sections(const void *left, const void *right) {
    return compare_locations((*(Section *const *)left)->start, (*(Section *const *)right)->start);
}

// A relocatable cubin has types of its own for memory that starts with no value.
static bool takes_file_space(const Object *object, uint32_t type) {
    enum {
        CUDA_GLOBAL = SHT_LOPROC + 7,
        CUDA_LOCAL = SHT_LOPROC + 9,
        CUDA_SHARED = SHT_LOPROC + 10
    };
    return type != SHT_NOBITS &&
           !(object->header.e_machine == EM_CUDA &&
             (type == CUDA_GLOBAL || type == CUDA_LOCAL || type == CUDA_SHARED));
}

static bool read_section(Object *object, guint index, GError **error) {
    Section *section = &g_array_index(object->sections, Section, index);
    const Elf64_Shdr *header = &section->header;
    memcpy(&section->header, object->data + object->header.e_shoff + index * sizeof *header,
           sizeof *header);
    const bool is_loaded = header->sh_flags & SHF_ALLOC;
    section->start =
        object->is_linked && is_loaded ? header->sh_addr : (Location)index << SECTION_BASE_SHIFT;
    if (header->sh_type == SHT_NULL)
        return true;
    const bool has_bytes = takes_file_space(object, header->sh_type);
    if (section_end(section) < section->start ||
        (has_bytes && !within(object, header->sh_offset, header->sh_size)))
        return error_set(error, ERROR_INPUT,
                         "the ELF file is cut short or corrupt: section %u ends outside it", index);
    if (has_bytes)
        section->data = object->data + header->sh_offset;
    if (is_loaded && header->sh_size > 0 && (section->data || !(header->sh_flags & SHF_TLS)))
        g_ptr_array_add(object->loaded, section);
    return true;
}

static bool read_sections(Object *object, GError **error) {
    g_array_set_size(object->sections, object->header.e_shnum);
    for (guint i = 0; i < object->sections->len; i++)
        if (!read_section(object, i, error))
            return false;
    const Section *names = object_section(object, object->header.e_shstrndx);
    for (guint i = 0; i < object->sections->len; i++) {
        Section *section = object_section(object, i);
        if (!(section->name = section_string(names, section->header.sh_name)))
            return error_set(error, ERROR_INPUT, "the ELF file is corrupt: section %u has no name",
                             i);
    }
    g_ptr_array_sort(object->loaded, compare_sections);
    for (guint i = 1; i < object->loaded->len; i++) {
        const Section *section = object->loaded->pdata[i];
        if (section->start < section_end(object->loaded->pdata[i - 1]))
            return error_set(error, ERROR_INPUT,
                             "the ELF file is corrupt: section %s overlaps another", section->name);
    }
    return true;
}

static bool read_symbol(const Object *object, const Section *table, uint64_t index,
                        ElfSymbol *symbol, GError **error) {
    Elf64_Sym raw;
    if (!table || !table->data || index >= table->header.sh_size / sizeof raw)
        return error_set(error, ERROR_INPUT,
                         "the ELF file is corrupt: it has no symbol %" G_GUINT64_FORMAT, index);
    memcpy(&raw, table->data + index * sizeof raw, sizeof raw);
    const bool in_section = raw.st_shndx != SHN_UNDEF && raw.st_shndx < SHN_LORESERVE;
    *symbol = (ElfSymbol){
        .name = section_string(object_section(object, table->header.sh_link), raw.st_name),
        .section = in_section ? object_section(object, raw.st_shndx) : NULL,
        .location = object_location(object, raw.st_shndx, raw.st_value),
        .size = raw.st_size,
        .raw = raw,
        .type = ELF64_ST_TYPE(raw.st_info),
        .is_undefined = raw.st_shndx == SHN_UNDEF && index != 0,
        .is_exported = ELF64_ST_BIND(raw.st_info) == STB_GLOBAL,
    };
    if (!symbol->name || (in_section && !symbol->section))
        return error_set(error, ERROR_INPUT,
                         "the ELF file is corrupt: symbol %" G_GUINT64_FORMAT
                         " has no name or no section",
                         index);
    if (symbol->type == STT_SECTION && symbol->section)
        symbol->name = symbol->section->name;
    return true;
}

// Of several at one place, the one to name it by comes first.
static int compare_symbols(const void *left_data, const void *right_data) {
    const ElfSymbol *left = left_data;
    const ElfSymbol *right = right_data;
    if (left->location != right->location)
        return compare_locations(left->location, right->location);
    if (left->size != right->size)
        return compare_locations(right->size, left->size);
    return right->is_exported - left->is_exported;
}

static bool is_nameable(const ElfSymbol *symbol) {
    // AArch64 marks code and data with "$x" and "$d". Labels in code come and go with debug info.
    if (!symbol->section || !(symbol->section->header.sh_flags & SHF_ALLOC) || !symbol->name ||
        !*symbol->name || (symbol->name[0] == '$' && symbol->type == STT_NOTYPE) ||
        symbol->type == STT_SECTION || symbol->type == STT_TLS)
        return false;
    return !section_is_code(symbol->section) || symbol->type != STT_NOTYPE || symbol->is_exported;
}

static bool read_symbols(Object *object, GError **error) {
    const Section *table = NULL;
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = object_section(object, i);
        if (section->header.sh_type == SHT_SYMTAB ||
            (section->header.sh_type == SHT_DYNSYM && !table))
            table = section;
    }
    for (uint64_t i = 0; table && i < table->header.sh_size / sizeof(Elf64_Sym); i++) {
        ElfSymbol symbol = {0};
        if (!read_symbol(object, table, i, &symbol, error))
            return false;
        g_array_append_val(object->all_symbols, symbol);
        if (!is_nameable(&symbol))
            continue;
        if (section_is_code(symbol.section) && symbol.type == STT_FUNC &&
            (symbol.location < symbol.section->start ||
             symbol.location > section_end(symbol.section) ||
             symbol.size > section_end(symbol.section) - symbol.location))
            return error_set(error, ERROR_INPUT,
                             "the ELF file is corrupt: function %s ends outside its section",
                             symbol.name);
        g_array_append_val(object->symbols, symbol);
    }
    g_array_sort(object->symbols, compare_symbols);
    return true;
}

static void add_compact(void *data, uint64_t offset, uint64_t info, int64_t addend) {
    const Elf64_Rela raw = {offset, info, addend};
    g_array_append_val(data, raw);
}

// Of Elf64_Rela. NULL if the table is malformed.
static GArray *raw_relocations(const Section *table) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Elf64_Rela));
    if (table->header.sh_type == SHT_COMPACT_RELOCATIONS)
        return bridge_read_crel(table->data, table->header.sh_size, add_compact, all)
                   ? g_steal_pointer(&all)
                   : NULL;
    const size_t size = table->header.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    if (table->header.sh_entsize != size || table->header.sh_size % size != 0)
        return NULL;
    for (uint64_t at = 0; at < table->header.sh_size; at += size) {
        Elf64_Rela raw = {0};
        memcpy(&raw, table->data + at, size);
        g_array_append_val(all, raw);
    }
    return g_steal_pointer(&all);
}

static bool read_relocation_table(Object *object, const Section *table, GError **error) {
    const Section *changed = object_section(object, table->header.sh_info);
    // What a linker keeps of the relocations that it has applied is not loaded. LLVM applies those
    // of debug info itself, but not in a cubin.
    if (object->is_linked
            ? !(table->header.sh_flags & SHF_ALLOC)
            : changed && section_is_debug(changed) && object->header.e_machine != EM_CUDA)
        return true;
    g_autoptr(GArray) all = changed ? raw_relocations(table) : NULL;
    if (!all)
        return error_set(error, ERROR_INPUT, "the ELF file is corrupt: %s is malformed",
                         table->name);
    for (guint i = 0; i < all->len; i++) {
        const Elf64_Rela raw = g_array_index(all, Elf64_Rela, i);
        Relocation relocation = {
            .location = object_location(object, table->header.sh_info, raw.r_offset),
            .type = (uint32_t)ELF64_R_TYPE(raw.r_info),
            .symbol.name = "",
            .addend = raw.r_addend,
            .has_addend = table->header.sh_type != SHT_REL,
        };
        if (!object->is_linked && raw.r_offset > changed->header.sh_size)
            return error_set(error, ERROR_INPUT,
                             "the ELF file is corrupt: %s changes bytes outside its section",
                             table->name);
        if (ELF64_R_SYM(raw.r_info) != 0 &&
            !read_symbol(object, object_section(object, table->header.sh_link),
                         ELF64_R_SYM(raw.r_info), &relocation.symbol, error))
            return false;
        g_array_append_val(object->relocations, relocation);
    }
    return true;
}

static int compare_relocations(const void *left, const void *right) {
    return compare_locations(((const Relocation *)left)->location,
                             ((const Relocation *)right)->location);
}

static bool read_relocations(Object *object, GError **error) {
    for (guint i = 0; i < object->sections->len; i++) {
        const Section *section = object_section(object, i);
        if (section_has_relocations(section) && !read_relocation_table(object, section, error))
            return false;
    }
    g_array_sort(object->relocations, compare_relocations);
    return true;
}

Object *object_open(GBytes *bytes, GError **error) {
    g_autoptr(Object) object = g_new0(Object, 1);
    object->data = g_bytes_get_data(bytes, &object->size);
    object->sections = g_array_new(FALSE, TRUE, sizeof(Section));
    object->loaded = g_ptr_array_new();
    object->symbols = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    object->all_symbols = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    object->relocations = g_array_new(FALSE, FALSE, sizeof(Relocation));
    if (!read_header(object, error) || !read_sections(object, error) ||
        !read_symbols(object, error) || !read_relocations(object, error))
        return NULL;
    return g_steal_pointer(&object);
}

void object_free(Object *object) {
    g_array_unref(object->sections);
    g_ptr_array_unref(object->loaded);
    g_array_unref(object->symbols);
    g_array_unref(object->all_symbols);
    g_array_unref(object->relocations);
    g_free(object);
}

guint locations_search(const GArray *array, size_t offset, Location location) {
    const size_t size = g_array_get_element_size((GArray *)array);
    guint low = 0;
    for (guint high = array->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (*(const Location *)(array->data + middle * size + offset) < location)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Section *object_section_at(const Object *object, Location location) {
    for (guint low = 0, high = object->loaded->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const Section *section = object->loaded->pdata[middle];
        if (location < section->start)
            high = middle;
        else if (location >= section_end(section))
            low = middle + 1;
        else
            return section;
    }
    return NULL;
}

const ElfSymbol *object_symbol_at(const Object *object, Location location) {
    const size_t offset = offsetof(ElfSymbol, location);
    const guint after = locations_search(object->symbols, offset, location + 1);
    if (after == 0)
        return NULL;
    const Location start = g_array_index(object->symbols, ElfSymbol, after - 1).location;
    const ElfSymbol *symbol = &g_array_index(object->symbols, ElfSymbol,
                                             locations_search(object->symbols, offset, start));
    return location == start || location - start < symbol->size ? symbol : NULL;
}

const Relocation *object_relocation_in(const Object *object, Location start, Location end) {
    const guint index =
        locations_search(object->relocations, offsetof(Relocation, location), start);
    if (index == object->relocations->len)
        return NULL;
    const Relocation *relocation = &g_array_index(object->relocations, Relocation, index);
    return relocation->location < end ? relocation : NULL;
}

const Relocation *object_next_relocation(const Object *object, const Relocation *relocation,
                                         Location end) {
    const Relocation *last =
        (const Relocation *)object->relocations->data + object->relocations->len - 1;
    return relocation < last && relocation[1].location < end ? relocation + 1 : NULL;
}
