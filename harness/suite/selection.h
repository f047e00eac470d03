// Which cases a command line asks for.
#pragma once

#include "suite/config.h"

typedef struct Selection Selection;

// An operand is a fixture, a folder, a case id or the start of one, or a glob over those, relative
// to the working directory or to the fixtures folder. None selects all. `targets` holds the values
// of `--target`. Both are NULL-terminated, or NULL.
Selection *selection_new(const Config *config, const char *const *operands,
                         const char *const *targets_wanted, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

// Narrows it to a set of ids, which it takes over.
void selection_restrict(Selection *selection, GHashTable *ids);

// Narrows it to a set of fixtures' names. An empty selection is then no error.
void selection_restrict_fixtures(Selection *selection, GHashTable *names);

bool selection_is_everything(const Selection *selection);

// Whether the fixture, or the folder of fixtures, is worth reading.
bool selection_may_take(const Selection *selection, const char *fixture);

// Says that there is a case with this id. An operand that is just that id then takes no longer one.
void selection_note_case(Selection *selection, const char *id);

// Whether it takes the case of that fixture and key, which is reported as `id`. With a NULL key,
// whether it takes the fixture as a whole.
bool selection_takes(Selection *selection, const char *id, const char *fixture, const char *key);

// ERROR_INPUT if nothing was taken, or some operand or target took nothing: a slip in one of
// several must not pass.
bool selection_check_used(const Selection *selection, GError **error);

typedef struct Shard {
    uint32_t index; // from 1
    uint32_t count;
} Shard;

// From the value of `--shard`; with NULL, from Bazel's variables or else the one shard of one.
// GitLab's count only under `auto`, since a job of a matrix has them too and is no shard.
bool shard_choose(const char *flag, bool follows_bazel, Shard *shard, GError **error);

// By a hash of the id alone, so that order and timing never move a case.
bool shard_takes(Shard shard, const char *id);
