// `specialize:`, and a `cube-dim` that the shader leaves to specialisation constants.
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "compilers/spirv/job.h"
#include "formats/spirv/module.h"

typedef struct Specialiser {
    const SpirvModule *module;
    GPtrArray *constants; // the records that have a SpecId
    GHashTable *values;   // a SpecId -> its value, as text
} Specialiser;

static const SpirvRecord *spec_id(const SpirvModule *module, const SpirvRecord *constant) {
    const bool is_scalar =
        constant->opcode >= SpvOpSpecConstantTrue && constant->opcode <= SpvOpSpecConstant;
    return is_scalar
               ? spirv_decoration(module, constant->result, SPIRV_NO_MEMBER, SpvDecorationSpecId)
               : NULL;
}

static void *key_of(const SpirvModule *module, const SpirvRecord *constant) {
    return GUINT_TO_POINTER(spirv_word(spec_id(module, constant), 3));
}

// `record` has the three dimensions from word 3.
static void take_cube(const Specialiser *specialiser, const SpirvRecord *record,
                      const int64_t *cube_dim) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const SpirvRecord *size = spirv_operand(specialiser->module, record, 3 + axis);
        if (spec_id(specialiser->module, size))
            g_hash_table_insert(specialiser->values, key_of(specialiser->module, size),
                                g_strdup_printf("%" PRId64, cube_dim[axis]));
    }
}

static void find_constants(const Specialiser *specialiser, const Settings *settings) {
    const SpirvModule *module = specialiser->module;
    for (uint32_t i = 0; i < module->count && !module->records[i].function; i++) {
        const SpirvRecord *record = &module->records[i];
        if (spec_id(module, record))
            g_ptr_array_add(specialiser->constants, (SpirvRecord *)record);
        if (!settings->states_cube_dim)
            continue;
        if (record->opcode == SpvOpExecutionModeId &&
            spirv_word(record, 2) == SpvExecutionModeLocalSizeId)
            take_cube(specialiser, record, settings->cube_dim);
        if (record->opcode == SpvOpDecorate && spirv_word(record, 2) == SpvDecorationBuiltIn &&
            spirv_word(record, 3) == SpvBuiltInWorkgroupSize)
            take_cube(specialiser, spirv_operand(module, record, 1), settings->cube_dim);
    }
}

static bool take_assignment(const Specialiser *specialiser, const char *assignment,
                            GError **error) {
    g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
    g_autoptr(GPtrArray) known = strings_new();
    for (guint i = 0; i < specialiser->constants->len; i++) {
        const SpirvRecord *constant = specialiser->constants->pdata[i];
        void *key = key_of(specialiser->module, constant);
        g_autofree char *id = g_strdup_printf("%u", GPOINTER_TO_UINT(key));
        strings_add_once(known, id);
        if (constant->name)
            g_ptr_array_add(known, g_strdup(constant->name));
        if (g_str_equal(name, id) || g_strcmp0(name, constant->name) == 0) {
            g_hash_table_insert(specialiser->values, key, g_strdup(assignment + strlen(name) + 1));
            return true;
        }
    }
    g_autofree char *message =
        known->len > 0
            ? word_unknown("specialisation constant", name, strings_vector(known))
            : g_strdup_printf("the module has no specialisation constant for '%s'", name);
    return error_set(error, ERROR_INPUT, "%s", message);
}

static bool parse_integer(const char *text, uint32_t width, bool is_signed, uint64_t *bits) {
    const uint64_t most = UINT64_MAX >> (64 - width);
    if (g_ascii_strncasecmp(text, "0x", 2) == 0) {
        const uint64_t sign = is_signed ? most / 2 + 1 : 0;
        const bool parsed = g_ascii_string_to_unsigned(text + 2, 16, 0, most, bits, NULL);
        *bits = (*bits ^ sign) - sign;
        return parsed;
    }
    return is_signed ? g_ascii_string_to_signed(text, 10, -(int64_t)(most / 2) - 1,
                                                (int64_t)(most / 2), (int64_t *)bits, NULL)
                     : g_ascii_string_to_unsigned(text, 10, 0, most, bits, NULL);
}

