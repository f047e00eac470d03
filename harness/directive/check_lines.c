#include "directive/check_lines.h"

#include "base/text.h"
#include "directive/debug_records.h"
#include "directive/reader.h"
#include "directive/words.h"

enum { FAULTS_SHOWN = 10 };

static const char *const suffixes[] = {"NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", NULL};

// The first word of a comment: "GCN-NEXT:" is the prefix GCN and the suffix NEXT.
typedef struct Label {
    char *word;
    char *prefix;       // the word without a suffix that FileCheck knows
    const char *suffix; // within `word`; "" if there is none
    const char *rest;   // what follows the word
} Label;

static void label_clear(Label *label) {
    g_free(label->word);
    g_free(label->prefix);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Label, label_clear)

typedef struct Examination {
    const Source *source;
    const GPtrArray *filechecks;
    GPtrArray *prefixes;     // that the directives name
    GPtrArray *lit_prefixes; // that the RUN lines name
    bool has_run_lines;
    bool disowns; // `filecheck: none`
} Examination;

static const char *suffix_of(const char *word) {
    const char *dash = strrchr(word, '-');
    const char *count = g_strrstr(word, "-COUNT-");
    if (count && count + strlen("-COUNT") == dash && dash[1] &&
        !dash[1 + strspn(dash + 1, G_CSET_DIGITS)])
        return count;
    return dash && g_strv_contains(suffixes, dash + 1) ? dash : word + strlen(word);
}

static bool read_label(const Source *source, uint32_t line, Label *label) {
    const char *marker = source_language(source)->comment;
    const char *at = source_line_comment(source, line);
    if (!at && !*source_line_code(source, line))
        at = source_line_text(source, line); // within a block comment
    if (!at || directive_on_line(source, line))
        return false;
    at += strspn(at, marker);
    at += strspn(at, "/*;#! \t\u00a0");
    const size_t length = strspn(at, NAME_CHARACTERS "-");
    if (!g_ascii_isalpha(*at))
        return false;
    label->word = g_strndup(at, length);
    label->suffix = suffix_of(label->word);
    label->prefix = g_strndup(at, (size_t)(label->suffix - label->word));
    label->rest = at + length;
    label->rest += g_str_has_prefix(label->rest, "{LITERAL}") ? strlen("{LITERAL}") : 0;
    return true;
}

