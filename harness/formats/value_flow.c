#include "formats/value_flow.h"

// The records that hold at some point: one for the whole variable, or pieces by their offset.
typedef struct State {
    const ValueRecord *pieces;
    uint32_t count;
} State;

typedef struct FlowBlock {
    uint32_t first;
    GArray *targets; // of labels
    GArray *sources; // the index of each block that can be reached and that leads here
    bool is_reached;

    // For the variable in hand:
    uint32_t first_record;
    uint32_t end_record;
    State after;
    bool is_known; // whether `after` is
    bool is_queued;
} FlowBlock;

typedef struct Span {
    uint32_t first;
    uint32_t end;
} Span;

// One variable's records.
typedef struct History {
    Variable *variable;
    GArray *records;
    GArray *blocks; // the index of each record's block
} History;

struct ValueFlow {
    Program *program;
    const Function *function;
    GArray *blocks;
    GHashTable *labels;    // to the block's index plus 1
    GHashTable *histories; // by Variable
    GHashTable *spans;     // by Scope
    GPtrArray *scratch;    // the pieces of the variable in hand
};

static void block_clear(void *data) {
    g_array_unref(((FlowBlock *)data)->targets);
    g_array_unref(((FlowBlock *)data)->sources);
}

static void history_free(void *data) {
    g_array_unref(((History *)data)->records);
    g_array_unref(((History *)data)->blocks);
    g_free(data);
}

