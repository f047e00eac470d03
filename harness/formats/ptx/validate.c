// The faults in PTX that can be told without ptxas.
#include "formats/ptx/reader.h"

static const OpPattern predefined[] = {
    {"%tid", true},
    {"%ntid", true},
    {"%ctaid", true},
    {"%nctaid", true},
    {"%laneid", true},
    {"%warpid", true},
    {"%nwarpid", true},
    {"%smid", true},
    {"%nsmid", true},
    {"%gridid", true},
    {"%clusterid", true},
    {"%nclusterid", true},
    {"%cluster_*", true},
    {"%is_explicit_cluster", true},
    {"%lanemask_*", true},
    {"%clock*", true},
    {"%pm*", true},
    {"%envreg*", true},
    {"%globaltimer*", true},
    {"%reserved_smem_offset_*", true},
    {"%*_smem_size", true},
    {"%current_graph_exec", true},
    {"WARP_SZ", true},
    {"_", true},
    {"*", false},
};

void ptx_invalid(PtxReader *reader, uint32_t line, const char *format, ...) {
    if (reader->program->invalid)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reader->program->invalid =
        program_printf(reader->program, "%s, on line %u of the PTX", message, line);
}

// Each version adds types, so only a letter and a width that no version could mean is refused.
void ptx_check_types(PtxReader *reader, uint32_t line, const char *mnemonic) {
    enum { NARROWEST_FLOAT = 16, WIDEST_NUMBER = 64 };
    for (const char *at = mnemonic; (at = strchr(at, '.'));) {
        at++;
        if (!*at || !strchr("busf", *at) || !g_ascii_isdigit(at[1]))
            continue;
        char *end = NULL;
        const uint64_t bits = g_ascii_strtoull(at + 1, &end, 10);
        const bool is_possible = bits > 0 && (bits & (bits - 1)) == 0 &&
                                 (*at == 'b' || (bits > 1 && bits <= WIDEST_NUMBER)) &&
                                 (*at != 'f' || bits >= NARROWEST_FLOAT);
        if (!is_possible && (*end == '.' || !*end))
            ptx_invalid(reader, line, "unknown type .%.*s", (int)(end - at), at);
    }
}

void ptx_check_predefined(PtxReader *reader, uint32_t line, const char *name) {
    if (!ops_matching(predefined, name))
        ptx_invalid(reader, line, "the %s '%.60s' is not declared",
                    *name == '%' ? "register" : "name", name);
}
