#include "run/dealer.h"

// The cases of one compiler and target.
typedef struct Pile {
    const Compiler *compiler;
    const Target *target;
    GQueue cases;
    uint32_t workers; // that have taken from it
} Pile;

typedef struct Hand {
    Pile *pile;
    GQueue cases;
    bool is_alone; // its last case was one that came back
} Hand;

struct Dealer {
    GPtrArray *piles;
    Hand *hands; // by worker
    uint32_t workers;
    guint left; // in the piles
    GQueue returned;
};

static void pile_free(void *pile) {
    g_queue_clear(&((Pile *)pile)->cases);
    g_free(pile);
}

static Pile *pile_of(Dealer *dealer, const Compiler *compiler, const Target *target) {
    for (guint i = 0; i < dealer->piles->len; i++) {
        Pile *pile = dealer->piles->pdata[i];
        if (pile->compiler == compiler && pile->target == target)
            return pile;
    }
    Pile *pile = g_memdup2(&(Pile){.compiler = compiler, .target = target}, sizeof(Pile));
    g_ptr_array_add(dealer->piles, pile);
    return pile;
}

Dealer *dealer_new(const GPtrArray *cases, uint32_t workers, bool in_order) {
    Dealer *dealer = g_new(Dealer, 1);
    *dealer = (Dealer){g_ptr_array_new_with_free_func(pile_free), g_new0(Hand, workers), workers,
                       .left = cases->len};
    for (guint i = 0; i < cases->len; i++) {
        Case *test = cases->pdata[i];
        Pile *pile = in_order ? pile_of(dealer, NULL, NULL)
                              : pile_of(dealer, test->compiler, test->axes.target);
        g_queue_push_tail(&pile->cases, test);
    }
    return dealer;
}

void dealer_free(Dealer *dealer) {
    for (uint32_t i = 0; i < dealer->workers; i++)
        g_queue_clear(&dealer->hands[i].cases);
    g_queue_clear(&dealer->returned);
    g_free(dealer->hands);
    g_ptr_array_unref(dealer->piles);
    g_free(dealer);
}

// One that nobody has begun; else the one with the most cases left for each of its workers.
static Pile *join_pile(const Dealer *dealer) {
    Pile *best = NULL;
    for (guint i = 0; i < dealer->piles->len; i++) {
        Pile *pile = dealer->piles->pdata[i];
        if (pile->cases.length > 0 && (!best || (uint64_t)pile->cases.length * best->workers >
                                                    (uint64_t)best->cases.length * pile->workers))
            best = pile;
    }
    if (best)
        best->workers++;
    return best;
}

static const Case *twin_of(const Case *test) {
    return test->axes.debug == DEBUG_NONE ? test : case_undebugged(test);
}

// Cases that are compared with one case at `debug: none` go to one worker, which compiles it once.
static void fill(Hand *hand) {
    GQueue *rest = &hand->pile->cases;
    const Case *twin = twin_of(g_queue_peek_head(rest));
    do
        g_queue_push_tail(&hand->cases, g_queue_pop_head(rest));
    while (twin && rest->length > 0 && twin_of(g_queue_peek_head(rest)) == twin);
}

const Case *dealer_next(Dealer *dealer, uint32_t worker) {
    Hand *hand = &dealer->hands[worker];
    hand->is_alone = dealer->returned.length > 0;
    if (hand->is_alone)
        return g_queue_pop_head(&dealer->returned);
    if (hand->cases.length == 0 && (!hand->pile || hand->pile->cases.length == 0))
        hand->pile = join_pile(dealer);
    if (hand->cases.length == 0 && hand->pile) {
        fill(hand);
        dealer->left -= hand->cases.length;
    }
    return g_queue_pop_head(&hand->cases);
}

// In a batch, cases with one twin would each compile it.
const Case *dealer_peek(const Dealer *dealer, uint32_t worker, uint32_t taken) {
    const Hand *hand = &dealer->hands[worker];
    const GList *next = hand->pile ? hand->pile->cases.head : NULL;
    if (!next || hand->is_alone || hand->cases.length > 0 ||
        (uint64_t)(taken + 1) * dealer->workers > dealer->left + taken)
        return NULL;
    const Case *twin = twin_of(next->data);
    return twin && next->next && twin_of(next->next->data) == twin ? NULL : next->data;
}

void dealer_take_back(Dealer *dealer, const Case *test) {
    g_queue_push_tail(&dealer->returned, (Case *)test);
}
