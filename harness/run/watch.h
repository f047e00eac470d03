// Which cases to run again, for `--watch`. The kernel's events give a quick answer. A look at all
// files' times and sizes, now and then, finds what they miss, as on a network file system.
#pragma once

#include "run/run_plan.h"

typedef struct Watch Watch;

// Starts from the files as they are now. `dependencies` is a session's, and is borrowed.
Watch *watch_new(const Config *config, GHashTable *dependencies);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

// Waits until a file has changed. False if a signal came first.
bool watch_wait(Watch *watch);
bool watch_config_changed(const Watch *watch);

// The set of the names of the fixtures that the changes of the last wait may concern.
GHashTable *watch_fixtures(const Watch *watch);

// Leaves only the cases whose source, includes, goldens or compiler changed in the last wait.
void watch_narrow(const Watch *watch, RunPlan *plan);
