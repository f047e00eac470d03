#include "formats/spirv/disassembly.h"

#include "bridge/libspirv.h"
#include "formats/spirv/shapes.h"
#include "formats/spirv/validator.h"

// From an opening quote to the closing one, or to the last character if there is none.
static const char *string_end(const char *at) {
    while (at[1] && at[1] != '"')
        at += at[1] == '\\' && at[2] ? 2 : 1;
    return at[1] ? at + 1 : at;
}

const char *spirv_next_id(const char **rest, uint32_t *id) {
    for (const char *at = *rest; *at; at++) {
        if (*at == '"') {
            at = string_end(at);
        } else if (*at == '%') {
            *id = 0;
            for (*rest = at + 1; g_ascii_isdigit(**rest); ++*rest)
                *id = *id * 10 + (uint32_t)(**rest - '0');
            return at;
        }
    }
    return NULL;
}

// Takes one instruction from the tools' text. Its strings may have line ends, which are escaped.
static const char *take_line(SpirvDisassembly *disassembly, const char **rest) {
    const char *start = *rest + strcspn(*rest, "O");
    const char *end = start;
    for (; *end && *end != '\n'; end++)
        if (*end == '"')
            end = string_end(end);
    *rest = end + (*end == '\n');
    const size_t length = (size_t)(end - start);
    if (strcspn(start, "\r\n") >= length)
        return g_string_chunk_insert_len(disassembly->strings, start, (gssize)length);
    g_autoptr(GString) line = g_string_new_len(start, (gssize)length);
    g_string_replace(line, "\n", "\\n", 0);
    g_string_replace(line, "\r", "\\r", 0);
    return g_string_chunk_insert(disassembly->strings, line->str);
}

static GArray *binary_new(const SpirvModule *module) {
    const uint32_t header[SPIRV_HEADER_WORDS] = {SpvMagicNumber, 0x10000, 0, module->bound, 0};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(uint32_t)), header,
                               SPIRV_HEADER_WORDS);
}

static void binary_add(GArray *binary, const SpirvRecord *record) {
    g_array_append_vals(binary, record->words, record->count);
}

// The text, to spvTextDestroy; or NULL, with the parser's words in `message` if that is not NULL.
static spv_text binary_text(spv_context context, const GArray *binary, char **message) {
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    if (spvBinaryToText(context, (const uint32_t *)binary->data, binary->len,
                        SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &text, &diagnostic) != SPV_SUCCESS &&
        message)
        *message = g_strdup(diagnostic ? diagnostic->error : "it cannot be parsed");
    spvDiagnosticDestroy(diagnostic);
    return text;
}

static const char *spell_as_numbers(SpirvDisassembly *disassembly, const SpirvModule *module,
                                    const SpirvRecord *record) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "Op%u", record->opcode);
    const uint32_t result_word = record->result == 0 ? 0 : record->type == 0 ? 1 : 2;
    g_autofree char *kinds = spirv_word_kinds(module, record);
    for (uint32_t i = 1; i < record->count; i++)
        if (i != result_word)
            g_string_append_printf(line, kinds[i - 1] == 'i' ? " %%%u" : " %u", record->words[i]);
    return g_string_chunk_insert(disassembly->strings, line->str);
}

// Adds what the parser must have seen to know a record's operands. Returns how many records.
static uint32_t add_context(GArray *binary, const SpirvModule *module, const SpirvRecord *record) {
    enum { LONGEST_CONTEXT = 64 };
    const SpirvRecord *needed = NULL;
    if (record->opcode == SpvOpExtInst)
        needed = spirv_operand(module, record, 3);
    else if (record->opcode == SpvOpConstant || record->opcode == SpvOpSpecConstant)
        needed = spirv_operand(module, record, 1);
    else if (record->opcode == SpvOpSwitch)
        needed = spirv_definition(module, spirv_operand(module, record, 1)->type);
    if (!needed || needed->result == 0 || needed->count > LONGEST_CONTEXT)
        return 0;
    binary_add(binary, needed);
    if (record->opcode != SpvOpSwitch)
        return 1;
    const uint32_t selector[] = {3U << SpvWordCountShift | SpvOpUndef, needed->result,
                                 spirv_word(record, 1)};
    g_array_append_vals(binary, selector, G_N_ELEMENTS(selector));
    return 2;
}

static const char *disassemble_alone(SpirvDisassembly *disassembly, spv_context context,
                                     const SpirvModule *module, const SpirvRecord *record) {
    g_autoptr(GArray) binary = binary_new(module);
    const uint32_t before = add_context(binary, module, record);
    binary_add(binary, record);
    spv_text text = binary_text(context, binary, NULL);
    if (!text)
        return spell_as_numbers(disassembly, module, record);
    const char *rest = text->str;
    for (uint32_t i = 0; i < before; i++)
        take_line(disassembly, &rest);
    const char *line = take_line(disassembly, &rest);
    spvTextDestroy(text);
    return line;
}

SpirvDisassembly *spirv_disassemble(const SpirvModule *module, GError **error) {
    enum { CHUNK_BYTES = 8192 };
    g_autoptr(GArray) binary = binary_new(module);
    for (uint32_t i = 0; i < module->count; i++)
        if (module->records[i].role == SPIRV_CODE)
            binary_add(binary, &module->records[i]);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    g_autofree char *message = NULL;
    spv_text text = binary_text(context, binary, &message);
    if (!text && spirv_version_known(module->words[1]) && !spirv_message_means_newer(message)) {
        spvContextDestroy(context);
        error_set(error, ERROR_INPUT, "corrupt SPIR-V: %s", message);
        return NULL;
    }

    SpirvDisassembly *disassembly = g_new(SpirvDisassembly, 1);
    *disassembly = (SpirvDisassembly){
        .lines = g_new(const char *, module->count + 1),
        .strings = g_string_chunk_new(CHUNK_BYTES),
    };
    const char *rest = text ? text->str : NULL;
    for (uint32_t i = 0; i <= module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (i == module->count || record->role != SPIRV_CODE)
            disassembly->lines[i] = "";
        else if (rest)
            disassembly->lines[i] = take_line(disassembly, &rest);
        else
            disassembly->lines[i] = disassemble_alone(disassembly, context, module, record);
    }
    spvTextDestroy(text);
    spvContextDestroy(context);
    return disassembly;
}

void spirv_disassembly_free(SpirvDisassembly *disassembly) {
    g_string_chunk_free(disassembly->strings);
    g_free(disassembly->lines);
    g_free(disassembly);
}
