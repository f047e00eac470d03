// Turns an IR's records, "this variable has this value from here on", into LiveRanges. A value
// reaches a block if every way into it agrees on that value. A variable is followed only through
// the blocks from its scope's first instruction to its last, and its ranges stay within those.
#pragma once

#include "model/program.h"

typedef struct ValueRecord {
    Variable *variable;
    uint32_t at; // the index of the instruction that follows the record
    Storage storage;
    const char *detail; // from program_string, so that equal places are equal pointers
    bool is_lost;       // it has no value from here on
    bool is_declared;   // this is its place in all of its scope, wherever the record stands
    uint32_t offset_bits;
    uint32_t bits; // of the piece that this is about; 0 for the whole variable
} ValueRecord;

typedef struct ValueFlow ValueFlow;

// One for each function. Give it the blocks in order, the entry first, each followed by its records
// in order and by its edges.
ValueFlow *value_flow_new(Program *program, const Function *function);
void value_flow_free(ValueFlow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ValueFlow, value_flow_free)

// `label` is any pointer, or id as a pointer, that no other block has.
void value_flow_begin_block(ValueFlow *flow, const void *label, uint32_t first_instruction);
// From the current block. An edge to a label that never comes is ignored.
void value_flow_add_edge(ValueFlow *flow, const void *label);
void value_flow_add_record(ValueFlow *flow, ValueRecord record);

// Adds the ranges to the variables. The function must now have all its instructions, with their
// scopes.
void value_flow_finish(ValueFlow *flow);
