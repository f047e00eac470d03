// Generated source in a language with braces, such as CUDA, Metal or WGSL. Each line of code is one
// instruction, and `#line` directives place it as a C preprocessor would.
#include "base/text.h"
#include "formats/format.h"
#include "formats/text/outline.h"
#include "source/lexer.h"
#include "source/preprocessor.h"

enum { INDENT_WIDTH = 4, DEEPEST_INDENT = 16 };

typedef struct Reader {
    Program *program;
    const Source *text;
    const ProgramFile *file; // NULL before the first directive
    const char *unnamed_file;
    uint32_t line; // of the next line of text; 0 if it has none
    Outline *outline;
    GArray *held; // of Instruction: lines whose function is not known until a brace follows
    Function *function;
    uint64_t count;
} Reader;

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

// What follows "#line" or the "#" of a preprocessor's line marker, or NULL for any other line.
static const char *directive_operands(const Reader *reader, uint32_t number) {
    const char *at = skip_blanks(source_line_text(reader->text, number));
    // WGSL has no preprocessor, so there the directive stands in a comment.
    const bool commented = g_str_has_prefix(at, "//");
    if (commented)
        at = skip_blanks(at + strlen("//"));
    if (*at != '#' || (!commented && *source_line_code(reader->text, number) != '#'))
        return NULL;
    at = skip_blanks(at + 1);
    if (!g_str_has_prefix(at, "line"))
        return !commented && g_ascii_isdigit(*at) ? at : NULL;
    const char *operands = skip_blanks(at + strlen("line"));
    const bool word_ends = !*operands || operands != at + strlen("line");
    return word_ends && (!commented || g_ascii_isdigit(*operands)) ? operands : NULL;
}

