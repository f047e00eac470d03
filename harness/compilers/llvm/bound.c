// clang compiles an AMDGPU kernel for at most 256 units unless it says more, so a larger cube would
// never launch. A runtime that knows the cube compiles for it, and so does karat.
#include <inttypes.h>

#include "compilers/llvm/job.h"

#define BOUND "amdgpu-flat-work-group-size"

enum { CLANG_DEFAULT = 256, LARGEST_CUBE = 1024 };

static bool has_default_bound(LLVMValueRef function) {
    LLVMAttributeRef bound =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, BOUND, strlen(BOUND));
    unsigned length = 0;
    const char *text = bound ? LLVMGetStringAttributeValue(bound, &length) : "";
    return length == strlen("1,256") && memcmp(text, "1,256", length) == 0;
}

// The module does not tell the default from the same bound in the source.
static bool states_bound(const Source *source) {
    for (uint32_t line = 1; line <= source_line_count(source); line++)
        if (g_regex_match_simple("amdgpu_flat_work_group_size\\s*\\(\\s*1\\s*,\\s*(256|[^\\d\\s])",
                                 source_line_code(source, line), G_REGEX_RAW, 0))
            return true;
    return false;
}

void llvm_fit_bounds(const LlvmJob *job) {
    const int64_t *dim = job->settings->cube_dim;
    const int64_t units = figure_times(figure_times(dim[0], (uint64_t)dim[1]), (uint64_t)dim[2]);
    if (units <= CLANG_DEFAULT || states_bound(job->settings->source))
        return;
    g_autofree char *text = g_strdup_printf("1,%" PRId64, MIN(units, LARGEST_CUBE));
    FOR_EACH_FUNCTION (function, job->module)
        if (has_default_bound(function))
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    LLVMCreateStringAttribute(job->context, BOUND, strlen(BOUND),
                                                              text, (unsigned)strlen(text)));
}
