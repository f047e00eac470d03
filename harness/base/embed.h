// Files that are assembled into the program, as one string. The compiler's dependency lists miss
// them, so the Makefile must name each.
#pragma once

#define EMBEDDED_FILE(path) ".incbin \"" path "\"\n"
#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection\n");                \
    extern const char(symbol)[] __attribute__((visibility("hidden")))
