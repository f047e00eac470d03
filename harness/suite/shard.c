#include "base/files.h"
#include "base/text.h"
#include "directive/words.h"
#include "suite/selection.h"

static bool read_shard(const char *origin, const char *index, const char *count, int64_t first,
                       Shard *shard, GError **error) {
    int64_t total = 0;
    int64_t number = 0;
    if (!words_number(count, 1, UINT16_MAX, &total, error) ||
        !words_number(index, first, total - 1 + first, &number, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    *shard = (Shard){(uint32_t)(number + 1 - first), (uint32_t)total};
    return true;
}

// A job that is not parallel has a total of 1, and no index.
static bool read_gitlab_shard(Shard *shard, GError **error) {
    const char *index = g_getenv("CI_NODE_INDEX");
    const char *count = g_getenv("CI_NODE_TOTAL");
    if (!index && (!count || g_str_equal(count, "1")))
        return true;
    return read_shard("--shard auto reads CI_NODE_INDEX and CI_NODE_TOTAL", index ? index : "",
                      count ? count : "", 1, shard, error);
}

static bool read_bazel_shard(Shard *shard, GError **error) {
    const char *index = g_getenv("TEST_SHARD_INDEX");
    const char *count = g_getenv("TEST_TOTAL_SHARDS");
    if (!index || !count)
        return true;
    // Bazel takes this file as the sign that the test knows the protocol.
    const char *status = g_getenv("TEST_SHARD_STATUS_FILE");
    return read_shard("TEST_SHARD_INDEX and TEST_TOTAL_SHARDS", index, count, 0, shard, error) &&
           (!status || file_write(status, "", 0, error));
}

bool shard_choose(const char *flag, bool follows_bazel, Shard *shard, GError **error) {
    *shard = (Shard){1, 1};
    if (!flag)
        return !follows_bazel || read_bazel_shard(shard, error);
    if (word_equal(flag, "auto"))
        return read_gitlab_shard(shard, error);
    g_auto(GStrv) parts = g_strsplit(flag, "/", 2);
    if (g_strv_length(parts) != 2)
        return error_set(error, ERROR_INPUT, "--shard takes M/N, such as 2/4, or auto, not '%s'",
                         flag);
    return read_shard("--shard", g_strstrip(parts[0]), g_strstrip(parts[1]), 1, shard, error);
}

bool shard_takes(Shard shard, const char *id) {
    if (shard.count == 1)
        return true;
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, id, -1);
    hash[8] = '\0';
    return g_ascii_strtoull(hash, NULL, 16) % shard.count == shard.index - 1;
}
