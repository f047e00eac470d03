#include "lit/translate.h"

#include "base/text.h"
#include "target/target.h"

// One RUN line's directives, by what they set.
typedef enum Slot {
    SLOT_COMPILER,
    SLOT_TARGETS,
    SLOT_OPT,
    SLOT_DEBUG,
    SLOT_FLAGS,
    SLOT_ERROR,
    SLOT_CHECK,
    SLOT_TOTAL,
} Slot;

typedef struct Translation {
    char *slots[SLOT_TOTAL];
} Translation;

static void translation_clear(void *data) {
    for (size_t i = 0; i < SLOT_TOTAL; i++)
        g_free(((Translation *)data)->slots[i]);
}

static char *triple_of(const RunLine *run, const Source *source) {
    static const char *const options[][2] = {[LIT_LLC] = {"march", "mtriple"},
                                             [LIT_OPT] = {"march", "mtriple"},
                                             [LIT_CLANG] = {"target", "target"},
                                             [LIT_CC1] = {"triple", "triple"}};
    char *triple = run_line_option(run->flags, options[run->tool][0], false);
    triple = triple ? triple : run_line_option(run->flags, options[run->tool][1], false);
    if (triple && g_str_equal(triple, "x86-64"))
        triple[strlen("x86")] = '_';
    if (triple || !source_language(source)->read_header)
        return triple;
    const ModuleHeader header = source_language(source)->read_header(source);
    g_free(header.cpu);
    return header.triple;
}

// Only the built-in llc needs a target of karat's; for the other tools it is the case's name.
static char *targets_of(const RunLine *run, const Source *source, GError **error) {
    g_autofree char *triple = triple_of(run, source);
    g_autofree char *cpu = run_line_option(run->flags, "mcpu", false);
    const char *arch = NULL;
    const Target *target = triple ? target_of_module(triple, cpu, &arch) : NULL;
    if (!target && triple && run->tool == LIT_LLC) {
        error_set(error, ERROR_INPUT, "karat has no target for '%s'", triple);
        return NULL;
    }
    target = target ? target : target_host();
    if (!target->is_processor)
        return g_strconcat("targets: ", target->name, NULL);
    const bool known = cpu && g_strcmp0(arch, cpu) == 0;
    if (known && run->tool == LIT_LLC)
        g_free(run_line_option(run->flags, "mcpu", true));
    return g_strconcat("targets: ", target->name, ":", known ? arch : GENERIC_ARCH, NULL);
}

static char *opt_of(const RunLine *run, const Source *source) {
    char level = run->tool == LIT_LLC || source_language(source)->is_portable ? '2' : '0';
    if (run->tool != LIT_LLC && run->tool != LIT_CLANG)
        return NULL;
    for (guint i = 0; i < run->flags->len; i++) {
        const char *flag = run->flags->pdata[i];
        if (!g_regex_match_simple("^--?O=?[0-3]$", flag, G_REGEX_RAW, 0))
            continue;
        level = flag[strlen(flag) - 1];
        g_ptr_array_remove_index(run->flags, i--);
    }
    return level == '2' ? NULL : g_strdup_printf("opt: %c", level);
}

static char *flags_of(const RunLine *run) {
    g_autoptr(GString) flags = g_string_new("flags:");
    for (guint i = 0; i < run->flags->len; i++)
        if (run->tool == LIT_CC1 || !g_str_equal(run->flags->pdata[i], "-S"))
            shell_append(flags, run->flags->pdata[i]);
    return strchr(flags->str, ' ') ? g_strdup(flags->str) : NULL;
}

static char *check_of(const RunLine *run) {
    if (run->prefixes->len == 0)
        return run->must_fail ? NULL : g_strdup("contains: /\\S/ in assembly");
    g_autofree char *prefixes = strings_join(run->prefixes, " ");
    GString *text = g_string_new("filecheck: ");
    g_string_append(text, prefixes);
    for (guint i = 0; i < run->filecheck_options->len; i++)
        shell_append(text, run->filecheck_options->pdata[i]);
    g_string_append(text, run->checks_messages ? " in log" : " in assembly");
    return g_string_free(text, FALSE);
}

