// Colour and the progress line.
#include "report/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

enum { REDRAW_MICROSECONDS = 100 * 1000, USUAL_COLUMNS = 80 };

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1",       [STYLE_DIM] = "2",        [STYLE_RED] = "31",
    [STYLE_GREEN] = "32",     [STYLE_CYAN] = "36",      [STYLE_FAILURE] = "1;31",
    [STYLE_SUCCESS] = "1;32", [STYLE_WARNING] = "1;33",
};

bool terminal_init(Terminal *terminal, FILE *stream, const char *color, GError **error) {
    enum { AUTO, ALWAYS };
    static const char *const choices[] = {"auto", "always", "never", NULL};
    const int choice = color ? word_index(color, choices) : AUTO;
    if (choice < 0) {
        g_autofree char *message = word_unknown("--color", color, choices);
        return error_set(error, ERROR_INPUT, "%s", message);
    }
    const bool capable = isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    const char *no_color = color ? NULL : g_getenv("NO_COLOR");
    *terminal = (Terminal){
        .stream = stream,
        .color = choice == ALWAYS || (choice == AUTO && capable && !(no_color && *no_color)),
        .progress = capable,
    };
    return true;
}

void terminal_print(const Terminal *terminal, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);
    if (!terminal->color || style == STYLE_PLAIN) {
        fputs(text, terminal->stream);
        return;
    }
    // The colour ends before the line does, for pagers and CI logs that take a line at a time.
    const bool ends_line = g_str_has_suffix(text, "\n");
    fprintf(terminal->stream, "\033[%sm%.*s\033[0m%s", style_codes[style],
            (int)strlen(text) - ends_line, text, ends_line ? "\n" : "");
}

// What fits of `text` in that many columns of one line.
static char *fit(const char *text, int columns) {
    char *line = g_strdelimit(text_printable(text), "\t\n", ' ');
    char *end = line;
    while (*end && (columns -= g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1) >= 0)
        end = g_utf8_next_char(end);
    *end = '\0';
    return line;
}

void terminal_progress(Terminal *terminal, size_t done, size_t failed, size_t total,
                       const char *last_id) {
    const gint64 now = g_get_monotonic_time();
    if (!terminal->progress || terminal->verbosity < 0 ||
        (terminal->drawn_at != 0 && now - terminal->drawn_at < REDRAW_MICROSECONDS))
        return;
    terminal->drawn_at = now;
    struct winsize size = {0};
    (void)ioctl(fileno(terminal->stream), TIOCGWINSZ, &size);
    // A line that wraps could not be drawn over.
    const int columns = (size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS) - 1;
    g_autofree char *counts = failed > 0
                                  ? g_strdup_printf("[%zu/%zu, %zu failed] ", done, total, failed)
                                  : g_strdup_printf("[%zu/%zu] ", done, total);
    g_autofree char *head = fit(counts, columns);
    g_autofree char *tail = fit(last_id ? last_id : "", columns - (int)strlen(head));
    fputc('\r', terminal->stream);
    terminal_print(terminal, failed > 0 ? STYLE_FAILURE : STYLE_SUCCESS, "%s", head);
    terminal_print(terminal, STYLE_DIM, "%s", tail);
    fputs("\033[K", terminal->stream);
    fflush(terminal->stream);
}

void terminal_clear_progress(Terminal *terminal) {
    if (terminal->drawn_at == 0)
        return;
    terminal->drawn_at = 0;
    fputs("\r\033[K", terminal->stream);
    fflush(terminal->stream);
}