static void read_run_lines(Examination *examination) {
    static GRegex *option;
    for (uint32_t line = 1; line <= source_line_count(examination->source); line++) {
        const char *run = strstr(source_line_text(examination->source, line), "RUN:");
        if (!run)
            continue;
        examination->has_run_lines = true;
        if (!option)
            option = g_regex_new("-check-prefix(?:es)?[= ]+([\\w,-]+)", G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(option, run, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *list = g_match_info_fetch(match, 1);
            g_auto(GStrv) names = g_strsplit(list, ",", -1);
            for (size_t i = 0; names[i]; i++)
                strings_add_once(examination->lit_prefixes, names[i]);
        }
    }
}

static bool has_colon(const Label *label) {
    return label->rest[strspn(label->rest, " \t")] == ':';
}

// A line of one of the directives' prefixes.
static bool examine_own(const Examination *examination, const Label *label, GError **error) {
    // A comment may speak of CHECK lines, and in a lit test start with the name of a target.
    const bool may_be_prose = g_str_has_prefix(label->rest, " line") ||
                              (examination->has_run_lines && !*label->suffix && !has_colon(label) &&
                               !g_str_equal(label->prefix, "CHECK"));
    if (*label->rest != ':')
        return may_be_prose ||
               error_set(error, ERROR_INPUT, "FileCheck would pass over this line: write '%s:'",
                         label->word);
    if (g_str_equal(label->suffix, "-NOT") && strstr(label->rest, "\u00a0"))
        return error_set(error, ERROR_INPUT,
                         "it has the invisible character U+00A0: write a plain space");
    for (guint i = 0; g_str_equal(label->suffix, "-NOT") && i < examination->filechecks->len; i++) {
        const Directive *directive = examination->filechecks->pdata[i];
        const FileCheck *filecheck = &directive->value.filecheck;
        if (strings_contain(filecheck->prefixes, label->prefix) &&
            !debug_records_check_absent(label->rest + 1, filecheck->kind, error))
            return false;
    }
    return true;
}

// "CHECK-NXET" and "check_next" give "CHECK-NEXT". NULL if the word is no such slip.
static char *mended_suffix(const Examination *examination, const Label *label) {
    for (guint i = 0; i < examination->prefixes->len; i++) {
        const char *prefix = examination->prefixes->pdata[i];
        const size_t length = strlen(prefix);
        if (g_ascii_strncasecmp(label->word, prefix, length) != 0)
            continue;
        const char *rest = label->word + length;
        rest += strspn(rest, "-_");
        const char *suffix = word_nearest(rest, suffixes);
        if (!*rest)
            return g_strdup(prefix);
        if (g_ascii_strncasecmp(rest, "COUNT", strlen("COUNT")) == 0)
            return g_strconcat(prefix, "-COUNT-2", NULL);
        if (suffix && rest[strcspn(rest, G_CSET_DIGITS "-")] == '\0')
            return g_strconcat(prefix, "-", suffix, NULL);
    }
    return NULL;
}

static bool is_capitals(const char *word) {
    return !word[strcspn(word, G_CSET_a_2_z)];
}

// What a person writes before a remark, and what lit reads.
static bool is_remark(const char *word) {
    static const char *const remarks[] = {"TODO",     "FIXME",       "NOTE",  "XXX",
                                          "HACK",     "BUG",         "COM",   "RUN",
                                          "REQUIRES", "UNSUPPORTED", "XFAIL", NULL};
    return g_strv_contains(remarks, word);
}

static bool is_for_filecheck(const Examination *examination, const Label *label) {
    if (g_str_equal(label->prefix, "CHECK") ||
        strings_contain(examination->lit_prefixes, label->prefix))
        return !examination->has_run_lines || examination->prefixes->len == 0 ||
               strings_contain(examination->lit_prefixes, label->prefix);
    // A prefix that no RUN line names is one that the test's author has switched off.
    if (examination->has_run_lines || !is_capitals(label->word) || is_remark(label->prefix))
        return false;
    if (g_str_has_prefix(label->word, "CHECK-") ||
        (*label->suffix && !g_str_equal(label->word, "DO-NOT")))
        return true;
    for (guint i = 0; i < examination->prefixes->len; i++)
        if (g_str_has_prefix(label->word, examination->prefixes->pdata[i]))
            return true;
    return word_nearest(label->prefix, strings_vector(examination->prefixes)) != NULL;
}

static bool examine(const Examination *examination, const Label *label, GError **error) {
    if (strings_contain(examination->prefixes, label->word) && *label->rest == ':')
        return true;
    if (strings_contain(examination->prefixes, label->prefix))
        return examine_own(examination, label, error);
    if (!has_colon(label))
        return true;
    g_autofree char *mended = strings_contain(examination->lit_prefixes, label->prefix)
                                  ? NULL
                                  : mended_suffix(examination, label);
    if (mended)
        return error_set(error, ERROR_INPUT, "FileCheck would pass over '%s'; did you mean '%s'?",
                         label->word, mended);
    if (examination->disowns || !is_for_filecheck(examination, label))
        return true;
    const char *marker = source_language(examination->source)->comment;
    const char *near = word_nearest(label->prefix, strings_vector(examination->prefixes));
    g_autofree char *guess = near ? g_strdup_printf("did you mean '%s'? If not, ", near) : NULL;
    return error_set(error, ERROR_INPUT,
                     "no `filecheck` reads the %s lines: %sadd `%s@ filecheck: %s`, or "
                     "`%s@ filecheck: none` if they are not for karat",
                     label->prefix, guess ? guess : "", marker, label->prefix, marker);
}

static void examine_lines(const Examination *examination, GPtrArray *findings) {
    g_autoptr(GPtrArray) said = strings_new();
    for (uint32_t line = 1; line <= source_line_count(examination->source); line++) {
        g_auto(Label) label = {0};
        g_autoptr(GError) error = NULL;
        if (!read_label(examination->source, line, &label) ||
            examine(examination, &label, &error) || strings_contain(said, error->message))
            continue;
        findings_add(findings, CHECK_DIRECTIVE, source_path(examination->source), line, "%s",
                     error->message);
        g_ptr_array_add(said, g_strdup(error->message));
        if (said->len == FAULTS_SHOWN)
            return;
    }
}

void check_lines_examine(const Source *source, const GPtrArray *filechecks, GPtrArray *findings) {
    g_autoptr(GPtrArray) prefixes = strings_new();
    g_autoptr(GPtrArray) lit_prefixes = strings_new();
    Examination examination = {source, filechecks, prefixes, .lit_prefixes = lit_prefixes};
    for (guint i = 0; i < filechecks->len; i++) {
        const GPtrArray *own = ((const Directive *)filechecks->pdata[i])->value.filecheck.prefixes;
        examination.disowns |= own->len == 0;
        for (guint j = 0; j < own->len; j++)
            strings_add_once(prefixes, own->pdata[j]);
    }
    read_run_lines(&examination);
    examine_lines(&examination, findings);
}