// The string that starts at `quote`, or NULL if it does not end.
static char *quoted_name(const char *quote) {
    const char *end = quote + 1;
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return NULL;
    GString *name = g_string_new(NULL);
    for (const char *at = quote + 1; at < end; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            g_string_append_c(name,
                              (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0')));
            at += 3;
        } else {
            // Other backslashes are those of a Windows path that the generator did not escape.
            at += *at == '\\' && (at[1] == '\\' || at[1] == '"');
            g_string_append_c(name, *at);
        }
    }
    return g_string_free(name, FALSE);
}

// GLSL has the number of a string where C has a file's name.
static bool names_no_file(const char *rest) {
    return !*rest || g_ascii_isdigit(*rest) || g_str_has_prefix(rest, "//") ||
           g_str_has_prefix(rest, "/*");
}

static bool read_directive(Reader *reader, const char *operands, uint32_t number, GError **error) {
    char *rest = NULL;
    const uint64_t line = g_ascii_strtoull(operands, &rest, 10);
    if (!g_ascii_isdigit(*operands) || line > INT32_MAX || g_ascii_isalpha(*rest))
        return error_set(error, ERROR_INPUT, "line %u: #line needs a number from 0 to %d", number,
                         INT32_MAX);
    if (*skip_blanks(rest) == '"') {
        g_autofree char *name = quoted_name(skip_blanks(rest));
        if (!name)
            return error_set(error, ERROR_INPUT, "line %u: the file name of #line does not end",
                             number);
        reader->file = program_file(reader->program, name);
    } else if (!names_no_file(skip_blanks(rest))) {
        return error_set(error, ERROR_INPUT, "line %u: the file name of #line needs quotes",
                         number);
    } else if (!reader->file) {
        reader->file = program_file(reader->program, reader->unnamed_file);
    }
    reader->line = (uint32_t)line;
    reader->program->debug_data = "#line";
    return true;
}

// Gives the held lines to the function of that name, or with NULL to the text between functions.
static void release_held(Reader *reader, const char *name) {
    const char *heading = name ? name : "(top level)";
    if (reader->held->len > 0 &&
        (!reader->function || !g_str_equal(reader->function->name, heading)))
        reader->function = program_add_function(reader->program, heading);
    for (guint i = 0; i < reader->held->len; i++) {
        Instruction instruction = g_array_index(reader->held, Instruction, i);
        if (instruction.frame) {
            Frame frame = *instruction.frame;
            frame.function = name;
            instruction.frame = program_frame(reader->program, frame);
        }
        g_array_append_val(reader->function->instructions, instruction);
    }
    g_array_set_size(reader->held, 0);
}

static const char *first_word(Program *program, const char *code) {
    const char *start = code + strcspn(code, WORD_CHARACTERS);
    g_autofree char *word =
        *start ? g_strndup(start, strspn(start, WORD_CHARACTERS)) : g_strndup(code, 1);
    return program_string(program, word);
}

// The spacing inside a literal is part of the program. One that spans lines is all on its first.
static void append_piece(GString *code, const Lexer *piece) {
    const bool parts_words = code->len > 0 && is_name_character(code->str[code->len - 1]) &&
                             is_name_character(piece->text[piece->length]);
    if (piece->kind == LEXEME_COMMENT && parts_words)
        source_append_code(code, ' ');
    for (const char *at = piece->text;
         piece->kind != LEXEME_COMMENT && at < piece->text + piece->length; at++) {
        if (piece->kind != LEXEME_LITERAL)
            source_append_code(code, *at);
        else if (*at == '\n')
            g_string_append(code, "<newline>");
        else
            g_string_append_c(code, *at);
    }
}

// Each line's code, or NULL, by its number. A literal keeps its spacing.
static GPtrArray *exact_lines(const Source *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(lines, (gint)source_line_count(text) + 2);
    g_autoptr(GString) code = g_string_new(NULL);
    uint32_t number = 1;
    Lexer piece = lexer_start(source_language(text), source_text(text));
    for (bool more = true; more;) {
        more = lexer_next(&piece);
        if (!more || piece.line != number) {
            if (*g_strstrip(code->str))
                lines->pdata[number] = g_strdup(code->str);
            g_string_truncate(code, 0);
            number = piece.line;
        }
        if (more)
            append_piece(code, &piece);
    }
    return lines;
}

static void read_code(Reader *reader, const char *code) {
    const OutlineLine line = outline_read(reader->outline, code);
    const int indent = (int)MIN(line.depth, DEEPEST_INDENT) * INDENT_WIDTH;
    Instruction instruction = {
        .text = program_printf(reader->program, "%*s%s", indent, "", code),
        .mnemonic = first_word(reader->program, code),
        .address = reader->count++,
        .ops = line.ops,
    };
    // A brace alone becomes no code, so generators do not place it.
    if (code[strspn(code, "{}(); ")] == '\0')
        instruction.ops = OP_HOUSEKEEPING;
    else if (reader->line != 0)
        instruction.frame =
            program_frame(reader->program, (Frame){.file = reader->file, .line = reader->line});
    g_array_append_val(reader->held, instruction);
    if (!line.undecided)
        release_held(reader, line.function);
}

// A `#line` that `#if` leaves out is one more line, and no more.
static bool read_lines(Reader *reader, GError **error) {
    g_autoptr(GPtrArray) lines = exact_lines(reader->text);
    g_autoptr(GArray) skipped = skipped_directives(reader->text);
    for (uint32_t number = 1, next = 0; number <= source_line_count(reader->text); number++) {
        const bool is_skipped =
            next < skipped->len && g_array_index(skipped, uint32_t, next) == number;
        const char *operands = directive_operands(reader, number);
        next += is_skipped;
        if (operands && !is_skipped) {
            if (!read_directive(reader, operands, number, error))
                return false;
            continue;
        }
        if (!operands && lines->pdata[number])
            read_code(reader, lines->pdata[number]);
        reader->line += reader->line != 0;
    }
    release_held(reader, NULL);
    return true;
}

static Program *generated_text_read(const Artifact *artifact, GError **error) {
    size_t size = 0;
    const char *data = g_bytes_get_data(artifact->bytes, &size);
    g_autoptr(Source) text = source_from_text("the generated text", NULL, data, size, error);
    if (!text)
        return NULL;
    g_autoptr(Program) program = program_new("generated text");
    g_autoptr(Outline) outline = outline_new();
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(Instruction));
    Reader reader = {
        .program = program,
        .text = text,
        .unnamed_file = artifact->source_path ? artifact->source_path : "",
        .outline = outline,
        .held = held,
    };
    return read_lines(&reader, error) ? g_steal_pointer(&program) : NULL;
}

const Format text_format = {
    .name = "text",
    .description = "generated source with #line directives",
    .extension = "txt",
    .telling_line = "^[ \t]*#[ \t]*(line[ \t]+[0-9]|[0-9]+[ \t]+\")",
    .read = generated_text_read,
    .is_source = true,
};
