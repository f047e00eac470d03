#include "source/language.h"

#include "base/files.h"
#include "base/text.h"
#include "source/module_header.h"
#include "source/stage.h"

#define EXTENSIONS(...) .extensions = ((const char *const[]){__VA_ARGS__, NULL})
#define C_SYNTAX                                                                                   \
    .comment = "//", .comment_open = "/*", .comment_close = "*/", .quotes = "\"'",                 \
    .syntax = &c_syntax
#define ASSEMBLY_SYNTAX                                                                            \
    .comment = ";", .quotes = "\"", .literals_span_lines = true, .syntax = &assembly_syntax

const Language languages[] = {
    {"glsl", "GLSL", shader_stage_extensions, .staged_extension = "glsl", C_SYNTAX,
     .compiler = "builtin-glsl", .has_stages = true, .sample = "#version 450\nvoid main() {}\n"},
    {"hlsl", "HLSL", EXTENSIONS("hlsl"), C_SYNTAX, .compiler = "builtin-hlsl", .has_stages = true},
    {"spvasm", "SPIR-V assembly", EXTENSIONS("spvasm"), ASSEMBLY_SYNTAX,
     .compiler = "builtin-spvasm", .read_header = spirv_assembly_header},
    {"opencl", "OpenCL C", EXTENSIONS("cl"), C_SYNTAX, .compiler = "builtin-opencl",
     .is_portable = true,
     .sample = "kernel void trial(global float *x) { x[get_global_id(0)] *= 2.0f; }\n"},
    {"llvm", "LLVM IR", EXTENSIONS("ll"), ASSEMBLY_SYNTAX, .compiler = "builtin-llvm",
     .read_header = llvm_ir_header},
    {"cuda", "CUDA", EXTENSIONS("cu"), C_SYNTAX, .compiler = "nvcc"},
    {"hip", "HIP", EXTENSIONS("hip"), C_SYNTAX, .compiler = "clang"},
    {0},
};

static const Language unknown_language = {"unknown", "this kind of file", C_SYNTAX};

static bool has_staged_name(const Language *language, const char *path) {
    return language->staged_extension &&
           word_equal(path_extension(path), language->staged_extension) && shader_stage_of(path);
}

const Language *language_of(const GPtrArray *own, const char *path) {
    const char *extension = path_extension(path);
    for (guint i = 0; own && i < own->len; i++)
        if (word_index(extension, ((const Language *)own->pdata[i])->extensions) >= 0)
            return own->pdata[i];
    for (const Language *language = languages; language->name; language++)
        if (word_index(extension, language->extensions) >= 0 || has_staged_name(language, path))
            return language;
    return &unknown_language;
}

const Language *language_named(const GPtrArray *own, const char *name, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; own && i < own->len; i++)
        g_ptr_array_add(all, own->pdata[i]);
    for (const Language *language = languages; language->name; language++)
        g_ptr_array_add(all, (Language *)language);
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(names, g_strdup(((const Language *)all->pdata[i])->name));
    const int index = word_choose("language", name, strings_vector(names), error);
    return index < 0 ? NULL : all->pdata[index];
}

Language *language_new(const char *name, const char *const *extensions, const char *comment) {
    Language *language = g_new(Language, 1);
    *language = (Language){.name = g_strdup(name),
                           .extensions = (const char *const *)g_strdupv((char **)extensions),
                           .comment = g_strdup(comment),
                           .quotes = "\"",
                           .syntax = &plain_syntax};
    language->title = language->name;
    return language;
}

void language_free(Language *language) {
    g_free((char *)language->name);
    g_strfreev((char **)language->extensions);
    g_free((char *)language->comment);
    g_free(language);
}
