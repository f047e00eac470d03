#include "run/channels.h"

#include <stdio.h>

#include "base/text.h"

// Both by a Channel's bit number.
static const char *const names[] = {"program", "commands", "symbols", "help", NULL};
static const char *const jobs[] = {
    "each case's log from the front end, optimiser, validator and back end",
    "a command line that repeats each compile with the stock tools",
    "raises every kernel to `debug: full` for `show` and dumps, never for a golden",
    "this list",
};

void channels_print(const char *text) {
    if (!text || !*text)
        return;
    g_autofree char *safe = text_printable(text);
    fputs(safe, stderr);
}

uint32_t channels_read(void) {
    const char *list = g_getenv("KARAT_DEBUG");
    g_auto(GStrv) words = g_strsplit_set(list ? list : "", ", \t", -1);
    uint32_t channels = 0;
    for (int i = 0; words[i]; i++) {
        const int channel = word_index(words[i], names);
        if (channel >= 0) {
            channels |= 1U << channel;
        } else if (*words[i] && word_index(words[i], (const char *const *)words) == i) {
            g_autofree char *unknown = word_unknown("channel", words[i], names);
            g_autofree char *line = g_strdup_printf("karat: warning: KARAT_DEBUG: %s\n", unknown);
            channels_print(line);
        }
    }
    if (channels & CHANNEL_HELP)
        fputs("KARAT_DEBUG takes these channels, with commas between them:\n", stderr);
    for (size_t i = 0; channels & CHANNEL_HELP && names[i]; i++)
        fprintf(stderr, "  %-9s %s\n", names[i], jobs[i]);
    return channels;
}

char *channels_text(uint32_t channels, const char *id, const Compiled *compiled) {
    GString *text = g_string_new(NULL);
    if (channels & (CHANNEL_PROGRAM | CHANNEL_COMMANDS))
        g_string_append_printf(text, "==> %s <==\n", id);
    for (guint i = 0; channels & CHANNEL_COMMANDS && i < compiled->commands->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)compiled->commands->pdata[i]);
    for (Stage stage = 0; channels & CHANNEL_PROGRAM && stage < STAGE_TOTAL; stage++) {
        g_autofree char *log = g_strchomp(g_strdup(compiled->logs[stage]->str));
        g_string_append_printf(text, "%s:%s%s\n", stage_names[stage], *log ? "\n" : " no messages",
                               log);
    }
    return g_string_free(text, FALSE);
}
