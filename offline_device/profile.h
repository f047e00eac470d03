// A Vulkan profile, as `vulkaninfo --json` and Khronos write them.
#pragma once

#include "base/error.h"
#include "offline_device/device.h"

typedef struct Profile Profile;

// `name` picks one of several in the text, and may be NULL. What is no profile is ERROR_INPUT.
Profile *profile_parse(const char *text, const char *name, GError **error);
// `path` may end in "#NAME". The error names the file.
Profile *profile_read(const char *path, GError **error);
// What every device with Vulkan 1.`minor` has.
Profile *profile_minimum(uint32_t minor);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// Sets what Vulkan has a word for. A limit that the profile leaves out is Vulkan's minimum.
void profile_apply(const Profile *profile, Device *device);

// For profile.c and profile_apply.c.
struct Profile {
    uint32_t minor;
    uint32_t patch;
    GHashTable *facts; // extensions, members that are true, and "member=BIT"
    json_t *figures;   // by member: a number, or an array of them
};
// ERROR_INPUT for a limit that is no number.
bool profile_check(const Profile *profile, GError **error);
