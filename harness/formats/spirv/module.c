#define SPV_ENABLE_UTILITY_CODE
#include "formats/spirv/module.h"

// The header has this function inline only.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum {
    MAX_ID_BOUND = 0x3FFFFF, // the specification's universal limit
    OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    FIRST_EXTENSION_OPCODE = 4096,
};

const char *spirv_string(const SpirvRecord *record, uint32_t index) {
    if (index >= record->count)
        return "";
    const char *text = (const char *)(record->words + index);
    return memchr(text, '\0', (record->count - index) * sizeof(uint32_t)) ? text : "";
}

const SpirvRecord *spirv_definition(const SpirvModule *module, uint32_t id) {
    const uint32_t place = id < module->bound ? module->definitions[id] : 0;
    return &module->records[place > 0 ? place - 1 : module->count];
}

const SpirvRecord *spirv_operand(const SpirvModule *module, const SpirvRecord *record,
                                 uint32_t index) {
    return spirv_definition(module, spirv_word(record, index));
}

static uint64_t decoration_key(uint32_t id, uint32_t member, uint32_t decoration) {
    return (uint64_t)id << 40 | (uint64_t)(member & SPIRV_NO_MEMBER) << 24 |
           (decoration & SPIRV_MEMBER_NAME);
}

guint spirv_hash_key(const void *key) {
    return (guint)(*(const uint64_t *)key * 0x9E3779B97F4A7C15U >> 32);
}

const SpirvRecord *spirv_decoration(const SpirvModule *module, uint32_t id, uint32_t member,
                                    uint32_t decoration) {
    const uint64_t key = decoration_key(id, member, decoration);
    return g_hash_table_lookup(module->decorations, &key);
}

bool spirv_has_body(const SpirvRecord *function) {
    for (const SpirvRecord *record = function; record->function == function; record++)
        if (record->opcode == SpvOpLabel)
            return true;
    return false;
}

bool spirv_ends_block(const SpirvRecord *record) {
    const uint32_t opcode = record->opcode;
    return (opcode >= SpvOpBranch && opcode <= SpvOpUnreachable) || opcode == SpvOpFunctionEnd ||
           opcode == SpvOpTerminateInvocation || opcode == SpvOpIgnoreIntersectionKHR ||
           opcode == SpvOpTerminateRayKHR || opcode == SpvOpEmitMeshTasksEXT;
}

int spirv_debug_opcode(const SpirvRecord *record) {
    const bool debug = record->role == SPIRV_DEBUG_SHADER || record->role == SPIRV_DEBUG_OPENCL;
    return debug ? (int)MIN(spirv_word(record, 4), INT32_MAX) : -1;
}

uint32_t spirv_debug_number(const SpirvModule *module, const SpirvRecord *record, uint32_t index) {
    if (record->role == SPIRV_DEBUG_OPENCL)
        return spirv_word(record, index);
    const SpirvRecord *constant = spirv_operand(module, record, index);
    return constant->opcode == SpvOpConstant ? spirv_word(constant, 3) : 0;
}

const char *spirv_debug_string(const SpirvModule *module, const SpirvRecord *record,
                               uint32_t index) {
    const SpirvRecord *string = spirv_operand(module, record, index);
    return string->opcode == SpvOpString ? spirv_string(string, 2) : "";
}

