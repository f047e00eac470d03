#include "compilers/llvm/prelude.h"

#include "base/inputs.h"

enum {
    // Making one costs what about ten compiles save.
    USES_WITHOUT = 4,
    MOST_KEPT = 32,
};

typedef struct Kept {
    uint32_t uses;
    bool given_up;
    ClangPrelude *prelude;
    Inputs *inputs;
} Kept;

static void drop_prelude(Kept *kept) {
    g_clear_pointer(&kept->prelude, bridge_clang_prelude_free);
    g_clear_pointer(&kept->inputs, inputs_free);
}

static void kept_free(void *kept) {
    drop_prelude(kept);
    g_free(kept);
}

static GBytes *key_of(const ClangInput *input) {
    GString *key = g_string_new(input->folder);
    for (const char *const *argument = input->arguments; argument[1]; argument++)
        g_string_append(g_string_append_c(key, '\0'), *argument);
    return g_string_free_to_bytes(key);
}

static Kept *kept_for(const ClangInput *input) {
    static GHashTable *all;
    if (!all)
        all = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                    kept_free);
    g_autoptr(GBytes) key = key_of(input);
    Kept *kept = g_hash_table_lookup(all, key);
    if (kept)
        return kept;
    if (g_hash_table_size(all) == MOST_KEPT)
        g_hash_table_remove_all(all);
    kept = g_new0(Kept, 1);
    g_hash_table_insert(all, g_steal_pointer(&key), kept);
    return kept;
}

// A header of the user's that shadows clang's is an include of each case, which must see it.
static const char *refuse_include(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *path,
                                  G_GNUC_UNUSED unsigned depth) {
    return "a prelude holds only clang's own headers";
}

static void make_prelude(Kept *kept, ClangInput input) {
    input.include = refuse_include;
    kept->inputs = inputs_start();
    kept->prelude = bridge_clang_prelude(&input);
    inputs_finish(kept->inputs);
    kept->given_up = !kept->prelude;
}

const ClangPrelude *prelude_find(const ClangInput *input) {
    Kept *kept = kept_for(input);
    if (!kept->given_up && !kept->prelude && kept->uses++ >= USES_WITHOUT)
        make_prelude(kept, *input);
    if (!kept->prelude)
        return NULL;
    if (inputs_unchanged(kept->inputs)) {
        inputs_note_all(kept->inputs);
    } else {
        drop_prelude(kept);
        kept->uses = 0;
    }
    return kept->prelude;
}

void prelude_give_up(const ClangInput *input) {
    Kept *kept = kept_for(input);
    drop_prelude(kept);
    kept->given_up = true;
}
