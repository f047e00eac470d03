// What an ELF file holds reaches a golden, and its instructions have the right classes.
#include "tests/e2e/samples.h"

#define CLANG KARAT_LLVM_BINDIR "/clang"

static void put_module(const char *arch, const char *attributes) {
    put("k.ll", format(";@ targets: amdgpu:%s\ntarget triple = \"amdgcn-amd-amdhsa\"\n"
                       "define amdgpu_kernel void @k(ptr addrspace(1) %%p, float %%x) #0 {\n"
                       "  store float %%x, ptr addrspace(1) %%p\n  ret void\n}\n"
                       "attributes #0 = { nounwind %s }\n",
                       arch, attributes));
}

// The arch, an attribute that changes no instruction, and what the difference shows.
static const char *const modes[][3] = {
    {"gfx90a", "\"amdgpu-ieee\"=\"false\"", "-    ieee_mode 1"},
    {"gfx90a", "\"amdgpu-dx10-clamp\"=\"false\"", "-    dx10_clamp 1"},
    {"gfx1201", "\"target-features\"=\"+cumode\"", "-    workgroup_processor_mode 1"},
    {"gfx1201", "\"amdgpu-flat-work-group-size\"=\"1,512\"", ".max_flat_workgroup_size: 512"},
    {"gfx1201", "\"uniform-work-group-size\"=\"true\"", ".uniform_work_group_size: 1"},
};

TEST_EACH(a_changed_descriptor_or_metadata_fails_the_golden, modes) {
    put_module(modes[row][0], "");
    karat(0, "update");
    put_module(modes[row][0], modes[row][1]);
    assert_has(karat(1, "run"), modes[row][2]);
}

// The fixture, an op class, and whether the line with "HERE" has it.
static const struct {
    const char *targets;
    const char *statement;
    const char *op;
    bool has;
} classes[] = {
    {"amdgpu:gfx90a",
     "*(global int4 *)w = __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, (int4)0, 0, 0, 0)", "fmul",
     false},
    {"amdgpu:gfx90a",
     "*(global float4 *)w = __builtin_amdgcn_mfma_f32_16x16x4f32(x, y, (float4)0, 0, 0, 0)", "fmul",
     true},
    {"amdgpu", "*f = __builtin_elementwise_maximum(__builtin_elementwise_minimum(x, y), f[at])",
     "fmul", false},
    {"amdgpu amdgpu:gfx900 cpu cpu:aarch64", "*w = w[at] / w[at + 1]", "fdiv", false},
    {"amdgpu amdgpu:gfx900 cpu cpu:aarch64", "*w = w[1] / w[2] + a / b", "fdiv", false},
    {"amdgpu amdgpu:gfx900 cpu cpu:aarch64", "*f = x / y", "fdiv", true},
    {"amdgpu amdgpu:gfx900 cpu cpu:aarch64", "*f = 1 / x + w[at] / w[at + 1]", "fdiv", true},
    {"amdgpu cpu cpu:aarch64", "*w = a * b - w[at]", "fadd", false},
    {"amdgpu cpu cpu:aarch64", "*f = x - y", "fadd", true},
    {"amdgpu cpu cpu:aarch64", "__atomic_fetch_or(w, a, __ATOMIC_RELAXED)", "atomic", true},
    {"amdgpu cpu cpu:aarch64", "w[at] |= a", "atomic", false},
    {"cpu:aarch64", "*f = __atomic_load_n(w, __ATOMIC_ACQUIRE)", "atomic", true},
};

TEST_EACH(an_instruction_has_the_class_of_what_it_does, classes) {
    if (strstr(classes[row].statement, "elementwise_maximum"))
        need_linked("clang 22.");
    put("k.cl", format("//@ targets: %s\n//@ opt: O0 O2\n//@ maps: \"here\" op %s\n"
                       "kernel void k(global ulong *w, global float *f, int a, int b, float x,\n"
                       "              float y) {\n    size_t at = get_local_id(0);\n"
                       "    int here; %s;\n}\n",
                       classes[row].targets, classes[row].op, classes[row].statement));
    const char *printed = karat(!classes[row].has, "run --no-golden");
    assert_has(printed, classes[row].has ? " 0 failed" : "\n0 passed");
    if (!classes[row].has)
        assert_has(printed, format("no %s instruction maps", classes[row].op));
}

static const char calls[] = "static inline int square(int x) {\n    return x * x;\n}\n"
                            "int outside(int);\n"
                            "int pick(int a, int *q) {\n    switch (a) {\n"
                            "    case 0: return outside(1) + 3;\n    case 1: return square(q[3]);\n"
                            "    case 2: return q[1] * 7;\n    case 3: return q[9] ^ 5;\n    }\n"
                            "    return outside(a);\n}\n";

static const char *const encodings[] = {"", "-gsplit-dwarf", "-gsplit-dwarf=single",
                                        "-Wa,--crel,--allow-experimental-crel"};

TEST_EACH(split_dwarf_and_compact_relocations_read_as_the_plain_ones, encodings) {
    if (strstr(encodings[row], "crel"))
        need_linked("clang 22.");
    put("k.c", calls);
    assert_exit(0, sh(CLANG " --target=x86_64-linux-gnu -O2 -g -fPIC %s -c k.c", encodings[row]));
    const char *listing = karat(0, "lines k.o");
    assert_has(listing, "callq outside");
    assert_has(listing, "ja outside");
    assert_has(listing, "[square]\n  < k.c:8");
    karat(0, "verify k.o");
}

