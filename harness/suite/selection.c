#include "suite/selection.h"

#include "base/files.h"
#include "base/text.h"
#include "directive/words.h"

typedef struct Term {
    char *typed;
    GPtrArray *names; // its readings, as the start of an id; "" takes everything
    bool literal;     // it names a file that is there, so a "*" in it is no wildcard
    bool exact;       // it is a case's whole id
    bool used;
    bool used_for_key; // it is a glob that took a case by its key, not by its fixture
} Term;

struct Selection {
    GPtrArray *operands; // of Term
    GPtrArray *targets;  // of Term, whose one name is the start of a key
    GHashTable *ids;     // or NULL
    GHashTable *fixtures_of_ids;
    GHashTable *fixtures; // with their folders; or NULL
    bool took_any;
};

static void term_free(void *data) {
    Term *term = data;
    g_free(term->typed);
    g_ptr_array_unref(term->names);
    g_free(term);
}

static Term *add_term(GPtrArray *terms, const char *typed) {
    Term *term = g_new(Term, 1);
    *term = (Term){.typed = g_strdup(typed), .names = strings_new()};
    g_ptr_array_add(terms, term);
    return term;
}

static void add_readings(Term *term, const Config *config) {
    const char *operand = term->typed;
    if (!*operand)
        return;
    g_autofree char *path = g_canonicalize_filename(operand, NULL);
    const char *inside = path_under(path, config->fixtures);
    if (inside)
        strings_add_once(term->names, inside);
    else if (g_str_equal(path, config->fixtures) || path_under(config->fixtures, path))
        strings_add_once(term->names, "");
    if (term->names->len > 0 && g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *as_name = g_canonicalize_filename(operand, config->fixtures);
    if (path_under(as_name, config->fixtures))
        strings_add_once(term->names, path_under(as_name, config->fixtures));
}

static bool names_a_file(const Config *config, const char *name) {
    const char *at = strrchr(name, '@');
    g_autofree char *fixture = at ? g_strndup(name, (size_t)(at - name)) : g_strdup(name);
    g_autofree char *whole = g_build_filename(config->fixtures, name, NULL);
    g_autofree char *source = g_build_filename(config->fixtures, fixture, NULL);
    g_autofree char *goldens = g_build_filename(config->golden, fixture, NULL);
    return g_file_test(whole, G_FILE_TEST_EXISTS) || g_file_test(source, G_FILE_TEST_EXISTS) ||
           g_file_test(goldens, G_FILE_TEST_EXISTS);
}

static void add_operand(Selection *selection, const Config *config, const char *operand) {
    Term *term = add_term(selection->operands, operand);
    add_readings(term, config);
    for (guint i = 0; i < term->names->len; i++)
        term->literal |= names_a_file(config, term->names->pdata[i]);
}

static bool add_targets(Selection *selection, const char *list, GError **error) {
    g_autoptr(GPtrArray) words = words_split(list, error);
    for (guint i = 0; words && i < words->len; i++) {
        const Target *target = NULL;
        const char *arch = NULL;
        if (!target_parse(words->pdata[i], &target, &arch, error))
            return false;
        g_ptr_array_add(add_term(selection->targets, words->pdata[i])->names,
                        g_strconcat(target->name, "-", arch, ".", NULL));
    }
    return words != NULL;
}

Selection *selection_new(const Config *config, const char *const *operands,
                         const char *const *targets_wanted, GError **error) {
    g_autoptr(Selection) selection = g_new0(Selection, 1);
    selection->operands = g_ptr_array_new_with_free_func(term_free);
    selection->targets = g_ptr_array_new_with_free_func(term_free);
    for (size_t i = 0; operands && operands[i]; i++)
        add_operand(selection, config, operands[i]);
    for (size_t i = 0; targets_wanted && targets_wanted[i]; i++)
        if (!add_targets(selection, targets_wanted[i], error))
            return NULL;
    return g_steal_pointer(&selection);
}

void selection_free(Selection *selection) {
    g_ptr_array_unref(selection->operands);
    g_ptr_array_unref(selection->targets);
    g_clear_pointer(&selection->ids, g_hash_table_unref);
    g_clear_pointer(&selection->fixtures_of_ids, g_hash_table_unref);
    g_clear_pointer(&selection->fixtures, g_hash_table_unref);
    g_free(selection);
}

void selection_restrict(Selection *selection, GHashTable *ids) {
    selection->ids = ids;
    selection->fixtures_of_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, ids);
    for (void *id; g_hash_table_iter_next(&each, &id, NULL);)
        if (strchr(id, '@'))
            g_hash_table_add(selection->fixtures_of_ids,
                             g_strndup(id, (size_t)(strrchr(id, '@') - (char *)id)));
}

void selection_restrict_fixtures(Selection *selection, GHashTable *names) {
    selection->fixtures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        const char *name = key;
        for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
            g_hash_table_add(selection->fixtures, g_strndup(name, (size_t)(slash - name)));
        g_hash_table_add(selection->fixtures, g_strdup(name));
    }
}

bool selection_is_everything(const Selection *selection) {
    bool all = selection->operands->len == 0;
    for (guint i = 0; i < selection->operands->len; i++)
        all = all || strings_contain(((const Term *)selection->operands->pdata[i])->names, "");
    return all && selection->targets->len == 0 && !selection->ids && !selection->fixtures;
}

