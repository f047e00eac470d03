#include "source/language.h"

#include "base/files.h"
#include "base/text.h"
#include "source/module_header.h"
#include "source/stage.h"

#define EXTENSIONS(...) .extensions = ((const char *const[]){__VA_ARGS__, NULL})
#define C_SYNTAX .comment = "//", .syntax = &c_syntax
#define PLAIN_C_SYNTAX C_SYNTAX, .declares_as_c = true
#define ASSEMBLY_SYNTAX .comment = ";", .syntax = &assembly_syntax

const Language languages[] = {
    {"glsl", "GLSL", shader_stage_extensions, .staged_extension = "glsl", PLAIN_C_SYNTAX,
     .compiler = "builtin-glsl", .has_stages = true, .sample = "#version 450\nvoid main() {}\n"},
    {"hlsl", "HLSL", EXTENSIONS("hlsl"), PLAIN_C_SYNTAX, .compiler = "builtin-hlsl",
     .has_stages = true},
    {"spvasm", "SPIR-V assembly", EXTENSIONS("spvasm"), ASSEMBLY_SYNTAX,
     .compiler = "builtin-spvasm", .read_header = spirv_assembly_header},
    {"opencl", "OpenCL C", EXTENSIONS("cl"), PLAIN_C_SYNTAX, .compiler = "builtin-opencl",
     .is_portable = true,
     .sample = "kernel void trial(global float *x) { x[get_global_id(0)] *= 2.0f; }\n"},
    {"llvm", "LLVM IR", EXTENSIONS("ll"), ASSEMBLY_SYNTAX, .compiler = "builtin-llvm",
     .read_header = llvm_ir_header},
    {"cuda", "CUDA", EXTENSIONS("cu"), C_SYNTAX, .compiler = "nvcc"},
    {"hip", "HIP", EXTENSIONS("hip"), C_SYNTAX, .compiler = "clang"},
    {"c", "C", EXTENSIONS("c"), PLAIN_C_SYNTAX},
    {"c++", "C++", EXTENSIONS("cpp", "cc", "cxx", "hpp", "hh", "hxx", "cuh"), C_SYNTAX},
    {"python", "Python", EXTENSIONS("py"), .comment = "#", .syntax = &python_syntax},
    {"rust", "Rust", EXTENSIONS("rs"), .comment = "//", .syntax = &rust_syntax},
    {"wgsl", "WGSL", EXTENSIONS("wgsl"), .comment = "//", .syntax = &wgsl_syntax},
    {"slang", "Slang", EXTENSIONS("slang"), C_SYNTAX},
    {"metal", "Metal", EXTENSIONS("metal"), C_SYNTAX},
    {0},
};

static const Language header_language = {"header", "a header", EXTENSIONS("h", "glsl", "hlsli"),
                                         PLAIN_C_SYNTAX};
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
    return word_index(extension, header_language.extensions) >= 0 ? &header_language
                                                                  : &unknown_language;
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
