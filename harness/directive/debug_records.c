#include "directive/debug_records.h"

#include "base/text.h"

static const char records[] =
    // LLVM IR
    "!dbg|\\bdbg[._](?:value|declare|assign|label|cu)|#dbg|llvm\\.dbg|!DI|"
    "\\bDI(?:Location|Subprogram|CompileUnit|File|LocalVariable|LexicalBlock|Expression)\\b|"
    // assembly and DWARF
    "(?<![\\w.])\\.(?:loc|file)\\b|(?<![\\w.])\\.(?:debug|cfi_)|\\bdebug_(?:info|line|abbrev|str|"
    "loc)\\b|"
    "\\bDW_[A-Z]|\\b(?:inlined_at|inlinedAt|is_stmt|prologue_end|DBG_VALUE|DEBUG_VALUE)\\b|"
    // SPIR-V
    "\\bOp(?:Line|NoLine|Source\\w*|Name|MemberName|ModuleProcessed)\\b|DebugInfo\\b|"
    "\\bDebug(?:Line|NoLine|Scope|NoScope|Declare|Value|Source|Function|CompilationUnit|"
    "LocalVariable|GlobalVariable|Type|LexicalBlock|InlinedAt)|"
    // generated text
    "#\\s*line\\b";

bool debug_records_check_absent(const char *pattern, OutputKind kind, GError **error) {
    if (kind != OUTPUT_CODE && kind != OUTPUT_IR)
        return true;
    g_autofree char *unbounded = text_replace(pattern, "\\b", " ");
    g_autofree char *unspaced = text_replace(unbounded, "\\s", " ");
    g_autofree char *plain = text_replace(unspaced, "\\", "");
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(records, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, plain, 0, &match))
        return true;
    g_autofree char *record = g_match_info_fetch(match, 0);
    return error_set(error, ERROR_INPUT,
                     "this could never fail, since `%s` leaves out debug records such as %s: "
                     "look for it `in assembly` or `in debug`",
                     output_names[kind], record);
}