bool selection_may_take(const Selection *selection, const char *fixture) {
    if (selection->fixtures && !g_hash_table_contains(selection->fixtures, fixture))
        return false;
    for (guint i = 0; i < selection->operands->len; i++) {
        const Term *term = selection->operands->pdata[i];
        for (guint j = 0; j < term->names->len; j++) {
            const char *name = term->names->pdata[j];
            if (strncmp(name, fixture, MIN(strcspn(name, "*?[\\"), strlen(fixture))) == 0)
                return true;
        }
    }
    return selection->operands->len == 0;
}

void selection_note_case(Selection *selection, const char *id) {
    for (guint i = 0; i < selection->operands->len; i++) {
        Term *term = selection->operands->pdata[i];
        term->exact |= strings_contain(term->names, id);
    }
}

static bool is_glob(const char *name) {
    return strpbrk(name, "*?[") != NULL;
}

static bool names_fixture(const Term *term, const char *name, const char *fixture) {
    if (!*name || g_str_equal(name, fixture) || path_under(fixture, name))
        return true;
    if (term->literal || !is_glob(name))
        return false;
    g_autofree char *as_folder = g_strconcat(name, "/*", NULL);
    return path_matches(name, fixture) || path_matches(as_folder, fixture);
}

// A start of a key must end where a part of it does: "…@amdgpu" or "…@amdgpu-gfx1201.p32".
static bool starts_key(const char *start, const char *key) {
    if (!g_str_has_prefix(key, start))
        return false;
    const char next = key[strlen(start)];
    return !*start || next == '\0' || next == '.' || (next == '-' && !strchr(start, '-'));
}

static bool names_key(const Term *term, const char *typed, const char *key) {
    return term->exact ? g_str_equal(typed, key)
                       : starts_key(typed, key) || (is_glob(typed) && path_matches(typed, key));
}

static bool names_case(const Term *term, const char *name, const char *fixture, const char *key) {
    const size_t length = strlen(fixture);
    if (strncmp(name, fixture, length) == 0 && name[length] == '@' &&
        (!key || names_key(term, name + length + 1, key)))
        return true;
    if (term->literal || !is_glob(name))
        return false;
    const char *at = strrchr(name, '@');
    g_autofree char *pattern = key || !at ? g_strdup(name) : g_strndup(name, (size_t)(at - name));
    g_autofree char *id = key ? g_strconcat(fixture, "@", key, NULL) : g_strdup(fixture);
    return path_matches(pattern, id);
}

static bool operand_takes(Term *term, const char *fixture, const char *key) {
    for (guint i = 0; i < term->names->len; i++) {
        const char *name = term->names->pdata[i];
        if (names_fixture(term, name, fixture))
            return true;
        if (names_case(term, name, fixture, key)) {
            term->used_for_key |= is_glob(name) && !strchr(name, '@');
            return true;
        }
    }
    // A broken fixture has no keys, so a glob over keys might have taken its cases.
    return !key && term->used_for_key;
}

static bool ids_take(const Selection *selection, const char *id, const char *fixture,
                     const char *key) {
    return !selection->ids || g_hash_table_contains(selection->ids, id) ||
           g_hash_table_contains(selection->ids, fixture) ||
           (!key && g_hash_table_contains(selection->fixtures_of_ids, fixture));
}

bool selection_takes(Selection *selection, const char *id, const char *fixture, const char *key) {
    g_autoptr(GPtrArray) takers = g_ptr_array_new();
    for (guint i = 0; i < selection->targets->len; i++) {
        Term *term = selection->targets->pdata[i];
        if (!key || g_str_has_prefix(key, term->names->pdata[0]))
            g_ptr_array_add(takers, term);
    }
    const guint target_takers = takers->len;
    for (guint i = 0; i < selection->operands->len; i++)
        if (operand_takes(selection->operands->pdata[i], fixture, key))
            g_ptr_array_add(takers, selection->operands->pdata[i]);
    // An operand whose cases `--target` leaves out is still no slip: a shell's `*` makes those.
    for (guint i = target_takers; i < takers->len; i++)
        ((Term *)takers->pdata[i])->used = true;
    if ((selection->targets->len > 0 && target_takers == 0) ||
        (selection->operands->len > 0 && takers->len == target_takers))
        return false;
    for (guint i = 0; i < target_takers; i++)
        ((Term *)takers->pdata[i])->used = true;
    const bool taken = ids_take(selection, id, fixture, key);
    selection->took_any |= taken;
    return taken;
}

bool selection_check_used(const Selection *selection, GError **error) {
    if (selection->fixtures)
        return true;
    for (guint i = 0; i < selection->operands->len; i++) {
        const Term *term = selection->operands->pdata[i];
        if (!term->used)
            return error_set(error, ERROR_INPUT, "no case is selected by '%s'; see `karat list`",
                             term->typed);
    }
    for (guint i = 0; i < selection->targets->len; i++) {
        const Term *term = selection->targets->pdata[i];
        if (!term->used)
            return error_set(error, ERROR_INPUT, "no case is selected by --target %s", term->typed);
    }
    return selection->took_any ||
           error_set(error, ERROR_INPUT, "no case is selected: %s",
                     selection->ids ? "none of these failed in the last run"
                                    : "the suite has no fixtures; `karat init` writes one");
}
