// libFuzzer's entry. KARAT_PARSER names the parser to feed.
#include <glib.h>

#include "tests/support/parsers.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const Parser *parser;
    for (size_t i = 0; !parser && i < PARSER_TOTAL; i++)
        if (g_strcmp0(parsers[i].name, g_getenv("KARAT_PARSER")) == 0)
            parser = &parsers[i];
    g_assert_nonnull(parser);
    parser->feed(bytes, size);
    return 0;
}
