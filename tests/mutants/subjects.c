// The artifacts to change: those of a suite's cases.
#include "base/bounds.h"
#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "tests/mutants/changes.h"

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

const MutantFormat mutant_formats[] = {
    {"spirv", &spirv_format, NULL, mutate_word, describe_spirv, NULL},
    {"elf", &elf_format, NULL, mutate_byte, describe_elf, NULL},
    {"ptx", &ptx_format, NULL, mutate_token, describe_ptx, NULL},
    {"llvm", &llvm_format, FLAGS("-S", "-emit-llvm", "-mllvm", "-amdgpu-internalize-symbols"),
     mutate_token, describe_llvm, NULL},
    {"text", &text_format, FLAGS("-E", "-cl-no-stdinc"), mutate_token, describe_generated, NULL},
    {"sass", &elf_format, NULL, mutate_byte, describe_elf, &sass_target},
    {0},
};

static GBytes *compile_with_clang(const Settings *settings, const char *const *flags) {
    static const char *const debug_flags[] = {
        [DEBUG_NONE] = "-g0", [DEBUG_LINES] = "-gline-tables-only", [DEBUG_FULL] = "-g"};
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    if (!scratch || !g_str_has_suffix(source_path(settings->source), ".cl"))
        return NULL;
    g_autofree char *output = g_build_filename(scratch->path, "out", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, KARAT_LLVM_BINDIR "/clang", "--target=amdgcn-amd-amdhsa",
                            "-nogpulib", settings->opt > 0 ? "-O2" : "-O0",
                            debug_flags[settings->debug], source_path(settings->source), "-o",
                            output, "-fdebug-compilation-dir", settings->root, NULL);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(Process) process =
        process_run(&(Command){.arguments = (const char *const *)arguments}, NULL);
    g_autofree char *text = process && process_succeeded(process)
                                ? file_read_text(output, MAX_ARTIFACT_BYTES, "an artifact", NULL)
                                : NULL;
    if (!text)
        return NULL;
    // Half of a small kernel's tokens would be in the markers of the built-in macros.
    char *kept = regex_replace(text, "^# \\d+ \"<.*\\n", "");
    return g_bytes_new_take(kept, strlen(kept));
}

static void subject_free(void *data) {
    Subject *subject = data;
    g_clear_pointer(&subject->artifact.bytes, g_bytes_unref);
    g_free(subject);
}

static Subject *subject_new(const MutantFormat *format, const Settings *settings) {
    Subject *subject = g_new(Subject, 1);
    *subject = (Subject){format, settings, *settings, {.format = format->format}};
    if (format->target) {
        subject->retargeted.target = format->target;
        settings = subject->settings = &subject->retargeted;
    }
    if (format->clang_flags) {
        subject->artifact.bytes = compile_with_clang(settings, format->clang_flags);
        return subject;
    }
    g_autoptr(Build) build = build_new(settings, &(BuildOptions){0});
    const Artifact *made = &build->compiled->artifact;
    if (build->program && made->format == format->format) {
        subject->artifact.bytes = g_bytes_ref(made->bytes);
        subject->artifact.environment = g_intern_string(made->environment);
    }
    return subject;
}

// clang's artifacts are all for one target, and its generated text always has lines.
static bool suits(const MutantFormat *format, const Case *test) {
    if (format->target)
        return test->axes.target == format->target->last_step->from;
    return !format->clang_flags ||
           (g_str_has_prefix(test->key, "amdgpu") &&
            (!format->format->is_source || test->axes.debug == DEBUG_LINES));
}

GPtrArray *subjects_new(const GPtrArray *cases, const MutantFormat *format, guint stride) {
    GPtrArray *subjects = g_ptr_array_new_with_free_func(subject_free);
    for (guint i = 0; i < cases->len; i += stride) {
        const Case *test = cases->pdata[i];
        if (!suits(format, test))
            continue;
        Subject *subject = subject_new(format, case_settings(test));
        if (subject->artifact.bytes &&
            mutant_judge(subject, subject->artifact.bytes) == MUTANT_SURVIVED)
            g_ptr_array_add(subjects, subject);
        else
            subject_free(subject);
    }
    return subjects;
}
