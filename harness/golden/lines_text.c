#include "golden/lines_text.h"

#include "model/finding.h"

enum { FUNCTION_COLUMN = 44, WRAP_COLUMN = 100 };

static const char warnings_heading[] = "\nwarnings:\n";

// An instruction with no location, and one at line 0 of its own function, are the same to a user.
static const Frame *frame_of(const Instruction *instruction) {
    const Frame *frame = instruction->frame;
    return frame && (frame->line != 0 || frame->caller) ? frame : NULL;
}

static void append_chain(GString *out, const Frame *innermost, const Function *function,
                         Locator *locator) {
    if (!innermost) {
        g_string_append(out, "  (no line)\n");
        return;
    }
    const bool named = innermost->caller || !g_str_equal(innermost->function, function->name);
    for (const Frame *frame = innermost; frame; frame = frame->caller) {
        const size_t start = out->len;
        g_string_append(out, frame == innermost ? "  " : "  < ");
        g_string_append(out,
                        locator_name(locator, locator_place(locator, frame->file, frame->line)));
        if (named && *frame->function) {
            const int width = (int)g_utf8_strlen(out->str + start, -1);
            g_string_append_printf(out, "%*s%s", MAX(FUNCTION_COLUMN - width, 2), "",
                                   frame->function);
        }
        g_string_append_c(out, '\n');
    }
}

// Appends the run of instructions from `first` that share their lines, and returns its end.
static guint append_run(GString *out, const Function *function, guint first) {
    const Frame *frame = frame_of(function_instruction(function, first));
    size_t line_start = out->len;
    guint next = first;
    g_string_append(out, "     ");
    for (; next < function->instructions->len; next++) {
        const Instruction *instruction = function_instruction(function, next);
        if (!frames_on_same_lines(frame_of(instruction), frame))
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
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        g_string_append_printf(out, "%s%s\n", i > 0 ? "\n" : "", function->name);
        for (guint at = 0; at < function->instructions->len; at = append_run(out, function, at))
            append_chain(out, frame_of(function_instruction(function, at)), function, locator);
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
