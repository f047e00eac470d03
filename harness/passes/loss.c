// No compiler says what an instruction became, so this compares the code before and after the pass.
#include "passes/loss.h"

#include "base/text.h"

enum { WORK = OP_LOAD | OP_STORE | OP_FADD | OP_FMUL | OP_FDIV | OP_CALL | OP_ATOMIC | OP_BARRIER };

SourceLine source_line_of(const Frame *frame) {
    return frame && frame->line != 0 ? (SourceLine){g_intern_string(frame->file->path), frame->line}
                                     : (SourceLine){0};
}

void loss_clear(Loss *loss) {
    g_clear_pointer(&loss->before, g_ptr_array_unref);
    g_clear_pointer(&loss->after, g_ptr_array_unref);
}

static GPtrArray *instructions_of(const Step *step, bool after) {
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < step->changes->len; i++) {
        const FunctionChange *change = &g_array_index(step->changes, FunctionChange, i);
        const Function *function = after ? change->after : change->before;
        for (guint j = 0; function && j < function->instructions->len; j++)
            if (!(function_instruction(function, j)->ops & OP_HOUSEKEEPING))
                g_ptr_array_add(all, (Instruction *)function_instruction(function, j));
    }
    return all;
}

// Unlike an instruction's text, this survives renamed values and copied code.
static char *signature(const Instruction *instruction) {
    const SourceLine line = source_line_of(instruction->frame);
    return g_strdup_printf("%s %p %u %u", instruction->mnemonic, (const void *)line.path, line.line,
                           line.line ? instruction->frame->column : 0);
}

// The instructions of `after` whose like `before` does not have. Those with no line all look alike,
// so of them it is the surplus.
static GPtrArray *new_instructions(const GPtrArray *before, const GPtrArray *after) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < before->len; i++) {
        char *key = signature(before->pdata[i]);
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
        g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
    }
    GPtrArray *added = g_ptr_array_new();
    for (guint i = 0; i < after->len; i++) {
        g_autofree char *key = signature(after->pdata[i]);
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
        if (count == 0)
            g_ptr_array_add(added, after->pdata[i]);
        else if (!instruction_has_line(after->pdata[i]))
            g_hash_table_insert(counts, g_steal_pointer(&key), GUINT_TO_POINTER(count - 1));
    }
    return added;
}

// Whether the two set one machine register. Only those start with "$"; IR's names mean nothing.
static bool share_a_result(const Instruction *lost, const Instruction *added) {
    const char *name = strchr(lost->text, '$');
    const char *lost_end = strstr(lost->text, " = ");
    const char *added_end = strstr(added->text, " = ");
    if (!name || !lost_end || name > lost_end || !added_end)
        return false;
    const size_t length = strcspn(name, " ,");
    for (const char *at = added->text; (at = strchr(at, '$')) && at < added_end; at++)
        if (strncmp(at, name, length) == 0 && strchr(" ,", at[length]))
            return true;
    return false;
}

// As V_DUAL_MOV_B32_X_ADD_F32 does for V_ADD_F32. A register alone is reused too often to tell.
static bool is_fused_into(const Instruction *lost, const Instruction *added) {
    const char *operation = strchr(lost->mnemonic, '_');
    return strstr(added->mnemonic, operation ? operation : lost->mnemonic) &&
           share_a_result(lost, added);
}

static bool does_the_same(const Instruction *lost, const Instruction *added) {
    return g_str_equal(lost->mnemonic, added->mnemonic) || lost->ops & added->ops & WORK;
}

// Settles the loss if the new instructions that `matches` a lost one are all on one line.
static bool find_moved_to(Loss *loss, const GPtrArray *lost, const GPtrArray *added,
                          bool (*matches)(const Instruction *lost, const Instruction *added)) {
    for (guint i = 0; i < added->len; i++) {
        const Instruction *candidate = added->pdata[i];
        guint match = 0;
        while (match < lost->len && !matches(lost->pdata[match], candidate))
            match++;
        if (match == lost->len)
            continue;
        const SourceLine line = source_line_of(candidate->frame);
        if (loss->after->len > 0 && !source_line_equal(line, loss->moved_to)) {
            g_ptr_array_set_size(loss->after, 0);
            break;
        }
        loss->moved_to = line;
        g_ptr_array_add(loss->after, g_strdup(candidate->text));
    }
    return loss->after->len > 0;
}

static bool find_inlined(Loss *loss, SourceLine line, const GPtrArray *lost,
                         const GPtrArray *after) {
    uint32_t ops = 0;
    for (guint i = 0; i < lost->len; i++)
        ops |= ((const Instruction *)lost->pdata[i])->ops;
    for (guint i = 0; ops & OP_CALL && i < after->len; i++) {
        const Instruction *instruction = after->pdata[i];
        const Frame *caller = instruction->frame ? instruction->frame->caller : NULL;
        while (caller && !source_line_equal(source_line_of(caller), line))
            caller = caller->caller;
        if (caller)
            g_ptr_array_add(loss->after, g_strdup(instruction->text));
    }
    return loss->after->len > 0;
}

Loss loss_of(SourceLine line, const Step *step) {
    Loss loss = {.before = strings_new(), .after = strings_new()};
    g_autoptr(GPtrArray) before = instructions_of(step, false);
    g_autoptr(GPtrArray) after = instructions_of(step, true);
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (guint i = 0; i < before->len; i++) {
        const Instruction *instruction = before->pdata[i];
        if (source_line_equal(source_line_of(instruction->frame), line)) {
            g_ptr_array_add(lost, before->pdata[i]);
            g_ptr_array_add(loss.before, g_strdup(instruction->text));
        }
    }
    if (step->selects_instructions)
        return loss;
    g_autoptr(GPtrArray) added = new_instructions(before, after);
    if (find_inlined(&loss, line, lost, after))
        loss.kind = LOSS_INLINED;
    else if (added->len == 0)
        loss.kind = LOSS_DELETED;
    else if (find_moved_to(&loss, lost, added, is_fused_into) ||
             find_moved_to(&loss, lost, added, does_the_same))
        loss.kind = LOSS_MOVED;
    for (guint i = 0; loss.kind == LOSS_UNKNOWN && i < added->len; i++)
        g_ptr_array_add(loss.after, g_strdup(((const Instruction *)added->pdata[i])->text));
    return loss;
}
