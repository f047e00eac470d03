// What LLVM's C API cannot do to a module.
#pragma once

#include <llvm-c/Types.h>

#include "bridge/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

// Parses text, which a NUL must follow, or bitcode. `layout` gives the data layout for the module's
// own triple and layout. Text keeps its debug info even if that is invalid. NULL after an error.
LLVMModuleRef
bridge_parse_module(LLVMContextRef context, const char *bytes, size_t size, const char *name,
                    const char *(*layout)(void *data, const char *triple, const char *layout),
                    void *data, Sink sink);

// A new module with copies of these functions of a lazily read library, and of all that they use.
// NULL if the library is damaged.
LLVMModuleRef bridge_extract_functions(LLVMModuleRef library, LLVMValueRef *roots, size_t count);

// A copy of the function's module with that function alone, and declarations of what it uses.
LLVMModuleRef bridge_isolate_function(LLVMValueRef function);

// Adds a copy of the function to its module.
LLVMValueRef bridge_clone_function(LLVMValueRef function);

// Builds AMDGPU's hostcall sequence before `call`, and returns its result.
LLVMValueRef bridge_emit_amdgpu_printf(LLVMValueRef call, LLVMValueRef *arguments, size_t count);

// Leaves only the debug info that line tables need.
void bridge_keep_line_tables(LLVMModuleRef module);

typedef struct DebugFile {
    const char *folder;
    const char *name;
    const char *source; // or NULL
    size_t source_size;
    const char *md5; // NULL where there is no checksum; to replace one, point it elsewhere
} DebugFile;

// Lets `edit` change the source and checksum of each file in the debug info.
void bridge_edit_debug_files(LLVMModuleRef module, void (*edit)(void *data, DebugFile *file),
                             void *data);

#ifdef __cplusplus
}
#endif
