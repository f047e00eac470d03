// A toy compiler that is tested with libkarat. To build it against an installed karat:
//     cc toy_test.c $(pkg-config --cflags --libs karat check) -o toy_test && ./toy_test
#include <karat/check.h>
#include <stdio.h>

static const char source[] = "double.toy";

static char *copy_text(void *text) {
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

// The compiler: each line of the source becomes one PTX instruction, with a `.loc` before it.
static void compile(FILE *input, char *ptx, size_t size) {
    size_t length = (size_t)snprintf(ptx, size,
                                     ".version 8.0\n.target sm_90\n.file 1 \"%s\"\n"
                                     ".entry toy(.param .u64 .ptr .global x) {\n"
                                     ".reg .f32 %%f<2>; .reg .b64 %%rd<2>;\n"
                                     "ld.param.u64 %%rd1, [x];\n",
                                     source);
    char line[80];
    for (int number = 1; length < size && fgets(line, sizeof line, input); number++) {
        const char *instruction = strstr(line, "load")    ? "ld.global.f32 %f1, [%rd1]"
                                  : strstr(line, "scale") ? "mul.f32 %f1, %f1, 0f40000000"
                                                          : "st.global.f32 [%rd1], %f1";
        length += (size_t)snprintf(ptx + length, size - length, ".loc 1 %d 1\n%s;\n", number,
                                   instruction);
    }
    if (length < size)
        snprintf(ptx + length, size - length, "ret;\n}\n");

    // This costs nothing unless KARAT_DUMP_DIR is set.
    KaratDump *dump = karat_dump_open(NULL, "toy<f32>");
    karat_dump_pass(dump, "emit", "ptx", copy_text, ptx);
    karat_dump_close(dump, NULL);
}

START_TEST(instructions_keep_their_lines) {
    char ptx[1024];
    FILE *input = fopen(source, "r");
    ck_assert_ptr_nonnull(input);
    compile(input, ptx, sizeof ptx);
    fclose(input);

    KaratProgram *program = NULL;
    ck_assert_karat(
        program = karat_program_read(ptx, strlen(ptx), source, KARAT_UNOPTIMIZED, &karat_error));
    ck_assert_karat_verifies(program);
    ck_assert_karat_expects(program, "maps: \"scale x\" op fmul");
    ck_assert_karat_golden(program, "lines", "double.lines");
    karat_program_free(program);
}
END_TEST

START_TEST(the_launch_fits_the_device) {
    KaratDevice *device = karat_device_new(32);
    ck_assert_karat(karat_device_add_types(device, "nvptx", &karat_error));
    KaratKernel *kernel = karat_kernel_new("toy", device);
    karat_kernel_add(kernel, KARAT_BUFFER, "x", "f32", true);
    ck_assert_karat(karat_kernel_build(kernel, NULL, &karat_error));
    ck_assert_int_eq(karat_kernel_dynamic_meta_offset(kernel), 8);
    karat_kernel_free(kernel);
    karat_device_free(device);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("toy");
    tcase_add_test(tests, instructions_keep_their_lines);
    tcase_add_test(tests, the_launch_fits_the_device);
    Suite *suite = suite_create("toy");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
