// The stages of a shader, and the file names that say which one a file is.
#pragma once

// As `stage:` takes them, and their extensions by glslang's convention. Each list is
// NULL-terminated, and the two have the same order.
extern const char *const shader_stage_names[];
extern const char *const shader_stage_extensions[];

// The stage that a file's name gives: "fragment" for `a.frag`, `a.frag.glsl` and `a.frag.hlsl`.
// NULL if it gives none, as for `a.hlsl`: such a shader is "compute" unless `stage:` says more.
const char *shader_stage_of(const char *path);
