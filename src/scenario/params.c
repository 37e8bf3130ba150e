#include "scenario/params.h"

Params params_resolve(ErrorContext *errors, const Layer *layers, int count) {
    Params params = {0};
    Names indices = {0};
    for (const Layer *layer = layers; layer < layers + count; layer++) {
        EACH (const Setting, setting, *layer) {
            if (setting->section != SECTION_PARAMS)
                continue;
            const Name *known = names_find(&indices, setting->name);
            if (known) {
                /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a known name has an item */
                params.settings.items[known->value] = *setting;
                continue;
            }
            if (params.settings.count == MAX_PARAMS)
                error_raise(errors, setting->name, "there are more parameters than the limit of %d",
                            MAX_PARAMS);
            names_set(&indices, errors->arena, setting->name, params.settings.count);
            *APPEND(errors->arena, params.settings) = *setting;
        }
        if (layer == layers)
            params.in_file = params.settings.count;
    }
    EACH (const Setting, setting, params.settings)
        names_set(&params.values, errors->arena, setting->name,
                  expr_integer(errors, setting->value, &params.values));
    return params;
}

void params_refuse_unused(ErrorContext *errors, const Params *params) {
    for (int i = params->in_file; i < params->settings.count; i++) {
        Span name = params->settings.items[i].name;
        if (names_find(&params->values, name)->used)
            continue;
        Nearest nearest = {.typed = name};
        for (int known = 0; known < params->in_file; known++)
            nearest_offer_span(&nearest, params->settings.items[known].name);
        error_raise(errors, name, "'%.*s' is not in [params], and nothing uses it%s", QUOTE(name),
                    nearest_hint(&nearest).text);
    }
}
