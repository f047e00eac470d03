// OpenCL C, through clang.
#include "compilers/llvm/job.h"

#include "base/bounds.h"
#include "base/inputs.h"
#include "base/path_join.h"
#include "base/text.h"
#include "compilers/llvm/prelude.h"

typedef struct Includes {
    Compilation *compilation;
    GHashTable *checked; // by path. Not the dependencies: a second parse must refuse them again
    char *refusal;
} Includes;

static const char *check_include(void *data, const char *name, unsigned depth) {
    Includes *includes = data;
    Compilation *compilation = includes->compilation;
    if (includes->refusal)
        return includes->refusal;
    if (depth > MAX_INCLUDE_DEPTH) {
        includes->refusal = compile_too_deep(name);
        return includes->refusal;
    }
    g_autofree char *path = path_join(name, compilation->settings->root);
    compiled_add_dependency(compilation->compiled, path);
    if (!g_hash_table_add(includes->checked, g_strdup(path)))
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_load(path, NULL, &error);
    if (!source)
        includes->refusal = text_replace(error->message, path, name);
    return includes->refusal;
}

static void note_look(void *data, const char *path) {
    Compilation *compilation = ((Includes *)data)->compilation;
    if (!path) {
        compilation->compiled->is_unrepeatable = true;
        return;
    }
    const char *root = compilation->settings->root;
    g_autofree char *joined = g_path_is_absolute(path) ? NULL : g_build_filename(root, path, NULL);
    inputs_note_file(joined ? joined : path);
}

static void add(GPtrArray *arguments, const char *option, const char *value) {
    g_ptr_array_add(arguments, g_strconcat(option, value, NULL));
}

static void add_debug_options(GPtrArray *arguments, const LlvmJob *job) {
    if (job->settings->debug == DEBUG_LINES)
        add(arguments, "-gline-tables-only", NULL);
    if (job->settings->debug != DEBUG_FULL)
        return;
    add(arguments, "-g", NULL);
    if (job->backend.embeds_source) {
        add(arguments, "-gdwarf-5", NULL);
        add(arguments, "-gembed-source", NULL);
    } else {
        // Without this, optimised PTX gets only lines.
        add(arguments, "--cuda-noopt-device-debug", NULL);
    }
}

static void add_target_options(GPtrArray *arguments, const Backend *backend) {
    backend_add_clang_options(backend, arguments);
    // Every target can compute with these, though clang does not offer them on all.
    add(arguments, "-Xclang=-cl-ext=+cl_khr_fp16,+cl_khr_fp64,+__opencl_c_fp64", NULL);
    if (backend->libclc)
        add(arguments, "-nogpulib", NULL);
}

// The command line that the stock clang would get.
static GPtrArray *clang_arguments(const LlvmJob *job, bool with_flags) {
    // Kernel arguments' names and types are what the interface is read from.
    static const char *const fixed[] = {
        (KARAT_LLVM_BINDIR "/clang"), "--no-default-config",         "-nostdlibinc",
        "-cl-kernel-arg-info",        "-fno-discard-value-names",    "-fno-caret-diagnostics",
        "-fno-color-diagnostics",     "-fno-diagnostics-fixit-info", "-fno-ident"};
    const Settings *settings = job->settings;
    GPtrArray *arguments = strings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        add(arguments, fixed[i], NULL);
    add(arguments, "-resource-dir=", KARAT_CLANG_RESOURCE_DIR);
    add_target_options(arguments, &job->backend);
    g_ptr_array_add(arguments, g_strdup_printf("-O%u", settings->opt));
    if (settings->pipeline)
        add(arguments, "-Xclang=-disable-O0-optnone", NULL);
    add_debug_options(arguments, job);
    add(arguments, "-ffile-compilation-dir=", settings->root);
    for (guint i = 0; i < settings->defines->len; i++)
        add(arguments, "-D", settings->defines->pdata[i]);
    for (guint i = 0; i < settings->includes->len; i++) {
        g_autofree char *folder = compile_path(settings, settings->includes->pdata[i]);
        add(arguments, "-I", folder);
    }
    for (guint i = 0; with_flags && i < settings->flags->len; i++)
        add(arguments, settings->flags->pdata[i], NULL);
    add(arguments, "-xcl", NULL);
    g_ptr_array_add(arguments, compile_path(settings, source_path(settings->source)));
    return arguments;
}

