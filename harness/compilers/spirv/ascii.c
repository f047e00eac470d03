// Old releases of glslang corrupt any string of a module that has a byte outside ASCII, such as a
// file's name or a comment in its embedded source. So they get each such byte as a mark and two
// letters, and the bytes are put back afterwards.
#include <glslang/build_info.h>

#include "compilers/spirv/job.h"
#include "formats/spirv/module.h"

enum { MARK = 1, LETTER = 'A', ESCAPES = GLSLANG_VERSION_MAJOR < 16 };

char *ascii_escape(const char *text) {
    GString *out = g_string_sized_new(strlen(text));
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (ESCAPES && (*at == MARK || *at > INT8_MAX))
            g_string_append_printf(out, "%c%c%c", MARK, LETTER + (*at >> 4), LETTER + (*at & 0xF));
        else
            g_string_append_c(out, (char)*at);
    }
    return g_string_free(out, FALSE);
}

// `pending` is an escape that the text before this one left unfinished, or 0.
static void append_restored(GString *out, const char *text, uint32_t *pending) {
    for (const char *at = text; *at; at++) {
        if (*pending == 0 && !(ESCAPES && *at == MARK)) {
            g_string_append_c(out, *at);
            continue;
        }
        *pending = *pending == 0 ? 1 : *pending << 4 | ((uint32_t)(*at - LETTER) & 0xF);
        if (*pending > UINT8_MAX) {
            g_string_append_c(out, (char)(*pending & UINT8_MAX));
            *pending = 0;
        }
    }
}

char *ascii_restore(const char *text) {
    GString *out = g_string_new(NULL);
    append_restored(out, text, &(uint32_t){0});
    return g_string_free(out, FALSE);
}

// The word at which the record's last operand, a string, starts; 0 if it has none.
static uint32_t string_word(const SpirvRecord *record) {
    switch (record->opcode) {
    case SpvOpSourceContinued:
    case SpvOpModuleProcessed:
        return 1;
    case SpvOpString:
        return 2;
    case SpvOpSource:
        return record->count > 4 ? 4 : 0;
    default:
        return 0;
    }
}

GBytes *ascii_restore_module(GBytes *module) {
    g_autoptr(SpirvModule) parsed = ESCAPES ? spirv_module_parse(module, NULL) : NULL;
    if (!parsed)
        return g_bytes_ref(module);
    const gssize word = sizeof(uint32_t);
    GString *out = g_string_new_len((const char *)parsed->words, SPIRV_HEADER_WORDS * word);
    uint32_t pending = 0;
    for (const SpirvRecord *record = parsed->records; record < parsed->records + parsed->count;
         record++) {
        const size_t start = out->len;
        const uint32_t string = strchr(spirv_string(record, string_word(record)), MARK) || pending
                                    ? string_word(record)
                                    : 0;
        g_string_append_len(out, (const char *)record->words,
                            (string ? string : record->count) * word);
        if (string == 0)
            continue;
        append_restored(out, spirv_string(record, string), &pending);
        g_string_append_len(out, "\0\0\0", word - (gssize)out->len % word);
        const uint32_t first =
            (uint32_t)((out->len - start) / sizeof first) << SpvWordCountShift | record->opcode;
        memcpy(out->str + start, &first, sizeof first);
    }
    return g_string_free_to_bytes(out);
}
