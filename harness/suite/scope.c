#include "suite/scope.h"

#include "base/text.h"
#include "compilers/compiler.h"

// The number of "p32" or "llvm-22" after its prefix, or -1.
static int64_t number_after(const char *tag, const char *prefix) {
    guint64 number = 0;
    const size_t length = strlen(prefix);
    const bool found = g_ascii_strncasecmp(tag, prefix, length) == 0 &&
                       g_ascii_string_to_unsigned(tag + length, 10, 0, UINT32_MAX, &number, NULL);
    return found ? (int64_t)number : -1;
}

// The tool of "llvm-22", or NULL.
static const LinkedTool *tool_of(const char *tag, int64_t *major) {
    for (const LinkedTool *tool = linked_tools; tool->name; tool++)
        if (g_str_has_prefix(tag, tool->name) &&
            (*major = number_after(tag + strlen(tool->name), "-")) >= 0)
            return tool;
    return NULL;
}

// "amdgpu", "gfx1201" or "amdgpu:gfx1201"
static bool names_target(const char *tag, const Target *target, const char *arch) {
    const size_t length = strlen(target->name);
    if (strncmp(tag, target->name, length) == 0 && (tag[length] == ':' || tag[length] == '-'))
        return word_equal(tag + length + 1, arch);
    return word_equal(tag, target->name) || word_equal(tag, arch);
}

static bool declares_variant(const GPtrArray *layers, const char *tag) {
    for (guint i = 0; i < layers->len; i++) {
        const GPtrArray *directives = layers->pdata[i];
        for (guint j = 0; j < directives->len; j++) {
            const Directive *directive = directives->pdata[j];
            if (directive->id == DIRECTIVE_VARIANTS &&
                word_index(tag, strings_vector(directive->value.list)) >= 0)
                return true;
        }
    }
    return false;
}

// A value may have dots, so it ends at the last one before the next "=".
static size_t swept_length(const char *swept) {
    const char *next = strchr(strchr(swept, '=') + 1, '=');
    return next ? (size_t)((const char *)memrchr(swept, '.', (size_t)(next - swept)) - swept)
                : strlen(swept);
}

void axes_add_swept(const Axes *axes, GPtrArray *defines) {
    for (const char *at = axes->sweeps; *at++; at += swept_length(at))
        g_ptr_array_add(defines, g_strndup(at, swept_length(at)));
}

static bool has_swept(const Axes *axes, const char *tag) {
    for (const char *at = axes->sweeps; *at++; at += swept_length(at))
        if (swept_length(at) == strlen(tag) && g_ascii_strncasecmp(at, tag, strlen(tag)) == 0)
            return true;
    return false;
}

static void add_swept_tags(const Directive *directive, GPtrArray *tags) {
    const Sweep *sweep = &directive->value.sweep;
    for (guint i = 0; directive->id == DIRECTIVE_SWEEP && i < sweep->values->len; i++)
        g_ptr_array_add(tags, g_strconcat(sweep->macro, "=", sweep->values->pdata[i], NULL));
}

static bool check_swept_tag(const GPtrArray *layers, const char *tag, GError **error) {
    g_autoptr(GPtrArray) tags = strings_new();
    for (guint i = 0; i < layers->len; i++)
        for (guint j = 0; j < ((const GPtrArray *)layers->pdata[i])->len; j++)
            add_swept_tags(((const GPtrArray *)layers->pdata[i])->pdata[j], tags);
    return word_choose("value of a sweep", tag, strings_vector(tags), error) >= 0;
}

static bool matches(const Directive *directive, const Axes *axes, const GPtrArray *layers,
                    bool any_version) {
    for (guint i = 0; i < directive->scope->len; i++) {
        const char *term = directive->scope->pdata[i];
        const bool wanted = *term != '!';
        const char *tag = term + !wanted;
        int64_t major = 0;
        const LinkedTool *tool = tool_of(tag, &major);
        bool has = false;
        if (strchr(tag, '='))
            has = has_swept(axes, tag);
        else if (tool && !declares_variant(layers, tag))
            has = any_version ? wanted : g_ascii_strtoll(tool->version(), NULL, 10) == major;
        else
            has = word_equal(tag, axes->variant) || names_target(tag, axes->target, axes->arch) ||
                  word_equal(tag, debug_level_names[axes->debug]) ||
                  number_after(tag, "p") == axes->plane || number_after(tag, "o") == axes->opt;
        if (has != wanted)
            return false;
    }
    return true;
}

