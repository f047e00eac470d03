#include "compilers/compiler.h"

#include "compilers/external/external.h"
#include "compilers/last_step.h"
#include "compilers/llvm/llvm.h"
#include "compilers/spirv/spirv.h"

static const Compiler *const builtin_compilers[] = {
    &glsl_compiler, &hlsl_compiler, &spirv_assembly_compiler, &opencl_compiler, &llvm_ir_compiler,
};

const LinkedTool linked_tools[] = {
    {"llvm", llvm_version, true},
    {"clang", llvm_version, false},
    {"glslang", glslang_version, true},
    {"spirv-tools", spirv_tools_version, true},
    {0},
};

const Compiler *compiler_builtin(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(builtin_compilers); i++)
        if (g_strcmp0(builtin_compilers[i]->name, name) == 0)
            return builtin_compilers[i];
    return NULL;
}

static bool takes_last_step(const Compiler *compiler, const Target *target) {
    return target->last_step && !(compiler->output && compiler->output->is_source) &&
           compiler_reaches(compiler, target->last_step->from);
}

bool compiler_reaches(const Compiler *compiler, const Target *target) {
    if (takes_last_step(compiler, target))
        return true;
    const Format *output = compiler->output;
    return !output || output == target->format || output->stands_for == target->format ||
           output->needs_back_end || output->is_source;
}

bool compiler_has_ir(const Compiler *compiler) {
    return compiler->output && compiler->output->needs_back_end;
}

static const ExternalCompiler *validator_of(const Settings *settings, const Format *format) {
    for (guint i = 0; settings->validators && i < settings->validators->len; i++)
        if (((const ExternalCompiler *)settings->validators->pdata[i])->row.output == format)
            return settings->validators->pdata[i];
    return NULL;
}

static bool validate(Compilation *compilation, const Format *format, GBytes *bytes) {
    const ExternalCompiler *validator = validator_of(compilation->settings, format);
    compilation->compiled->validated = validator != NULL;
    compilation->compiled->is_unrepeatable |= validator != NULL;
    return !validator || external_validate(compilation, validator, bytes);
}

// The compiler itself works for the target before the last step.
static bool compile_in_steps(Compilation *compilation) {
    const Settings *settings = compilation->settings;
    if (!takes_last_step(settings->compiler, settings->target))
        return settings->compiler->compile(compilation);
    Settings earlier = *settings;
    earlier.target = settings->target->last_step->from;
    compilation->settings = &earlier;
    const bool is_made = settings->compiler->compile(compilation);
    compilation->settings = settings;
    return is_made && last_step_run(compilation);
}

Compiled *compile(Compilation compilation) {
    const Compiler *compiler = compilation.settings->compiler;
    Compiled *compiled = compilation.compiled = compiled_new();
    compiled->lists_includes = compiler->lists_includes;
    compilation.wants_module = validator_of(compilation.settings, &llvm_format) != NULL;
    if (!compile_in_steps(&compilation) ||
        (compiled->module && !validate(&compilation, &llvm_format, compiled->module)) ||
        (compiled->artifact.bytes &&
         !validate(&compilation, compiled->artifact.format, compiled->artifact.bytes)))
        g_clear_pointer(&compiled->artifact.bytes, g_bytes_unref);
    return compiled;
}

bool compile_needs_new_process(const Settings *settings) {
    return settings->compiler->sets_options && settings->compiler->sets_options(settings);
}

bool compile_forks(const Settings *settings) {
    return settings->compiler->forks && settings->compiler->forks(settings);
}

bool compile_spoiled_process(const Settings *settings) {
    return compile_needs_new_process(settings) || llvm_gave_up();
}
