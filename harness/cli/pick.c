#include "cli/pick.h"

#include "base/files.h"

static char *swapped_compiler;

void pick_add_options(GOptionContext *context) {
    static const GOptionEntry entries[] = {
        {"compiler", 0, 0, G_OPTION_ARG_FILENAME, (void *)&swapped_compiler,
         "This compiler for every fixture whose language it takes", "NAME"},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

Config *pick_config(GError **error) {
    g_autofree char *here = g_get_current_dir();
    g_autoptr(Config) config = config_load(here, error);
    return config && (!swapped_compiler || config_swap_compiler(config, swapped_compiler, error))
               ? g_steal_pointer(&config)
               : NULL;
}

bool pick_refuse_broken(const Plan *plan, GError **error) {
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) message = g_string_new(NULL);
    for (guint i = 0; i < plan->broken->len; i++) {
        const Fixture *fixture = plan->broken->pdata[i];
        for (guint j = 0; j < fixture->findings->len; j++) {
            const Finding *finding = fixture->findings->pdata[j];
            g_autofree char *file = path_relative(finding->file, here);
            g_string_append_printf(message, "%s:%u: error: %s\n", file, finding->line,
                                   finding->message);
        }
    }
    return message->len == 0 || error_set(error, ERROR_INPUT, "%s", g_strchomp(message->str));
}

Pick *pick_cases(const char *operand, const char *target, GError **error) {
    g_autoptr(Pick) pick = g_new0(Pick, 1);
    if (!(pick->config = pick_config(error)))
        return NULL;
    g_autoptr(Selection) selection = selection_new(pick->config, (const char *[]){operand, NULL},
                                                   (const char *[]){target, NULL}, error);
    if (!selection || !(pick->plan = plan_new(pick->config, selection, error)) ||
        !selection_check_used(selection, error) || !pick_refuse_broken(pick->plan, error))
        return NULL;
    pick->cases = pick->plan->cases;
    return g_steal_pointer(&pick);
}

void pick_free(Pick *pick) {
    g_clear_pointer(&pick->plan, plan_free);
    g_clear_pointer(&pick->config, config_free);
    g_free(pick);
}
