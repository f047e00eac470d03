#include "formats/elf/reader.h"

#include "bridge/object.h"
#include "formats/sass/sass.h"

static const Machine *const machines[] = {&amdgpu_machine, &x86_machine, &aarch64_machine};

ElfReader elf_reader_new(const Object *object, const Machine *machine, Program *program) {
    program->has_offsets = true;
    return (ElfReader){
        .object = object,
        .machine = machine,
        .program = program,
        .symbols = symbols_new(),
        .stubs = g_hash_table_new(NULL, NULL),
        .sites = g_array_new(FALSE, FALSE, sizeof(DwarfSite)),
        .frame_users = g_array_new(FALSE, FALSE, sizeof(DwarfSite)),
        .kernels = json_array(),
    };
}

void elf_reader_clear(ElfReader *reader) {
    g_hash_table_unref(reader->symbols);
    g_hash_table_unref(reader->stubs);
    g_array_unref(reader->sites);
    g_array_unref(reader->frame_users);
    json_decref(reader->kernels);
}

static const Machine *find_machine(const Object *object, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        if (machines[i]->number == object->header.e_machine)
            return machines[i];
    error_set(error, ERROR_INPUT,
              "the ELF file is for machine %u; karat reads AMDGPU, CUDA, x86-64 and AArch64",
              object->header.e_machine);
    return NULL;
}

// Making a disassembler costs more than reading a small kernel, so each is kept.
static LLVMDisasmContextRef disassembler_for(const Machine *machine, const char *processor,
                                             const char *features) {
    static _Thread_local GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strjoin(" ", machine->triple, processor, features, NULL);
    LLVMDisasmContextRef disassembler = g_hash_table_lookup(kept, key);
    if (!disassembler) {
        machine->initialise();
        disassembler =
            LLVMCreateDisasmCPUFeatures(machine->triple, processor, features, NULL, 0, NULL, NULL);
        if (disassembler)
            g_hash_table_insert(kept, g_steal_pointer(&key), disassembler);
    }
    return disassembler;
}

static bool read_processor(ElfReader *reader, GError **error) {
    reader->program->triple = reader->machine->triple;
    if (reader->machine != &amdgpu_machine)
        return true;
    const char *processor = bridge_object_processor(reader->object->data, reader->object->size);
    if (!processor || !g_str_has_prefix(processor, "gfx"))
        return error_set(error, ERROR_INPUT, "the ELF file names no GPU that this LLVM knows");
    if (g_str_has_prefix(processor, "gfx6") || g_str_has_prefix(processor, "gfx7"))
        return error_set(error, ERROR_INPUT,
                         "LLVM has no disassembler for %s; karat reads gfx8 and later", processor);
    reader->program->cpu = program_string(reader->program, processor);
    return true;
}

static bool open_disassembler(ElfReader *reader, int64_t plane, GError **error) {
    const char *cpu = reader->program->cpu;
    reader->disassembler =
        disassembler_for(reader->machine, cpu ? cpu : "",
                         cpu && plane == 64 ? "+wavefrontsize64" : reader->machine->features);
    return reader->disassembler ||
           error_set(error, ERROR_MACHINE, "LLVM has no disassembler for %s",
                     reader->machine->triple);
}

// Nothing in a CPU's object marks a kernel: whatever can be called from outside is one.
static void read_cpu_kernels(ElfReader *reader) {
    for (guint i = 0; i < reader->object->symbols->len; i++) {
        const ElfSymbol *named = &g_array_index(reader->object->symbols, ElfSymbol, i);
        Symbol *symbol = g_hash_table_lookup(reader->symbols, named->name);
        if (!symbol || !symbol->function || !named->is_exported ||
            g_str_has_prefix(named->name, KERNEL_BODY_PREFIX))
            continue;
        Kernel *kernel = kernels_add_symbol(reader->program->kernels, named->name);
        kernel->hides_arguments = true;
        symbol_reach(symbol, kernel);
    }
}

// `plane` is the wave size to take if the file states none. It becomes the one that was taken.
static Program *read_object(const Artifact *artifact, const Object *object, const Machine *machine,
                            int64_t *plane, GError **error) {
    g_autoptr(Program) program = program_new(machine->description);
    g_auto(ElfReader) reader = elf_reader_new(object, machine, program);
    if (!read_processor(&reader, error))
        return NULL;
    elf_read_layout(&reader);
    if (!elf_read_data(&reader, NULL, error))
        return NULL;
    if (amdgpu_plane(&reader) != UNKNOWN)
        *plane = amdgpu_plane(&reader);
    if (!open_disassembler(&reader, *plane, error))
        return NULL;
    elf_read_code(&reader);
    elf_read_debug_info(&reader, artifact);
    if (machine == &amdgpu_machine)
        amdgpu_read_kernels(&reader);
    else
        read_cpu_kernels(&reader);
    symbols_hide_wrappers(reader.symbols, program);
    return g_steal_pointer(&program);
}

static Program *elf_read(const Artifact *artifact, GError **error) {
    g_autoptr(Object) object = object_open(artifact->bytes, error);
    if (object && object->header.e_machine == EM_CUDA)
        return cubin_read(artifact, object, error);
    const Machine *machine = object ? find_machine(object, error) : NULL;
    int64_t plane = artifact->plane != 0 ? (int64_t)artifact->plane : UNKNOWN;
    Program *program = machine ? read_object(artifact, object, machine, &plane, error) : NULL;
    // An object with no kernel does not state its wave size, which decides how operands read.
    if (program && machine == &amdgpu_machine && plane == UNKNOWN &&
        amdgpu_uses_whole_mask(program)) {
        program_free(program);
        plane = 64;
        program = read_object(artifact, object, machine, &plane, error);
    }
    return program;
}

const Format elf_format = {
    .name = "elf",
    .description = "ELF",
    .extension = "o",
    .magic_numbers = (const char *const[]){"\177ELF", NULL},
    .read = elf_read,
    .reader_may_crash = true,
};
