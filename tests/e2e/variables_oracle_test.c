// The variables that karat reads from DWARF, against llvm-dwarfdump and against gdb.
#include "base/text.h"
#include "cli/lines_query.h"
#include "cli/lines_variables.h"
#include "formats/format.h"
#include "tests/e2e/samples.h"

static const char *sorted(GPtrArray *facts) {
    strings_sort(facts);
    return keep(strings_join(facts, "\n"));
}

// An entry of the dump, as far as it has been read.
typedef struct Entry {
    int depth;
    bool is_variable;
    const char *name;
    GArray *scope;      // the addresses of its instructions, or of those of the entry that it is in
    GPtrArray *located; // "ADDRESS", with " register" where that is what holds it
    guint64 low;
} Entry;

static GArray *addresses_in(const GArray *all, guint64 start, guint64 end, GArray *into) {
    for (guint i = 0; i < all->len; i++)
        if (g_array_index(all, guint64, i) >= start && g_array_index(all, guint64, i) < end)
            g_array_append_val(into, g_array_index(all, guint64, i));
    return into;
}

static GArray *addresses_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(guint64));
}

static void locate(Entry *entry, guint64 start, guint64 end, const char *expression) {
    g_autoptr(GArray) within = addresses_in(entry->scope, start, end, addresses_new());
    const bool is_register = g_regex_match_simple(
        "^DW_OP_reg\\w+ \\w+(, DW_OP_piece \\w+(, DW_OP_reg\\w+ \\w+, DW_OP_piece \\w+|, "
        "DW_OP_piece \\w+)*)?\\)?$|"
        "^(DW_OP_piece \\w+, )+(DW_OP_reg\\w+ \\w+, DW_OP_piece \\w+(, )?)+\\)?$",
        expression, 0, 0);
    for (guint i = 0; i < within->len && strstr(expression, "DW_OP_"); i++)
        g_ptr_array_add(entry->located, g_strdup_printf("%" G_GUINT64_FORMAT "%s",
                                                        g_array_index(within, guint64, i),
                                                        is_register ? " register" : ""));
}

static void read_attribute(Entry *entry, const char *line, const GArray *all) {
    const char *value = strchr(line, '(') ? strchr(line, '(') + 1 : "";
    char *rest = NULL;
    const guint64 start = g_ascii_strtoull(line + (line[0] == '['), &rest, 16);
    const guint64 end = line[0] == '[' ? g_ascii_strtoull(rest + 1, &rest, 16) : 0;
    if (g_str_has_prefix(line, "DW_AT_name") || g_str_has_prefix(line, "DW_AT_abstract_origin")) {
        const char *quote = strchr(line, '"');
        entry->name = quote ? keep(g_strndup(quote + 1, strcspn(quote + 1, "\""))) : "";
    } else if (g_str_has_prefix(line, "DW_AT_low_pc") || g_str_has_prefix(line, "DW_AT_ranges")) {
        entry->low = g_ascii_strtoull(value, NULL, 16);
        g_array_set_size(entry->scope, 0);
    } else if (g_str_has_prefix(line, "DW_AT_high_pc")) {
        addresses_in(all, entry->low, g_ascii_strtoull(value, NULL, 16), entry->scope);
    } else if (line[0] == '[' && !entry->is_variable) {
        addresses_in(all, start, end, entry->scope);
    } else if (line[0] == '[') {
        locate(entry, start, end, rest + strlen("): "));
    } else if (g_str_has_prefix(line, "DW_AT_location")) {
        locate(entry, 0, G_MAXUINT64, value);
    } else if (g_str_has_prefix(line, "DW_AT_const_value")) {
        locate(entry, 0, G_MAXUINT64, "DW_OP_constu");
    }
}

static void close_entries(GArray *stack, int depth, GPtrArray *facts) {
    for (; stack->len > 0; g_array_set_size(stack, stack->len - 1)) {
        Entry *entry = &g_array_index(stack, Entry, stack->len - 1);
        if (entry->depth < depth)
            return;
        for (guint i = 0; entry->is_variable && i < entry->located->len; i++)
            g_ptr_array_add(facts, g_strdup_printf("%s %s", entry->name,
                                                   (const char *)entry->located->pdata[i]));
        g_array_unref(entry->scope);
        g_ptr_array_unref(entry->located);
    }
}

