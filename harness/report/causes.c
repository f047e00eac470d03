#include "report/causes.h"

#include "base/text.h"
#include "report/edits.h"
#include "report/shape.h"

enum {
    MOST_SHARED = 64,
    // Among many causes, a change that one in WIDE_SHARE of the changed cases has is worth one of
    // its own, even if that makes one more.
    WIDE_SHARE = 5,
    FEWEST_WIDE = 5,
    MOST_WIDE = 10,
    EDITS_NAMED = 3,
    SUMMARY_BYTES = 160,
};

static void cause_free(void *data) {
    Cause *cause = data;
    g_free(cause->summary);
    g_ptr_array_unref(cause->cases);
    g_ptr_array_unref(cause->edits);
    g_free(cause);
}

// Causes, each found by a key.
typedef struct Groups {
    GPtrArray *causes;
    GHashTable *by_key;
} Groups;

static Groups groups_new(void) {
    return (Groups){g_ptr_array_new_with_free_func(cause_free),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void groups_clear(Groups *groups) {
    g_ptr_array_unref(groups->causes);
    g_hash_table_unref(groups->by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static Cause *group_of(Groups *groups, const char *key) {
    Cause *cause = g_hash_table_lookup(groups->by_key, key);
    if (!cause) {
        cause = g_new(Cause, 1);
        *cause = (Cause){.cases = g_ptr_array_new(), .edits = strings_new()};
        g_ptr_array_add(groups->causes, cause);
        g_hash_table_insert(groups->by_key, g_strdup(key), cause);
    }
    return cause;
}

static void add_case(Cause *cause, CaseResult *result) {
    if (cause->cases->len == 0 || cause->cases->pdata[cause->cases->len - 1] != result)
        g_ptr_array_add(cause->cases, result);
}

static void add_edits(Cause *cause, const GPtrArray *edits) {
    for (guint i = 0; i < edits->len; i++)
        g_ptr_array_add(cause->edits, g_strdup(edits->pdata[i]));
}

static int largest_first(const void *left, const void *right) {
    const guint first = (*(Cause *const *)left)->cases->len;
    const guint second = (*(Cause *const *)right)->cases->len;
    return (first < second) - (first > second);
}

static bool has_difference(const CaseResult *result, const Finding *finding) {
    for (guint i = 0; i < result->differences->len; i++)
        if (g_strcmp0(((const Difference *)result->differences->pdata[i])->path, finding->file) ==
            0)
            return true;
    return false;
}

// Where the first line says only that a tool failed, the later line that says why; or NULL.
static char *reason_of(const Finding *finding) {
    g_auto(GStrv) lines = g_strsplit(finding->message, "\n", 4);
    const char *pass = g_strrstr(finding->message, "Running pass ");
    if (finding->check == CHECK_CRASH && pass) {
        g_autofree char *line = g_strndup(pass, strcspn(pass, "\n"));
        const char *place = strstr(line, " on ");
        return g_strndup(line, place ? (size_t)(place - line) : strlen(line));
    }
    if (!lines[0] || !lines[1])
        return NULL;
    if (finding->check == CHECK_FILECHECK && lines[2])
        return g_strdup(g_strstrip(lines[2])); // the CHECK line
    return finding->check == CHECK_INVALID || g_str_has_suffix(lines[0], "the compiler failed")
               ? line_shape(lines[1], true, NULL)
               : NULL;
}

static char *error_summary(const CaseResult *result, const Finding *finding) {
    if (finding->check == CHECK_STALE_GOLDEN)
        return g_strdup_printf("%s: %s", result->fixture, finding->message);
    g_autofree char *shape = message_shape(finding->message, result->fixture);
    g_autofree char *reason = reason_of(finding);
    g_autofree char *why = reason ? message_shape(reason, result->fixture) : NULL;
    return g_strconcat(check_names[finding->check], ": ", shape, why ? ": " : NULL, why, NULL);
}

static void add_error(Groups *errors, CaseResult *result, const Finding *finding, char *summary) {
    Cause *cause = group_of(errors, summary);
    if (cause->cases->len == 0)
        *cause = (Cause){g_steal_pointer(&summary), cause->cases, result, finding, cause->edits};
    g_free(summary);
    add_case(cause, result);
}

static void add_errors(Groups *errors, CaseResult *result) {
    bool any = result->differences->len > 0;
    if (case_result_has_old_format(result))
        add_error(errors, result, NULL, g_strdup("the same instructions, in goldens of format 1"));
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        if (finding->severity != SEVERITY_ERROR || finding->known ||
            has_difference(result, finding))
            continue;
        add_error(errors, result, finding, error_summary(result, finding));
        any = true;
    }
    if (!any)
        add_error(errors, result, NULL, g_strdup("the results give no reason"));
}

// Edits that just the same cases have are one change. Returns those, the largest first.
static Groups group_edits(const GPtrArray *changed) {
    g_auto(Groups) edits = groups_new();
    for (guint i = 0; i < changed->len; i++) {
        g_autoptr(GArray) own = case_edits(changed->pdata[i]);
        for (guint j = 0; j < own->len; j++) {
            const char *text = g_array_index(own, Edit, j).text;
            Cause *edit = group_of(&edits, text);
            if (edit->edits->len == 0)
                g_ptr_array_add(edit->edits, g_strdup(text));
            add_case(edit, changed->pdata[i]);
        }
    }
    Groups changes = groups_new();
    for (guint i = 0; i < edits.causes->len; i++) {
        const Cause *edit = edits.causes->pdata[i];
        g_autofree char *key =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)edit->cases->pdata,
                                        edit->cases->len * sizeof(void *));
        Cause *change = group_of(&changes, key);
        if (change->cases->len == 0)
            g_ptr_array_extend(change->cases, edit->cases, NULL, NULL);
        add_edits(change, edit->edits);
    }
    g_ptr_array_sort(changes.causes, largest_first);
    return changes;
}

// Maps each case to an array of the indices of its changes.
static GHashTable *list_changes(const GPtrArray *changes) {
    GHashTable *lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < changes->len; i++) {
        const Cause *change = changes->pdata[i];
        for (guint j = 0; j < change->cases->len; j++) {
            void *result = change->cases->pdata[j];
            if (!g_hash_table_contains(lists, result))
                g_hash_table_insert(lists, result, g_array_new(FALSE, FALSE, sizeof(guint)));
            g_array_append_val(g_hash_table_lookup(lists, result), i);
        }
    }
    return lists;
}