// The first is the unit's range alone.
static const char *const stray_ranges[] = {
    "0,/\\.long\\s+\\.Lfunc_end0-\\.Lfunc_begin0/s//&+4096/",
    "s/\\.long\\s+\\.Lfunc_end0-\\.Lfunc_begin0/&+4096/",
    "s/\\.quad\\s+\\.Lfunc_begin0$/&+4096/",
    "s/\\.long\\s+\\.Laddr_table_base0/.long 0/",
};

TEST_EACH(a_debug_range_past_its_section_is_invalid, stray_ranges) {
    put("k.c", "int twice(int a) {\n    return a * 2;\n}\n");
    put("edit.sed", stray_ranges[row]);
    assert_exit(0, sh(CLANG " --target=x86_64-linux-gnu -O2 -g -S k.c && " CLANG
                            " --target=x86_64-linux-gnu -c k.s"));
    karat(0, "verify k.o");
    assert_exit(0, sh("sed -i -E -f edit.sed k.s && " CLANG " --target=x86_64-linux-gnu -c k.s"));
    assert_has(karat(1, "verify k.o"), "an address range does not lie within its section");
}

TEST(a_unit_that_starts_inside_a_function_is_invalid) {
    put("k.c", "int twice(int a) {\n    return a * 2;\n}\n");
    assert_exit(0, sh(CLANG " --target=x86_64-linux-gnu -O0 -gline-tables-only -S k.c && sed -i -E "
                            "'s/quad\\s+.Lfunc_begin0/&+1/; s/-.Lfunc_begin0/&-1/' k.s && " CLANG
                            " --target=x86_64-linux-gnu -c k.s"));
    assert_has(karat(1, "verify k.o"), "a unit's address range starts inside a function");
}

TEST(a_unit_whose_range_has_only_padding_is_invalid) {
    put("k.cl", "kernel void k(global int *p) {\n    *p = 1;\n}\n");
    assert_exit(0, sh(CLANG " --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 "
                            "-gline-tables-only -S k.cl"));
    const char *assemble = CLANG " --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -c k.s";
    assert_exit(0, sh("%s", assemble));
    karat(0, "verify k.o");
    assert_exit(0, sh("sed -i -E 's/quad\\s+.Lfunc_begin0/&+400/' k.s && %s", assemble));
    assert_has(karat(1, "verify k.o"), "has none of the code in its line table");
}

TEST(a_linked_unit_that_is_past_the_code_is_invalid) {
    put("k.c", "int twice(int a) {\n    return a * 2;\n}\n");
    put("edit.sed", stray_ranges[2]);
    assert_exit(0,
                sh(CLANG
                   " --target=x86_64-linux-gnu -O2 -g -S k.c && sed -i -E -f edit.sed k.s && " CLANG
                   " --target=x86_64-linux-gnu -c k.s && " KARAT_LLVM_BINDIR
                   "/ld.lld -shared k.o -o k.so"));
    assert_has(karat(1, "verify k.so"), "an address range does not lie within its section");
}

static const char *const unsized_starts[] = {"-Wl,-x", "-fpatchable-function-entry=4,2"};

TEST_EACH(a_unit_may_start_in_code_that_no_symbol_gives_a_size, unsized_starts) {
    need_program("gcc");
    put("k.c", "static __attribute__((noinline)) int twice(int a) {\n    return a * 2;\n}\n"
               "int k(int a) {\n    return twice(a) + 1;\n}\n");
    assert_exit(0, sh("gcc -O2 -g -fPIC -shared %s k.c -o k.so", unsized_starts[row]));
    karat(0, "verify k.so");
}

static const char *const links[] = {"-r", "-shared --gc-sections"};

TEST_EACH(the_ranges_of_code_that_a_linker_dropped_are_valid, links) {
    put("k.cpp", "inline int twice(int a) {\n    return a * 2;\n}\n"
                 "int NAME(int a) {\n    return twice(a);\n}\n");
    assert_exit(0, sh("for n in a b; do " CLANG " --target=x86_64-linux-gnu -fPIC -g -DNAME=$n "
                      "-c k.cpp -o $n.o; done && " KARAT_LLVM_BINDIR "/ld.lld %s a.o b.o -o k.o",
                      links[row]));
    karat(0, "verify k.o");
}

static const char *const gcc_versions[] = {"-gdwarf-4", "-gdwarf-5"};

TEST_EACH(call_sites_in_blocks_and_inlined_calls_are_valid, gcc_versions) {
    put("k.c", "int outside(int);\n"
               "static int inner(int a) {\n    return outside(a) + 1;\n}\n"
               "int outer(int n) {\n    int sum = inner(n);\n"
               "    for (int i = 0; i < n; i++)\n        sum += outside(i);\n    return sum;\n}\n");
    assert_exit(0, sh("gcc -O2 %s -c k.c", gcc_versions[row]));
    karat(0, "verify k.o");
}

TEST(a_missing_split_file_is_named) {
    put("k.c", calls);
    assert_exit(0, sh(CLANG " -O2 -g -gsplit-dwarf -c k.c && rm k.dwo"));
    assert_has(sh("karat verify k.o").all, "k.dwo, which is missing");
}

TEST(an_object_with_no_kernel_is_read_at_its_wave_size) {
    put("k.cl", "float pick(float a, float b, global float *p) {\n"
                "    if (a > b) p[0] = a;\n    return a > 3 ? a : b;\n}\n");
    const char *command = CLANG " --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 -c k.cl";
    assert_exit(0, sh("%s -mwavefrontsize64", command));
    assert_has(karat(0, "lines k.o"), " vcc,");
    assert_exit(0, sh("%s", command));
    assert_has(karat(0, "lines k.o"), " vcc_lo,");
}
