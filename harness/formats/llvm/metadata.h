// The parts of the LLVM reader that read debug metadata. It may be invalid: any node can stand for
// any other, and chains can be circles.
#pragma once

#include <llvm-c/Core.h>

#include "bridge/debug_nodes.h"
#include "formats/llvm/module.h"

struct Metadata {
    Program *program;
    GHashTable *files;       // by DIFile
    GHashTable *subprograms; // by scope
    GHashTable *names;       // by named node
    GHashTable *frames;      // by DILocation
    GHashTable *types;       // by type
};

// metadata.c
// Adds the module's files, declarations and DebugFacts to the program.
void metadata_read_module(Metadata *metadata, LLVMModuleRef module);
// The DISubprogram that a scope is or is in, or NULL.
LLVMMetadataRef metadata_subprogram(Metadata *metadata, LLVMMetadataRef scope);
// As the source has it; "" if it has none.
const char *metadata_name(Metadata *metadata, LLVMMetadataRef node);
// A location's file is that of its scope.
Position metadata_position(Metadata *metadata, const DebugNode *node);
// Each is a new array of LLVMMetadataRef.
GPtrArray *metadata_named(LLVMModuleRef module, const char *name);
GPtrArray *metadata_attached(LLVMValueRef global);

// types.c
const Type *metadata_type(Metadata *metadata, LLVMMetadataRef node);

// scopes.c
// Gives each scope and variable of the metadata an instance for each call that it was inlined at.
typedef struct Instances Instances;
Instances *instances_new(Metadata *metadata);
void instances_free(Instances *instances);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instances, instances_free)
// `inlined_at` may be NULL. Each gives NULL for a node of the wrong kind.
const Scope *instances_scope(Instances *instances, LLVMMetadataRef scope,
                             LLVMMetadataRef inlined_at);
Variable *instances_variable(Instances *instances, LLVMMetadataRef at, LLVMMetadataRef inlined_at);

// variables.c
// `function` has an Instruction for each of the instructions of `value`, and gets their scopes.
void llvm_read_locals(Metadata *metadata, Instances *instances, LLVMValueRef value,
                      Function *function);
void llvm_read_globals(Metadata *metadata, Instances *instances, LLVMModuleRef module);

// A function's instructions, through all of its blocks; NULL after the last.
static inline LLVMValueRef llvm_instruction_from(LLVMBasicBlockRef block) {
    while (block && !LLVMGetFirstInstruction(block))
        block = LLVMGetNextBasicBlock(block);
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

static inline LLVMValueRef llvm_first_instruction(LLVMValueRef function) {
    return llvm_instruction_from(LLVMGetFirstBasicBlock(function));
}

static inline LLVMValueRef llvm_next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next
                : llvm_instruction_from(
                      LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}