bool scope_holds(const Directive *directive, const Axes *axes, const GPtrArray *layers) {
    return matches(directive, axes, layers, false);
}

bool scope_could_hold(const Directive *directive, const Axes *axes, const GPtrArray *layers) {
    return matches(directive, axes, layers, true);
}

// A tag of an axis, other than the many arches that only a back end can list.
static bool is_common_tag(const char *tag) {
    const int64_t opt = number_after(tag, "o");
    if (word_index(tag, debug_level_names) >= 0 || number_after(tag, "p") > 0 ||
        (opt >= 0 && opt < OPT_LEVEL_TOTAL))
        return true;
    for (size_t i = 0; targets[i]; i++)
        if (names_target(tag, targets[i], targets[i]->default_arch))
            return true;
    return false;
}

static bool is_arch_tag(const char *tag) {
    if (g_str_has_suffix(tag, GENERIC_ARCH))
        return true;
    for (size_t i = 0; targets[i]; i++)
        for (const char *const *arch = targets[i]->arches(); *arch; arch++)
            if (names_target(tag, targets[i], *arch))
                return true;
    return false;
}

static char *unknown_tag(const GPtrArray *layers, const char *tag) {
    g_autoptr(GPtrArray) tags = strings_new();
    for (guint i = 0; i < layers->len; i++) {
        const GPtrArray *directives = layers->pdata[i];
        for (guint j = 0; j < directives->len; j++) {
            const Directive *directive = directives->pdata[j];
            for (guint k = 0; directive->id == DIRECTIVE_VARIANTS && k < directive->value.list->len;
                 k++)
                strings_add_once(tags, directive->value.list->pdata[k]);
        }
    }
    for (size_t i = 0; targets[i]; i++)
        strings_add_once(tags, targets[i]->name);
    static const char *const others[] = {"none", "lines", "full", "O0",      "O1",        "O2",
                                         "O3",   "p32",   "p64",  "llvm-22", "glslang-12"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        strings_add_once(tags, others[i]);
    for (size_t i = 0; targets[i] && !word_nearest(tag, strings_vector(tags)); i++) {
        const char *arch = word_nearest(tag, targets[i]->arches());
        if (arch)
            strings_add_once(tags, arch);
    }
    return word_unknown("tag", tag, strings_vector(tags));
}

bool scope_check_tags(const Directive *directive, const GPtrArray *layers, GError **error) {
    for (guint i = 0; i < directive->scope->len; i++) {
        const char *term = directive->scope->pdata[i];
        const char *tag = term + (*term == '!');
        int64_t major = 0;
        if (strchr(tag, '=') && !check_swept_tag(layers, tag, error))
            return false;
        if (strchr(tag, '=') || declares_variant(layers, tag) || tool_of(tag, &major) ||
            is_common_tag(tag) || is_arch_tag(tag))
            continue;
        g_autofree char *message = unknown_tag(layers, tag);
        return error_set(error, ERROR_INPUT, "%s", message);
    }
    for (guint i = 0; directive->id == DIRECTIVE_VARIANTS && i < directive->value.list->len; i++) {
        const char *variant = directive->value.list->pdata[i];
        if (is_common_tag(variant))
            return error_set(error, ERROR_INPUT, "'%s' is a tag already: rename the variant",
                             variant);
    }
    return true;
}

const Directive *scope_decide(const GPtrArray *layers, const Axes *axes, DirectiveId id) {
    const Directive *best = NULL;
    for (guint layer = layers->len; layer-- > 0 && !best;) {
        const GPtrArray *directives = layers->pdata[layer];
        for (guint i = 0; i < directives->len; i++) {
            const Directive *directive = directives->pdata[i];
            if (directive->id == id && (!best || directive->scope->len >= best->scope->len) &&
                scope_holds(directive, axes, layers))
                best = directive;
        }
    }
    return best;
}