// The case's changes past the first `shared`, as a key; "" if it has none.
static char *remainder_key(const GArray *list, guint shared) {
    GString *key = g_string_new(NULL);
    for (guint i = 0; list && i < list->len; i++)
        if (g_array_index(list, guint, i) >= shared)
            g_string_append_printf(key, "%u ", g_array_index(list, guint, i));
    return g_string_free(key, FALSE);
}

static guint count_remainders(const GPtrArray *changed, GHashTable *lists, guint shared) {
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(keys, g_strdup(""));
    for (guint i = 0; i < changed->len; i++)
        g_hash_table_add(keys,
                         remainder_key(g_hash_table_lookup(lists, changed->pdata[i]), shared));
    return g_hash_table_size(keys) - 1;
}

// How many of the largest changes, from `least` up, give the fewest causes, and that many causes.
static guint fewest_causes(const GPtrArray *changed, guint changes, GHashTable *lists, guint least,
                           guint *fewest) {
    guint best = least;
    *fewest = G_MAXUINT;
    for (guint shared = least; shared <= MIN(changes, MOST_SHARED); shared++) {
        const guint total = shared + count_remainders(changed, lists, shared);
        best = total <= *fewest ? shared : best;
        *fewest = MIN(*fewest, total);
    }
    return best;
}

// The largest changes are each a cause, and all else that a case has is one more. Otherwise there
// could be many more causes than cases. Returns the number of the first.
static guint choose_shared(const GPtrArray *changed, const GPtrArray *changes, GHashTable *lists) {
    guint causes = 0;
    const guint shared = fewest_causes(changed, changes->len, lists, 0, &causes);
    guint wide = 0;
    while (causes > MOST_WIDE && wide < MIN(changes->len, MOST_WIDE) &&
           ((const Cause *)changes->pdata[wide])->cases->len >=
               MAX(changed->len / WIDE_SHARE, FEWEST_WIDE))
        wide++;
    return wide > shared ? fewest_causes(changed, changes->len, lists, wide, &causes) : shared;
}

static void add_changes(Groups *all, const GPtrArray *changed) {
    g_auto(Groups) changes = group_edits(changed);
    g_autoptr(GHashTable) lists = list_changes(changes.causes);
    const guint shared = choose_shared(changed, changes.causes, lists);
    for (guint i = 0; i < changed->len; i++) {
        const GArray *list = g_hash_table_lookup(lists, changed->pdata[i]);
        g_autofree char *remainder = remainder_key(list, shared);
        for (guint j = 0; list && j < list->len; j++) {
            const guint index = g_array_index(list, guint, j);
            g_autofree char *own = g_strdup_printf("%u", index);
            Cause *cause = group_of(all, index < shared ? own : remainder);
            add_case(cause, changed->pdata[i]);
            if (cause->cases->len == 1)
                add_edits(cause, ((const Cause *)changes.causes->pdata[index])->edits);
        }
    }
}

