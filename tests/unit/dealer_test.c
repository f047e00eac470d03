#include "run/dealer.h"
#include "tests/support/test.h"

// Two workers take turns at cases for the targets S and C, in the order of `listed`. Returns what
// each got.
static const char *dealt(const char *listed, bool in_order) {
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(g_free);
    for (const char *letter = listed; *letter; letter++) {
        const Case test = {
            .axes = {.target = *letter == 'S' ? &spirv_target : &cpu_target, .debug = DEBUG_LINES},
            .key = letter};
        g_ptr_array_add(cases, g_memdup2(&test, sizeof test));
    }
    g_autoptr(Dealer) dealer = dealer_new(cases, 2, in_order);
    const char *got[] = {"", ""};
    const Case *test = NULL;
    for (uint32_t worker = 0; (test = dealer_next(dealer, worker)); worker = 1 - worker)
        got[worker] = format("%s%c", got[worker], *test->key);
    return format("%s %s", got[0], got[1]);
}

TEST(a_worker_keeps_to_its_target) {
    ck_assert_str_eq(dealt("SSCCSC", false), "SSS CCC");
    ck_assert_str_eq(dealt("SSCCSC", true), "SCS SCC");
}

TEST(a_worker_with_nothing_left_helps_another) {
    ck_assert_str_eq(dealt("SCCCCC", false), "SCC CCC");
}

static GPtrArray *cases_at(DebugLevel level, guint count) {
    GPtrArray *cases = g_ptr_array_new_with_free_func(g_free);
    while (cases->len < count)
        g_ptr_array_add(cases, g_memdup2(&(Case){.axes.debug = level}, sizeof(Case)));
    return cases;
}

static uint32_t batch_size(Dealer *dealer, uint32_t worker) {
    uint32_t size = dealer_next(dealer, worker) != NULL;
    for (const Case *next; (next = dealer_peek(dealer, worker, size)); size++)
        ck_assert_ptr_eq(dealer_next(dealer, worker), next);
    return size;
}

TEST(a_batch_leaves_the_other_workers_their_share) {
    g_autoptr(GPtrArray) cases = cases_at(DEBUG_NONE, 12);
    g_autoptr(Dealer) dealer = dealer_new(cases, 3, false);
    ck_assert_uint_eq(batch_size(dealer, 0), 4);
    ck_assert_uint_eq(batch_size(dealer, 1), 2);
    dealer_take_back(dealer, cases->pdata[0]);
    ck_assert_uint_eq(batch_size(dealer, 1), 1);
    ck_assert_uint_eq(batch_size(dealer, 1), 2);
}
