#include "golden/lines_text.h"

#include "base/files.h"
#include "model/finding.h"

enum { FUNCTION_COLUMN = 44, WRAP_COLUMN = 100, DEEPEST_IN_FULL = 12 };

static const char warnings_heading[] = "\nwarnings:\n";

// A frame as the golden shows it. Chains that read the same are the same pointer.
typedef struct Link {
    const char *text;
    const char *function;
    const char *callee; // the function of a system header that is folded into it, or NULL
    bool is_system;     // it stands for a run of frames in system headers
    const struct Link *caller;
    uint32_t depth; // how many callers it has
} Link;

typedef struct Writer {
    GString *out;
    Locator *locator;
    GHashTable *links;    // of Link
    GHashTable *by_frame; // Frame -> Link
    GPtrArray *last;      // the Links of the last chain that was written, by depth
} Writer;

static guint hash_link(const void *data) {
    const Link *link = data;
    return (g_direct_hash(link->text) * 31U + g_direct_hash(link->caller)) * 31U +
           g_str_hash(link->callee ? link->callee : link->function);
}

static gboolean is_same_link(const void *left_data, const void *right_data) {
    const Link *left = left_data;
    const Link *right = right_data;
    return left->text == right->text && left->caller == right->caller &&
           g_str_equal(left->function, right->function) &&
           g_strcmp0(left->callee, right->callee) == 0;
}

static const Link *shared_link(Writer *writer, Link link) {
    link.depth = link.caller ? link.caller->depth + 1 : 0;
    Link *shared = g_hash_table_lookup(writer->links, &link);
    if (!shared) {
        shared = g_memdup2(&link, sizeof link);
        g_hash_table_add(writer->links, shared);
    }
    return shared;
}

// A system header's lines change with the toolchain, and say nothing of the kernel.
static const Link *link_under(Writer *writer, const Frame *frame, const Link *caller) {
    Link link = {.function = frame->function, .caller = caller};
    if (!locator_is_system(writer->locator, frame->file)) {
        link.text = locator_name(writer->locator, locator_frame_place(writer->locator, frame));
        return shared_link(writer, link);
    }
    if (caller && caller->is_system)
        return caller;
    if (caller) {
        link = *caller;
        link.callee = *frame->function ? frame->function : path_name(frame->file->path);
    } else {
        link.text = "(a system header)";
    }
    link.is_system = true;
    return shared_link(writer, link);
}

// An instruction with no location, and one at line 0 of its own function, are the same to a user.
static const Link *chain_of(Writer *writer, const Frame *frame) {
    if (!frame || (frame->line == 0 && !frame->caller))
        return NULL;
    const Link *link = g_hash_table_lookup(writer->by_frame, frame);
    if (link)
        return link;
    g_autoptr(GPtrArray) unseen = g_ptr_array_new();
    for (; frame && !(link = g_hash_table_lookup(writer->by_frame, frame)); frame = frame->caller)
        g_ptr_array_add(unseen, (Frame *)frame);
    for (guint i = unseen->len; i-- > 0;) {
        link = link_under(writer, unseen->pdata[i], link);
        g_hash_table_insert(writer->by_frame, unseen->pdata[i], (Link *)link);
    }
    return link;
}

static void append_link(GString *out, const char *start, const Link *link, bool named) {
    const size_t line_start = out->len;
    g_string_append(g_string_append(out, start), link->text);
    if (link->callee)
        g_string_append(g_string_append(out, "  > "), link->callee);
    if (named && *link->function) {
        const int width = (int)g_utf8_strlen(out->str + line_start, -1);
        g_string_append_printf(out, "%*s%s", MAX(FUNCTION_COLUMN - width, 2), "", link->function);
    }
    g_string_append_c(out, '\n');
}

// A deep chain leaves out the callers that it shares with the one before, or the text would grow
// with the square of the depth.
static void append_chain(Writer *writer, const Link *innermost, const Function *function) {
    if (!innermost) {
        g_string_append(writer->out, "  (no line)\n");
        return;
    }
    const bool named = innermost->caller || !g_str_equal(innermost->function, function->name);
    g_ptr_array_set_size(writer->last, (int)innermost->depth + 1);
    for (const Link *link = innermost; link; link = link->caller) {
        if (link != innermost && innermost->depth >= DEEPEST_IN_FULL &&
            writer->last->pdata[link->depth] == link) {
            g_string_append_printf(writer->out, "  < (the outer %u as above)\n", link->depth + 1);
            return;
        }
        writer->last->pdata[link->depth] = (Link *)link;
        append_link(writer->out, link == innermost ? "  " : "  < ", link, named);
    }
}

// Appends the run of instructions from `first` that share their lines, and returns its end.
static guint append_run(Writer *writer, const Function *function, guint first) {
    GString *out = writer->out;
    const Link *chain = chain_of(writer, function_instruction(function, first)->frame);
    append_chain(writer, chain, function);
    size_t line_start = out->len;
    guint next = first;
    g_string_append(out, "     ");
    for (; next < function->instructions->len; next++) {
        const Instruction *instruction = function_instruction(function, next);
        if (chain_of(writer, instruction->frame) != chain)
            break;
        if (next > first && out->len - line_start + strlen(instruction->mnemonic) >= WRAP_COLUMN) {
            line_start = out->len + 1;
            g_string_append(out, "\n     ");
        }
        g_string_append(g_string_append_c(out, ' '), instruction->mnemonic);
    }
    g_string_append_c(out, '\n');
    return next;
}

// It is nearly always the first instruction's line, and is then left out.
static void append_opening(Writer *writer, const Function *function) {
    const Frame *opening = function->opening;
    if (!opening || function->instructions->len == 0 ||
        locator_is_system(writer->locator, opening->file))
        return;
    const Frame *first = function_instruction(function, 0)->frame;
    if (first && first->file == opening->file && first->line == opening->line)
        return;
    append_chain(writer, chain_of(writer, opening), function);
    g_string_append(writer->out, "      (prologue)\n");
}

static void append_warnings(GString *out, const GPtrArray *findings) {
    const char *heading = warnings_heading;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        // `unstable` comes and goes with a flag, so no golden can hold it.
        if (check_kind(finding->check) != WARNING_RULE || finding->check == CHECK_UNSTABLE)
            continue;
        g_string_append_printf(out, "%s  %s: %.*s\n", heading, check_names[finding->check],
                               (int)strcspn(finding->message, "\n"), finding->message);
        heading = "";
    }
}

char *lines_text(const Program *program, Locator *locator, const GPtrArray *findings) {
    GString *out = g_string_new(NULL);
    g_autoptr(GHashTable) links = g_hash_table_new_full(hash_link, is_same_link, g_free, NULL);
    g_autoptr(GHashTable) by_frame = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) last = g_ptr_array_new();
    Writer writer = {out, locator, links, by_frame, last};
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        g_string_append_printf(out, "%s%s\n", i > 0 ? "\n" : "", function->name);
        g_ptr_array_set_size(last, 0);
        append_opening(&writer, function);
        for (guint at = 0; at < function->instructions->len;)
            at = append_run(&writer, function, at);
    }
    append_warnings(out, findings);
    return g_string_free(out, FALSE);
}

static size_t length_without_warnings(const char *text) {
    const char *heading = strstr(text, warnings_heading);
    return heading ? (size_t)(heading - text) : strlen(text);
}

bool lines_text_same_but_warnings(const char *left, const char *right) {
    const size_t length = length_without_warnings(left);
    return length == length_without_warnings(right) && strncmp(left, right, length) == 0;
}
