// What an AMDGPU instruction does.
#include "formats/elf/reader.h"

enum { FUSED = OP_FMUL | OP_FADD, MAX_DISTANCE = 256 };

// Without "v_", and without the "pk_", "dual_" or "s_" of a packed, dual or scalar form. A matrix
// or dot product names the type of its result first.
static const OpPattern vector_patterns[] = {
    {"div_*", OP_FDIV},
    {"rcp_iflag_*", 0},
    {"rcp_*", OP_FDIV},
    {"fma*", FUSED},
    {"mad_mix*", FUSED},
    {"mad*_f*", FUSED},
    {"mac_*", FUSED},
    {"dot*_f*", FUSED},
    {"dot*_bf*", FUSED},
    {"mfma_f*", FUSED},
    {"mfma_scale*_f*", FUSED},
    {"smfmac_f*", FUSED},
    {"wmma_f*", FUSED},
    {"wmma_bf*", FUSED},
    {"wmma_scale*_f*", FUSED},
    {"swmmac_f*", FUSED},
    {"swmmac_bf*", FUSED},
    {"mul*_f*", OP_FMUL},
    {"mul_bf*", OP_FMUL},
    {"add_f*", OP_FADD},
    {"add_bf*", OP_FADD},
    {"sub*_f*", OP_FADD},
    {"*", 0},
};

static const OpPattern scalar_patterns[] = {
    {"s_nop", OP_HOUSEKEEPING},
    {"s_code_end", OP_HOUSEKEEPING},
    {"s_wait*", 0},
    // The back end adds such branches of its own, to run the two sides of an `if` in turn.
    {"s_cbranch_exec*", OP_BRANCH | OP_CONDITIONAL | OP_HOUSEKEEPING},
    {"s_cbranch*", OP_BRANCH | OP_CONDITIONAL},
    {"s_branch", OP_BRANCH},
    {"s_swap*pc_*", OP_CALL},
    {"s_call_*", OP_CALL},
    {"s_barrier*", OP_BARRIER},
    {"s_*atomic_*", OP_ATOMIC},
    {"s_*load_*", OP_LOAD},
    {"s_*store_*", OP_STORE},
    {"s_fma*", FUSED},
    {"s_mul_f*", OP_FMUL},
    {"s_add_f*", OP_FADD},
    {"s_sub_f*", OP_FADD},
    {"*", 0},
};

static const OpPattern memory_patterns[] = {
    {"*_atomic_*", OP_ATOMIC},
    {"ds_*xchg*", OP_ATOMIC},
    {"*_load*_lds*", OP_LOAD | OP_STORE},
    {"*_store*_lds*", OP_LOAD | OP_STORE},
    {"*_load*", OP_LOAD},
    {"*_store*", OP_STORE},
    {"image_sample*", OP_LOAD},
    {"image_gather*", OP_LOAD},
    {"image_bvh*", OP_LOAD},
    {"ds_read*", OP_LOAD},
    {"ds_write*", OP_STORE},
    {"ds_gws_barrier", OP_BARRIER},
    {"ds_bvh_*", OP_LOAD | OP_STORE},
    {"ds_*permute*", 0},
    {"ds_swizzle*", 0},
    {"ds_nop", 0},
    {"ds_*", OP_ATOMIC},
    {"*", 0},
};

uint32_t amdgpu_ops(const char *mnemonic) {
    static const char *const vector_prefixes[] = {"v_pk_", "v_dual_", "v_s_", "v_"};
    for (size_t i = 0; i < G_N_ELEMENTS(vector_prefixes); i++)
        if (g_str_has_prefix(mnemonic, vector_prefixes[i]))
            return ops_matching(vector_patterns, mnemonic + strlen(vector_prefixes[i]));
    return ops_matching(g_str_has_prefix(mnemonic, "s_") ? scalar_patterns : memory_patterns,
                        mnemonic);
}

static GStrv words_of(const Instruction *instruction) {
    return g_strsplit_set(instruction->text, " ,", -1);
}

// The largest floats below 2^32 and 2^64 but for a rounding margin.
static bool is_integer_scale(const char *operand) {
    return g_str_equal(operand, "0x4f7ffffe") || g_str_equal(operand, "0x5f7ffffc");
}

// Whether the next multiply of the instruction's result is by such a scale. `scales` has the
// registers that were given one.
static bool is_scaled(const Function *function, guint index, GHashTable *scales) {
    g_auto(GStrv) reciprocal = words_of(function_instruction(function, index));
    const guint end = MIN(function->instructions->len, index + MAX_DISTANCE);
    for (guint i = index + 1; reciprocal[1] && i < end; i++) {
        const Instruction *next = function_instruction(function, i);
        g_auto(GStrv) words = next->ops & OP_FMUL ? words_of(next) : NULL;
        if (!words || !words[1] || !g_strv_contains((const char **)words + 2, reciprocal[1]))
            continue;
        for (char **word = words + 2; *word; word++)
            if (is_integer_scale(*word) || g_hash_table_contains(scales, *word))
                return true;
        return false;
    }
    return false;
}

// The GPU has no integer division. The back end starts one from a float reciprocal, which it then
// scales to the integer's range.
void amdgpu_unmark_integer_divisions(Function *function) {
    g_autoptr(GHashTable) scales = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_scale = false;
    for (guint i = 0; i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        g_auto(GStrv) words = strstr(instruction->text, "f7ffff") ? words_of(instruction) : NULL;
        has_scale |= words != NULL;
        if (words && strstr(instruction->mnemonic, "_mov_") &&
            is_integer_scale(words[g_strv_length(words) - 1]))
            g_hash_table_add(scales, g_strdup(words[1]));
    }
    for (guint i = 0; has_scale && i < function->instructions->len; i++) {
        Instruction *instruction = &g_array_index(function->instructions, Instruction, i);
        if (strstr(instruction->mnemonic, "_rcp_f32") && is_scaled(function, i, scales))
            instruction->ops &= ~(uint32_t)OP_FDIV;
    }
}
