#include "formats/symbols.h"
#include "tests/support/test.h"

// A symbol, as `code` shows it, and as a frame does.
static const char *const names[][3] = {
    {"_Z1kIfEvPT_", "_Z1kIfEvPT_", "k<float>"},
    {"_ZN1a1SIiE3getEv", "_ZN1a1SIiE3getEv", "get"},
    {"_ZN1SgtERKS_", "_ZN1SgtERKS_", "operator>"},
    {"_ZN2v235_GLOBAL__N__dba123ac_4_n_cu__Z2goPi4fillEPi", "_ZN2v29_INTERNAL4fillEPi", "fill"},
    {"_Z1kIN2v235_GLOBAL__N__dba123ac_4_n_cu__Z2goPi1SEEvPT_", "_Z1kIN2v29_INTERNAL1SEEvPT_",
     "k<v2::S>"},
    {"_ZN33_INTERNAL_dba123ac_4_n_cu__Z2goPi2v235_GLOBAL__N__dba123ac_4_n_cu__Z2goPi1fEv",
     "_ZN9_INTERNAL2v29_INTERNAL1fEv", "f"},
    {"__nv_static_24__dba123ac_4_n_cu__Z2goPi__Z2stPi", "_Z2stPi", "st"},
    {"_ZN12_GLOBAL__N_11fEv", "_ZN12_GLOBAL__N_11fEv", "f"},
    {"_ZL1kv.intern.8f3a91c2d07be455", "_ZL1kv.intern", "k"},
    {"__hip_cuid_8f3a91c2d07be455", "__hip_cuid", "__hip_cuid"},
    {KERNEL_BODY_PREFIX "k", "k.body", "k"},
    {"apply<(lambda at /src/a (1).hip:5:18)>", NULL, "apply<(lambda)>"},
    {"f<A<(unnamed struct at a.cu:1:2)> > ", NULL, "f<A<(unnamed struct)>>"},
    {"f<aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb>", NULL, "f<...>"},
};

TEST_EACH(names_have_no_hash_and_no_line, names) {
    g_autoptr(Program) program = program_new("test");
    g_autoptr(GString) code = g_string_new(NULL);
    symbol_append(code, names[row][0], strlen(names[row][0]));
    ck_assert_str_eq(code->str, names[row][1] ? names[row][1] : names[row][0]);
    ck_assert_str_eq(symbol_source_name(program, names[row][0]), names[row][2]);
}

static const struct {
    const char *wanted;
    bool matches;
} wishes[] = {
    {"a::b::k<float, 4>", true},
    {"b::k<float,4>", true},
    {"k", true},
    {"a::b::k", true},
    {"k<double, 4>", false},
    {"k<float", false},
    {"b", false},
    {"a::k", false},
    {"", false},
};

TEST_EACH(a_name_may_be_given_without_its_namespaces_or_arguments, wishes) {
    ck_assert(symbol_name_matches("a::b::k<float, 4>", wishes[row].wanted) == wishes[row].matches);
}