static bool parse_float(const char *text, uint32_t width, uint64_t *bits) {
    char *end = NULL;
    const double value = g_ascii_strtod(text, &end);
    const union {
        _Float16 value;
        uint16_t bits;
    } half = {(_Float16)value};
    const union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    const union {
        double value;
        uint64_t bits;
    } whole = {value};
    *bits = width == 16 ? half.bits : width == 32 ? single.bits : whole.bits;
    const double kept = width == 16 ? (double)half.value : width == 32 ? single.value : value;
    return end != text && !*end && !isinf(kept) == !isinf(value);
}

// Turns the words of a specialisation constant into those of a constant.
static bool freeze(const SpirvModule *module, const SpirvRecord *constant, const char *text,
                   uint32_t *words, GError **error) {
    const SpirvRecord *type = spirv_definition(module, constant->type);
    const uint32_t width = CLAMP(spirv_word(type, 2), 1, 64);
    const int truth = word_index(text, (const char *const[]){"false", "true", "0", "1", NULL});
    uint32_t opcode = SpvOpConstant;
    uint64_t bits = 0;
    bool fits = truth >= 0;
    g_autofree char *wanted = NULL;
    if (constant->opcode != SpvOpSpecConstant) {
        opcode = truth % 2 ? SpvOpConstantTrue : SpvOpConstantFalse;
        wanted = g_strdup("true or false");
    } else if (type->opcode == SpvOpTypeInt) {
        fits = parse_integer(text, width, spirv_word(type, 3), &bits);
        wanted = g_strdup_printf("%s integer of %u bits",
                                 spirv_word(type, 3) ? "a signed" : "an unsigned", width);
    } else {
        fits = type->count == 3 && parse_float(text, width, &bits);
        wanted = g_strdup_printf("an IEEE float of %u bits", width);
    }
    words[0] = constant->count << SpvWordCountShift | opcode;
    for (uint32_t word = 3; word < MIN(constant->count, 5U); word++)
        words[word] = (uint32_t)(bits >> 32 * (word - 3));
    return fits || error_set(error, ERROR_INPUT, "constant %u%s%s takes %s, not '%s'",
                             GPOINTER_TO_UINT(key_of(module, constant)), constant->name ? ", " : "",
                             constant->name ? constant->name : "", wanted, text);
}

static const char *value_for(const Specialiser *specialiser, const SpirvRecord *record) {
    return spec_id(specialiser->module, record)
               ? g_hash_table_lookup(specialiser->values, key_of(specialiser->module, record))
               : NULL;
}

static GBytes *rewrite(const Specialiser *specialiser, GError **error) {
    const SpirvModule *module = specialiser->module;
    g_autofree uint32_t *words = g_memdup2(module->words, module->word_count * sizeof *words);
    size_t count = SPIRV_HEADER_WORDS;
    for (uint32_t i = 0; i < module->count; i++) {
        const SpirvRecord *record = &module->records[i];
        if (record->opcode == SpvOpDecorate && spirv_word(record, 2) == SpvDecorationSpecId &&
            value_for(specialiser, spirv_operand(module, record, 1)))
            continue;
        memcpy(words + count, record->words, record->count * sizeof *words);
        const char *value = value_for(specialiser, record);
        if (value && !freeze(module, record, value, words + count, error))
            return NULL;
        count += record->count;
    }
    return g_bytes_new(words, count * sizeof *words);
}

bool spirv_specialise(Compilation *compilation, GBytes **bytes) {
    const Settings *settings = compilation->settings;
    const bool is_asked = settings->specializations->len > 0 || settings->states_cube_dim;
    g_autoptr(SpirvModule) module = is_asked ? spirv_module_parse(*bytes, NULL) : NULL;
    if (!module)
        return true;
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Specialiser specialiser = {module, constants, values};
    find_constants(&specialiser, settings);
    g_autoptr(GError) error = NULL;
    for (guint i = 0; !error && i < settings->specializations->len; i++)
        take_assignment(&specialiser, settings->specializations->pdata[i], &error);
    if (!error && g_hash_table_size(values) == 0)
        return true;
    GBytes *rewritten = error ? NULL : rewrite(&specialiser, &error);
    if (!rewritten) {
        findings_add(compilation->compiled->findings, CHECK_DIRECTIVE,
                     source_path(settings->source), 0, "specialize: %s", error->message);
        return false;
    }
    g_bytes_unref(*bytes);
    *bytes = rewritten;
    return true;
}
