#include "source/stage.h"

#include "base/files.h"
#include "base/text.h"

#define STAGES(X)                                                                                  \
    X("compute", "comp")                                                                           \
    X("vertex", "vert")                                                                            \
    X("fragment", "frag")                                                                          \
    X("geometry", "geom")                                                                          \
    X("tess-control", "tesc")                                                                      \
    X("tess-evaluation", "tese")                                                                   \
    X("mesh", "mesh")                                                                              \
    X("task", "task")                                                                              \
    X("ray-generation", "rgen")                                                                    \
    X("intersection", "rint")                                                                      \
    X("any-hit", "rahit")                                                                          \
    X("closest-hit", "rchit")                                                                      \
    X("miss", "rmiss")                                                                             \
    X("callable", "rcall")

const char *const shader_stage_names[] = {
#define X(name, extension) name,
    STAGES(X)
#undef X
        NULL};

const char *const shader_stage_extensions[] = {
#define X(name, extension) extension,
    STAGES(X)
#undef X
        NULL};

const char *shader_stage_of(const char *path) {
    g_autofree char *name = g_strdup(path_name(path));
    if (word_index(path_extension(name), (const char *const[]){"glsl", "hlsl", NULL}) >= 0)
        *strrchr(name, '.') = '\0';
    const int stage = word_index(path_extension(name), shader_stage_extensions);
    return stage < 0 ? NULL : shader_stage_names[stage];
}
