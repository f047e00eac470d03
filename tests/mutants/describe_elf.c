// Only the original's tables are read here, and those are sound.
#include <elf.h>

#include "tests/mutants/changes.h"

static Elf64_Shdr section_at(const char *data, size_t index) {
    Elf64_Shdr section;
    memcpy(&section, data + ((const Elf64_Ehdr *)data)->e_shoff + index * sizeof section,
           sizeof section);
    return section;
}

static bool is_in_function(const char *data, size_t section, uint64_t address) {
    for (size_t i = 0; i < ((const Elf64_Ehdr *)data)->e_shnum; i++) {
        const Elf64_Shdr table = section_at(data, i);
        Elf64_Sym symbol;
        for (size_t at = 0; table.sh_type == SHT_SYMTAB && at < table.sh_size;
             at += sizeof symbol) {
            memcpy(&symbol, data + table.sh_offset + at, sizeof symbol);
            if (symbol.st_shndx == section && address - symbol.st_value < symbol.st_size)
                return true;
        }
    }
    return false;
}

// On AArch64 and in SASS the same word holds more of the instruction.
static bool is_relocated(const char *data, size_t section, uint64_t offset) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)data;
    if (header->e_machine == EM_AARCH64 || header->e_machine == EM_CUDA)
        return false;
    for (size_t i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr table = section_at(data, i);
        Elf64_Rela relocation;
        for (size_t at = 0;
             table.sh_type == SHT_RELA && table.sh_info == section && at < table.sh_size;
             at += sizeof relocation) {
            memcpy(&relocation, data + table.sh_offset + at, sizeof relocation);
            if (offset - relocation.r_offset < sizeof(uint32_t))
                return true;
        }
    }
    return false;
}

static char *place_of(const char *data, size_t offset) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)data;
    if (offset < sizeof *header)
        return g_strdup("file header");
    for (size_t i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr section = section_at(data, i);
        const char *name = data + section_at(data, header->e_shstrndx).sh_offset + section.sh_name;
        // A cubin keeps its sections' names apart from its symbols'.
        name = g_str_equal(name, ".shstrtab") ? ".strtab" : name;
        const size_t inside = offset - section.sh_offset;
        if (offset - header->e_shoff - i * sizeof section < sizeof section)
            return g_strconcat("header of ", name, NULL);
        if (section.sh_type == SHT_NOBITS || inside >= section.sh_size)
            continue;
        if (is_relocated(data, i, inside))
            return g_strdup("under a relocation");
        const bool is_padding =
            section.sh_flags & SHF_EXECINSTR && !is_in_function(data, i, section.sh_addr + inside);
        return g_strdup(is_padding ? "between functions" : name);
    }
    return g_strdup("between sections");
}

#define TOOL(name, ...)                                                                            \
    ((const char *const[]){(KARAT_LLVM_BINDIR "/" name), __VA_ARGS__, "in", NULL})

static const struct {
    const char *place; // how it starts
    const char *const *tool;
} tools[] = {
    {".text", TOOL("llvm-objdump", "-d", "--no-show-raw-insn")},
    {".debug_", TOOL("llvm-dwarfdump", "--debug-info", "--debug-line")},
    {".rela.debug_", TOOL("llvm-dwarfdump", "--debug-info", "--debug-line")},
    {".symtab", TOOL("llvm-readelf", "-sW")},
    {".strtab", TOOL("llvm-readelf", "-SsW")},
    {"", TOOL("llvm-readelf", "-hSrnW")},
};

void describe_elf(const Subject *subject, Mutant mutant, GPtrArray *changes) {
    g_autofree char *place =
        place_of(g_bytes_get_data(subject->artifact.bytes, NULL), mutant.offset);
    size_t row = 0;
    while (!g_str_has_prefix(place, tools[row].place))
        row++;
    add_tool_differences(changes, place, tools[row].tool, subject->artifact.bytes, mutant.bytes);
    add_unseen(changes, place);
}
