// `debug-type`: two members with one name, a member outside its composite, or one basic name with
// two sizes or encodings.
#include <inttypes.h>

#include "check/rules/context.h"

enum { MOST_ALIASES = 32 };

static const char *composite_name(const Type *type) {
    return *type->name ? type->name : "(anonymous)";
}

// 0 where the artifact does not say.
static int64_t member_bits(const Member *member) {
    const Type *type = member->type;
    for (int i = 0; i < MOST_ALIASES; i++)
        if (type && (type->kind == TYPE_ALIAS || type->kind == TYPE_QUALIFIED))
            type = type->base;
    return member->bits > 0 ? member->bits : type ? MAX(type->bits, 0) : 0;
}

// Compilers that state no layout give a composite the size 0. A base class may have less than its
// own size in the class that derives from it.
static bool lies_outside(const Member *member, const Type *composite) {
    if (composite->bits <= 0 || member->offset_bits < 0)
        return false;
    return (*member->name ? member_bits(member) : 0) > composite->bits - member->offset_bits;
}

static void check_composite(RuleContext *context, const Type *type) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < type->members->len; i++) {
        const Member *member = &g_array_index(type->members, Member, i);
        if (*member->name && !g_hash_table_add(names, (char *)member->name))
            rule_report(context, (Place){0}, "'%s' has two members called '%s'",
                        composite_name(type), member->name);
        if (lies_outside(member, type))
            rule_report(context, (Place){0},
                        "the member '%s' of %" PRId64 " bits at bit %" PRId64
                        " lies outside '%s', which has %" PRId64,
                        member->name, member_bits(member), member->offset_bits,
                        composite_name(type), type->bits);
    }
}

static void check_basic(RuleContext *context, GHashTable *by_name, const Type *type) {
    const Type *first = g_hash_table_lookup(by_name, type->name);
    if (!first)
        g_hash_table_insert(by_name, (char *)type->name, (Type *)type);
    else if (first->bits != type->bits && first->bits != UNKNOWN && type->bits != UNKNOWN)
        rule_report(context, (Place){0}, "the type '%s' has both %" PRId64 " and %" PRId64 " bits",
                    type->name, first->bits, type->bits);
    else if (first->encoding && type->encoding && !g_str_equal(first->encoding, type->encoding))
        rule_report(context, (Place){0}, "the type '%s' is both %s and %s", type->name,
                    first->encoding, type->encoding);
}

void rule_debug_type(RuleContext *context) {
    g_autoptr(GHashTable) basics = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *types = context->program->types;
    for (guint i = 0; i < types->len; i++) {
        const Type *type = types->pdata[i];
        if (type->kind == TYPE_COMPOSITE)
            check_composite(context, type);
        else if (type->kind == TYPE_BASIC && *type->name)
            check_basic(context, basics, type);
    }
}
