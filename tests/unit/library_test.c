// libkarat, through its public header.
#include "karat/karat.h"
#include "tests/support/test.h"

static const char kernel_source[] = "float square(float x) {\n    return x * x;\n}\n"
                                    "kernel void k(global float *cells) {\n"
                                    "    cells[0] = square(cells[1]);\n}\n";

TEST(the_library_builds_a_kernel_and_collects_every_refusal) {
    char *error = NULL;
    KaratDevice *device = karat_device_new(64);
    ck_assert(karat_device_add_types(device, "amdgpu", NULL));
    ck_assert(karat_device_set(device, "max_cube_dim", "32 32 8", NULL));
    ck_assert_int_eq(karat_device_get(device, "max_cube_dim", 2), 8);
    ck_assert_int_eq(karat_device_get(device, "cache_size", 0), KARAT_UNKNOWN);
    ck_assert(!karat_device_set(device, "max_bindngs", "1", &error));
    assert_has(keep(error), "max_bindings");
    assert_has(keep(karat_device_json(device)), "\"plane_size_min\": 64");

    KaratKernel *kernel = karat_kernel_new("k", device);
    ck_assert_int_eq(karat_kernel_add(kernel, KARAT_BUFFER, "in", "f16x4", false), 0);
    ck_assert_int_eq(karat_kernel_add(kernel, KARAT_BUFFER, "flags", "bool", true), 1);
    ck_assert_int_eq(karat_kernel_add_inplace(kernel, "out", "f16x4", "in"), 0);
    karat_kernel_add(kernel, KARAT_SCALAR, "count", "u32", false);
    karat_kernel_add(kernel, KARAT_SCALAR, "gain", "f32", false);
    ck_assert(!karat_kernel_build(kernel, &(KaratLaunch){{64, 1, 1}, 65540, 32}, &error));
    ck_assert_uint_eq(count_of(keep(error), "kernel 'k': "), 3);
    ck_assert_int_eq(karat_kernel_bindings(kernel), 2);
    ck_assert_int_eq(karat_kernel_offset(kernel, "count"), 8);
    ck_assert_int_eq(karat_kernel_static_meta_offset(kernel), 16);
    karat_kernel_free(kernel);
    karat_device_free(device);

    kernel = karat_kernel_new("k", NULL);
    karat_kernel_add(kernel, KARAT_TENSOR, "in", "float", false);
    ck_assert(!karat_kernel_build(kernel, NULL, &error));
    assert_has(keep(error), "unknown type 'float'");
    karat_kernel_free(kernel);
}

static const char *const targets[] = {"amdgpu", "cpu"};

TEST_EACH(the_library_compiles_and_checks_a_fixture, targets) {
    char *error = NULL;
    put("k.cl", kernel_source);
    ck_assert_ptr_null(karat_program_compile("k.cl", NULL, &error));
    assert_has(keep(error), "must leave one case");
    KaratProgram *program = karat_program_compile("k.cl", targets[row], NULL);
    ck_assert(program && karat_program_verify(program, NULL));
    ck_assert(karat_program_expect(program, "maps: \"x * x\" op fmul in square < k", NULL));
    ck_assert(!karat_program_expect(program, "unmapped: \"x * x\"", &error));
    assert_has(keep(error), "[unmapped]");
    ck_assert(!karat_program_expect(program, "opt: 2", NULL));
    ck_assert(karat_program_verify(program, NULL));
    assert_has(karat_program_text(program, "ir", NULL), "fmul float");

    size_t index = 0;
    while (!strstr(karat_program_instruction(program, index), "mul"))
        index++;
    KaratFrame frame;
    ck_assert(karat_program_frame(program, index, 1, &frame) &&
              !karat_program_frame(program, index, 2, &frame));
    ck_assert_uint_eq(frame.line, karat_source_line("k.cl", "= square(", NULL));
    ck_assert_ptr_null(
        karat_program_instruction(program, karat_program_instruction_count(program)));
    karat_program_free(program);
}

TEST(the_library_gives_a_failed_compile_as_an_error) {
    char *error = NULL;
    put("k.comp", "#version 450\nvoid main() { oops; }\n");
    ck_assert_ptr_null(karat_program_compile("k.comp", NULL, &error));
    assert_has(keep(error), "k.comp:2: error: ");
    put("k.comp",
        "#version 450\nlayout(binding = 0) buffer A { int a; };\nvoid main() { a = 1; }\n");
    KaratProgram *program = karat_program_compile("k.comp", NULL, NULL);
    ck_assert(program && karat_program_expect(program, "maps: \"a = 1\" op store", NULL));
    karat_program_free(program);
}

TEST(the_library_reads_a_program_from_memory) {
    char *error = NULL;
    g_autofree char *bytes = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(project_path("tests/data/faults/multiline-call/wrong.spv"),
                                  &bytes, &size, NULL));
    KaratProgram *program = karat_program_read(
        bytes, size, project_path("tests/data/faults/multiline-call/k.comp"), 0, NULL);
    ck_assert(program && !karat_program_verify(program, &error));
    assert_has(keep(error), "[call-site]");
    ck_assert(!karat_program_expect(program, "budget: bindings=9", NULL));
    karat_program_free(program);
    ck_assert_ptr_null(karat_program_read(bytes, size / 2 + 1, NULL, 0, &error));
    assert_has(keep(error), "cut");
}

TEST(the_library_compares_and_updates_a_golden) {
    char *error = NULL;
    ck_assert(!karat_golden_compare("new/k.code", "a\n", NULL));
    ck_assert(karat_golden_update("new/k.code", "a\n", NULL) &&
              karat_golden_compare("new/k.code", "a\r\n", NULL));
    ck_assert(!karat_golden_compare("new/k.code", "b\n", &error));
    assert_has(keep(error), "-a\n+b");
}

static char *count_and_give(void *calls) {
    ++*(int *)calls;
    return strdup("text\n");
}

TEST(a_dump_that_is_off_builds_no_text) {
    int calls = 0;
    KaratDump *dump = karat_dump_open(NULL, "k");
    karat_dump_pass(dump, "first", "ir", count_and_give, &calls);
    ck_assert(karat_dump_close(dump, NULL) && calls == 0);

    dump = karat_dump_open("dumps", "matmul<f32>/tile");
    karat_dump_pass(dump, "first", "ir", count_and_give, &calls);
    karat_dump_pass(dump, "second", "ir", count_and_give, &calls);
    ck_assert(karat_dump_close(dump, NULL) && calls == 2);
    ck_assert_str_eq(get("dumps/matmul_f32__tile/index.txt"),
                     "changed  0001-first.ir\nsame     0002-second.ir\n");
}