// A line for each local variable and each address at which the dump gives it a location.
static const char *dumped_facts(const char *object, const GArray *all) {
    const char *dump = assert_exit(0, sh(KARAT_LLVM_BINDIR "/llvm-dwarfdump %s", object)).out;
    g_auto(GStrv) lines = g_strsplit(dump, "\n", -1);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GPtrArray) facts = strings_new();
    for (char **line = lines; *line; line++) {
        const char *tag = g_str_has_prefix(*line, "0x") ? strstr(*line, "DW_TAG_") : NULL;
        if (tag) {
            close_entries(stack, (int)(tag - *line), facts);
            // The unit's own ranges are no function's.
            GArray *outer =
                stack->len > 1 ? g_array_index(stack, Entry, stack->len - 1).scope : NULL;
            const Entry entry = {(int)(tag - *line),
                                 strstr(tag, "_variable") || strstr(tag, "_formal_parameter"),
                                 "",
                                 outer ? g_array_copy(outer) : addresses_new(),
                                 strings_new(),
                                 0};
            g_array_append_val(stack, entry);
        } else if (stack->len > 0) {
            read_attribute(&g_array_index(stack, Entry, stack->len - 1), g_strstrip(*line), all);
        }
    }
    close_entries(stack, 0, facts);
    return sorted(facts);
}

static const char *own_facts(const Program *program) {
    g_autoptr(GPtrArray) facts = strings_new();
    for (guint i = 0; i < program->variables->len; i++) {
        const Variable *variable = program->variables->pdata[i];
        for (guint j = 0; j < variable->ranges->len; j++) {
            const LiveRange *range = &g_array_index(variable->ranges, LiveRange, j);
            for (uint32_t at = range->first; range->function && at < range->end; at++)
                g_ptr_array_add(
                    facts, g_strdup_printf("%s %" G_GUINT64_FORMAT "%s", variable->name,
                                           function_instruction(range->function, at)->address,
                                           range->storage == STORAGE_REGISTER ? " register" : ""));
        }
    }
    return sorted(facts);
}

static void copy_reference_suite(void) {
    copy_in("fixtures", "fixtures");
    copy_in("karat.yaml", "karat.yaml");
}

TEST(every_variable_of_the_reference_suite_lives_where_llvm_dwarfdump_says) {
    copy_reference_suite();
    const char *list =
        assert_exit(0, sh("karat list --target amdgpu --target cpu | grep '\\.full'")).out;
    g_auto(GStrv) cases = g_strsplit(g_strchomp((char *)list), "\n", -1);
    size_t compared = 0;
    for (char **id = cases; *id; id++) {
        ck_assert_int_le(sh("karat show %s --kind artifact >k.o", *id).status, 1);
        g_autoptr(Program) program = program_in("k.o");
        g_autoptr(GArray) all = addresses_new();
        for (Cursor at = {.program = program}; cursor_next(&at);)
            g_array_append_val(all, at.instruction->address);
        put("ours", format("%s\n%s\n", *id, own_facts(program)));
        put("theirs", format("%s\n%s\n", *id, dumped_facts("k.o", all)));
        assert_exit(
            0, sh("diff ours theirs >differences || { head -1 ours; head differences; exit 1; }"));
        compared += count_of(get("ours"), "\n");
    }
    ck_assert_uint_gt(compared, 2000);
}

// The variables of `function` at an address, each with whether it can be read. One that is had from
// a register's value at the function's entry also needs the caller's word, so it may be either.
static const char *own_view(const Program *program, const char *address, const char *function,
                            GPtrArray *doubtful) {
    g_autoptr(GArray) rows = rows_at_address(program, address, NULL);
    g_autoptr(json_t) variables = variables_at(program, rows);
    g_autoptr(GPtrArray) facts = strings_new();
    for (size_t i = 0; i < json_array_size(variables); i++) {
        const json_t *variable = json_array_get(variables, i);
        const json_t *location = json_array_get(json_object_get(variable, "locations"), 0);
        const char *name = json_text_at(variable, "name");
        if (g_strcmp0(json_text_at(variable, "function"), function) != 0)
            continue;
        if (location && strstr(json_text_at(location, "detail"), "entry_value"))
            strings_add_once(doubtful, name);
        else
            g_ptr_array_add(facts, g_strconcat(name, location ? "" : " is optimised out", NULL));
    }
    return sorted(facts);
}