static char *change_summary(const GPtrArray *edits) {
    GString *summary = g_string_new(NULL);
    guint named = 0;
    for (const char *last = ""; named < MIN(edits->len, EDITS_NAMED); named++) {
        const char *text = edits->pdata[named];
        const size_t kind = strcspn(text, ":") + strlen(": ");
        g_string_append_printf(summary, "%s%.*s", named > 0 ? "; " : "", SUMMARY_BYTES,
                               strncmp(text, last, kind) == 0 ? text + kind : text);
        last = text;
    }
    if (named < edits->len)
        g_string_append_printf(summary, "; and %u more", edits->len - named);
    return g_string_free(summary, FALSE);
}

// The shortest diff has the least else in it.
static CaseResult *choose_example(const GPtrArray *cases, GHashTable *sizes) {
    CaseResult *example = cases->pdata[0];
    for (guint i = 1; i < cases->len; i++)
        if (GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, cases->pdata[i])) <
            GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, example)))
            example = cases->pdata[i];
    return example;
}

static size_t diff_size(const CaseResult *result) {
    size_t size = 0;
    for (guint i = 0; i < result->differences->len; i++) {
        const Difference *difference = result->differences->pdata[i];
        size += difference->diff ? strlen(difference->diff) : 0;
    }
    return size;
}

GPtrArray *causes_find(const GPtrArray *results) {
    g_auto(Groups) all = groups_new();
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        CaseResult *result = results->pdata[i];
        if (result->status != STATUS_FAIL)
            continue;
        add_errors(&all, result);
        if (result->differences->len > 0 && !case_result_has_old_format(result))
            g_ptr_array_add(changed, result);
        g_hash_table_insert(sizes, result, GSIZE_TO_POINTER(diff_size(result)));
    }
    const guint errors = all.causes->len;
    add_changes(&all, changed);
    for (guint i = errors; i < all.causes->len; i++) {
        Cause *cause = all.causes->pdata[i];
        cause->summary = change_summary(cause->edits);
        cause->example = choose_example(cause->cases, sizes);
    }
    g_ptr_array_sort(all.causes, largest_first);
    return g_ptr_array_ref(all.causes);
}

static char *chosen_hunks(const char *diff, GHashTable *hunks) {
    GString *chosen = g_string_new(NULL);
    for (const char *hunk = diff, *end; *hunk; hunk = end) {
        end = strstr(hunk, "\n@@ ");
        end = end ? end + 1 : hunk + strlen(hunk);
        if (!hunks || g_hash_table_contains(hunks, hunk))
            g_string_append_len(chosen, hunk, end - hunk);
    }
    return g_string_free(chosen, FALSE);
}

GPtrArray *cause_excerpts(const Cause *cause) {
    GPtrArray *excerpts = differences_new();
    if (cause->edits->len == 0)
        return excerpts;
    g_autoptr(GArray) edits = case_edits(cause->example);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL); // hunks and differences
    for (guint i = 0; i < cause->edits->len; i++)
        g_hash_table_add(texts, cause->edits->pdata[i]);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (g_hash_table_contains(texts, edit->text)) {
            g_hash_table_add(wanted, (void *)edit->hunk);
            g_hash_table_add(wanted, (void *)edit->difference);
        }
    }
    const bool whole = edits->len == cause->edits->len;
    for (guint i = 0; i < cause->example->differences->len; i++) {
        const Difference *difference = cause->example->differences->pdata[i];
        if (!whole && !g_hash_table_contains(wanted, difference))
            continue;
        Difference *excerpt = differences_add(excerpts, difference->kind, difference->path);
        if (difference->diff)
            excerpt->diff = chosen_hunks(difference->diff, whole ? NULL : wanted);
    }
    return excerpts;
}

json_t *causes_to_json(const GPtrArray *causes, bool with_excerpts) {
    json_t *array = json_array();
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = causes->pdata[i];
        json_t *ids = json_array();
        for (guint j = 0; j < cause->cases->len; j++)
            json_array_append_new(ids, json_text(((const CaseResult *)cause->cases->pdata[j])->id));
        json_t *object = json_pack("{so so so}", "summary", json_text(cause->summary), "cases", ids,
                                   "example", json_text(cause->example->id));
        g_autoptr(GPtrArray) excerpts = with_excerpts ? cause_excerpts(cause) : NULL;
        if (excerpts)
            json_object_set_new(object, "differences", differences_to_json(excerpts, false));
        if (excerpts && cause->finding)
            json_object_set_new(object, "message", json_text(cause->finding->message));
        json_array_append_new(array, object);
    }
    return array;
}
