#include "formats/llvm/reader.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>

#include "base/text.h"
#include "bridge/reading.h"
#include "formats/format.h"
#include "formats/llvm/metadata.h"

static GPtrArray *split_lines(char *text) {
    GPtrArray *lines = g_ptr_array_new();
    for (char *line; (line = strsep(&text, "\n"));)
        if (*line)
            g_ptr_array_add(lines, line);
    return lines;
}

static void verify(LLVMModuleRef module, Program *program) {
    char *message = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        program->invalid = program_string(program, g_strchomp(message));
    else if (program->debug_data &&
             LLVMGetModuleDebugMetadataVersion(module) != LLVMDebugMetadataVersion())
        program->invalid = "the module lacks the flag \"Debug Info Version\" 3, so LLVM would drop "
                           "its debug info";
    LLVMDisposeMessage(message);
}

// A module's processor is the one that all its functions name.
static void read_target(LLVMModuleRef module, Program *program) {
    const char *triple = LLVMGetTarget(module);
    program->triple = *triple ? program_string(program, triple) : NULL;
    for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
            at, LLVMAttributeFunctionIndex, "target-cpu", strlen("target-cpu"));
        unsigned length = 0;
        const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
        if (length == 0 || LLVMIsDeclaration(at))
            continue;
        const char *cpu = program_printf(program, "%.*s", (int)length, text);
        if (program->cpu && program->cpu != cpu) {
            program->cpu = NULL;
            return;
        }
        program->cpu = cpu;
    }
}

static void find_debug_data(Program *program, const GPtrArray *lines) {
    for (guint i = 0; i < lines->len && !program->debug_data; i++) {
        const char *line = lines->pdata[i];
        const char *node = line[0] == '!' ? strchr(line + 1, '!') : NULL;
        if (node && g_str_has_prefix(node, "!DI"))
            program->debug_data = program_printf(program, "%.*s", (int)strcspn(node, "("), node);
    }
}

static void read_frames(Metadata *metadata, LLVMValueRef value, Function *function) {
    const bool is_kernel = llvm_is_kernel(value);
    Instruction *instruction = (Instruction *)function->instructions->data;
    for (LLVMValueRef at = llvm_first_instruction(value); at; at = llvm_next_instruction(at)) {
        instruction->frame = metadata_frame(metadata, LLVMInstructionGetDebugLoc(at), is_kernel);
        // clang stores each parameter in its variable before the first line.
        if (!instruction->frame && instruction->ops & OP_STORE &&
            strstr(instruction->text, " %alloca"))
            instruction->ops |= OP_HOUSEKEEPING;
        instruction++;
    }
}

static guint count_instructions(LLVMValueRef function) {
    guint count = 0;
    for (LLVMValueRef at = llvm_first_instruction(function); at; at = llvm_next_instruction(at))
        count++;
    return count;
}

// The print has the module's functions and instructions in their order.
static bool read_debug_info(Program *program, LLVMModuleRef module, bool skip_variables,
                            GError **error) {
    g_autoptr(Metadata) metadata = metadata_new(program);
    g_autoptr(Instances) instances =
        program->debug_data && !skip_variables ? instances_new(metadata) : NULL;
    if (program->debug_data)
        metadata_read_module(metadata, module);
    guint index = 0;
    for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
        if (LLVMIsDeclaration(at))
            continue;
        Function *function =
            index < program->functions->len ? program->functions->pdata[index++] : NULL;
        if (!function || function->instructions->len != count_instructions(at))
            return error_set(error, ERROR_INPUT, "it is corrupt: LLVM cannot print its functions");
        read_frames(metadata, at, function);
        if (instances)
            llvm_read_locals(metadata, instances, at, function);
    }
    if (instances)
        llvm_read_globals(metadata, instances, module);
    return true;
}

static Program *read_module(LLVMModuleRef module, const Artifact *artifact, GError **error) {
    g_autoptr(Program) program = program_new("LLVM IR");
    program->has_inline_chains = true;
    read_target(module, program);
    g_autoptr(GHashTable) symbols = symbols_new();
    llvm_read_kernels(module, symbols, program->kernels);

    char *text = LLVMPrintModuleToString(module);
    g_autoptr(GPtrArray) lines = split_lines(text);
    find_debug_data(program, lines);
    llvm_read_code(program, lines, symbols);
    if (program->debug_data && !artifact->skip_variables)
        llvm_read_other_debug_fields(program, lines);
    LLVMDisposeMessage(text);
    if (!read_debug_info(program, module, artifact->skip_variables, error))
        return NULL;

    symbols_hide_wrappers(symbols, program);
    program_number_instructions(program);
    // LLVM's verifier never leaves a circle.
    if (!artifact->skip_validation && !program->invalid)
        verify(module, program);
    return g_steal_pointer(&program);
}

static LLVMMemoryBufferRef buffer_of(GBytes *bytes, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size >= 4 &&
        (memcmp(data, "BC\xc0\xde", 4) == 0 || memcmp(data, "\xde\xc0\x17\x0b", 4) == 0))
        return LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size, "bitcode");
    g_autofree char *text = text_decode(data, size, "the LLVM IR", error);
    return text ? LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "IR") : NULL;
}

// Without a handler LLVM prints its warnings.
static void ignore_diagnostic(G_GNUC_UNUSED LLVMDiagnosticInfoRef diagnostic,
                              G_GNUC_UNUSED void *data) {
}

static LLVMModuleRef parse(LLVMContextRef context, GBytes *bytes, GError **error) {
    LLVMMemoryBufferRef buffer = buffer_of(bytes, error);
    if (!buffer)
        return NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    const bool kept = bridge_keep_faulty_debug_info(true);
    if (LLVMParseIRInContext(context, buffer, &module, &message)) {
        message[strcspn(message, "\n")] = '\0';
        g_autofree char *cause = text_replace(message, " error:", "");
        error_set(error, ERROR_INPUT, "bad or cut LLVM %s", cause);
        LLVMDisposeMessage(message);
    }
    bridge_keep_faulty_debug_info(kept);
    return module;
}

static Program *llvm_read(const Artifact *artifact, GError **error) {
    if (artifact->module)
        return read_module(artifact->module, artifact, error);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = parse(context, artifact->bytes, error);
    Program *program = module ? read_module(module, artifact, error) : NULL;
    LLVMContextDispose(context);
    return program;
}

GPtrArray *llvm_kernels(LLVMModuleRef module) {
    g_autoptr(GHashTable) symbols = symbols_new();
    GPtrArray *kernels = kernels_new();
    llvm_read_kernels(module, symbols, kernels);
    return kernels;
}

const Format llvm_format = {
    .name = "llvm",
    .description = "LLVM IR and bitcode",
    .extension = "ll",
    .magic_numbers = (const char *const[]){"BC\xc0\xde", "\xde\xc0\x17\x0b", NULL},
    .telling_line = "^[ \t]*(; ModuleID =|source_filename *=|target +(triple|datalayout) *=|"
                    "(define|declare) [^@\n]*@)",
    .read = llvm_read,
    .reader_may_crash = true,
    .needs_back_end = true,
};
