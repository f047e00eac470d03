#include "source/preprocessor.h"

#include "source/expression.h"
#include "source/lexer.h"

typedef enum Answer {
    ANSWER_NO,
    ANSWER_MAYBE,
    ANSWER_YES,
} Answer;

typedef struct Directives {
    Lexer lexer;
    GString *word; // "line" for the `# 12 "a.c"` of preprocessed text
    GString *rest; // with no comments or line ends
    uint32_t first_line;
    uint32_t last_line;
} Directives;

typedef struct Group {
    Answer outside; // whether what is around it is compiled
    Answer taken;   // whether one of its branches so far is
} Group;

typedef struct Preprocessor {
    Directives at;
    Macros *macros;
    GArray *groups; // of Group
    Answer active;
} Preprocessor;

static void append_piece(Directives *at) {
    const Lexer *lexer = &at->lexer;
    const bool token = lexeme_is_token(lexer->kind);
    if (at->word->len == 0 && token)
        g_string_append_len(at->word, lexer->text, lexer->length);
    else if (token)
        g_string_append_len(at->rest, lexer->text, lexer->length);
    else if (*lexer->text != '\\')
        g_string_append_c(at->rest, ' ');
}

static bool next_directive(Directives *at) {
    while (!at->lexer.in_directive)
        if (!lexer_next(&at->lexer))
            return false;
    g_string_truncate(at->word, 0);
    g_string_truncate(at->rest, 0);
    at->first_line = at->lexer.line;
    while (lexer_next(&at->lexer) && at->lexer.in_directive)
        append_piece(at);
    at->lexer.in_directive = false;
    at->last_line = at->lexer.line;
    if (g_ascii_isdigit(*at->word->str)) {
        g_string_prepend(at->rest, at->word->str);
        g_string_assign(at->word, "line");
    }
    return true;
}

static bool is_word(const Preprocessor *state, const char *word) {
    return g_str_equal(state->at.word->str, word);
}

static Preprocessor preprocessor_start(const Source *source, Macros *macros) {
    return (Preprocessor){{lexer_start(source_language(source), source_text(source)),
                           .word = g_string_new(NULL), .rest = g_string_new(NULL)},
                          macros,
                          g_array_new(FALSE, FALSE, sizeof(Group)),
                          ANSWER_YES};
}

static void preprocessor_clear(Preprocessor *state) {
    g_string_free(state->at.word, TRUE);
    g_string_free(state->at.rest, TRUE);
    g_array_unref(state->groups);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessor, preprocessor_clear)

static Answer both(Answer left, Answer right) {
    return left == ANSWER_NO || right == ANSWER_NO ? ANSWER_NO
           : left == right                         ? left
                                                   : ANSWER_MAYBE;
}

static Answer opposite(Answer answer) {
    return answer == ANSWER_MAYBE ? answer : answer == ANSWER_NO ? ANSWER_YES : ANSWER_NO;
}

static Answer condition(const Preprocessor *state) {
    const char *word = state->at.word->str;
    if (g_str_equal(word, "else"))
        return ANSWER_YES;
    const char *test = g_str_has_suffix(word, "ndef")  ? "!defined "
                       : g_str_has_suffix(word, "def") ? "defined "
                                                       : "";
    g_autofree char *written = g_strconcat(test, state->at.rest->str, NULL);
    g_autofree char *expanded = macros_expand(state->macros, written);
    const char *rest = expanded;
    const Value value = expression_read(&rest);
    return !value.known || *rest ? ANSWER_MAYBE : value.number ? ANSWER_YES : ANSWER_NO;
}

static void follow_groups(Preprocessor *state) {
    GArray *groups = state->groups;
    const bool opens = g_str_has_prefix(state->at.word->str, "if");
    if (opens)
        g_array_append_vals(groups, &(Group){state->active, ANSWER_NO}, 1);
    if (groups->len == 0)
        return;
    Group *group = &g_array_index(groups, Group, groups->len - 1);
    if (opens || g_str_has_prefix(state->at.word->str, "el")) {
        const Answer holds = condition(state);
        state->active = both(group->outside, both(opposite(group->taken), holds));
        group->taken = opposite(both(opposite(group->taken), opposite(holds)));
    } else if (is_word(state, "endif")) {
        state->active = group->outside;
        g_array_set_size(groups, groups->len - 1);
    }
}

