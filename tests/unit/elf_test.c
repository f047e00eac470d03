// The ELF reader, on objects that are assembled for one point each.
#include "base/files.h"
#include "formats/elf/object.h"
#include "formats/format.h"
#include "tests/support/test.h"

static GBytes *assemble(const char *triple, const char *text) {
    put("k.s", text);
    assert_exit(0, sh(KARAT_LLVM_BINDIR "/llvm-mc -filetype=obj -triple=%s k.s -o k.o", triple));
    return file_read("k.o", G_MAXINT, "an artifact", NULL);
}

static Program *read_assembled(const char *triple, const char *text) {
    g_autoptr(GBytes) bytes = assemble(triple, text);
    Program *program = artifact_read(&(Artifact){.format = &elf_format, .bytes = bytes}, NULL);
    ck_assert(program);
    return program;
}

#define AMDGPU "amdgcn-amd-amdhsa -mcpu=gfx1030"
#define FUNCTION ".globl f\n.type f,@function\nf: ret\n.size f,1\n"
#define CALL_BACK(high)                                                                            \
    ".type g,@function\ng: s_endpgm\n.type f,@function\nf: s_getpc_b64 s[0:1]\n"                   \
    "s_add_u32 s0, s0, -8\ns_addc_u32 s1, s1, " high "\n"
#define DESCRIPTOR(words) ".rodata\n.type k.kd,@object\nk.kd: .long " words "\n.size k.kd,64\n"

// The triple, the assembly, and what `code` or `interface` must have of it.
static const char *const contents[][3] = {
    {"x86_64", ".section .table,\"a\"\nt: .long 7\n", "t:\n    0x00000007"},
    {"x86_64", ".section .unloaded,\"\",@0x1234\n.byte 9\n", ".unloaded:\n    0x09"},
    {"x86_64", ".section .unloaded,\"\",@0x1234\n", "section .unloaded: type 0x1234 \"\""},
    {"x86_64", ".section .kept,\"aR\"\n", "\"a+0x200000\""},
    {"x86_64", ".bss\n.p2align 5\n.weak z\nz: .zero 40\n.size z,40\n",
     "z: weak, 40 bytes, align 32"},
    {"x86_64", ".bss\n.zero 40\n", ".bss:\n    40 zero bytes"},
    {"x86_64", ".data\n.zero 70000\n.byte 1\n", "70001 bytes with SHA-256 "},
    {"x86_64", ".comm c,12,4\n", "common:\n    object c: global, 12 bytes, value 4"},
    {"x86_64", ".globl n\n.set n,5\n", "absolute:\n    symbol n: global, value 5"},
    {"x86_64", FUNCTION ".globl g\n.hidden g\n.set g,f\n", "g: global hidden, align 4, at f"},
    {"x86_64", FUNCTION ".section .init_array,\"aw\"\n.quad f\n", ".init_array:\n    f 0x00000000"},
    {"x86_64", FUNCTION ".type t,@object\nt: .long 3\n.size t,4\n", "t:\n    0x00000003"},
    {"x86_64", FUNCTION "push %rax\n", ".text:\n    pushq %rax"},
    {"x86_64", "movq $b, a(%rip)\n", "a(%rip) # byte 7: b"},
    {"x86_64", "movl $a, %eax\n", "relocations R_X86_64_32: 1"},
    {"x86_64", ".section .note.k,\"a\",@note\n.long 2,4,5\n.asciz \"K\"\n.short 0\n.long 6\n",
     "note K, type 5:\n    0x00000006"},
    {AMDGPU, CALL_BACK("-1"), "s_addc_u32 s1, s1, g@rel32@hi"},
    {AMDGPU, CALL_BACK("0"), "s_addc_u32 s1, s1, 0\n"},
    {AMDGPU, CALL_BACK("8"), "s_addc_u32 s1, s1, 8\n"},
    {AMDGPU, DESCRIPTOR("0,0,24,0,0,0,0,0,0,0,0,0,0x800000,0,0,0"),
     "kernarg_size 24\n    ieee_mode 1"},
    {AMDGPU, DESCRIPTOR("0,0,0,0,0,0,0,0,0,0,0,0,0x2000000,0,0,0"), "at byte 48: 0x02000000"},
    {AMDGPU,
     ".section .note,\"a\",@note\n.long 7,4,32\n.asciz \"AMDGPU\"\n.byte 0,0x81,0xa1,'q',3\n",
     "metadata:\n    q: 3"},
};

