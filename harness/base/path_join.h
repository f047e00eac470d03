// The file that a compiler opens when it is given a name.
#pragma once

// The absolute path of `name` from `folder` (NULL for the working directory), with no "." or "..".
// As for the system, ".." after a link leaves the folder that the link leads to. Other links stay.
char *path_join(const char *name, const char *folder);
