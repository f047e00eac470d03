// A function between two machine passes, as a Program.
#include "compilers/llvm/job.h"

typedef struct Reader {
    Program *program;
    Metadata *metadata;
    Function *function;
    int block;
} Reader;

static void add_instruction(void *data, const MachineInstruction *machine) {
    Reader *reader = data;
    Program *program = reader->program;
    const Instruction instruction = {
        .text = program_string(program, machine->text),
        .mnemonic = program_string(program, machine->opcode),
        .label = machine->block == reader->block
                     ? NULL
                     : program_printf(program, "bb.%d:", machine->block),
        .frame = metadata_frame(reader->metadata, machine->location, false),
        .address = reader->function->instructions->len,
        .ops = (machine->loads ? OP_LOAD : 0) | (machine->stores ? OP_STORE : 0) |
               (machine->calls ? OP_CALL : 0) | (machine->branches ? OP_BRANCH : 0) |
               (machine->conditional ? OP_CONDITIONAL : 0) |
               (machine->housekeeping ? OP_HOUSEKEEPING : 0),
    };
    reader->block = machine->block;
    g_array_append_val(reader->function->instructions, instruction);
}

static void add_variable(void *program, const char *name, unsigned line, const char *location) {
    machine_code_add_variable(program, name, line, location);
}

Program *llvm_read_machine_code(const PassEvent *event) {
    Program *program = program_new("LLVM machine code");
    program->has_inline_chains = true;
    g_autoptr(Metadata) metadata = metadata_new(program);
    Reader reader = {program, metadata, program_add_function(program, event->function), -1};
    bridge_each_machine_instruction(event->machine, add_instruction, &reader);
    bridge_each_machine_variable(event->machine, add_variable, program);
    return program;
}
