// Decides which worker gets which case. A worker keeps to one compiler and target while it can,
// since each costs it a start: glslang's tables, libclc, a target machine, a compiler's process.
#pragma once

#include "suite/fixture.h"

typedef struct Dealer Dealer;

// With `in_order` the Cases are dealt as they are listed.
Dealer *dealer_new(const GPtrArray *cases, uint32_t workers, bool in_order);
void dealer_free(Dealer *dealer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dealer, dealer_free)

// NULL if there is none left for that worker.
const Case *dealer_next(Dealer *dealer, uint32_t worker);
// What dealer_next would give that worker, if it can go in one batch with the `taken` cases that
// the worker has just got, and leaves the other workers their share. Else NULL.
const Case *dealer_peek(const Dealer *dealer, uint32_t worker, uint32_t taken);
// It is dealt again, to any worker, and in no batch.
void dealer_take_back(Dealer *dealer, const Case *test);
