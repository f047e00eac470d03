// The formats that are text.
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>

#include "tests/mutants/changes.h"

static char *text_of(GBytes *bytes) {
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void add_own_differences(GPtrArray *changes, const char *place, const Subject *subject,
                                Mutant mutant) {
    g_autofree char *before = text_of(subject->artifact.bytes);
    g_autofree char *after = text_of(mutant.bytes);
    add_differences(changes, place, before, after);
}

// LLVM's own print leaves out what its parser takes no notice of.
static char *printed_module(GBytes *bytes) {
    g_autofree char *text = text_of(bytes);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = NULL;
    char *printed = NULL;
    if (!LLVMParseIRInContext(context,
                              LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), ""),
                              &module, &printed))
        printed = LLVMPrintModuleToString(module);
    char *copy = g_strdup(printed);
    LLVMDisposeMessage(printed);
    LLVMContextDispose(context);
    return copy;
}

// What two nodes say, where the change names one in place of the other.
static bool add_node_difference(GPtrArray *changes, const char *change, const char *module) {
    g_autoptr(GRegex) regex = g_regex_new("«(![0-9]+)}?→(![0-9]+)}?»", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 1; i <= 2 && (match || g_regex_match(regex, change, 0, &match)) &&
                    g_match_info_matches(match);
         i++) {
        g_autofree char *number = g_match_info_fetch(match, i);
        g_autofree char *start = g_strdup_printf("\n%s = ", number);
        const char *node = strstr(module, start);
        if (node)
            g_ptr_array_add(
                nodes, g_strndup(node + strlen(start), strcspn(node + strlen(start), "\n") + 1));
    }
    const guint before = changes->len;
    if (nodes->len == 2)
        add_differences(changes, "node", nodes->pdata[0], nodes->pdata[1]);
    return changes->len > before;
}

// What refers to the node on the changed line.
static const char *place_in_module(const char *module, size_t offset) {
    const char *line = g_strrstr_len(module, (gssize)offset, "\n");
    if (!line || line[1] != '!')
        return "module";
    const int length = (int)strcspn(line + 1, " ");
    g_autofree char *signature = g_strdup_printf("types: %.*s)", length, line + 1);
    g_autofree char *use = g_strdup_printf("^(?! *#dbg_).+%.*s\\b", length, line + 1);
    g_autofree char *retained = g_strdup_printf("retainedNodes: %.*s)", length, line + 1);
    if (strstr(module, retained))
        return "retained";
    if (strstr(module, signature))
        return "signature";
    return g_regex_match_simple(use, module, G_REGEX_RAW | G_REGEX_MULTILINE, 0)
               ? "module"
               : "variable's record";
}

void describe_llvm(const Subject *subject, Mutant mutant, GPtrArray *changes) {
    g_autofree char *before = printed_module(subject->artifact.bytes);
    g_autofree char *after = printed_module(mutant.bytes);
    g_autofree char *module = text_of(subject->artifact.bytes);
    g_autoptr(GPtrArray) direct = g_ptr_array_new_with_free_func(g_free);
    const char *place = place_in_module(module, mutant.offset);
    if (!g_str_equal(before, after))
        add_own_differences(direct, place, subject, mutant);
    for (guint i = 0; i < direct->len; i++)
        if (!g_str_equal(place, "module") || ignored_find(&llvm_format, direct->pdata[i]) ||
            !add_node_difference(changes, direct->pdata[i], module))
            g_ptr_array_add(changes, g_strdup(direct->pdata[i]));
    add_unseen(changes, "module");
}

// An assembler makes the DWARF into an object, in which each instruction is one byte.
static GBytes *as_assembly(GBytes *ptx) {
    static const char *const rewrites[][2] = {
        {"//.*", ""},
        {"\\$", "_"},
        {"^(?![ \t]*(\\.section|\\.b[0-9]+ [^;]*$|\\w+:$)).*;[ \t]*$", ".byte 0"},
        {"^(?![ \t]*(\\.section|\\.b[0-9]+ |\\.byte|\\w+:$)).*", ""},
        {"(\\.section[ \t]+\\S+).*", "\\1"},
        {"^\\.b8 ", ".byte "},
        {"^\\.b16 ", ".short "},
        {"^\\.b32 ", ".long "},
        {"^\\.b64 ", ".quad "},
    };
    char *text = text_of(ptx);
    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        g_autofree char *before = text;
        text = regex_replace(before, rewrites[i][0], rewrites[i][1]);
    }
    return g_bytes_new_take(text, strlen(text));
}

void describe_ptx(const Subject *subject, Mutant mutant, GPtrArray *changes) {
    static const char *const dump[] = {
        "sh", "-c",
        KARAT_LLVM_BINDIR "/llvm-mc -triple=x86_64 -filetype=obj in -o out && " KARAT_LLVM_BINDIR
                          "/llvm-dwarfdump --debug-info out",
        NULL};
    add_own_differences(changes, "module", subject, mutant);
    if (changes->len != 1 ||
        !g_regex_match_simple("^module: («)?\\.b[0-9]", changes->pdata[0], 0, 0))
        return;
    g_autoptr(GBytes) before = as_assembly(subject->artifact.bytes);
    g_autoptr(GBytes) after = as_assembly(mutant.bytes);
    g_ptr_array_set_size(changes, 0);
    add_tool_differences(changes, ".debug_info", dump, before, after);
    add_unseen(changes, ".debug_info");
}

void describe_generated(const Subject *subject, Mutant mutant, GPtrArray *changes) {
    g_autofree char *text = text_of(subject->artifact.bytes);
    const char *next = text + mutant.offset + strcspn(text + mutant.offset, "\n");
    next += strspn(next, " \t\n");
    add_own_differences(changes, !*next || g_str_has_prefix(next, "# ") ? "before no code" : "text",
                        subject, mutant);
}
