#include "cli/blame_variable.h"

#include "base/text.h"
#include "golden/variable_text.h"
#include "passes/variable_blame.h"

// Returns whether any copy of it has a location in the output.
static bool append_survivors(Build *build, const char *name, const FollowedVariable *followed,
                             GString *out) {
    const GPtrArray *variables = build->program->variables;
    bool survives = false;
    for (guint i = 0; i < variables->len; i++) {
        const Variable *variable = variables->pdata[i];
        if (!g_str_equal(variable->name, name) || variable->ranges->len == 0 ||
            !followed_variable_is(followed, variable))
            continue;
        g_string_append(out, survives ? "" : "    keeps a location\n");
        variable_append(out, variable, build_liveness(build), build->locator, 8);
        survives = true;
    }
    return survives;
}

static void append_followed(Build *build, const char *name, const FollowedVariable *followed,
                            GString *out) {
    g_string_append_printf(out, "%s in %s, from ", name,
                           followed->function ? followed->function : "no function");
    const ProgramFile file = {.path = followed->path};
    position_append(
        out, build->locator, (Position){followed->path ? &file : NULL, followed->line, 0},
        followed->function ? &(Scope){.kind = SCOPE_FUNCTION, .name = followed->function} : NULL);
    g_string_append_c(out, '\n');
    if (append_survivors(build, name, followed, out))
        return;
    if (!followed->location) {
        g_string_append(out, "    never had a location: the front end gave it none\n");
        return;
    }
    if (followed->pass)
        g_string_append_printf(out, "    lost its last location in %s (%s, pass %u)\n",
                               followed->pass, stage_names[followed->stage], followed->lost_at);
    else
        g_string_append(out, "    had a location after the last pass, and lost it when the output "
                             "was written\n");
    g_string_append_printf(out, "    before: %s\n", followed->location);
}

static void refuse_name(Build *build, const char *name) {
    g_autoptr(GPtrArray) names = strings_new();
    for (guint i = 0; i < build->program->variables->len; i++)
        strings_add_once(names, ((const Variable *)build->program->variables->pdata[i])->name);
    g_autofree char *message = word_unknown("variable", name, strings_vector(names));
    findings_add(build->findings, CHECK_DIRECTIVE, build_path(build), 0, "%s", message);
}

Build *blame_variable(const Settings *settings, const char *name, GString *out) {
    g_autoptr(VariableBlame) blame = variable_blame_new(name);
    Build *build = build_new(settings, &(BuildOptions){.kinds = output_bit(OUTPUT_DEBUG),
                                                       .full_debug = true,
                                                       .observer = variable_blame_observer(blame)});
    const GPtrArray *all = variable_blame_all(blame);
    if (build->program && all->len == 0)
        refuse_name(build, name);
    for (guint i = 0; build->program && i < all->len; i++)
        append_followed(build, name, all->pdata[i], out);
    return build;
}
