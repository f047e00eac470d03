// ci/reference-suite, on a small suite whose goldens claim another glslang.
#include "tests/e2e/samples.h"

TEST(only_the_cases_of_a_tool_with_another_version_go_uncompared) {
    put("karat.yaml", "");
    put_opencl("//@ targets: amdgpu\n");
    put_glsl("");
    karat(0, "update");
    const char *script = format("%s %s", project_path("ci/reference-suite"), karat_path());
    put(SPIRV_GOLDEN ".code", "wrong\n");
    assert_lacks(assert_exit(1, sh("%s", script)).all, "not compared");

    edit("golden/TOOLCHAIN", "glslang: ", "glslang: 0.");
    const char *report = assert_exit(0, sh("%s", script)).all;
    assert_has(report, "goldens are for glslang 0.");
    assert_has(report, "not compared with their goldens: 1");
    put(AMDGPU_GOLDEN ".code", "wrong\n");
    assert_exit(1, sh("%s", script));
}
