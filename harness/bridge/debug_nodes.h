// LLVM's debug metadata as plain data. It may be invalid, so any node can stand for any other and
// any field can be NULL. Strings last as long as the context.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum NodeKind {
    NODE_OTHER,
    NODE_LOCATION,
    NODE_FILE,
    NODE_UNIT,
    NODE_SUBPROGRAM,
    NODE_BLOCK,
    NODE_BLOCK_FILE, // a part of a block that is in another file, or has a discriminator
    NODE_LOCAL,
    NODE_GLOBAL,
    NODE_GLOBAL_EXPRESSION, // its `type` is the variable, and its `elements` the expression
    NODE_TYPE,              // also a member
    NODE_SUBRANGE,
    NODE_ENUMERATOR,
} NodeKind;

typedef struct DebugNode {
    NodeKind kind;
    uint32_t tag;         // DWARF's
    const char *tag_name; // "DW_TAG_member"
    const char *name;     // a unit's is its language: "DW_LANG_C99"
    const char *linkage_name;
    const char *encoding;  // "DW_ATE_float"; a unit's emission kind; a file's kind of checksum
    const char *directory; // a file's, as are the next two
    const char *source;
    const char *checksum;
    LLVMMetadataRef file;
    LLVMMetadataRef scope; // a subprogram's is its unit
    LLVMMetadataRef type;
    LLVMMetadataRef elements; // members, a signature, a function's variables, a unit's globals
    LLVMMetadataRef inlined_at;
    uint32_t line;
    uint32_t column;
    uint32_t flags; // LLVMDIFlags
    bool is_definition;
    int64_t bits;
    int64_t number; // an argument's number, a member's offset, a count (or -1), or a value
} DebugNode;

DebugNode bridge_debug_node(LLVMMetadataRef node);

// Anything but a node has no operands.
size_t bridge_operand_count(LLVMMetadataRef node);
LLVMMetadataRef bridge_operand(LLVMMetadataRef node, size_t index);

// Gives each operation of a DIExpression: "DW_OP_plus_uconst", and its arguments.
void bridge_each_operation(LLVMMetadataRef expression,
                           void (*visit)(void *data, const char *name, const uint64_t *arguments,
                                         size_t count),
                           void *data);

typedef struct VariableRecord {
    LLVMMetadataRef variable;
    LLVMMetadataRef location;
    LLVMMetadataRef expression;
    const LLVMValueRef *values;
    size_t count;
    bool is_address; // the value is where the variable is, in all of its scope
} VariableRecord;

// Gives the records that stand before an instruction.
void bridge_each_variable_record(LLVMValueRef instruction,
                                 void (*visit)(void *data, const VariableRecord *record),
                                 void *data);

#ifdef __cplusplus
}
#endif