// What glslang, DXC and clang put before the name.
static size_t wrapped_prefix_length(const char *name) {
    static const char *const prefixes[] = {"@", "src.", "__clang_ocl_kern_imp_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return strlen(prefixes[i]);
    return 0;
}

bool spirv_is_wrapped(const char *name) {
    return wrapped_prefix_length(name) > 0;
}

char *spirv_source_name(const char *name) {
    name += wrapped_prefix_length(name);
    if (name[0] == '_' && name[1] == 'Z') {
        char *rest = NULL;
        const uint64_t length = g_ascii_strtoull(name + 2 + (name[2] == 'L'), &rest, 10);
        if (length > 0 && length <= strlen(rest))
            return g_strndup(rest, length);
    }
    return g_strndup(name, strcspn(name, "("));
}

const char *spirv_function_name(const SpirvModule *module, const SpirvRecord *function) {
    if (function->name)
        return function->name;
    const SpirvRecord *linkage =
        spirv_decoration(module, function->result, SPIRV_NO_MEMBER, SpvDecorationLinkageAttributes);
    return linkage ? spirv_string(linkage, 3) : "";
}

static SpirvRole role_of_set(const SpirvRecord *import) {
    const char *name = import->opcode == SpvOpExtInstImport ? spirv_string(import, 2) : "";
    if (g_str_has_prefix(name, SPIRV_SHADER_DEBUG_SET))
        return SPIRV_DEBUG_SHADER;
    if (g_str_equal(name, "OpenCL.DebugInfo.100"))
        return SPIRV_DEBUG_OPENCL;
    return g_str_equal(name, "DebugInfo") ? SPIRV_NOTE : SPIRV_CODE;
}

static SpirvRole role_of(const SpirvModule *module, const SpirvRecord *record) {
    switch (record->opcode) {
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return SPIRV_NOTE;
    case SpvOpExtension:
        // Debug info brings these with it.
        return g_str_equal(spirv_string(record, 1), "SPV_KHR_non_semantic_info") ||
                       g_str_equal(spirv_string(record, 1), SPIRV_FORWARD_REFS_EXTENSION)
                   ? SPIRV_NOTE
                   : SPIRV_CODE;
    case SpvOpExtInstImport:
        return role_of_set(record) == SPIRV_CODE ? SPIRV_CODE : SPIRV_NOTE;
    case SpvOpExtInst:
    case OP_EXT_INST_WITH_FORWARD_REFS:
        return role_of_set(spirv_operand(module, record, 3));
    default:
        return SPIRV_CODE;
    }
}

static bool is_new_id(const SpirvModule *module, uint32_t id) {
    return id > 0 && id < module->bound && module->definitions[id] == 0;
}

static void find_result(SpirvModule *module, SpirvRecord *record) {
    bool has_result = false;
    bool has_type = false;
    SpvHasResultAndType(record->opcode, &has_result, &has_type);
    if (!has_result && record->opcode >= FIRST_EXTENSION_OPCODE) {
        // It may be newer than the header. An id that nothing has defined yet is then its result.
        const SpirvRecord *first = spirv_operand(module, record, 1);
        has_type = first->result != 0 && first->type == 0 && !first->function &&
                   is_new_id(module, spirv_word(record, 2));
        has_result = has_type || (!record->function && record->opcode != SpvOpDecorateString &&
                                  record->opcode != SpvOpMemberDecorateString);
    }
    record->type = has_type ? spirv_word(record, 1) : 0;
    const uint32_t result = has_result ? spirv_word(record, has_type ? 2 : 1) : 0;
    if (is_new_id(module, result)) {
        record->result = result;
        module->definitions[result] = record->index + 1;
    }
}

static bool count_records(SpirvModule *module, GError **error) {
    for (size_t at = SPIRV_HEADER_WORDS; at < module->word_count; module->count++) {
        const uint32_t count = module->words[at] >> SpvWordCountShift;
        if (count == 0)
            return error_set(error, ERROR_INPUT,
                             "corrupt SPIR-V: the instruction at byte %zu has no words", at * 4);
        if (count > module->word_count - at)
            return error_set(error, ERROR_INPUT,
                             "cut or corrupt SPIR-V: the instruction at byte %zu runs past the end",
                             at * 4);
        at += count;
    }
    return true;
}

static bool split_records(SpirvModule *module, GError **error) {
    module->records = g_new0(SpirvRecord, module->count + 1);
    module->records[module->count].index = module->count;
    const SpirvRecord *function = NULL;
    const uint32_t *words = module->words + SPIRV_HEADER_WORDS;
    for (uint32_t i = 0; i < module->count; i++) {
        SpirvRecord *record = &module->records[i];
        record->words = words;
        record->count = words[0] >> SpvWordCountShift;
        record->opcode = words[0] & SpvOpCodeMask;
        record->index = i;
        if (record->opcode == SpvOpFunction && function)
            break;
        if (record->opcode == SpvOpFunction)
            function = record;
        record->function = function;
        record->role = role_of(module, record);
        module->has_debug_instructions |= spirv_debug_opcode(record) >= 0;
        find_result(module, record);
        if (record->opcode == SpvOpFunctionEnd)
            function = NULL;
        words += record->count;
    }
    return !function ||
           error_set(error, ERROR_INPUT, "cut or corrupt SPIR-V: a function has no OpFunctionEnd");
}

static void add_decoration(SpirvModule *module, SpirvRecord *record, uint32_t member,
                           uint32_t decoration) {
    record->decoration_key = decoration_key(spirv_word(record, 1), member, decoration);
    g_hash_table_insert(module->decorations, &record->decoration_key, record);
}

static void set_name(SpirvModule *module, uint32_t id, const char *name) {
    const SpirvRecord *target = spirv_definition(module, id);
    if (target->result != 0 && *name)
        module->records[target->index].name = name;
}

static void annotate(SpirvModule *module, SpirvRecord *record) {
    if (record->opcode == SpvOpName)
        set_name(module, spirv_word(record, 1), spirv_string(record, 2));
    else if (record->opcode == SpvOpEntryPoint)
        set_name(module, spirv_word(record, 2), spirv_string(record, 3));
    else if (record->opcode == SpvOpMemberName)
        add_decoration(module, record, spirv_word(record, 2), SPIRV_MEMBER_NAME);
    else if (record->opcode == SpvOpDecorate)
        add_decoration(module, record, SPIRV_NO_MEMBER, spirv_word(record, 2));
    else if (record->opcode == SpvOpMemberDecorate)
        add_decoration(module, record, spirv_word(record, 2), spirv_word(record, 3));
    else if (record->opcode == SpvOpCapability && spirv_word(record, 1) == SpvCapabilityKernel)
        module->is_kernel = true;
}

// A module that is cut between two instructions still lacks something that it needs.
static bool check_whole(const SpirvModule *module, GError **error) {
    bool has_model = false;
    bool has_use = false;
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        has_model |= record->opcode == SpvOpMemoryModel;
        has_use |=
            record->opcode == SpvOpFunction ||
            (record->opcode == SpvOpCapability && spirv_word(record, 1) == SpvCapabilityLinkage);
        const uint32_t word = record->opcode == SpvOpEntryPoint     ? 2
                              : record->opcode == SpvOpFunctionCall ? 3
                                                                    : 0;
        if (word != 0 && spirv_operand(module, record, word)->result == 0)
            return error_set(error, ERROR_INPUT, "cut or corrupt SPIR-V: function %%%u is missing",
                             spirv_word(record, word));
    }
    return (has_model && has_use) || error_set(error, ERROR_INPUT, "cut SPIR-V: it has no %s",
                                               has_model ? "function" : "OpMemoryModel");
}

