#include "model/liveness.h"

typedef struct Span {
    const Function *function;
    uint32_t first;
    uint32_t end;
} Span;

typedef struct Extent {
    GArray *spans;    // of Span: the scope's instructions, with those of the scopes in it
    uint32_t inlined; // how many inlined calls it is in, itself too
    bool open;        // its last span has no end yet
} Extent;

struct Liveness {
    GHashTable *extents; // Scope -> Extent
};

static void extent_free(void *data) {
    Extent *extent = data;
    g_array_unref(extent->spans);
    g_free(extent);
}

static Extent *extent_of(const Liveness *liveness, const Scope *scope) {
    return scope ? g_hash_table_lookup(liveness->extents, scope) : NULL;
}

// Ends the spans of the scopes that the code leaves, and starts those of the ones that it enters.
static void change_scope(const Liveness *liveness, const Scope *from, const Scope *to, Span at) {
    const Scope *common = to;
    for (Extent *extent; (extent = extent_of(liveness, common)) && !extent->open;
         common = common->parent) {
        extent->open = true;
        g_array_append_val(extent->spans, at);
    }
    for (Extent *extent; from != common && (extent = extent_of(liveness, from));
         from = from->parent) {
        extent->open = false;
        g_array_index(extent->spans, Span, extent->spans->len - 1).end = at.first;
    }
}

Liveness *liveness_new(const Program *program) {
    Liveness *liveness = g_new(Liveness, 1);
    liveness->extents = g_hash_table_new_full(NULL, NULL, NULL, extent_free);
    for (guint i = 0; i < program->scopes->len; i++) {
        Scope *scope = program->scopes->pdata[i];
        const Extent *parent = extent_of(liveness, scope->parent);
        Extent *extent = g_new(Extent, 1);
        *extent =
            (Extent){g_array_new(FALSE, FALSE, sizeof(Span)),
                     .inlined = (parent ? parent->inlined : 0) + (scope->kind == SCOPE_INLINED)};
        g_hash_table_insert(liveness->extents, scope, extent);
    }
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        const Scope *current = NULL;
        for (uint32_t at = 0; at <= function->instructions->len; at++) {
            const Scope *scope =
                at < function->instructions->len ? function_instruction(function, at)->scope : NULL;
            if (scope != current)
                change_scope(liveness, current, scope, (Span){function, at, at});
            current = scope;
        }
    }
    return liveness;
}

void liveness_free(Liveness *liveness) {
    g_hash_table_unref(liveness->extents);
    g_free(liveness);
}

// A variable's ranges, followed along the instructions of its scope.
typedef struct Follower {
    const GArray *ranges;
    const Function *function;
    guint next;
} Follower;

// The range at instruction `at` of the span, or NULL; and how far that answer holds.
static const LiveRange *range_at(Follower *follower, const Span *span, uint32_t at, uint32_t *end) {
    if (follower->function != span->function)
        *follower = (Follower){follower->ranges, span->function, 0};
    *end = span->end;
    for (; follower->next < follower->ranges->len; follower->next++) {
        const LiveRange *range = &g_array_index(follower->ranges, LiveRange, follower->next);
        if (!range->function)
            return range;
        if (range->function != span->function || range->end <= at)
            continue;
        *end = MIN(span->end, range->first > at ? range->first : range->end);
        return range->first > at ? NULL : range;
    }
    return NULL;
}

typedef void Visit(void *data, Span piece, const LiveRange *range);

static void each_piece(const Liveness *liveness, const Variable *variable, Visit *visit,
                       void *data) {
    const Extent *extent =
        scope_function(variable->scope) ? extent_of(liveness, variable->scope) : NULL;
    Follower follower = {.ranges = variable->ranges};
    for (guint i = 0; extent && i < extent->spans->len; i++) {
        const Span *span = &g_array_index(extent->spans, Span, i);
        for (uint32_t at = span->first, end = 0; at < span->end; at = end) {
            const LiveRange *range = range_at(&follower, span, at, &end);
            visit(data, (Span){span->function, at, end}, range);
        }
    }
}

typedef struct Stretching {
    const Liveness *liveness;
    uint32_t inlined; // of the variable's scope
    GArray *stretches;
} Stretching;

static const Frame *own_frame(const Stretching *stretching, const Instruction *instruction) {
    const Frame *frame = instruction->frame;
    for (uint32_t depth = extent_of(stretching->liveness, instruction->scope)->inlined;
         frame && frame->caller && depth > stretching->inlined; depth--)
        frame = frame->caller;
    return frame && frame->line != 0 ? frame : NULL;
}

static bool on_same_line(const Frame *left, const Frame *right) {
    return left == right ||
           (left && right && left->file == right->file && left->line == right->line);
}

static void add_stretches(void *data, Span piece, const LiveRange *range) {
    const Stretching *stretching = data;
    GArray *all = stretching->stretches;
    const Frame *innermost = NULL;
    for (uint32_t at = piece.first; at < piece.end; at++) {
        const Instruction *instruction = function_instruction(piece.function, at);
        if (at > piece.first && instruction->frame == innermost)
            continue;
        innermost = instruction->frame;
        const Stretch stretch = {own_frame(stretching, instruction), range};
        const Stretch *last = all->len > 0 ? &g_array_index(all, Stretch, all->len - 1) : NULL;
        if (!last || last->range != range || !on_same_line(last->frame, stretch.frame))
            g_array_append_val(all, stretch);
    }
}

GArray *liveness_stretches(const Liveness *liveness, const Variable *variable) {
    const Extent *extent = extent_of(liveness, variable->scope);
    Stretching stretching = {liveness, extent ? extent->inlined : 0,
                             g_array_new(FALSE, FALSE, sizeof(Stretch))};
    each_piece(liveness, variable, add_stretches, &stretching);
    return stretching.stretches;
}

typedef struct Constancy {
    const LiveRange *range;
    bool varies;
} Constancy;

static void note_range(void *data, G_GNUC_UNUSED Span piece, const LiveRange *range) {
    Constancy *constancy = data;
    const LiveRange *first = constancy->range ? constancy->range : range;
    constancy->varies |=
        !range || range->storage != first->storage || g_strcmp0(range->detail, first->detail) != 0;
    constancy->range = first;
}

const LiveRange *liveness_constant_range(const Liveness *liveness, const Variable *variable) {
    Constancy constancy = {0};
    each_piece(liveness, variable, note_range, &constancy);
    return constancy.varies ? NULL : constancy.range;
}

typedef struct Counts {
    GHashTable *functions;
    uint64_t in_scope;
    uint64_t located;
} Counts;

static void count_piece(void *data, Span piece, const LiveRange *range) {
    Counts *counts = data;
    const uint32_t length =
        g_hash_table_contains(counts->functions, piece.function) ? piece.end - piece.first : 0;
    counts->in_scope += length;
    counts->located += range ? length : 0;
}

void liveness_count(const Liveness *liveness, const Variable *variable, GHashTable *functions,
                    uint64_t *in_scope, uint64_t *located) {
    Counts counts = {functions, *in_scope, *located};
    each_piece(liveness, variable, count_piece, &counts);
    *in_scope = counts.in_scope;
    *located = counts.located;
}

char *live_range_text(const LiveRange *range) {
    static const char *const storages[] = {[STORAGE_REGISTER] = "register",
                                           [STORAGE_MEMORY] = "memory",
                                           [STORAGE_CONSTANT] = "constant",
                                           [STORAGE_COMPUTED] = "computed"};
    if (!range)
        return g_strdup("optimised out");
    return g_strconcat(storages[range->storage], range->detail ? " " : NULL, range->detail, NULL);
}
