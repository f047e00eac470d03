// Symbols and debug info's names as a person knows them, with nothing that a moved checkout or a
// new comment would change.
#include "bridge/reading.h"
#include "formats/symbols.h"

enum {
    PREFIX_LENGTH = sizeof KERNEL_BODY_PREFIX - 1,
    HASH_DIGITS = 8,
    // The demangler recurses once for each character of some names.
    MAX_MANGLED_LENGTH = 4096,
    // Libraries have templates whose arguments fill a page.
    LONGEST_ARGUMENTS = 60,
};

static const char private_namespace[] = "_INTERNAL";

static const char *after_prefix(const char *at, const char *prefix) {
    return at && g_str_has_prefix(at, prefix) ? at + strlen(prefix) : NULL;
}

// nvcc names a file's private namespace "_INTERNAL_a40e45c7_4_k_cu_eb637c92": a hash of the path,
// the file's name after its length, and more. Returns the least that it can be long, or 0.
static size_t least_private_length(const char *name) {
    const char *at = after_prefix(name, "_INTERNAL_");
    at = at ? at : after_prefix(name, "_GLOBAL__N__");
    if (!at || strspn(at, "0123456789abcdef") != HASH_DIGITS || at[HASH_DIGITS] != '_')
        return 0;
    char *rest = NULL;
    const uint64_t file_length = g_ascii_strtoull(at + HASH_DIGITS + 1, &rest, 10);
    return (size_t)(rest - name) + MIN(file_length, MAX_MANGLED_LENGTH) + strlen("__");
}

// The length stands before the namespace, and runs on from any digits that end the name before it.
static char *without_private_namespaces(const char *symbol) {
    GString *out = g_string_new(NULL);
    const char *end = symbol + strlen(symbol);
    for (const char *at = symbol; at < end;) {
        const size_t least = *at == '_' ? least_private_length(at) : 0;
        size_t length = 0;
        size_t digits = 0;
        for (size_t unit = 1;
             length < least && digits < out->len &&
             g_ascii_isdigit(out->str[out->len - 1 - digits]) && unit < MAX_MANGLED_LENGTH;
             unit *= 10)
            length += unit * (size_t)(out->str[out->len - 1 - digits++] - '0');
        if (least == 0 || length < least || length > (size_t)(end - at)) {
            g_string_append_c(out, *at++);
            continue;
        }
        g_string_append_printf(g_string_truncate(out, out->len - digits), "%zu%s",
                               strlen(private_namespace), private_namespace);
        at += length;
    }
    return g_string_free(out, FALSE);
}

// For separate linking, nvcc puts "__nv_static_N_", N characters and "_" before a static name.
static const char *without_static_prefix(const char *symbol) {
    const char *at = after_prefix(symbol, "__nv_static_");
    char *rest = NULL;
    const uint64_t length = at ? g_ascii_strtoull(at, &rest, 10) : 0;
    return length > 0 && strlen(rest) > 2 && length < strlen(rest) - 2 ? rest + length + 2 : symbol;
}

// clang makes a name unique by a hash of the path or the command after it.
static void cut_unique_suffix(char *symbol) {
    static const char *const marks[] = {
        ".intern.", ".static.",    "__intern__",          "__static__",
        ".__uniq.", "__hip_cuid_", "__hip_gpubin_handle_"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        char *hash = strstr(symbol, marks[i]);
        hash = hash ? hash + strlen(marks[i]) : NULL;
        const size_t digits = hash ? strspn(hash, "0123456789abcdef") : 0;
        if (digits >= HASH_DIGITS)
            memmove(hash - 1, hash + digits, strlen(hash + digits) + 1);
    }
}

static char *without_hashes(const char *symbol) {
    char *plain = without_private_namespaces(without_static_prefix(symbol));
    cut_unique_suffix(plain);
    return plain;
}

