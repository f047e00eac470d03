#include "formats/spirv/debug_facts.h"

enum { FIRST = SPIRV_EXT_OPERANDS };

static void set_language(Program *program, uint32_t number) {
    static const char *const names[] = {NULL,   "ESSL",           "GLSL", "OpenCL C", "OpenCL C++",
                                        "HLSL", "C++ for OpenCL", "SYCL", "HERO C",   "NZSL",
                                        "WGSL", "Slang",          "Zig",  "Rust"};
    if (number != 0)
        program->debug.language = number < G_N_ELEMENTS(names)
                                      ? names[number]
                                      : program_printf(program, "language %u", number);
}

// Its strings are all that can be shown of it: a number may be a line.
static void add_other(Program *program, const SpirvModule *module, const SpirvRecord *record,
                      const char *what) {
    g_autoptr(GString) text = g_string_new(what);
    if (!what)
        g_string_printf(text, "debug instruction %u", spirv_word(record, FIRST - 1));
    for (uint32_t word = FIRST; record->role == SPIRV_DEBUG_SHADER && word < record->count;
         word++) {
        g_autofree char *escaped = g_strescape(spirv_debug_string(module, record, word), NULL);
        if (*escaped)
            g_string_append_printf(text, " \"%s\"", escaped);
    }
    g_ptr_array_add(program->debug.others, (char *)program_string(program, text->str));
}

static void note_debug_instruction(Program *program, const SpirvModule *module,
                                   const SpirvRecord *record) {
    const int opcode = spirv_debug_opcode(record);
    if (opcode == SPIRV_DEBUG(CompilationUnit)) {
        set_language(program, spirv_debug_number(module, record, FIRST + 3));
        g_ptr_array_add(program->debug.others,
                        (char *)program_printf(program, "for DWARF %u",
                                               spirv_debug_number(module, record, FIRST + 1)));
    } else if (opcode == SPIRV_DEBUG(LocalVariable) || opcode == SPIRV_DEBUG(GlobalVariable)) {
        program->debug.kind = "full";
    } else if (opcode == SPIRV_DEBUG(EntryPoint) && record->count > FIRST + 4) {
        program->debug.directory =
            program_string(program, spirv_debug_string(module, record, FIRST + 4));
    } else if (opcode == SPIRV_DEBUG(MacroDef) || opcode == SPIRV_DEBUG(MacroUndef)) {
        add_other(program, module, record, opcode == SPIRV_DEBUG(MacroDef) ? "define" : "undef");
    } else if (opcode == SPIRV_DEBUG(ImportedEntity)) {
        add_other(program, module, record, "import");
    } else if (opcode > SPIRV_DEBUG(TypeMatrix) ||
               (opcode > SPIRV_DEBUG(Source) && opcode < SPIRV_DEBUG(FunctionDefinition))) {
        add_other(program, module, record, NULL);
    }
}

static void set_format(Program *program, const char *format, const char *description) {
    program->description = description;
    program->debug.format = program_string(program, format);
    if (!program->debug.kind)
        program->debug.kind = "line tables";
}

// Names, and an OpSource that has only the language, are in every module: they are no debug data.
void spirv_note_debug_facts(Program *program, const SpirvModule *module,
                            const SpirvRecord *record) {
    const char *sign = NULL;
    if (spirv_debug_opcode(record) >= 0) {
        const bool is_shader = record->role == SPIRV_DEBUG_SHADER;
        sign = is_shader ? "NonSemantic.Shader.DebugInfo" : "OpenCL.DebugInfo.100";
        if (!record->function)
            set_format(program, spirv_string(spirv_operand(module, record, 3), 2),
                       is_shader ? "SPIR-V with NonSemantic debug info"
                                 : "SPIR-V with OpenCL debug info");
        note_debug_instruction(program, module, record);
    } else if (record->opcode == SpvOpExtInst && record->role == SPIRV_NOTE) {
        sign = "DebugInfo";
        add_other(program, module, record, NULL);
    } else if (record->opcode == SpvOpLine) {
        sign = "OpLine";
        if (!program->debug.format)
            set_format(program, sign, "SPIR-V with OpLine");
    } else if (record->opcode == SpvOpSource) {
        set_language(program, spirv_word(record, 1));
        if (record->count > 3)
            sign = record->count > 4 ? "OpSource with the source text" : "OpSource with a file";
    }
    if (!program->debug_data)
        program->debug_data = sign;
}
