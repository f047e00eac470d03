// The project's own check of its layout.
#include "tests/support/test.h"

static Outcome check_layout(void) {
    return sh("'%s' .", project_path("ci/check-layout"));
}

TEST(the_layout_check_finds_a_circle_and_a_way_to_llvm) {
    put("harness/check/rule.c", "#include \"formats/format.h\"\n");
    put("harness/formats/format.h", "#include \"model/program.h\"\n");
    put("harness/formats/reader.c", "#include <llvm-c/Core.h>\n");
    put("harness/model/program.h", "#include <glib.h>\n");
    assert_exit(0, check_layout());
    put("harness/model/program.c", "#include \"check/rules.h\"\n");
    assert_has(assert_exit(1, check_layout()).err, "in a circle");
    put("harness/model/program.c", "");
    put("harness/formats/format.h", "#include <llvm-c/Core.h>\n");
    assert_has(assert_exit(1, check_layout()).err,
               "check/rule.c reaches LLVM: formats/format.h > llvm-c/Core.h");
}
