#include "base/turns.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include "base/bounds.h"
#include "base/inputs.h"

enum {
    // Less than clang takes of the main stack before it warns, which it cannot do on these.
    STACK_BYTES = 7 * MEBIBYTE,
    GUARD_BYTES = MEBIBYTE,
    // Work that takes longer gains nothing by waiting, and would hold much memory meanwhile.
    SMALL_MICROSECONDS = 50 * 1000,
};

typedef enum Progress { NOT_BEGUN, BEGUN, ENDED } Progress;

typedef struct Taker {
    char *guard; // its stack follows, and is kept for the next run
    ucontext_t context;
    Progress progress;
    Inputs *recording;
    gint64 microseconds; // of its earlier turns
} Taker;

static Taker takers[MOST_TURN_TAKERS];
static const Turns *running;
static Taker *present;
static gint64 turn_start;
static ucontext_t between_turns;

static void work(void) {
    running->work(running->data, (size_t)(present - takers));
    present->progress = ENDED;
}

static char *map_stack(void) {
    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return NULL;
    if (mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) == 0)
        return guard;
    munmap(guard, GUARD_BYTES + STACK_BYTES);
    return NULL;
}

static bool begin(Taker *taker) {
    if (!taker->guard && !(taker->guard = map_stack()))
        return false;
    getcontext(&taker->context);
    taker->context.uc_stack =
        (stack_t){.ss_sp = taker->guard + GUARD_BYTES, .ss_size = STACK_BYTES};
    taker->context.uc_link = &between_turns;
    makecontext(&taker->context, work, 0);
    taker->progress = BEGUN;
    return true;
}

static void take_turn(Taker *taker) {
    Inputs *outside = inputs_exchange(taker->recording);
    present = taker;
    turn_start = g_get_monotonic_time();
    swapcontext(&between_turns, &taker->context);
    taker->microseconds += g_get_monotonic_time() - turn_start;
    present = NULL;
    taker->recording = inputs_exchange(outside);
}

static void go_round(const Turns *turns) {
    for (size_t i = 0, left = turns->count; left > 0; i = (i + 1) % turns->count) {
        Taker *taker = &takers[i];
        if (taker->progress == ENDED)
            continue;
        if (!turns->may_take(turns->data, i, taker->microseconds) ||
            (taker->progress == NOT_BEGUN && !begin(taker)))
            return;
        take_turn(taker);
        left -= taker->progress == ENDED;
    }
}

bool turns_are_fair(void) {
    struct rlimit stack;
    return getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur >= STACK_BYTES + MEBIBYTE;
}

bool turns_run(const Turns *turns, gint64 *microseconds) {
    if (turns->count == 1) {
        const gint64 start = g_get_monotonic_time();
        turns->work(turns->data, 0);
        *microseconds = g_get_monotonic_time() - start;
        return true;
    }
    for (size_t i = 0; i < turns->count; i++)
        takers[i] = (Taker){.guard = takers[i].guard};
    running = turns;
    go_round(turns);
    running = NULL;
    bool is_clean = true;
    for (size_t i = 0; i < turns->count; i++) {
        microseconds[i] = takers[i].progress == ENDED ? takers[i].microseconds : -1;
        is_clean &= takers[i].progress != BEGUN;
    }
    return is_clean;
}

void turn_pass(void) {
    if (present && present->microseconds + g_get_monotonic_time() - turn_start < SMALL_MICROSECONDS)
        swapcontext(&present->context, &between_turns);
}

bool turn_overflowed(const void *address) {
    return present && (uintptr_t)address - (uintptr_t)present->guard < GUARD_BYTES;
}
