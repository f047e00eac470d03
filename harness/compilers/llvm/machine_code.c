// A function between two machine passes, as a Program.
#include "compilers/llvm/job.h"

typedef struct Reader {
    Program *program;
    Function *function;
    int block;
} Reader;

static const ProgramFile *file_of(Program *program, LLVMMetadataRef location) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    if (!file)
        return NULL;
    unsigned length = 0;
    const char *text = LLVMDIFileGetFilename(file, &length);
    g_autofree char *name = g_strndup(text ? text : "", length);
    text = LLVMDIFileGetDirectory(file, &length);
    g_autofree char *folder = g_strndup(text ? text : "", g_path_is_absolute(name) ? 0 : length);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return program_file(program, path);
}

static const Frame *frame_of(Program *program, LLVMMetadataRef location) {
    if (!location)
        return NULL;
    size_t length = 0;
    const char *text = bridge_location_function(location, &length);
    g_autofree char *function = g_strndup(text, length);
    return program_frame(program,
                         (Frame){
                             .function = function,
                             .file = file_of(program, location),
                             .line = LLVMDILocationGetLine(location),
                             .column = LLVMDILocationGetColumn(location),
                             .caller = frame_of(program, LLVMDILocationGetInlinedAt(location)),
                         });
}

static void add_instruction(void *data, const MachineInstruction *machine) {
    Reader *reader = data;
    Program *program = reader->program;
    const Instruction instruction = {
        .text = program_string(program, machine->text),
        .mnemonic = program_string(program, machine->opcode),
        .label = machine->block == reader->block
                     ? NULL
                     : program_printf(program, "bb.%d:", machine->block),
        .frame = frame_of(program, machine->location),
        .address = reader->function->instructions->len,
        .ops = (machine->loads ? OP_LOAD : 0) | (machine->stores ? OP_STORE : 0) |
               (machine->calls ? OP_CALL : 0) | (machine->branches ? OP_BRANCH : 0) |
               (machine->conditional ? OP_CONDITIONAL : 0) |
               (machine->housekeeping ? OP_HOUSEKEEPING : 0),
    };
    reader->block = machine->block;
    g_array_append_val(reader->function->instructions, instruction);
}

Program *pass_event_machine_code(const PassEvent *event) {
    Program *program = program_new("LLVM machine code");
    program->has_inline_chains = true;
    Reader reader = {program, program_add_function(program, event->function), -1};
    bridge_each_machine_instruction(event->machine, add_instruction, &reader);
    return program;
}