ValueFlow *value_flow_new(Program *program, const Function *function) {
    ValueFlow *flow = g_new(ValueFlow, 1);
    *flow = (ValueFlow){program,
                        function,
                        g_array_new(FALSE, FALSE, sizeof(FlowBlock)),
                        g_hash_table_new(NULL, NULL),
                        g_hash_table_new_full(NULL, NULL, NULL, history_free),
                        g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(flow->blocks, block_clear);
    return flow;
}

void value_flow_free(ValueFlow *flow) {
    g_array_unref(flow->blocks);
    g_hash_table_unref(flow->labels);
    g_hash_table_unref(flow->histories);
    g_hash_table_unref(flow->spans);
    g_ptr_array_unref(flow->scratch);
    g_free(flow);
}

static FlowBlock *block_at(const ValueFlow *flow, uint32_t index) {
    return &g_array_index(flow->blocks, FlowBlock, index);
}

void value_flow_begin_block(ValueFlow *flow, const void *label, uint32_t first_instruction) {
    const FlowBlock block = {.first = first_instruction,
                             .targets = g_array_new(FALSE, FALSE, sizeof(void *)),
                             .sources = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_array_append_val(flow->blocks, block);
    g_hash_table_insert(flow->labels, (void *)label, GUINT_TO_POINTER(flow->blocks->len));
}

// A bad module can have a record or a branch before its first label.
static uint32_t current_block(ValueFlow *flow) {
    if (flow->blocks->len == 0)
        value_flow_begin_block(flow, flow, 0);
    return flow->blocks->len - 1;
}

void value_flow_add_edge(ValueFlow *flow, const void *label) {
    const uint32_t block = current_block(flow);
    g_array_append_val(block_at(flow, block)->targets, label);
}

void value_flow_add_record(ValueFlow *flow, ValueRecord record) {
    History *history = g_hash_table_lookup(flow->histories, record.variable);
    if (!history) {
        history = g_new(History, 1);
        *history = (History){record.variable, g_array_new(FALSE, FALSE, sizeof(ValueRecord)),
                             g_array_new(FALSE, FALSE, sizeof(uint32_t))};
        g_hash_table_insert(flow->histories, record.variable, history);
    }
    const uint32_t block = current_block(flow);
    g_array_append_val(history->records, record);
    g_array_append_val(history->blocks, block);
}

// UINT32_MAX if there is no such block.
static uint32_t target_of(const ValueFlow *flow, const FlowBlock *block, guint edge) {
    const void *label = g_array_index(block->targets, const void *, edge);
    return GPOINTER_TO_UINT(g_hash_table_lookup(flow->labels, label)) - 1;
}

static void find_sources(ValueFlow *flow) {
    g_autoptr(GArray) reached = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_array_set_size(reached, 1);
    block_at(flow, 0)->is_reached = true;
    for (guint i = 0; i < reached->len; i++) {
        const uint32_t source = g_array_index(reached, uint32_t, i);
        for (guint edge = 0; edge < block_at(flow, source)->targets->len; edge++) {
            const uint32_t target = target_of(flow, block_at(flow, source), edge);
            if (target == UINT32_MAX)
                continue;
            g_array_append_val(block_at(flow, target)->sources, source);
            if (!block_at(flow, target)->is_reached)
                g_array_append_val(reached, target);
            block_at(flow, target)->is_reached = true;
        }
    }
}

static void find_spans(ValueFlow *flow) {
    const uint32_t count = flow->function->instructions->len;
    for (uint32_t i = 0; i < count; i++)
        for (const Scope *scope = function_instruction(flow->function, i)->scope;
             scope && !g_hash_table_contains(flow->spans, scope); scope = scope->parent)
            g_hash_table_insert(flow->spans, (void *)scope, g_memdup2(&(Span){i, 0}, sizeof(Span)));
    for (uint32_t end = count; end > 0; end--) {
        const Scope *scope = function_instruction(flow->function, end - 1)->scope;
        for (Span *span;
             scope && (span = g_hash_table_lookup(flow->spans, scope)) && span->end == 0;
             scope = scope->parent)
            span->end = end;
    }
}

static Span span_of(const ValueFlow *flow, const Scope *scope) {
    if (!scope || scope->kind == SCOPE_UNIT)
        return (Span){0, flow->function->instructions->len};
    const Span *span = g_hash_table_lookup(flow->spans, scope);
    return span ? *span : (Span){0, 0};
}

static ValueRecord *new_pieces(ValueFlow *flow, uint32_t count) {
    ValueRecord *pieces = g_new(ValueRecord, count);
    g_ptr_array_add(flow->scratch, pieces);
    return pieces;
}

static uint64_t piece_end(const ValueRecord *piece) {
    return piece->bits ? (uint64_t)piece->offset_bits + piece->bits : UINT64_MAX;
}

// A record ends each piece that it overlaps.
static State state_after(ValueFlow *flow, State state, const ValueRecord *record) {
    // This bounds the work for an array that was split into its elements.
    enum { MAX_PIECES = 64 };
    if (record->bits == 0 || state.count == 0)
        return (State){record, !record->is_lost};
    ValueRecord *pieces = new_pieces(flow, state.count + 1);
    uint32_t count = 0;
    uint32_t i = 0;
    for (; i < state.count && piece_end(&state.pieces[i]) <= record->offset_bits; i++)
        pieces[count++] = state.pieces[i];
    if (!record->is_lost)
        pieces[count++] = *record;
    for (; i < state.count; i++)
        if (state.pieces[i].offset_bits >= piece_end(record))
            pieces[count++] = state.pieces[i];
    return (State){pieces, MIN(count, MAX_PIECES)};
}

static State common_state(ValueFlow *flow, State left, State right) {
    if (left.count == 0 || right.count == 0)
        return (State){0};
    if (left.pieces == right.pieces)
        return left;
    ValueRecord *pieces = new_pieces(flow, left.count);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < left.count && j < right.count;) {
        const ValueRecord *one = &left.pieces[i];
        const ValueRecord *other = &right.pieces[j];
        if (one->offset_bits == other->offset_bits && one->bits == other->bits &&
            one->storage == other->storage && one->detail == other->detail)
            pieces[count++] = *one;
        i += one->offset_bits <= other->offset_bits;
        j += other->offset_bits <= one->offset_bits;
    }
    return (State){pieces, count};
}

// False while nothing is known of any way in. `region` counts blocks.
static bool state_before(ValueFlow *flow, Span region, uint32_t index, State *state) {
    const GArray *sources = block_at(flow, index)->sources;
    bool is_known = index == 0 || sources->len == 0;
    *state = (State){0};
    for (guint i = 0; i < sources->len; i++) {
        const uint32_t source = g_array_index(sources, uint32_t, i);
        const bool is_outside = source < region.first || source >= region.end;
        if (!is_outside && !block_at(flow, source)->is_known)
            continue;
        const State after = is_outside ? (State){0} : block_at(flow, source)->after;
        *state = is_known ? common_state(flow, *state, after) : after;
        is_known = true;
    }
    return is_known;
}

// The blocks from the first record to the end of the scope, and to the end of each loop in those.
static Span open_region(ValueFlow *flow, const History *history, Span span) {
    const uint32_t *blocks = (const uint32_t *)history->blocks->data;
    Span region = {blocks[0], blocks[history->blocks->len - 1] + 1};
    while (region.first > 0 && block_at(flow, region.first)->first > span.first)
        region.first--;
    while (region.end < flow->blocks->len && block_at(flow, region.end)->first < span.end)
        region.end++;
    for (uint32_t index = region.first, record = 0; index < region.end; index++) {
        FlowBlock *block = block_at(flow, index);
        for (guint i = 0; index > region.first && i < block->sources->len; i++)
            region.end = MAX(region.end, g_array_index(block->sources, uint32_t, i) + 1);
        block->first_record = record;
        while (record < history->blocks->len && blocks[record] == index)
            record++;
        block->end_record = record;
        block->is_known = false;
        block->is_queued = true;
    }
    return region;
}

// Whether less is now known to hold after the block than was thought.
static bool update_block(ValueFlow *flow, const History *history, Span region, uint32_t index) {
    FlowBlock *block = block_at(flow, index);
    State state;
    block->is_queued = false;
    if (!state_before(flow, region, index, &state))
        return false;
    for (uint32_t i = block->first_record; i < block->end_record; i++)
        state = state_after(flow, state, &g_array_index(history->records, ValueRecord, i));
    if (block->is_known && state.count >= block->after.count)
        return false;
    block->after = state;
    block->is_known = true;
    return true;
}

static void solve(ValueFlow *flow, const History *history, Span region) {
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t index = region.first; index < region.end; index++)
        g_array_append_val(queue, index);
    for (guint i = 0; i < queue->len; i++) {
        const uint32_t index = g_array_index(queue, uint32_t, i);
        if (!update_block(flow, history, region, index))
            continue;
        for (guint edge = 0; edge < block_at(flow, index)->targets->len; edge++) {
            const uint32_t target = target_of(flow, block_at(flow, index), edge);
            if (target < region.first || target >= region.end || block_at(flow, target)->is_queued)
                continue;
            block_at(flow, target)->is_queued = true;
            g_array_append_val(queue, target);
        }
    }
}