TEST_EACH(the_reader_prints_what_it_does_not_know, contents) {
    g_autoptr(Program) program = read_assembled(contents[row][0], contents[row][1]);
    assert_has(format("%s%s", keep(program_code(program)), program->layout->str), contents[row][2]);
}

static const struct {
    const char *triple;
    const char *instruction;
    uint32_t ops;
} classes[] = {
    {"x86_64", "addl $1, (%rdi)", OP_LOAD | OP_STORE},
    {"x86_64", "btsl $1, (%rdi)", OP_LOAD | OP_STORE},
    {"x86_64", "cmpl $1, (%rdi)", OP_LOAD},
    {"x86_64", "leaq 4(%rdi), %rax", 0},
    {"x86_64", "rep movsb", OP_LOAD | OP_STORE},
    {"x86_64", "movq %fs:40, %rax", OP_LOAD},
    {"x86_64", "movq %rax, %fs:40", OP_STORE},
    {"x86_64", "notrack jmpq *%rax", OP_BRANCH},
    {"x86_64", "vfnmsub231ps (%rdi), %ymm1, %ymm0", OP_LOAD | OP_FMUL | OP_FADD},
    {"x86_64", "vpmaddwd %ymm2, %ymm1, %ymm0", 0},
    {"aarch64 -mattr=+all", "stset w0, [x1]", OP_ATOMIC},
    {"aarch64 -mattr=+all", "bfdot v0.4s, v1.8h, v2.8h", OP_FMUL | OP_FADD},
    {"aarch64 -mattr=+all", "fcmla v0.4s, v1.4s, v2.4s, #0", OP_FMUL | OP_FADD},
    {"aarch64 -mattr=+all", "bfi w0, w1, #1, #2", 0},
    {"aarch64 -mattr=+all", "fcmlt v0.4s, v1.4s, #0.0", 0},
    {"aarch64 -mattr=+all", "madd w0, w1, w2, w3", 0},
    {AMDGPU, "v_dot2_i32_i16 v0, v1, v2, v3", 0},
    {AMDGPU, "v_dot2_f32_f16 v0, v1, v2, v3", OP_FMUL | OP_FADD},
    {AMDGPU, "v_pk_mul_f16 v0, v1, v2", OP_FMUL},
    {AMDGPU, "v_rcp_iflag_f32 v0, v1", 0},
    {AMDGPU, "ds_add_f32 v0, v1", OP_ATOMIC},
};

TEST_EACH(a_machine_instruction_has_its_classes, classes) {
    g_autoptr(Program) program = read_assembled(classes[row].triple, classes[row].instruction);
    uint32_t ops = 0;
    for (Cursor at = {.program = program}; cursor_next(&at);)
        ops |= at.instruction->ops;
    ck_assert_uint_eq(ops, classes[row].ops);
}

// A byte of a section's header or of its contents is set to 0x7f.
static const struct {
    const char *section;
    bool in_header;
    size_t offset;
    const char *cause;
} damages[] = {
    {".text", true, offsetof(Elf64_Shdr, sh_size) + 2, "ends outside it"},
    {".text", true, offsetof(Elf64_Shdr, sh_name) + 2, "has no name"},
    {".rela.text", true, offsetof(Elf64_Shdr, sh_entsize), ".rela.text is malformed"},
    {".rela.text", false, offsetof(Elf64_Rela, r_offset), "changes bytes outside its section"},
    {".rela.text", false, offsetof(Elf64_Rela, r_info) + 4, "has no symbol 127"},
    {".symtab", false, sizeof(Elf64_Sym) + offsetof(Elf64_Sym, st_size), "f ends outside"},
    {".note", false, offsetof(Elf64_Nhdr, n_descsz), "the note in .note is corrupt"},
};

TEST_EACH(a_corrupt_file_is_refused_with_its_cause, damages) {
    g_autoptr(GBytes) bytes =
        assemble("x86_64", FUNCTION "call g\n.section .note,\"a\",@note\n.long 0,0,1\n");
    g_autoptr(Object) object = object_open(bytes, NULL);
    const Section *section = object_section_named(object, damages[row].section);
    const size_t header =
        object->header.e_shoff + (size_t)(section - object_section(object, 0)) * sizeof(Elf64_Shdr);
    uint8_t *data = g_memdup2(object->data, object->size);
    data[(damages[row].in_header ? header : section->header.sh_offset) + damages[row].offset] =
        0x7f;
    g_autoptr(GBytes) damaged = g_bytes_new_take(data, object->size);
    g_autoptr(GError) error = NULL;
    ck_assert(!artifact_read(&(Artifact){.format = &elf_format, .bytes = damaged}, &error));
    assert_has(error->message, damages[row].cause);
}