static bool read_header(SpirvModule *module, GBytes *bytes, GError **error) {
    const size_t size = g_bytes_get_size(bytes);
    if (size < SPIRV_HEADER_WORDS * sizeof(uint32_t) || size % sizeof(uint32_t) != 0)
        return error_set(error, ERROR_INPUT,
                         "cut SPIR-V: %zu bytes are not a header and whole words", size);
    module->words = g_memdup2(g_bytes_get_data(bytes, NULL), size);
    module->word_count = size / sizeof(uint32_t);
    if (module->words[0] == GUINT32_SWAP_LE_BE(SpvMagicNumber))
        for (size_t i = 0; i < module->word_count; i++)
            module->words[i] = GUINT32_SWAP_LE_BE(module->words[i]);
    if (module->words[0] != SpvMagicNumber)
        return error_set(error, ERROR_INPUT, "not SPIR-V: it does not start with the magic number");
    if ((module->words[1] & 0xFFFF00FFU) != 0x10000)
        return error_set(error, ERROR_INPUT, "corrupt SPIR-V: 0x%08x is not a version 1.x",
                         module->words[1]);
    if (module->words[3] > MAX_ID_BOUND)
        return error_set(error, ERROR_INPUT, "corrupt SPIR-V: its id bound, %u, is over %d",
                         module->words[3], MAX_ID_BOUND);
    module->bound = module->words[3];
    module->definitions = g_new0(uint32_t, module->bound);
    return true;
}

SpirvModule *spirv_module_parse(GBytes *bytes, GError **error) {
    g_autoptr(SpirvModule) module = g_new0(SpirvModule, 1);
    module->decorations = g_hash_table_new(spirv_hash_key, g_int64_equal);
    if (!read_header(module, bytes, error) || !count_records(module, error) ||
        !split_records(module, error) || !check_whole(module, error))
        return NULL;
    for (uint32_t i = 0; i < module->count; i++)
        annotate(module, &module->records[i]);
    return g_steal_pointer(&module);
}

GBytes *spirv_module_bytes(const SpirvModule *module) {
    return g_bytes_new_static(module->words, module->word_count * sizeof(uint32_t));
}

void spirv_module_free(SpirvModule *module) {
    g_hash_table_unref(module->decorations);
    g_free(module->definitions);
    g_free(module->records);
    g_free(module->words);
    g_free(module);
}
