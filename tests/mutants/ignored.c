// What goldens ignore.
#include "tests/mutants/changes.h"

#define UNSEEN ": no tool shows it$"
#define TOOL_VERSIONS "Tool versions and arguments"
#define PATHS "Paths"
#define UNUSED "What nothing uses"
#define SPELLING "Spelling"
#define NUMBERS "Numbers of ids and registers"
#define OTHER_DEBUG "Other debug records"
#define BELOW_FULL "The `debug` golden, below `debug: full`"
#define COLUMN_EDGES "A column's edges"
#define LINKAGE "Linkage names"

const Ignored ignored[] = {
    {&spirv_format, TOOL_VERSIONS,
     .was = "^module: (; Generator|OpModuleProcessed|OpSourceExtension)"},
    {&spirv_format, TOOL_VERSIONS, .change = "^module: OpSource \\w+ «\\d+→\\d+»"},
    {&spirv_format, BELOW_FULL, .change = "^module: OpSource «\\w+→\\w+» \\d+$"},
    {&spirv_format, NUMBERS, .change = "^module: (; Bound|«%\\d+→%\\d+» = )"},
    {&spirv_format, SPELLING, .change = "^module" UNSEEN},
    {&spirv_format, UNUSED, .change = "^(unused|before no code): "},
    {&spirv_format, "Names for debuggers", .was = "^module: Op(Member)?Name "},
    {&spirv_format, OTHER_DEBUG, .change = " DebugTypeMember (%\\d+ ){3,4}«%\\d+→%\\d+»"},

    {&elf_format, "File layout",
     .change = "^(between sections|under a relocation|file header|\\.strtab|\\.symtab|header of "
               "[^:]*)" UNSEEN},
    {&elf_format, "File layout",
     .was = "^file header: (Magic|Start of program|Size of (this|program))"},
    {&elf_format, "File layout", .was = "^header of (|\\.(rela|debug_|strtab|symtab)[^:]*): "},
    {&elf_format, "File layout",
     .was = "^\\.strtab: \\[ ?\\d+\\] \\.(rela|(sh)?strtab|symtab|nv_debug_)"},
    {&elf_format, "Local labels",
     .was = "^\\.s(tr|ym)tab: \\d+: \\w+ \\d+ (NOTYPE|SECTION|FILE) LOCAL"},
    {&elf_format, "File layout", .change = "^header of [^«]* \\w{16} «\\w+→\\w+» 000000 "},
    {&elf_format, "File layout",
     .change = "^(file header: .*program headers|\\.strtab: Symbol table)"},
    {&elf_format, SPELLING,
     .change = "^\\.debug_line: (standard_opcode_lengths|default_is_stmt: «1→[1-9])"},
    {&elf_format, "Padding", .change = "^between functions"},
    {&elf_format, "Padding", .change = ": DW_AT_high_pc \\(«0x0{13}\\w{3}→0x0{13}\\w{3}»"},
    {&elf_format, "Padding", .change = "^\\.debug_line: «0x\\w{16}→0x\\w{16}» .* end_sequence$"},
    {&elf_format, SPELLING, .change = "^\\.(text|note|(rela\\.)?debug_\\w+)" UNSEEN},
    {&elf_format, "Unwind tables", .change = "^(header of )?(\\.rela)?\\.(eh|debug)_frame:"},
    {&elf_format, "Unwind tables", .was = "^\\.strtab: \\[ ?\\d+\\] \\.(eh|debug)_frame "},
    {&elf_format, TOOL_VERSIONS, .was = "^(header of )?\\.comment:|: DW_AT_producer "},
    {&elf_format, PATHS,
     .change = "DW_AT_(?:call|decl)_file \\(«\"/.*/(fixtures/[^\"]+)\"→\"\\1\"»"},
    {&elf_format, PATHS, .change = "DW_AT_name \\(«\"(fixtures/|\\w+\\.\\w+\"→)"},
    {&elf_format, BELOW_FULL, .was = ": include_directories\\[ 0\\] = "},
    {&elf_format, "System headers",
     .was = "^\\.debug_line_str: source: \"//===-+ opencl-c-base\\.h "},
    {&elf_format, TOOL_VERSIONS, .change = "^(header of )?\\.note\\.nv\\.(tk|cu)info:"},
    {&elf_format, "Other debug records", .change = "^(header of )?(\\.rela)?\\.nv_debug_\\w+:"},
    {&elf_format, LINKAGE, .was = ": DW_AT_linkage_name "},

    {&ptx_format, TOOL_VERSIONS, .change = "^module: \\.version «"},
    {&ptx_format, TOOL_VERSIONS, .was = ": DW_AT_producer "},
    {&ptx_format, PATHS, .change = "DW_AT_name \\(«\"(fixtures/|\\w+\\.\\w+\"→)"},
    {&ptx_format, PATHS, .was = "^module: \\.file\\s+\\d+ \"(?!.*/fixtures/)"},
    {&ptx_format, LINKAGE, .was = ": DW_AT_(MIPS_)?linkage_name "},
    {&ptx_format, NUMBERS, .change = "^module: \\.reg \\.\\w+\\s+«%\\w+<\\d+>;→%\\w+<\\d+>;»$"},
    {&ptx_format, UNUSED, .change = "^module: «\\$\\w+→\\$\\w+»:"},
    {&ptx_format, UNUSED, .change = "^module: \\.loc\\s+\\d+ 0 «\\d+→\\d+»$"},
    {&ptx_format, COLUMN_EDGES, .change = "^module: \\.loc\\s+\\d+ \\d+ «\\d+→\\d+»$"},
    {&ptx_format, SPELLING, .change = "^\\.debug_info" UNSEEN},

    {&llvm_format, TOOL_VERSIONS, .was = "^module: !\\d+ = !{!\"[^\"]*clang version "},
    {&llvm_format, TOOL_VERSIONS, .change = "producer: («\"|\"[^\"]*«)"},
    {&llvm_format, PATHS, .was = "^module: source_filename = "},
    {&llvm_format, UNUSED, .was = "^variable's record: !\\d+ = !DILocation"},
    {&llvm_format, OTHER_DEBUG, .was = "^(signature|retained): |^module: !\\d+ = !DISubprogram"},
    {&llvm_format, OTHER_DEBUG, .change = "!{i32 «\\d→\\d», !\"(Dwarf|Debug Info) Version"},
    {&llvm_format, OTHER_DEBUG, .change = "Version\", «i32→i\\d+» |discriminator: «\\d+→\\d+»"},
    {&llvm_format, PATHS, .change = "^module: !1 = !DIFile\\(.* checksum: «"},
    {&llvm_format, UNUSED, .change = "^module: #dbg_\\w+\\(.*, «!\\d+→!\\d+»\\)$"},
    {&llvm_format, OTHER_DEBUG, .change = "^module: declare !dbg «!\\d+→!\\d+» "},
    {&llvm_format, OTHER_DEBUG, .change = "= distinct !DISubprogram\\([^«]* scope: «!\\d+→!\\d+»"},
    {&llvm_format, COLUMN_EDGES, .change = "^node: !DILocation\\(line: \\d+, column: «\\d+→\\d+»,"},
    {&llvm_format, "System headers",
     .was = "^module: !\\d+ = !DIFile\\(filename: \"[^\"]*/opencl-c-base\\.h\""},
    {&llvm_format, LINKAGE, .change = "linkageName: «"},
    {&llvm_format, SPELLING, .change = "^module" UNSEEN},

    {&text_format, UNUSED, .was = "^before no code: # \\d+ \""},
    {&text_format, UNUSED, .change = "^text: # \\d+ \"[^\"]*\"[ \\d]*«[^»]*»[ \\d]*$"},
    {&text_format, SPELLING, .change = "^text: # \\d+ «\"[^→]*→//"},
    {NULL, NULL, NULL, NULL},
};

static bool matches(const char *pattern, const char *text) {
    return !pattern || g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

const Ignored *ignored_find(const Format *format, const char *change) {
    g_autofree char *was = regex_replace(change, "«(.*?)→.*»", "\\1");
    for (const Ignored *row = ignored; row->format; row++)
        if (row->format == format && matches(row->change, change) && matches(row->was, was))
            return row;
    return NULL;
}