static const char *pieces_text(Program *program, State state) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const ValueRecord *piece = state.pieces; piece < state.pieces + state.count; piece++)
        g_string_append_printf(text, "%sbits %u-%u: %s", text->len > 0 ? ", " : "",
                               piece->offset_bits, piece->offset_bits + piece->bits - 1,
                               piece->detail ? piece->detail : "?");
    return program_string(program, text->str);
}

static void add_range(const ValueFlow *flow, State state, Span run, Span span) {
    LiveRange range = {flow->function, MAX(run.first, span.first), MIN(run.end, span.end),
                       STORAGE_COMPUTED, NULL};
    if (state.count == 0 || range.first >= range.end)
        return;
    range.storage = state.pieces->storage;
    range.detail = state.pieces->bits ? pieces_text(flow->program, state) : state.pieces->detail;
    for (uint32_t i = 1; i < state.count; i++)
        if (state.pieces[i].storage != state.pieces->storage)
            range.storage = STORAGE_COMPUTED;
    variable_add_range(state.pieces->variable, range);
}

static void add_block_ranges(ValueFlow *flow, const History *history, Span region, uint32_t index,
                             Span span) {
    const FlowBlock *block = block_at(flow, index);
    State state;
    state_before(flow, region, index, &state);
    uint32_t first = block->first;
    for (uint32_t i = block->first_record; i < block->end_record; i++) {
        const ValueRecord *record = &g_array_index(history->records, ValueRecord, i);
        add_range(flow, state, (Span){first, record->at}, span);
        state = state_after(flow, state, record);
        first = record->at;
    }
    const uint32_t end = index + 1 < flow->blocks->len ? block[1].first : span.end;
    add_range(flow, state, (Span){first, end}, span);
}

static void follow(ValueFlow *flow, const History *history) {
    const Span span = span_of(flow, history->variable->scope);
    State declared = {0};
    for (guint i = 0; i < history->records->len; i++) {
        const ValueRecord *record = &g_array_index(history->records, ValueRecord, i);
        if (record->is_declared && !record->is_lost)
            declared = state_after(flow, declared, record);
    }
    if (declared.count > 0 || span.end == 0) {
        add_range(flow, declared, span, span);
        return;
    }
    const Span region = open_region(flow, history, span);
    solve(flow, history, region);
    for (uint32_t index = region.first; index < region.end; index++)
        add_block_ranges(flow, history, region, index, span);
}

void value_flow_finish(ValueFlow *flow) {
    if (g_hash_table_size(flow->histories) == 0)
        return;
    find_sources(flow);
    find_spans(flow);
    GHashTableIter histories;
    g_hash_table_iter_init(&histories, flow->histories);
    for (void *history; g_hash_table_iter_next(&histories, NULL, &history);) {
        follow(flow, history);
        g_ptr_array_set_size(flow->scratch, 0);
    }
}
