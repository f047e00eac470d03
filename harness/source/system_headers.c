#include "source/system_headers.h"

#include "base/files.h"

static const char *const system_starts[] = {
    "/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/local/cuda", "/opt/cuda",
    "/opt/nvidia/",  "/opt/rocm",           "/rustc/",   "/rust/deps/"};

static const char *const system_folders[] = {"/lib/clang/",
                                             "/lib/gcc/",
                                             "/include/c++/",
                                             "/sysroot/usr/",
                                             "/site-packages/",
                                             "/dist-packages/",
                                             "/lib/rustlib/",
                                             "/.cargo/registry/",
                                             "/targets/x86_64-linux/include/",
                                             "/targets/sbsa-linux/include/",
                                             "/targets/aarch64-linux/include/"};

bool is_system_path(const char *path, const char *project) {
    g_autofree char *canonical = g_canonicalize_filename(path, project ? project : "/project");
    const char *inside = project ? path_under(canonical, project) : NULL;
    for (size_t i = 0; !inside && i < G_N_ELEMENTS(system_starts); i++)
        if (g_str_has_prefix(canonical, system_starts[i]))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(system_folders); i++)
        if (strstr(inside ? inside - 1 : canonical, system_folders[i]))
            return true;
    return false;
}
