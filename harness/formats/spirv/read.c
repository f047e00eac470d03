// Builds a Program from a SPIR-V module.
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "bridge/libspirv.h"
#include "formats/format.h"
#include "formats/spirv/code.h"
#include "formats/spirv/debug.h"
#include "formats/spirv/reflect.h"
#include "formats/spirv/validate.h"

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

static uint32_t extended_ops(const SpirvModule *module, const SpirvRecord *record) {
    const char *set = spirv_string(spirv_operand(module, record, 3), 2);
    const uint32_t number = spirv_word(record, 4);
    if (g_str_equal(set, "GLSL.std.450"))
        return number == GLSLstd450Fma ? OP_FMUL | OP_FADD : 0;
    if (!g_str_equal(set, "OpenCL.std"))
        return 0;
    if (number == OpenCLstd_Fma || number == OpenCLstd_Mad)
        return OP_FMUL | OP_FADD;
    if (number == OpenCLstd_Native_divide || number == OpenCLstd_Half_divide)
        return OP_FDIV;
    if (number == OpenCLstd_Vloadn || number == OpenCLstd_Vload_half ||
        number == OpenCLstd_Vload_halfn || number == OpenCLstd_Vloada_halfn)
        return OP_LOAD;
    return number >= OpenCLstd_Vstoren && number <= OpenCLstd_Vstorea_halfn_r ? OP_STORE : 0;
}

// The first row whose text starts an instruction's line gives its classes. Names hold for the
// opcodes of extensions too, of which the headers may have no number.
static const struct {
    const char *start;
    uint32_t ops;
} op_classes[] = {
    {"Load ", OP_LOAD},
    {"Store ", OP_STORE},
    {"FAdd ", OP_FADD},
    {"FSub ", OP_FADD},
    {"FMul ", OP_FMUL},
    {"FDiv ", OP_FDIV},
    {"Branch ", OP_BRANCH},
    {"BranchConditional ", OP_BRANCH | OP_CONDITIONAL},
    {"Switch ", OP_BRANCH | OP_CONDITIONAL},
    {"FunctionCall ", OP_CALL},
    {"Variable ", OP_HOUSEKEEPING},
    {"Phi ", OP_HOUSEKEEPING},
    {"SelectionMerge ", OP_HOUSEKEEPING},
    {"LoopMerge ", OP_HOUSEKEEPING},
    {"Undef ", OP_HOUSEKEEPING},
    {"Lifetime", OP_HOUSEKEEPING},
    {"Unreachable", OP_HOUSEKEEPING},
    {"Nop", OP_HOUSEKEEPING},
    {"VectorTimesScalar ", OP_FMUL},
    {"MatrixTimesScalar ", OP_FMUL},
    {"OuterProduct ", OP_FMUL},
    {"VectorTimesMatrix ", OP_FMUL | OP_FADD},
    {"MatrixTimes", OP_FMUL | OP_FADD},
    {"Dot ", OP_FMUL | OP_FADD},
    {"Fma", OP_FMUL | OP_FADD},
    {"CooperativeMatrixMulAdd", OP_FMUL | OP_FADD},
    {"CooperativeMatrixLoad", OP_LOAD},
    {"CooperativeMatrixStore", OP_STORE},
    {"CopyMemory", OP_LOAD | OP_STORE},
    {"ImageRead ", OP_LOAD},
    {"ImageFetch ", OP_LOAD},
    {"ImageSample", OP_LOAD},
    {"ImageGather ", OP_LOAD},
    {"ImageWrite ", OP_STORE},
    {"ControlBarrier", OP_BARRIER},
    {"MemoryBarrier ", OP_BARRIER},
    {"AtomicLoad ", OP_ATOMIC | OP_LOAD},
    {"AtomicStore ", OP_ATOMIC | OP_STORE},
    {"Atomic", OP_ATOMIC},
};

static uint32_t ops_of(const SpirvModule *module, const SpirvRecord *record, const char *line) {
    if (record->opcode == SpvOpExtInst)
        return extended_ops(module, record);
    // A parameter's copy into its variable.
    if (record->opcode == SpvOpStore && spirv_operand(module, record, 1)->opcode == SpvOpVariable &&
        spirv_operand(module, record, 1)->function &&
        spirv_operand(module, record, 2)->opcode == SpvOpFunctionParameter)
        return OP_STORE | OP_HOUSEKEEPING;
    const char *name = line + strnlen(line, strlen("Op"));
    for (size_t i = 0; i < G_N_ELEMENTS(op_classes); i++)
        if (name[0] == op_classes[i].start[0] &&
            strncmp(name, op_classes[i].start, strlen(op_classes[i].start)) == 0)
            return op_classes[i].ops;
    return 0;
}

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
        .ops = ops_of(reader->module, record, line) | (reader->in_wrapper ? OP_HOUSEKEEPING : 0),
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
    bool has_body = false;
    reader->in_wrapper = false;
    for (const SpirvRecord *record = function; record->function == function; record++) {
        has_body |= record->opcode == SpvOpLabel;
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

static void validate(Program *program, const SpirvModule *module, const char *environment) {
    g_autoptr(GBytes) words =
        g_bytes_new_static(module->words, module->word_count * sizeof(uint32_t));
    g_autofree char *why = NULL;
    if (spirv_judge(words, environment, SPIRV_RULES_FINAL, &why) == SPIRV_TOO_NEW)
        program->unvalidated = program_string(program, why);
    else
        program->invalid = program_string(program, why);
}

static Program *spirv_read(const Artifact *artifact, GError **error) {
    g_autoptr(SpirvModule) module = spirv_module_parse(artifact->bytes, error);
    g_autoptr(SpirvDisassembly) disassembly = module ? spirv_disassemble(module, error) : NULL;
    if (!disassembly)
        return NULL;
    Program *program = program_new("SPIR-V");
    program->has_offsets = program->embeds_includes = true;
    program->triple = "spirv";
    program->cpu = program_printf(program, "1.%u", module->words[1] >> 8 & 0xFF);
    g_autoptr(SpirvCode) code = spirv_code_new(module, disassembly);
    g_autoptr(SpirvDebugReader) debug = spirv_debug_reader_new(module, program);
    g_autoptr(GString) text = g_string_new(NULL);
    spirv_code_append_preamble(code, program->preamble);
    read_records(&(Reader){module, disassembly, code, debug, program, .text = text});
    spirv_reflect(module, disassembly, program->kernels);
    if (!artifact->skip_validation)
        validate(program, module, artifact->environment);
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
    .description = "SPIR-V binaries",
    .extension = "spv",
    .magic_numbers = (const char *const[]){"\x03\x02\x23\x07", "\x07\x23\x02\x03", NULL},
    .read = spirv_read,
    .print = spirv_print,
    .printed_extension = "spvasm",
    .validate = spirv_validate,
};