static bool preprocessor_next(Preprocessor *state) {
    if (!next_directive(&state->at))
        return false;
    follow_groups(state);
    if (state->active != ANSWER_NO && is_word(state, "define"))
        macros_define(state->macros, state->at.rest->str, state->active == ANSWER_YES);
    if (state->active != ANSWER_NO && is_word(state, "undef"))
        macros_undefine(state->macros, state->at.rest->str, state->active == ANSWER_YES);
    return true;
}

// Before desktop GLSL 3.30, `#line` numbers its own line and not the next.
static bool numbers_own_line(const Source *source) {
    enum { FIRST_ES_VERSION = 100, FIRST_AS_IN_C = 330 };
    g_auto(Preprocessor) state = preprocessor_start(source, NULL);
    while (next_directive(&state.at)) {
        if (!is_word(&state, "version"))
            continue;
        const uint64_t version = g_ascii_strtoull(state.at.rest->str, NULL, 10);
        return version > FIRST_ES_VERSION && version < FIRST_AS_IN_C &&
               !strstr(state.at.rest->str, "es");
    }
    return false;
}

static void define_line_macro(Preprocessor *state, const GArray *marks) {
    const LineMark last = marks->len > 0 ? g_array_index(marks, LineMark, marks->len - 1)
                                         : (LineMark){1, 1, .certain = true};
    g_autofree char *definition = g_strdup_printf("__LINE__ %" G_GINT64_FORMAT,
                                                  last.number + state->at.first_line - last.first);
    macros_define(state->macros, definition, last.certain && last.number != UNKNOWN);
}

static LineMark read_mark(const Preprocessor *state, bool own_line) {
    g_autofree char *expanded = macros_expand(state->macros, state->at.rest->str);
    // The number is decimal, whatever it starts with.
    const char *rest = expanded + strspn(expanded, " ");
    while (rest[0] == '0' && g_ascii_isdigit(rest[1]))
        rest++;
    const Value value = expression_read(&rest);
    const bool known = value.known && value.number >= 0 && value.number < UINT32_MAX &&
                       (!*rest || *rest == '"' || g_ascii_isdigit(*rest));
    const char *quote = strchr(rest, '"');
    return (LineMark){.first = state->at.last_line + 1,
                      .number = known ? value.number + own_line : UNKNOWN,
                      .file = quote ? g_strndup(quote + 1, strcspn(quote + 1, "\"")) : NULL,
                      .certain = state->active == ANSWER_YES};
}

// Most sources have none, and need not be read.
static bool may_have_marks(const char *text) {
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (*at && strchr("l/\\0123456789", *at))
            return true;
    }
    return false;
}

static void line_mark_clear(void *mark) {
    g_free(((LineMark *)mark)->file);
}

GArray *line_marks_read(const Source *source, const Source *includer, Macros *macros) {
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(LineMark));
    g_array_set_clear_func(marks, line_mark_clear);
    if (!may_have_marks(source_text(source)))
        return marks;
    const bool own_line = numbers_own_line(includer ? includer : source);
    g_auto(Preprocessor) state = preprocessor_start(source, macros);
    while (preprocessor_next(&state)) {
        define_line_macro(&state, marks);
        if (state.active == ANSWER_NO || !is_word(&state, "line"))
            continue;
        const LineMark mark = read_mark(&state, own_line);
        g_array_append_val(marks, mark);
    }
    return marks;
}

GArray *skipped_directives(const Source *source) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(Macros) macros = macros_new(NULL, true);
    g_auto(Preprocessor) state = preprocessor_start(source, macros);
    while (preprocessor_next(&state))
        if (state.active == ANSWER_NO)
            g_array_append_val(lines, state.at.first_line);
    return lines;
}
