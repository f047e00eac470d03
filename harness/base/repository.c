#include "base/repository.h"

#include "base/files.h"

static bool is_top(const char *folder) {
    static const char *const variables[] = {
        "GITHUB_WORKSPACE",       "CI_PROJECT_DIR",      "BUILDKITE_BUILD_CHECKOUT_PATH",
        "BUILD_SOURCESDIRECTORY", "BITBUCKET_CLONE_DIR", "WORKSPACE"};
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    g_autofree char *real = path_real(folder);
    bool found = g_file_test(git, G_FILE_TEST_EXISTS);
    for (size_t i = 0; !found && i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        g_autofree char *checkout = value && *value ? path_real(value) : NULL;
        found = g_strcmp0(checkout, real) == 0;
    }
    return found;
}

char *repository_top(const char *folder) {
    g_autofree char *top = g_strdup(folder);
    for (char *slash; (slash = strrchr(top, '/')); *slash = '\0')
        if (is_top(top))
            return g_steal_pointer(&top);
    return NULL;
}