static void start_command(LlvmJob *job, GPtrArray *arguments) {
    static const char *const unoptimised_ir[] = {"-Xclang=-disable-llvm-passes", "-emit-llvm", "-c",
                                                 "-o", "-"};
    g_autoptr(GPtrArray) stage = g_ptr_array_new();
    g_ptr_array_extend(stage, arguments, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(unoptimised_ir); i++)
        g_ptr_array_add(stage, (char *)unoptimised_ir[i]);
    g_ptr_array_add(stage, NULL);
    llvm_command_start(job, (const char *const *)stage->pdata);
}

static void parse_once(LlvmJob *job, ClangInput input) {
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Includes includes = {.compilation = job->compilation, .checked = checked};
    input.data = &includes;
    job->module = bridge_clang_compile(&input, job->context, &job->tuning, llvm_job_log(job));
    g_free(includes.refusal);
}

// A result must not depend on the cases before it. A prelude could show in a message, and does in
// the source offsets of `!srcloc`, so such a compile is made again without it.
static bool parse_with_prelude(LlvmJob *job, ClangInput input) {
    input.data = &(Includes){.compilation = job->compilation}; // for note_look; it includes nothing
    // A flag could make clang do something before the first line that a prelude does not keep.
    if (job->settings->flags->len > 0 || !(input.prelude = prelude_find(&input)))
        return false;
    GString *log = job->compilation->compiled->logs[job->stage];
    const size_t logged = log->len;
    parse_once(job, input);
    if (job->module && log->len == logged && !llvm_has_source_offsets(job->module))
        return true;
    prelude_give_up(&input);
    g_string_truncate(log, logged);
    llvm_job_renew_context(job);
    return false;
}

static void parse(LlvmJob *job, GPtrArray *arguments) {
    // The bytes as saved, so that the checksum and the embedded text are the file's.
    GBytes *bytes = source_bytes(job->settings->source);
    const ClangInput input = {
        .arguments = strings_vector(arguments),
        .folder = job->settings->root,
        .file = arguments->pdata[arguments->len - 1],
        .text = g_bytes_get_data(bytes, NULL),
        .size = g_bytes_get_size(bytes),
        .include = check_include,
        .look = note_look,
    };
    if (!parse_with_prelude(job, input))
        parse_once(job, input);
}

static bool run_clang(LlvmJob *job, G_GNUC_UNUSED const void *data) {
    g_autoptr(GPtrArray) arguments = clang_arguments(job, true);
    g_autoptr(GPtrArray) plain = clang_arguments(job, false);
    start_command(job, arguments);
    if (!llvm_check_clang_flags(job, plain, arguments) || !llvm_apply_options(job))
        return false;
    llvm_job_pass_turn(job);
    parse(job, arguments);
    if (!job->module)
        return compilation_fail(job->compilation, NULL);
    llvm_unwrap_kernels(job->module);
    llvm_fit_bounds(job);
    // clang marks a CPU's kernels as SPIR's, which only the x86 back end accepts.
    FOR_EACH_FUNCTION (function, job->module)
        if (llvm_is_kernel(function) && !LLVMGetFirstUse(function))
            LLVMSetFunctionCallConv(function, job->backend.kernel_convention);
    llvm_job_step(job, "clang", true);
    return llvm_optimise(job, true);
}

static bool compile_opencl(Compilation *compilation) {
    return llvm_compile(llvm_job_new(compilation), run_clang, NULL);
}

const Compiler opencl_compiler = {"builtin-opencl",
                                  &llvm_format,
                                  compile_opencl,
                                  .lists_includes = true,
                                  .sets_options = llvm_sets_options,
                                  .forks = llvm_forks};