void symbol_append(GString *out, const char *symbol, size_t length) {
    enum { SHORTEST_WITH_HASH = 16 };
    if (length < SHORTEST_WITH_HASH) {
        g_string_append_len(out, symbol, (gssize)length);
        return;
    }
    g_autofree char *whole = g_strndup(symbol, length);
    g_autofree char *plain = without_hashes(whole);
    const char *kernel = after_prefix(plain, KERNEL_BODY_PREFIX);
    if (kernel && *kernel)
        g_string_append_printf(out, "%s.body", kernel);
    else
        g_string_append(out, plain);
}

// Where the name's own template arguments start, or its end.
static size_t arguments_start(const char *name) {
    const size_t length = strlen(name);
    if (length == 0 || name[length - 1] != '>')
        return length;
    for (size_t at = length, depth = 0; at-- > 1;) {
        depth += name[at] == '>';
        if (name[at] == '<' && --depth == 0)
            return at >= strlen("operator") &&
                           g_str_has_prefix(name + at - strlen("operator"), "operator<=>")
                       ? length
                       : at;
    }
    return length;
}

// clang's debug info names a type with no name by its place: "(lambda at /src/a.hip:5:18)".
static void drop_places(GString *name) {
    static GRegex *place;
    if (!strstr(name->str, " at "))
        return;
    if (!place)
        place = g_regex_new("\\((lambda|(?:unnamed|anonymous)[a-z ]*?) at .*?:\\d+:\\d+\\)",
                            G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace(place, name->str, -1, 0, "(\\1)", 0, NULL);
    g_string_assign(name, plain ? plain : "");
}

// Compilers and the demangler differ in their spacing.
static char *tidied(const char *text) {
    GString *name = g_string_new(text);
    drop_places(name);
    g_string_replace(name, "_INTERNAL::", "", 0);
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    g_string_replace(name, "<unnamed>::", "", 0);
    g_string_replace(name, " >", ">", 0);
    return g_strchomp(g_string_free(name, FALSE));
}

static char *demangled(const char *symbol, bool qualified) {
    // A clone's suffix, such as ".specialized.1", is no part of the mangling.
    g_autofree char *mangled = g_strndup(symbol, strcspn(symbol, "."));
    g_autofree char *whole = bridge_demangle(mangled, true);
    if (!whole || qualified)
        return g_steal_pointer(&whole);
    g_autofree char *base = bridge_demangle(mangled, false);
    const bool ends_in_base = !base || g_str_has_suffix(whole, base);
    return g_strconcat(base ? base : "", ends_in_base ? "" : whole + arguments_start(whole), NULL);
}

char *symbol_demangle(const char *symbol, bool qualified) {
    if (g_str_has_prefix(symbol, KERNEL_BODY_PREFIX))
        symbol += PREFIX_LENGTH;
    g_autofree char *plain = without_hashes(symbol);
    g_autofree char *name = g_str_has_prefix(plain, "_Z") && strlen(plain) <= MAX_MANGLED_LENGTH
                                ? demangled(plain, qualified)
                                : NULL;
    return tidied(name ? name : plain);
}

const char *symbol_source_name(Program *program, const char *symbol) {
    if (symbol[strcspn(symbol, "_< ")] == '\0')
        return program_string(program, symbol);
    g_autofree char *name = symbol_demangle(symbol, false);
    const size_t start = arguments_start(name);
    return strlen(name + start) > LONGEST_ARGUMENTS
               ? program_printf(program, "%.*s<...>", (int)start, name)
               : program_string(program, name);
}

static bool same_but_spaces(const char *left, const char *left_end, const char *right) {
    for (;; left++, right++) {
        while (left < left_end && *left == ' ')
            left++;
        right += strspn(right, " ");
        if (left == left_end || *left != *right)
            return left == left_end && !*right;
    }
}

bool symbol_name_matches(const char *name, const char *wanted) {
    const char *arguments = name + arguments_start(name);
    const char *end = arguments + strlen(arguments);
    for (const char *at = name; at && at <= arguments;) {
        if (same_but_spaces(at, end, wanted) || same_but_spaces(at, arguments, wanted))
            return true;
        at = strstr(at, "::");
        at = at ? at + strlen("::") : NULL;
    }
    return false;
}
