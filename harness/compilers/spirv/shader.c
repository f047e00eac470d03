// GLSL and HLSL, through glslang.
#include "base/bounds.h"
#include "base/files.h"
#include "base/inputs.h"
#include "base/path_join.h"
#include "base/text.h"
#include "bridge/glslang.h"
#include "compilers/spirv/job.h"
#include "source/stage.h"

typedef struct Includes {
    Compilation *compilation;
    GStringChunk *strings;
    // glslang tries a failed `#include "…"` again as `#include <…>`, and shows only that answer.
    const char *refusal;
} Includes;

static char *find_include(const Settings *settings, const char *name, const char *includer) {
    g_autofree char *including = includer ? path_join(includer, settings->root) : NULL;
    g_autofree char *beside = including ? g_path_get_dirname(including) : NULL;
    for (guint i = beside ? 0 : 1; i <= settings->includes->len; i++) {
        g_autofree char *path = path_join(name, i == 0 ? beside : settings->includes->pdata[i - 1]);
        inputs_note_file(path);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static const char *for_glslang(const Includes *includes, const char *text) {
    g_autofree char *escaped = ascii_escape(text);
    return g_string_chunk_insert_const(includes->strings, escaped);
}

static GlslangFile refuse(Includes *includes, char *why) {
    includes->refusal = for_glslang(includes, why);
    g_free(why);
    return (GlslangFile){NULL, includes->refusal};
}

static GlslangFile include(void *data, const char *escaped_name, const char *escaped_includer,
                           size_t depth) {
    g_autofree char *name = ascii_restore(escaped_name);
    g_autofree char *includer = escaped_includer ? ascii_restore(escaped_includer) : NULL;
    Includes *includes = data;
    const Settings *settings = includes->compilation->settings;
    if (includes->refusal)
        return (GlslangFile){NULL, includes->refusal};
    if (depth > MAX_INCLUDE_DEPTH)
        return refuse(includes, compile_too_deep(name));
    g_autofree char *path = find_include(settings, name, includer);
    if (!path)
        return (GlslangFile){NULL, "there is no such file"};
    compiled_add_dependency(includes->compilation->compiled, path);
    g_autofree char *shown = compile_path(settings, path);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = file_read_text(path, MAX_SOURCE_BYTES, "a source", &error);
    if (!text)
        return refuse(includes, text_replace(error->message, path, shown));
    return (GlslangFile){for_glslang(includes, shown), for_glslang(includes, text)};
}

static char *preamble_for(const Settings *settings) {
    GString *preamble = g_string_new(NULL);
    // This also lets each line name its file.
    if (settings->compiler == &glsl_compiler)
        g_string_append(preamble, "#extension GL_GOOGLE_include_directive : enable\n");
    for (guint i = 0; i < settings->defines->len; i++) {
        const char *define = settings->defines->pdata[i];
        const int name_length = (int)strcspn(define, "=");
        g_string_append_printf(preamble, "#define %.*s %s\n", name_length, define,
                               define[name_length] ? define + name_length + 1 : "1");
    }
    return g_string_free(preamble, FALSE);
}

static uint32_t debug_switches(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    if (settings->debug == DEBUG_NONE)
        return 0;
    if (settings->spirv_debug == SPIRV_DEBUG_OPLINE ||
        (settings->spirv_debug == SPIRV_DEBUG_AUTO && settings->debug == DEBUG_LINES))
        return GLSLANG_DEBUG;
    if (settings->device.non_semantic_info)
        return GLSLANG_DEBUG | GLSLANG_NON_SEMANTIC;
    findings_add(compilation->compiled->findings, CHECK_DEVICE, source_path(settings->source), 0,
                 "the device '%s' lacks non_semantic_info, so the debug info is OpLine",
                 settings->device.name)
        ->severity = SEVERITY_WARNING;
    return GLSLANG_DEBUG;
}

static void append_option(GString *command, const char *option, const char *value) {
    g_autofree char *word = g_strconcat(option, value, NULL);
    shell_append(command, word);
}

static void note_command(const SpirvJob *job, const GlslangInput *input) {
    const Settings *settings = job->settings;
    GString *command = job->command;
    g_string_append_printf(command, " glslangValidator --quiet -V --target-env %s -S %s -Od%s%s%s",
                           settings->arch, input->stage,
                           input->switches & GLSLANG_HLSL ? " -D" : "",
                           input->switches & GLSLANG_DEBUG ? " -g" : "",
                           input->switches & GLSLANG_NON_SEMANTIC ? " -gVS" : "");
    shell_append(command, "-e");
    shell_append(command, input->entry);
    if (!(input->switches & GLSLANG_HLSL)) {
        shell_append(command, "--source-entrypoint");
        shell_append(command, input->entry);
    }
    spirv_job_append_front_flags(job);
    for (guint i = 0; i < settings->defines->len; i++) {
        const char *define = settings->defines->pdata[i];
        g_autofree char *valued = g_strconcat(define, strchr(define, '=') ? "" : "=1", NULL);
        append_option(command, "-D", valued);
    }
    for (guint i = 0; i < settings->includes->len; i++) {
        g_autofree char *folder = compile_path(settings, settings->includes->pdata[i]);
        append_option(command, "-I", folder);
    }
    g_autofree char *name = ascii_restore(input->file.name);
    shell_append(command, name);
    g_string_append(command, " -o \"$t\"");
    g_autofree char *alone = g_strconcat(command->str, ")", NULL);
    observer_checkpoint(job->compilation->observer, path_extension(name),
                        source_bytes(settings->source), alone);
}

static bool run_glslang(SpirvJob *job, const GlslangInput *input) {
    Compilation *compilation = job->compilation;
    g_autoptr(GString) log = g_string_new(NULL);
    GString *words = g_string_new(NULL);
    const bool compiled = bridge_glslang_compile(input, sink_into(words), sink_into(log));
    g_autoptr(GBytes) module = g_string_free_to_bytes(words);
    job->module = ascii_restore_module(module);
    g_autofree char *messages = ascii_restore(log->str);
    g_string_append(compilation->compiled->logs[STAGE_FRONT_END], messages);
    // For HLSL this is only a warning, and the kernel is empty.
    if (strstr(log->str, " stage: Entry point not found")) {
        g_autofree char *summary =
            g_strdup_printf("there is no entry point '%s': name it with `entry:`", input->entry);
        return compilation_fail(compilation, summary);
    }
    return compiled || compilation_fail(compilation, NULL);
}

static bool compile_shader(Compilation *compilation, SpirvInput kind) {
    static const uint32_t spirv_minors[] = {0, 3, 5, 6};
    const Settings *settings = compilation->settings;
    g_auto(SpirvJob) job = {0};
    if (!spirv_job_init(&job, compilation, kind))
        return false;
    job.switches |= kind == TAKES_HLSL ? GLSLANG_MAP_BINDINGS : 0;
    g_autofree char *name = compile_path(settings, source_path(settings->source));
    g_autofree char *preamble = preamble_for(settings);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    Includes includes = {.compilation = compilation, .strings = strings};
    const uint32_t vulkan_minor = (uint32_t)g_ascii_digit_value(settings->arch[strlen("vulkan1.")]);
    const GlslangInput input = {
        .file = {for_glslang(&includes, name),
                 for_glslang(&includes, source_text(settings->source))},
        .preamble = for_glslang(&includes, preamble),
        .stage = shader_stage_extensions[settings->stage
                                             ? word_index(settings->stage, shader_stage_names)
                                             : 0],
        .entry = settings->entry ? settings->entry : "main",
        .vulkan_minor = vulkan_minor,
        .spirv_minor = spirv_minors[MIN(vulkan_minor, G_N_ELEMENTS(spirv_minors) - 1)],
        .switches =
            job.switches | debug_switches(compilation) | (kind == TAKES_HLSL ? GLSLANG_HLSL : 0),
        .include = include,
        .data = &includes,
    };
    note_command(&job, &input);
    return run_glslang(&job, &input) && spirv_job_finish(&job, "glslang");
}

static bool compile_glsl(Compilation *compilation) {
    return compile_shader(compilation, TAKES_GLSL);
}

static bool compile_hlsl(Compilation *compilation) {
    return compile_shader(compilation, TAKES_HLSL);
}

const Compiler glsl_compiler = {"builtin-glsl", &spirv_format, compile_glsl,
                                .lists_includes = true};
const Compiler hlsl_compiler = {"builtin-hlsl", &spirv_format, compile_hlsl,
                                .lists_includes = true};
