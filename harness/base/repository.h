// Where the checkout starts. `git apply` and CI services take paths from there.
#pragma once

// The nearest folder, from the absolute `folder` up, that has a `.git` or that a CI service names
// as its checkout, which may have none. NULL if there is no such folder.
char *repository_top(const char *folder);
