// The fuzzer's seeds and finds, as they are and with seeded damage. `make sanitize` gives this its
// teeth.
#include "base/files.h"
#include "tests/support/parsers.h"
#include "tests/support/test.h"

enum { MUTATIONS = 150 };

TEST_EACH(a_parser_survives_its_corpus_and_damage_to_it, parsers) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const char *folder = project_path(format("tests/data/parsers/%s", parsers[row].name));
    g_autoptr(GPtrArray) names = folder_list(folder, NULL);
    ck_assert(names && names->len > 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *bytes = NULL;
        size_t size = 0;
        ck_assert(g_file_get_contents(format("%s/%s", folder, (const char *)names->pdata[i]),
                                      &bytes, &size, NULL));
        parsers[row].feed((const uint8_t *)bytes, size);
        for (int mutation = 0; mutation < MUTATIONS && size > 0; mutation++) {
            g_autofree uint8_t *damaged = g_memdup2(bytes, size);
            const gint32 end = (gint32)size;
            damaged[g_rand_int_range(random, 0, end)] = damaged[g_rand_int_range(random, 0, end)];
            parsers[row].feed(damaged,
                              mutation % 4 ? size : (size_t)g_rand_int_range(random, 1, end + 1));
        }
    }
}
