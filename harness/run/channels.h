// KARAT_DEBUG: a list of channels to standard error.
#pragma once

#include "compilers/compiled.h"

typedef enum Channel {
    CHANNEL_PROGRAM = 1 << 0,
    CHANNEL_COMMANDS = 1 << 1,
    CHANNEL_SYMBOLS = 1 << 2,
    CHANNEL_HELP = 1 << 3,
} Channel;

// The Channel bits that are on. Prints the help if that is one, and a warning for an unknown name.
uint32_t channels_read(void);

// What the channels say of one case; "" if nothing.
char *channels_text(uint32_t channels, const char *id, const Compiled *compiled);
// Prints that text, in one piece. It may be NULL.
void channels_print(const char *text);
