// Builds a Program from a SPIR-V module.
#include "bridge/libspirv.h"
#include "formats/format.h"
#include "formats/spirv/assembler.h"
#include "formats/spirv/code.h"
#include "formats/spirv/debug.h"
#include "formats/spirv/ops.h"
#include "formats/spirv/reflect.h"
#include "formats/spirv/validate.h"
#include "formats/spirv/variables.h"

typedef struct Reader {
    const SpirvModule *module;
    const SpirvDisassembly *disassembly;
    const SpirvCode *code;
    SpirvDebugReader *debug;
    Program *program;
    Function *function;
    bool in_wrapper;
    const char *label; // for the next instruction
    GString *text;
} Reader;

static const char *source_name(const Reader *reader, const SpirvRecord *function) {
    g_autofree char *name = spirv_source_name(spirv_function_name(reader->module, function));
    return program_string(reader->program, name);
}

static const char *line_of(const Reader *reader, const SpirvRecord *record) {
    spirv_code_append_line(reader->code, g_string_truncate(reader->text, 0), record);
    return g_string_chunk_insert(reader->program->strings, reader->text->str);
}

static void add_instruction(Reader *reader, const SpirvRecord *record) {
    const char *line = reader->disassembly->lines[record->index];
    Instruction instruction = {
        .text = line_of(reader, record),
        .label = g_steal_pointer(&reader->label),
        .frame = spirv_debug_reader_frame(reader->debug, reader->function->name),
        .address = (uint64_t)(record->words - reader->module->words) * sizeof(uint32_t),
        .ops = spirv_ops(reader->module, record, line) | (reader->in_wrapper ? OP_HOUSEKEEPING : 0),
    };
    g_string_append_len(g_string_truncate(reader->text, 0), line, (gssize)strcspn(line, " "));
    instruction.mnemonic = program_string(reader->program, reader->text->str);
    if (record->opcode == SpvOpFunctionCall) {
        const char *callee = source_name(reader, spirv_operand(reader->module, record, 3));
        instruction.callee = *callee ? callee : NULL;
    }
    g_array_append_val(reader->function->instructions, instruction);
}

static void start_function(Reader *reader, const SpirvRecord *function) {
    const char *name = source_name(reader, function);
    GString *heading = g_string_truncate(reader->text, 0);
    spirv_code_append_line(reader->code, heading, function);
    const bool has_body = spirv_has_body(function);
    reader->in_wrapper = false;
    for (const SpirvRecord *record = function; record->function == function; record++) {
        if (record->opcode == SpvOpFunctionParameter)
            spirv_code_append_line(reader->code, g_string_append_c(heading, '\n'), record);
        if (record->opcode == SpvOpFunctionCall) {
            const SpirvRecord *callee = spirv_operand(reader->module, record, 3);
            reader->in_wrapper |= spirv_is_wrapped(spirv_function_name(reader->module, callee)) &&
                                  source_name(reader, callee) == name;
        }
    }
    reader->function = has_body ? program_add_function(reader->program, name) : NULL;
    if (has_body)
        reader->function->heading = program_string(reader->program, heading->str);
    else
        g_string_append_printf(reader->program->preamble, "%s\n", heading->str);
}

static void read_records(Reader *reader) {
    for (uint32_t i = 0; i < reader->module->count; i++) {
        const SpirvRecord *record = &reader->module->records[i];
        if (record->opcode == SpvOpFunction)
            start_function(reader, record);
        else if (record->opcode == SpvOpLabel)
            reader->label = line_of(reader, record);
        else if (reader->function && spirv_is_instruction(record))
            add_instruction(reader, record);
        spirv_debug_reader_take(reader->debug, record);
    }
}

// Even where another validator has the last word, this one tells which layouts a device must allow.
static void validate(Program *program, const SpirvModule *module, const Artifact *artifact) {
    g_auto(SpirvVerdict) verdict = spirv_judge(
        module, (SpirvQuestion){.environment = artifact->environment,
                                .uses_installed_tools = artifact->uses_installed_tools});
    for (guint i = 0; i < program->kernels->len; i++)
        spirv_add_needed_features(&verdict, ((Kernel *)program->kernels->pdata[i])->features);
    if (artifact->skip_validation)
        return;
    program->invalid = program_string(program, verdict.invalid);
    if (verdict.unvalidated)
        program->unvalidated = program_string(program, verdict.unvalidated);
    program->validator = program_string(program, verdict.validator);
}

static Program *spirv_read(const Artifact *artifact, GError **error) {
    g_autoptr(GBytes) bytes = spirv_binary_of(artifact->bytes, artifact->environment, error);
    g_autoptr(SpirvModule) module = bytes ? spirv_module_parse(bytes, error) : NULL;
    g_autoptr(SpirvDisassembly) disassembly = module ? spirv_disassemble(module, error) : NULL;
    if (!disassembly)
        return NULL;
    Program *program = program_new("SPIR-V");
    program->has_offsets = program->embeds_includes = true;
    program->triple = "spirv";
    program->cpu = program_printf(program, "1.%u", spirv_minor_version(module));
    g_autoptr(SpirvCode) code = spirv_code_new(module, disassembly);
    g_autoptr(SpirvDebugReader) debug = spirv_debug_reader_new(module, program);
    g_autoptr(GString) text = g_string_new(NULL);
    spirv_code_append_preamble(code, program->preamble);
    read_records(&(Reader){module, disassembly, code, debug, program, .text = text});
    if (!artifact->skip_variables && module->has_debug_instructions)
        spirv_read_variables(module, disassembly, code, debug, program);
    spirv_reflect(module, disassembly, program->kernels);
    validate(program, module, artifact);
    return program;
}

static GBytes *spirv_print(const Artifact *artifact) {
    size_t size = 0;
    const uint32_t *words = g_bytes_get_data(artifact->bytes, &size);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    spvBinaryToText(context, words, size / sizeof *words,
                    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT,
                    &text, NULL);
    GBytes *bytes = text ? g_bytes_new(text->str, text->length) : NULL;
    spvTextDestroy(text);
    spvContextDestroy(context);
    return bytes;
}

const Format spirv_format = {
    .name = "spirv",
    .description = "SPIR-V binaries and assembly",
    .extension = "spv",
    .magic_numbers = (const char *const[]){"\x03\x02\x23\x07", "\x07\x23\x02\x03", NULL},
    .telling_line = SPIRV_ASSEMBLY_LINE,
    .read = spirv_read,
    .print = spirv_print,
    .printed_extension = "spvasm",
    .validate = spirv_validate,
};
