// A file compiles the same after many others, when clang's prelude is precompiled, as on its own.
#include "tests/e2e/samples.h"

enum { EARLIER = 6 };

static void put_earlier(const char *directives) {
    for (int i = 0; i < EARLIER; i++)
        put(format("fixtures/a%d.cl", i), format("%s\nkernel void k() {}\n", directives));
}

static const char *const bodies[] = {
    "p->x = dot((float4)M_PI_F, (float4)(N + __COUNTER__)) + (uint)get_local_id(0) + FLT_MAX;",
    "char names[] = __FILE__ __BASE_FILE__; p->x = names[(int)p->x] + __INCLUDE_LEVEL__;",
    "#if __has_builtin(__builtin_clz) && defined(cl_khr_fp64)\np->x = __builtin_clz(p->x);\n#endif",
    "#undef M_PI_F\n#define M_PI_F 3\np->x = M_PI_F; barrier(CLK_LOCAL_MEM_FENCE);",
    "#define M_PI_F 3\np->x = M_PI_F;",
    "#include \"inner.h\"",
};

TEST_EACH(a_prelude_changes_no_byte_of_a_module, bodies) {
    const char *directives = "//@ targets: amdgpu nvptx cpu\n//@ debug: full\n//@ define: N=3";
    put_earlier(directives);
    put("fixtures/inner.h", "#define STOP __asm__(\"\");\nSTOP\n");
    put("fixtures/z.cl", format("%s\nstruct Cell { float x; };\n"
                                "kernel void k(global struct Cell *p) {\n%s\n}\n",
                                directives, bodies[row]));
    karat(0, "run --no-golden -j1 --dump-dir alone z.cl");
    karat(0, "run --no-golden -j1 --dump-dir after");
    assert_has(sh("find alone -name input.ll").out, "z.cl");
    assert_exit(0,
                sh("cd alone && for case in *; do diff -r $case ../after/$case || exit 1; done"));
    const char *log = karat(0, "show -k log z.cl");
    assert_has(karat(0, "show -k log '*.cl'"), log);
}

TEST(the_cache_knows_what_a_prelude_read) {
    put_earlier("//@ targets: cpu");
    karat(0, "update -j1");
    put("opencl-c-base.h", "#error shadowed\n");
    assert_has(karat(1, "run"), "0 passed, 6 failed");
}
