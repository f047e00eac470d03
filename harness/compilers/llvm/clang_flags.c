// karat runs clang as far as unoptimised IR, and then LLVM itself. A flag that only clang's own use
// of LLVM would read is therefore honoured here or in the Tuning, or refused.
#include "compilers/llvm/job.h"

#include "base/files.h"
#include "base/text.h"
#include "bridge/clang.h"

// Arguments of `clang -cc1` that never reach the IR.
static const char *const beyond_the_ir[] = {
    // what to write
    "-triple",
    "-emit-*",
    "-E",
    "-M",
    "-MM",
    "-analyze",
    "-flto*",
    "-ffat-lto-objects",
    "-fembed-bitcode*",
    "-fembed-offload-object=*",
    "-fthinlto-index=*",
    "-save-temps*",
    "-mlink-bitcode-file",
    "-mlink-builtin-bitcode",
    "-load",
    "-dependency-file",
    "-opt-record-file",
    "-Rpass*",
    "-stack-usage-file",
    "-ftime-report*",
    "-ftime-trace*",
    // the optimiser
    "-disable-llvm-*",
    "-fdebug-pass-manager",
    "-llvm-verify-each",
    "-fsanitize=*",
    "-fsanitize-coverage*",
    "-fprofile-*",
    "-coverage-*",
    "-fmemory-profile*",
    "-fpseudo-probe-for-profiling",
    "-fveclib=*",
    "-floop-interchange",
    "-fexperimental-loop-fusion",
    "-fjmc",
    "-fexperimental-sanitize-metadata*",
    // the back end
    "-mrelocation-model",
    "-mcmodel=*",
    "-mlarge-data-threshold=*",
    "-mfloat-abi",
    "-target-abi",
    "-fbasic-block-*",
    "-fsplit-machine-functions",
    "-fpartition-static-data-sections",
    "-fno-unique-section-names",
    "-funique-basic-block-section-names",
    "-fseparate-named-sections",
    "-fno-zero-initialized-in-bss",
    "-fno-use-init-array",
    "-femulated-tls",
    "-enable-tlsdesc",
    "-mtls-size=*",
    "-fstack-size-section",
    "-fforce-dwarf-frame",
    "-falign-loops=*",
    "-fbinutils-version=*",
    "-no-integrated-as",
    "-mrelax-all",
    "-mrelax-relocations=*",
    "-mnoexecstack",
    "--crel",
    "-fexperimental-call-graph-section",
    "-fms-hotpatch",
    "-exception-model=*",
    // its debug info
    "-debug-info-macro",
    "-split-dwarf-*",
    "-debugger-tuning=*",
    "-gstrict-dwarf",
    "--compress-debug-sections*",
    "-gdwarf64",
    "-femit-debug-entry-values",
    "-fno-dwarf-directory-asm",
    "-femit-dwarf-unwind=*",
    "--gsframe",
};

// These take their value as the next argument.
static const char *const with_a_value[] = {"-triple",     "-target-cpu", "-target-feature",
                                           "-target-abi", "-mfloat-abi", "-mrelocation-model",
                                           "-mllvm",      "-D",          "-I",
                                           NULL};

// An argument and its value are one string, with a space between.
static GPtrArray *cc1_arguments(const GPtrArray *arguments) {
    g_autoptr(GString) words = g_string_new(NULL);
    bridge_clang_arguments(strings_vector(arguments), sink_into(words));
    GPtrArray *found = strings_new();
    for (const char *at = words->str; at < words->str + words->len; at += strlen(at) + 1) {
        const char *name = at;
        const bool has_value =
            g_strv_contains(with_a_value, at) && at + strlen(at) + 1 < words->str + words->len;
        at += has_value ? strlen(at) + 1 : 0;
        g_ptr_array_add(found, has_value ? g_strconcat(name, " ", at, NULL) : g_strdup(name));
    }
    return found;
}

static bool is_beyond_the_ir(const char *argument) {
    // A flag that turns debug info on brings the usual tuning with it.
    if (g_str_equal(argument, "-debugger-tuning=gdb"))
        return false;
    g_autofree char *name = g_strndup(argument, strcspn(argument, " "));
    for (size_t i = 0; i < G_N_ELEMENTS(beyond_the_ir); i++)
        if (path_matches(beyond_the_ir[i], name))
            return true;
    return false;
}

static void take_machine(LlvmJob *job, const char *argument) {
    Backend *backend = &job->backend;
    if (g_str_has_prefix(argument, "-target-cpu "))
        backend->cpu = g_intern_string(strchr(argument, ' ') + 1);
    if (g_str_has_prefix(argument, "-target-feature ")) {
        g_autofree char *features = g_strconcat(backend->features, *backend->features ? "," : "",
                                                strchr(argument, ' ') + 1, NULL);
        backend->features = g_intern_string(features);
    }
}

bool llvm_check_clang_flags(LlvmJob *job, const GPtrArray *plain, const GPtrArray *arguments) {
    if (job->settings->flags->len == 0)
        return true;
    g_autoptr(GPtrArray) usual = cc1_arguments(plain);
    g_autoptr(GPtrArray) given = cc1_arguments(arguments);
    g_autoptr(GPtrArray) options = llvm_options(job->settings);
    for (guint i = 0; i < given->len; i++) {
        const char *argument = given->pdata[i];
        if (strings_contain(usual, argument))
            continue;
        take_machine(job, argument);
        // The driver makes LLVM options of some flags, which only a new process could take.
        if (g_str_has_prefix(argument, "-mllvm ")
                ? strings_contain(options, strchr(argument, ' ') + 1)
                : !is_beyond_the_ir(argument))
            continue;
        findings_add(job->compilation->compiled->findings, CHECK_DIRECTIVE,
                     source_path(job->settings->source), 0,
                     "flags: the built-in compiler cannot honour what clang makes of them, '%s': "
                     "take the flag out, or run clang itself with `compiler: clang`",
                     argument);
        return false;
    }
    return true;
}