// `stop` is what gdb printed at one instruction: its address, its frame, and the variables.
static void compare_stop(const Program *program, const char *stop) {
    g_auto(GStrv) lines = g_strsplit(stop, "\n", -1);
    g_autoptr(GRegex) frame = g_regex_new("^#0 +(0x\\w+ in )?(\\w+) .*", 0, 0, NULL);
    const char *function = keep(g_regex_replace(frame, lines[1], -1, 0, "\\2", 0, NULL));
    g_autoptr(GPtrArray) doubtful = strings_new();
    g_autoptr(GPtrArray) facts = strings_new();
    const char *ours = own_view(program, lines[0], function, doubtful);
    for (char **line = lines + 2; *line; line++) {
        const char *name = keep(g_strndup(*line, strcspn(*line, " ")));
        if (g_regex_match_simple("^[a-z]+ = ", *line, 0, 0) && !strings_contain(doubtful, name))
            g_ptr_array_add(facts, g_strconcat(name,
                                               g_str_has_suffix(*line, " = <optimized out>")
                                                   ? " is optimised out"
                                                   : "",
                                               NULL));
    }
    ck_assert_msg(g_str_equal(ours, sorted(facts)), "karat has\n%s\nand gdb\n%s", ours, stop);
}

static const char *const kernels[] = {"shadowed", "structs", "inlined_parameter", "loop_variable"};

static void compare_with_gdb(const char *kernel, int opt) {
    ck_assert_int_le(
        sh("karat show variables/%s.cl@cpu-x86-64.p32.O%d.full --kind artifact >k.o", kernel, opt)
            .status,
        1);
    put("main.c", format("void %s(int *, int);\n"
                         "int main(void) { int cells[4] = {1, 2, 3, 4}; %s(cells, 3); }\n",
                         kernel, kernel));
    assert_exit(0, sh(KARAT_LLVM_BINDIR "/clang -no-pie -Wl,-z,now main.c k.o -o k"));
    put("steps", format("break *%s\nrun\nset $back = *(long *)$sp\nwhile $pc != $back\n"
                        "printf \"STOP %%#lx\\n\", $pc\nbacktrace 1\ninfo args\ninfo locals\n"
                        "stepi\nend\n",
                        kernel));
    const Outcome run = sh("gdb -nx -batch -x steps ./k");
    if (strstr(run.all, "ptrace"))
        skip_test("gdb may not trace a process here");
    g_autoptr(Program) program = program_in("k");
    g_auto(GStrv) stops = g_strsplit(run.out, "STOP ", -1);
    size_t compared = 0;
    for (char **stop = stops + 1; *stop; stop++) {
        // The others are in the C library.
        if (g_regex_match_simple("^#0 .*\\.cl:\\d+$", *stop, G_REGEX_MULTILINE, 0)) {
            compare_stop(program, *stop);
            compared++;
        }
    }
    ck_assert_msg(compared > 4, "%s", run.all);
}

TEST_EACH(gdb_reads_the_same_variables_at_each_instruction, kernels) {
    need_program("gdb");
    if (!g_str_has_prefix(sh("uname -m").out, "x86_64"))
        skip_test("the reference suite's CPU is x86-64");
    copy_reference_suite();
    compare_with_gdb(kernels[row], 0);
    compare_with_gdb(kernels[row], 2);
}

TEST(lines_shows_the_variables_at_a_line_and_at_an_address) {
    put("k.c", "int k(int *cells, int count) {\n    const int gain = 7;\n    int unused = count;\n"
               "    {\n        int inner = cells[1] / 3;\n        cells[2] = inner;\n    }\n"
               "    count = cells[3];\n    return count * gain;\n}\n");
    assert_exit(0, sh(KARAT_LLVM_BINDIR "/clang --target=x86_64-linux-gnu -O2 -g -c k.c"));
    const char *line = karat(0, "lines k.o --at 'count * gain'");
    assert_has(line, "variables of k\n  cells: int *, argument 1\n      register rdi at 0x");
    assert_has(line, "  gain: const int, from line 2\n      constant 7 at 0x");
    assert_lacks(line, "inner");
    assert_has(karat(0, "lines k.o --address 0"),
               "  inner: int, from line 5\n      optimised out\n");
    assert_lacks(karat(0, "lines k.o"), "variables of");
    const json_t *variables =
        json_object_get(parse_json(karat(0, "lines k.o --address 0 --json")), "variables");
    ck_assert_uint_eq(json_array_size(variables), 5);
}
