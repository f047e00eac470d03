#include "suite/presets.h"

#include "base/embed.h"
#include "base/text.h"
#include "suite/config_compilers.h"

EMBED(presets_yaml, EMBEDDED_FILE("harness/compilers/external/presets.yaml"));

const GPtrArray *presets(void) {
    static GPtrArray *all;
    if (!all) {
        all = config_compilers_new();
        g_autofree char *located = text_replace(presets_yaml, "LLVM_BINDIR", KARAT_LLVM_BINDIR);
        g_autofree char *text =
            text_replace(located, "CLANG_HEADERS", KARAT_CLANG_RESOURCE_DIR "/include");
        YamlFile file;
        config_read_compilers(all, NULL, &file, yaml_file_open_text(&file, "the presets", text));
        const bool sound = yaml_file_close(&file, NULL);
        g_assert(sound);
    }
    return all;
}
