#include "suite/plan.h"

#include "base/files.h"
#include "base/text.h"
#include "suite/idle.h"

// Maps each name that another has too, on a file system that ignores letter case, to that other.
static GHashTable *find_twins(const GPtrArray *names) {
    GHashTable *twins = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (!g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
        char *key = g_utf8_casefold(composed, -1);
        char *other = g_hash_table_lookup(folded, key);
        if (other) {
            g_hash_table_insert(twins, name, other);
            g_hash_table_insert(twins, other, name);
        }
        g_hash_table_insert(folded, key, name);
    }
    return twins;
}

static void check_name(Fixture *fixture, const char *twin) {
    if (twin)
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the name differs from %s only in letter case, so on macOS and Windows "
                     "their goldens would be one: rename one",
                     twin);
    else if (!g_utf8_validate(fixture->name, -1, NULL) || strchr(fixture->name, '\n'))
        findings_add(fixture->findings, CHECK_DIRECTIVE, fixture->path, 1,
                     "the file's name is not one line of UTF-8: rename it");
    else
        return;
    g_ptr_array_set_size(fixture->cases, 0);
}

// A fixture that is at fault may need the directive, once it is mended.
static bool is_used(const Plan *plan, const Directive *directive, const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++) {
        const Fixture *fixture = g_hash_table_lookup(plan->fixtures, names->pdata[i]);
        g_autoptr(Fixture) unselected =
            fixture ? NULL : fixture_load(plan->config, names->pdata[i]);
        fixture = fixture ? fixture : unselected;
        if (fixture->findings->len > 0 || directive_takes_effect(fixture, directive))
            return true;
    }
    return false;
}

// `names` are the fixtures that it matches. A setting in `defaults` may wait for its first fixture.
static bool check_override(Plan *plan, const Override *override, const GPtrArray *names,
                           GError **error) {
    const bool is_default = g_str_equal(override->pattern, "*");
    for (guint i = 0; i < override->directives->len; i++) {
        const Directive *directive = override->directives->pdata[i];
        const bool checks = directive->needs_program || directive->reads ||
                            directive->id == DIRECTIVE_ERROR || directive->id == DIRECTIVE_DENY;
        const bool must_be_used = is_default
                                      ? checks && names->len > 0
                                      : checks || (names->len > 0 && directive->scope->len > 0);
        if (must_be_used && !is_used(plan, directive, names))
            return error_set(error, ERROR_INPUT,
                             CONFIG_NAME ":%u: error: this `%s` would never take effect: %s '%s'%s",
                             directive->origin.line, directive_names[directive->id],
                             names->len == 0 ? "no fixture matches" : "no case of",
                             override->pattern,
                             names->len == 0 ? "" : " is in its scope and can fail it");
    }
    if (names->len == 0 && !is_default)
        g_ptr_array_add(plan->warnings,
                        g_strdup_printf(CONFIG_NAME ":%u: warning: '%s' matches no fixture",
                                        override->line, override->pattern));
    return true;
}

static bool check_overrides(Plan *plan, const GPtrArray *names, GError **error) {
    const GPtrArray *all = plan->config->overrides->all;
    g_autoptr(GPtrArray) matched =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (matched->len < all->len)
        g_ptr_array_add(matched, g_ptr_array_new());
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GPtrArray) overrides = config_overrides_of(plan->config, names->pdata[i]);
        for (guint j = 0; j < overrides->len; j++)
            g_ptr_array_add(matched->pdata[((Override *)overrides->pdata[j])->index],
                            names->pdata[i]);
    }
    for (guint i = 0; i < all->len; i++)
        if (!check_override(plan, all->pdata[i], matched->pdata[i], error))
            return false;
    return true;
}

// A run in which the other compiler compiles nothing would seem to have compared the two.
static bool check_swap(const Plan *plan, GError **error) {
    const Config *config = plan->config;
    for (guint i = 0; config->swapped && i < plan->cases->len; i++) {
        const Fixture *fixture = ((const Case *)plan->cases->pdata[i])->fixture;
        if (config_swapped_compiler(config, fixture->name, source_language(fixture->source)))
            return true;
    }
    return !config->swapped || plan->cases->len == 0 ||
           error_set(error, ERROR_INPUT,
                     "--compiler: %s takes none of these fixtures; its `languages` or `extensions` "
                     "say which it does",
                     config->swapped);
}

static void add_fixture(Plan *plan, Selection *selection, Fixture *fixture) {
    g_hash_table_insert(plan->fixtures, fixture->name, fixture);
    if (fixture->findings->len > 0 &&
        selection_takes(selection, fixture->name, fixture->name, NULL))
        g_ptr_array_add(plan->broken, fixture);
    for (guint i = 0; i < fixture->cases->len; i++)
        selection_note_case(selection, ((const Case *)fixture->cases->pdata[i])->id);
    for (guint i = 0; i < fixture->cases->len; i++) {
        Case *test = fixture->cases->pdata[i];
        if (selection_takes(selection, test->id, fixture->name, test->key))
            g_ptr_array_add(plan->cases, test);
    }
}

// Returns the fixtures' names. A file whose directives nothing reads joins the plan as broken.
static GPtrArray *sort_files(Plan *plan, Selection *selection, const GPtrArray *files) {
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(plan->config->fixtures, files->pdata[i], NULL);
        uint32_t line = 0;
        const FileRole role = discovery_role(plan->config, path, &line);
        if (role == FILE_FIXTURE)
            g_ptr_array_add(names, files->pdata[i]);
        if (role != FILE_WITH_IDLE_DIRECTIVES || !selection_may_take(selection, files->pdata[i]))
            continue;
        Fixture *fixture = fixture_new(plan->config, files->pdata[i]);
        discovery_report_idle(path, line, fixture->findings);
        add_fixture(plan, selection, fixture);
    }
    return names;
}

Plan *plan_new(const Config *config, Selection *selection, GError **error) {
    g_autoptr(GPtrArray) files = discovery_list_files(config, error);
    if (!files)
        return NULL;
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .config = config,
        .fixtures =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)fixture_free),
        .cases = g_ptr_array_new(),
        .broken = g_ptr_array_new(),
        .warnings = strings_new(),
    };
    g_autoptr(GPtrArray) names = sort_files(plan, selection, files);
    g_autoptr(GHashTable) twins = find_twins(names);
    for (guint i = 0; i < names->len; i++) {
        if (!selection_may_take(selection, names->pdata[i]))
            continue;
        Fixture *fixture = fixture_load(config, names->pdata[i]);
        if (fixture->source)
            source_forget_text(fixture->source);
        check_name(fixture, g_hash_table_lookup(twins, fixture->name));
        add_fixture(plan, selection, fixture);
    }
    return check_overrides(plan, names, error) && check_swap(plan, error) ? g_steal_pointer(&plan)
                                                                          : NULL;
}

void plan_free(Plan *plan) {
    g_hash_table_unref(plan->fixtures);
    g_ptr_array_unref(plan->cases);
    g_ptr_array_unref(plan->broken);
    g_ptr_array_unref(plan->warnings);
    g_free(plan);
}