static bool prints_text(const RunLine *run) {
    g_autofree char *type = run_line_option(run->flags, "filetype", true);
    if (run->checks_messages || run->prefixes->len == 0)
        return true;
    return run->tool == LIT_LLC ? !type || g_str_equal(type, "asm")
                                : run->tool == LIT_CC1 || strings_contain(run->flags, "-S");
}

static bool translate(const RunLine *run, const Source *source, Translation *translation,
                      GError **error) {
    static const char *const compilers[] = {
        [LIT_LLC] = "llc", [LIT_OPT] = "opt", [LIT_CLANG] = "clang", [LIT_CC1] = "clang-cc1"};
    char **slots = translation->slots;
    if (!prints_text(run))
        return error_set(error, ERROR_INPUT, "FileCheck would read a binary");
    if (run->tool == LIT_CLANG && source_language(source)->compiler &&
        !source_language(source)->is_portable && !source_language(source)->read_header)
        return error_set(error, ERROR_INPUT, "clang's driver would also compile for the host");
    // The built-in back end has its own words for a message.
    if (run->tool != LIT_LLC || run->checks_messages)
        slots[SLOT_COMPILER] = g_strconcat("compiler: ", compilers[run->tool], NULL);
    if (!(slots[SLOT_TARGETS] = targets_of(run, source, error)))
        return false;
    slots[SLOT_OPT] = opt_of(run, source);
    slots[SLOT_DEBUG] = source_language(source)->read_header ? NULL : g_strdup("debug: none");
    slots[SLOT_FLAGS] = flags_of(run);
    slots[SLOT_ERROR] = run->must_fail ? g_strdup("error: /\\S/") : NULL;
    slots[SLOT_CHECK] = check_of(run);
    return true;
}

static bool is_shared(const GArray *translations, Slot slot) {
    for (guint i = 1; i < translations->len; i++)
        if (g_strcmp0(g_array_index(translations, Translation, i).slots[slot],
                      g_array_index(translations, Translation, 0).slots[slot]) != 0)
            return false;
    return true;
}

static void add_slots(GPtrArray *directives, const GArray *translations) {
    for (Slot slot = 0; slot < SLOT_TOTAL; slot++) {
        const char *text = g_array_index(translations, Translation, 0).slots[slot];
        if (text && is_shared(translations, slot))
            g_ptr_array_add(directives, g_strconcat(" ", text, NULL));
    }
    for (guint i = 0; i < translations->len; i++) {
        for (Slot slot = 0; slot < SLOT_TOTAL; slot++) {
            const char *text = g_array_index(translations, Translation, i).slots[slot];
            if (text && !is_shared(translations, slot))
                g_ptr_array_add(directives, g_strdup_printf("[run%u] %s", i + 1, text));
        }
    }
}

GPtrArray *lit_translate(const LitTest *test, const Source *source, GError **error) {
    g_autoptr(GArray) translations = g_array_new(FALSE, TRUE, sizeof(Translation));
    g_array_set_clear_func(translations, translation_clear);
    g_array_set_size(translations, test->runs->len);
    g_autoptr(GString) variants = g_string_new(" variants:");
    for (guint i = 0; i < test->runs->len; i++) {
        g_string_append_printf(variants, " run%u", i + 1);
        if (!translate(test->runs->pdata[i], source, &g_array_index(translations, Translation, i),
                       error))
            return NULL;
    }
    GPtrArray *directives = strings_new();
    if (test->runs->len > 1)
        g_ptr_array_add(directives, g_strdup(variants->str));
    g_ptr_array_add(directives, g_strdup(" pipeline: none"));
    g_ptr_array_add(directives, g_strdup(" golden: none"));
    add_slots(directives, translations);
    if (test->conditionals > 0)
        g_ptr_array_add(directives, g_strdup(" filecheck: none"));
    return directives;
}
