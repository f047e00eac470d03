#include "golden/instructions.h"

#include "base/text.h"
#include "formats/symbols.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.$"

// What the fresh program says of its lines, without their indentation. Both may be empty.
typedef struct Known {
    GHashTable *instructions;
    GHashTable *preamble;
} Known;

// One text, in a form that does not depend on how its names were numbered.
typedef struct Reading {
    char **lines;
    GHashTable *meanings; // each name that the text defines -> its stem, and a global's definition
    GHashTable *unread;   // global's name -> its definition, until that is part of its meaning
    GHashTable *numbers;  // name -> its place in the order of use, in this function
    GPtrArray *steps;     // the instructions and labels
    GPtrArray *facts;     // the constants and decorations
    GHashTable *origins;  // each of those strings -> its line
} Reading;

static GHashTable *table_new(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static bool matches(GRegex **compiled, const char *pattern, const char *line) {
    if (!*compiled)
        *compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return g_regex_match(*compiled, line, 0, NULL);
}

static bool is_label(const char *line) {
    static GRegex *label;
    return matches(&label, "^(BB\\d+:|%\\S+ = OpLabel$)", line);
}

static bool is_instruction(const Known *known, const char *line) {
    const char *text = line + strspn(line, " ");
    if (text != line + strlen("    ") || !*text)
        return false;
    return g_hash_table_contains(known->instructions, text) ||
           (!g_hash_table_contains(known->preamble, text) &&
            !strchr(G_CSET_DIGITS ".\"{};", *text));
}

// The variables of an entry point have been put in order since.
static bool is_fact(const char *line) {
    static GRegex *fact;
    return matches(&fact,
                   "^(Op(?!EntryPoint)|@|    (0x|\")|(\\.\\w+ )*\\.(global|const|shared|target) )",
                   line);
}

// What a line of a PTX function's head declares, without the names; NULL for any other line.
static char *declared_in_head(const char *line) {
    static GRegex *head;
    static GRegex *other;
    if (!matches(&head,
                 "^ *(\\.\\w+ )*\\.(entry|func|param|local|address_size|(max|req)ntid|minnctapersm|"
                 "maxnreg) ",
                 line))
        return NULL;
    if (!other)
        other = g_regex_new("(\\.\\w+( \\d+(, *\\d+)*)?|\\[\\d+\\])|.", G_REGEX_RAW, 0, NULL);
    return g_regex_replace(other, line, -1, 0, "\\1", 0, NULL);
}

// LLVM's metadata and call attributes were numbered or left out, and are now spelled out.
static char *without_attachments(const char *line) {
    static GRegex *attachment;
    if (!matches(&attachment, " #(\\{[^}]*\\}|\\d+)|, ![a-z][\\w.]*($|,? !.*| distinct.*)", line))
        return g_strdup(line);
    return g_regex_replace_literal(attachment, line, -1, 0, "", 0, NULL);
}

static char *neutral_line(Reading *reading, const char *line, bool numbered);

// A constant's value is in its definition, and no renaming may hide that.
static const char *meaning_of(Reading *reading, const char *name) {
    const char *line = g_hash_table_lookup(reading->unread, name);
    if (line) {
        g_hash_table_remove(reading->unread, name);
        g_autofree char *definition = neutral_line(reading, line, false);
        g_hash_table_insert(reading->meanings, g_strdup(name),
                            g_compute_checksum_for_string(G_CHECKSUM_SHA256, definition, -1));
    }
    return g_hash_table_lookup(reading->meanings, name);
}

static void append_name(Reading *reading, GString *out, const char *name, bool numbered) {
    const char *meaning = meaning_of(reading, name);
    if (!meaning) {
        symbol_append(out, name, strlen(name));
        return;
    }
    if (numbered && !g_hash_table_contains(reading->numbers, name))
        g_hash_table_insert(reading->numbers, g_strdup(name),
                            GUINT_TO_POINTER(g_hash_table_size(reading->numbers)));
    g_string_append_printf(out, "<%s %u>", meaning,
                           numbered ? GPOINTER_TO_UINT(g_hash_table_lookup(reading->numbers, name))
                                    : 0);
}

static char *neutral_line(Reading *reading, const char *line, bool numbered) {
    g_autofree char *plain = without_attachments(line + strspn(line, " "));
    GString *out = g_string_new(NULL);
    for (const char *at = plain; *at;) {
        const size_t length = (*at == '%') + strspn(at + (*at == '%'), NAME_CHARACTERS);
        g_autofree char *name = g_strndup(at, length);
        if (length > 0)
            append_name(reading, out, name, numbered);
        else if (!g_ascii_isspace(*at))
            g_string_append_c(out, *at);
        if (length > 0) // in place of the text's own spacing, which has changed
            g_string_append_c(out, ' ');
        at += MAX(length, 1);
    }
    return g_string_free(out, FALSE);
}

// "%name = …" or "BB1:"; else NULL.
static char *defined_name(const char *line) {
    const char *text = line + strspn(line, " ");
    const size_t length = strcspn(text, " :");
    const bool defines = *text == '%' ? g_str_has_prefix(text + length, " = ") : is_label(line);
    return defines ? g_strndup(text, length) : NULL;
}

static void read_meanings(Reading *reading, const Known *known) {
    bool in_preamble = true;
    for (char **line = reading->lines; *line; line++) {
        in_preamble = in_preamble && !is_label(*line) && !is_instruction(known, *line);
        char *name = defined_name(*line);
        if (!name)
            continue;
        GString *meaning = g_string_new(NULL);
        for (const char *at = name; *at; at++)
            if (g_ascii_isalpha(*at))
                g_string_append_c(meaning, *at);
        if (in_preamble && !strstr(*line, " = OpFunction"))
            g_hash_table_insert(reading->unread, g_strdup(name), *line);
        g_hash_table_insert(reading->meanings, name, g_string_free(meaning, FALSE));
    }
}

static Reading read_text(const char *text, const Known *known) {
    Reading reading = {g_strsplit(text, "\n", -1),
                       table_new(g_free),
                       table_new(NULL),
                       table_new(NULL),
                       strings_new(),
                       strings_new(),
                       g_hash_table_new(NULL, NULL)};
    read_meanings(&reading, known);
    for (char **line = reading.lines; *line; line++) {
        const bool is_step = is_label(*line) || is_instruction(known, *line);
        if (!**line)
            g_hash_table_remove_all(reading.numbers);
        char *neutral = is_step || is_fact(*line) ? neutral_line(&reading, *line, is_step)
                                                  : declared_in_head(*line);
        if (!neutral)
            continue;
        g_ptr_array_add(is_step ? reading.steps : reading.facts, neutral);
        g_hash_table_insert(reading.origins, neutral, *line);
    }
    return reading;
}

static void reading_clear(Reading *reading) {
    g_strfreev(reading->lines);
    g_hash_table_unref(reading->meanings);
    g_hash_table_unref(reading->unread);
    g_hash_table_unref(reading->numbers);
    g_ptr_array_unref(reading->steps);
    g_ptr_array_unref(reading->facts);
    g_hash_table_unref(reading->origins);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static char *changed_step(const Reading *old, const Reading *fresh) {
    const char *const *before = strings_vector(old->steps);
    const char *const *after = strings_vector(fresh->steps);
    while (*before && g_strcmp0(*before, *after) == 0) {
        before++;
        after++;
    }
    if (!*before && !*after)
        return NULL;
    return g_strdup_printf("-%s\n+%s",
                           *before ? (char *)g_hash_table_lookup(old->origins, *before) : "",
                           *after ? (char *)g_hash_table_lookup(fresh->origins, *after) : "");
}

// The first line that starts with `prefix` and has a fact that `other` lacks, or NULL.
static const char *own_fact(const Reading *reading, const Reading *other, const char *prefix,
                            bool compares_data) {
    g_autoptr(GHashTable) facts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < other->facts->len; i++)
        g_hash_table_add(facts, other->facts->pdata[i]);
    for (guint i = 0; i < reading->facts->len; i++) {
        const char *line = g_hash_table_lookup(reading->origins, reading->facts->pdata[i]);
        if (!g_hash_table_contains(facts, reading->facts->pdata[i]) &&
            g_str_has_prefix(line, prefix) &&
            (compares_data || *line != ' ' || line[strspn(line, " ")] == '.'))
            return line;
    }
    return NULL;
}

// Format 2 shows more of every format but SPIR-V, so only there is a new fact a change.
static char *changed_fact(const Reading *old, const Reading *fresh, bool compares_data) {
    const char *lost = own_fact(old, fresh, "", compares_data);
    const char *gained = lost ? NULL : own_fact(fresh, old, "Op", compares_data);
    return lost || gained ? g_strconcat(lost ? "-" : "+", lost ? lost : gained, NULL) : NULL;
}

char *instructions_first_change(const char *old, const char *fresh, const Program *program) {
    g_autoptr(GHashTable) instructions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) preamble = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) preamble_lines = g_strsplit(program ? program->preamble->str : "", "\n", -1);
    for (char **line = preamble_lines; *line; line++)
        g_hash_table_add(preamble, g_strstrip(*line));
    for (Cursor at = {.program = program}; program && cursor_next(&at);)
        g_hash_table_add(instructions, (char *)at.instruction->text);
    const Known known = {instructions, preamble};
    g_auto(Reading) before = read_text(old, &known);
    g_auto(Reading) after = read_text(fresh, &known);
    char *change = changed_step(&before, &after);
    // Large data was printed whole, and is now a checksum.
    return change ? change : changed_fact(&before, &after, !strstr(fresh, " bytes with SHA-256 "));
}
